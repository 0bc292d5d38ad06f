import Select from 'react-select';
import AsyncSelect from 'react-select/async';
import CreatableSelect from 'react-select/creatable';
import { COUNTRIES, country, findCities } from './shared/app.js';
import { field, show } from './shared/react.jsx';

const select = (Control, name, label, initial, props) =>
  field(
    name,
    initial,
    (value, set) => (
      <>
        <label htmlFor={name}>{label}</label>
        <Control inputId={name} name={name} value={value} onChange={set} {...props} />
      </>
    ),
    (chosen) =>
      Array.isArray(chosen) ? chosen.map(({ value }) => value) : (chosen?.value ?? null),
  );

show({
  Select: select(Select, 'country', 'Country', country('fr'), { options: COUNTRIES }),
  'multiple Select': select(Select, 'markets', 'Markets', ['fr', 'es'].map(country), {
    options: COUNTRIES,
    isMulti: true,
  }),
  AsyncSelect: select(AsyncSelect, 'city', 'City', null, { loadOptions: findCities }),
  CreatableSelect: select(CreatableSelect, 'country', 'Country', country('fr'), {
    options: COUNTRIES,
  }),
});
