import IMask from 'imask';
import { show } from './shared/plain.js';

const masked = (name, label, initial, options, read) => [
  `<label>${label} <input name="${name}" value="${initial}"></label>`,
  (form) => {
    const mask = IMask(form.elements[name], options);
    return () => ({ [name]: read(mask) });
  },
];

show({
  'phone mask': masked(
    'phone',
    'Phone',
    '(202) 555-0100',
    { mask: '(000) 000-0000' },
    (mask) => mask.unmaskedValue,
  ),
  'number mask': masked(
    'price',
    'Price',
    '99,5',
    { mask: Number, scale: 2, thousandsSeparator: ' ', radix: ',', mapToRadix: ['.'] },
    (mask) => mask.typedValue,
  ),
  // The Swedish locale writes a local date as ISO does.
  'date mask': masked(
    'due',
    'Due',
    '15.01.2024',
    { mask: Date, lazy: false },
    (mask) => mask.typedValue?.toLocaleDateString('sv') ?? null,
  ),
});
