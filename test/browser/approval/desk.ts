import '../../../components/index.js';
import { all, invoke, mount, until } from './gestures.js';

export const dialog = () => all('dialog[part=dialog]')[0];
export const part = (name) => all(`[part~=${name}]`)[0];
export const textOf = (name) => part(name)?.textContent.replace(/\s+/g, ' ').trim();
export const codeOf = (response) => (response.error ?? response.result.error)?.code;

/** A surface with one destructive action, `wipe`, and one that may be allowed for the session. */
export function mountDesk(markup = '<pling-approval></pling-approval>') {
  const surface = mount(`<pling-surface expose="wipe tidy row.delete">${markup}</pling-surface>`);
  const runs = [];
  const audits = [];
  const run = (input) => runs.push(input);
  const input = { type: 'object' };
  surface.register({ id: 'wipe', description: 'Wipe it all', effect: 'destructive', input, run });
  surface.register({ id: 'tidy', description: 'Tidy up', confirm: 'ask', input, run });
  surface.addEventListener('pling-audit', (event) => audits.push(event.detail));
  return {
    surface,
    runs,
    audits,
    approval: surface.querySelector('pling-approval'),
    /** Resolves once a prompt is open, with the call's answer still to come. */
    ask: async (capability = 'wipe', args?) => {
      const answer = invoke(surface, capability, args);
      await until(dialog);
      return { answer };
    },
  };
}

/** Makes the page believe that its tab was hidden or shown. */
export function setHidden(hidden) {
  if (hidden) Object.defineProperty(document, 'hidden', { value: true, configurable: true });
  else delete document.hidden;
  document.dispatchEvent(new Event('visibilitychange'));
}

export function request(overrides = {}) {
  const { signal } = new AbortController();
  return {
    id: 'wipe',
    description: 'Wipe',
    effect: 'destructive',
    approval: 'always',
    args: {},
    signal,
    ...overrides,
  };
}
