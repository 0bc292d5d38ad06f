import {
  Combobox,
  ComboboxInput,
  ComboboxOption,
  ComboboxOptions,
  Field,
  Label,
  Listbox,
  ListboxButton,
  ListboxOption,
  ListboxOptions,
  Radio,
  RadioGroup,
  Switch,
} from '@headlessui/react';
import { useState } from 'react';
import { COUNTRIES, country, matching, PLANS } from './shared/app.js';
import { field, show } from './shared/react.jsx';
import './shared/unstyled.css';

const listbox = (name, label, initial) =>
  field(name, initial, (value, set) => (
    <Field>
      <Label>{label}</Label>
      <Listbox name={name} multiple={Array.isArray(initial)} value={value} onChange={set}>
        <ListboxButton>
          {[value]
            .flat()
            .map((code) => country(code).label)
            .join(', ') || 'None'}
        </ListboxButton>
        <ListboxOptions anchor="bottom" className="popup">
          {COUNTRIES.map((item) => (
            <ListboxOption key={item.value} value={item.value}>
              {item.label}
            </ListboxOption>
          ))}
        </ListboxOptions>
      </Listbox>
    </Field>
  ));

// Its values are objects, as in the library's docs, so it has a hidden input for each property.
function useCombobox(value, set) {
  const [query, setQuery] = useState('');
  return (
    <Field>
      <Label>Country</Label>
      <Combobox name="country" value={value} onChange={set} onClose={() => setQuery('')}>
        <ComboboxInput
          displayValue={(item) => item?.label}
          onChange={(event) => setQuery(event.target.value)}
        />
        <ComboboxOptions anchor="bottom" className="popup">
          {matching(query).map((item) => (
            <ComboboxOption key={item.value} value={item}>
              {item.label}
            </ComboboxOption>
          ))}
        </ComboboxOptions>
      </Combobox>
    </Field>
  );
}

show({
  Listbox: listbox('country', 'Country', 'fr'),
  'multiple Listbox': listbox('markets', 'Markets', ['fr', 'es']),
  Combobox: field('country', country('fr'), useCombobox, (item) => item?.value ?? null),
  Switch: field('alerts', false, (value, set) => (
    <Field>
      <Label>Alerts</Label>
      <Switch className="toggle" name="alerts" checked={value} onChange={set} />
    </Field>
  )),
  RadioGroup: field('plan', 'p1', (value, set) => (
    <RadioGroup name="plan" aria-label="Plan" value={value} onChange={set}>
      {PLANS.map((plan) => (
        <Field key={plan.value}>
          <Radio className="toggle" value={plan.value} />
          <Label>{plan.label}</Label>
        </Field>
      ))}
    </RadioGroup>
  )),
});
