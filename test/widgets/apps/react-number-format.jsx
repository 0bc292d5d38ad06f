import { NumericFormat, PatternFormat } from 'react-number-format';
import { field, show } from './shared/react.jsx';

const price = (format) =>
  field('price', 99.5, (value, set) => (
    <label>
      Price{' '}
      <NumericFormat
        name="price"
        decimalScale={2}
        value={value}
        onValueChange={({ floatValue }) => set(floatValue ?? null)}
        {...format}
      />
    </label>
  ));

show({
  'dollar NumericFormat': price({ prefix: '$', thousandSeparator: true }),
  'euro NumericFormat': price({ suffix: ' €', thousandSeparator: '.', decimalSeparator: ',' }),
  PatternFormat: field('phone', '2025550100', (value, set) => (
    <label>
      Phone{' '}
      <PatternFormat
        name="phone"
        format="+1 (###) ###-####"
        mask="_"
        valueIsNumericString
        value={value}
        onValueChange={(next) => set(next.value)}
      />
    </label>
  )),
});
