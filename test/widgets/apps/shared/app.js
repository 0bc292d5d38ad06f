export const ROW = new URLSearchParams(location.search).get('row');
export const ACTION = { 'data-pling-action': 'save', 'data-pling-description': 'Save' };

const options = (labels) => Object.entries(labels).map(([value, label]) => ({ value, label }));

// Labels that contain "Guinea" come before it, so the first match is the wrong one.
export const COUNTRIES = options({
  fr: 'France',
  de: 'Germany',
  gq: 'Equatorial Guinea',
  gw: 'Guinea-Bissau',
  gn: 'Guinea',
  es: 'Spain',
});
export const PLANS = options({ p1: 'Free', p2: 'Team Plus', p3: 'Team' });

export const country = (code) => COUNTRIES.find(({ value }) => value === code);
export const matching = (query) =>
  COUNTRIES.filter(({ label }) => label.toLowerCase().includes(query.toLowerCase()));

export const findCities = async (query) =>
  (await fetch(`/cities?q=${encodeURIComponent(query)}`)).json();

export const save = (state) =>
  fetch('/save', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(state),
  });
