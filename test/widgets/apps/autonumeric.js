import AutoNumeric from 'autonumeric';
import { show } from './shared/plain.js';

const price = (preset) => [
  '<label>Price <input name="price"></label>',
  (form) => {
    const field = new AutoNumeric(form.elements.price, 99.5, preset);
    return () => ({ price: field.getNumber() });
  },
];

show({ 'dollar field': price('dollar'), 'euro field': price('euro') });
