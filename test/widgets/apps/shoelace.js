import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/components/button/button.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/radio/radio.js';
import '@shoelace-style/shoelace/dist/components/radio-group/radio-group.js';
import '@shoelace-style/shoelace/dist/components/range/range.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import { COUNTRIES, PLANS } from './shared/app.js';
import { show } from './shared/plain.js';

const each = (tag, items) =>
  items.map(({ value, label }) => `<${tag} value="${value}">${label}</${tag}>`).join('');

/** The app's state follows `sl-change`, so a value that is set without that event is not saved. */
const control = (html, initial, property = 'value') => [
  html,
  (form) => {
    const element = form.querySelector('[name]');
    let value = initial;
    element.addEventListener('sl-change', () => (value = element[property]));
    return () => ({ [element.name]: value });
  },
];

show(
  {
    'sl-select': control(
      `<sl-select name="country" label="Country" value="fr">
    ${each('sl-option', COUNTRIES)}</sl-select>`,
      'fr',
    ),
    'multiple sl-select': control(
      `<sl-select name="markets" label="Markets" value="fr es" multiple>
    ${each('sl-option', COUNTRIES)}</sl-select>`,
      ['fr', 'es'],
    ),
    'sl-range': control(
      '<sl-range name="volume" label="Volume" step="5" value="20"></sl-range>',
      20,
    ),
    'sl-switch': control('<sl-switch name="alerts">Alerts</sl-switch>', false, 'checked'),
    'sl-radio-group': control(
      `<sl-radio-group name="plan" label="Plan" value="p1">
    ${each('sl-radio', PLANS)}</sl-radio-group>`,
      'p1',
    ),
    'sl-input': control(
      '<sl-input name="title" label="Title" value="Old title"></sl-input>',
      'Old title',
    ),
  },
  '<sl-button type="submit">Save</sl-button>',
);
