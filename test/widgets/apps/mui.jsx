import Autocomplete from '@mui/material/Autocomplete';
import Checkbox from '@mui/material/Checkbox';
import FormControl from '@mui/material/FormControl';
import FormControlLabel from '@mui/material/FormControlLabel';
import FormLabel from '@mui/material/FormLabel';
import InputLabel from '@mui/material/InputLabel';
import MenuItem from '@mui/material/MenuItem';
import Radio from '@mui/material/Radio';
import RadioGroup from '@mui/material/RadioGroup';
import Select from '@mui/material/Select';
import Slider from '@mui/material/Slider';
import Switch from '@mui/material/Switch';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { debounce } from '@mui/material/utils';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { DatePicker } from '@mui/x-date-pickers/DatePicker';
import { LocalizationProvider } from '@mui/x-date-pickers/LocalizationProvider';
import dayjs from 'dayjs';
import { useMemo, useState } from 'react';
import { COUNTRIES, country, findCities, PLANS } from './shared/app.js';
import { field, show } from './shared/react.jsx';

const select = (name, label, initial) =>
  field(name, initial, (value, set) => (
    <FormControl fullWidth>
      <InputLabel id="label">{label}</InputLabel>
      <Select
        labelId="label"
        id="select"
        name={name}
        label={label}
        multiple={Array.isArray(initial)}
        value={value}
        onChange={(event) => set(event.target.value)}
      >
        {COUNTRIES.map((item) => (
          <MenuItem key={item.value} value={item.value}>
            {item.label}
          </MenuItem>
        ))}
      </Select>
    </FormControl>
  ));

const input = (name, label) => (params) => <TextField {...params} name={name} label={label} />;

const toggle = (Control, name, label, initial) =>
  field(name, initial, (value, set) => (
    <FormControlLabel
      label={label}
      control={
        <Control name={name} checked={value} onChange={(event) => set(event.target.checked)} />
      }
    />
  ));

function useCity(value, set) {
  const [options, setOptions] = useState([]);
  const [loading, setLoading] = useState(false);
  const search = useMemo(
    () =>
      debounce(async (query) => {
        setOptions(query ? await findCities(query) : []);
        setLoading(false);
      }, 200),
    [],
  );
  return (
    <Autocomplete
      options={options}
      loading={loading}
      filterOptions={(all) => all}
      isOptionEqualToValue={(a, b) => a.value === b.value}
      value={value}
      onChange={(_, next) => set(next)}
      onInputChange={(_, query) => {
        setLoading(true);
        void search(query);
      }}
      renderInput={input('city', 'City')}
    />
  );
}

show({
  Select: select('country', 'Country', 'fr'),
  'multiple Select': select('markets', 'Markets', ['fr', 'es']),
  Autocomplete: field(
    'country',
    country('fr'),
    (value, set) => (
      <Autocomplete
        options={COUNTRIES}
        value={value}
        onChange={(_, next) => set(next)}
        renderInput={input('country', 'Country')}
      />
    ),
    (item) => item?.value ?? null,
  ),
  'multiple Autocomplete': field(
    'markets',
    ['fr', 'es'].map(country),
    (value, set) => (
      <Autocomplete
        multiple
        options={COUNTRIES}
        value={value}
        onChange={(_, next) => set(next)}
        renderInput={input('markets', 'Markets')}
      />
    ),
    (items) => items.map(({ value }) => value),
  ),
  'freeSolo Autocomplete': field('country', 'France', (value, set) => (
    <Autocomplete
      freeSolo
      options={COUNTRIES.map(({ label }) => label)}
      value={value}
      onChange={(_, next) => set(next)}
      renderInput={input('country', 'Country')}
    />
  )),
  'remote Autocomplete': field('city', null, useCity, (item) => item?.value ?? null),
  DatePicker: field(
    'due',
    dayjs('2024-01-15'),
    (value, set) => (
      <LocalizationProvider dateAdapter={AdapterDayjs}>
        <DatePicker name="due" label="Due" value={value} onChange={set} />
      </LocalizationProvider>
    ),
    (date) => date?.format('YYYY-MM-DD') ?? null,
  ),
  Slider: field('volume', 20, (value, set) => (
    <>
      <Typography id="label">Volume</Typography>
      <Slider
        name="volume"
        aria-labelledby="label"
        step={5}
        value={value}
        onChange={(_, next) => set(next)}
      />
    </>
  )),
  Switch: toggle(Switch, 'alerts', 'Alerts', false),
  Checkbox: toggle(Checkbox, 'newsletter', 'Newsletter', true),
  RadioGroup: field('plan', 'p1', (value, set) => (
    <FormControl>
      <FormLabel id="label">Plan</FormLabel>
      <RadioGroup
        name="plan"
        aria-labelledby="label"
        value={value}
        onChange={(event) => set(event.target.value)}
      >
        {PLANS.map((plan) => (
          <FormControlLabel key={plan.value} {...plan} control={<Radio />} />
        ))}
      </RadioGroup>
    </FormControl>
  )),
});
