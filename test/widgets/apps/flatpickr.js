import flatpickr from 'flatpickr';
import 'flatpickr/dist/flatpickr.css';
import { show } from './shared/plain.js';

const picker = (options) => [
  '<label>Due <input name="due"></label>',
  (form) => {
    const instance = flatpickr(form.elements.due, {
      defaultDate: new Date(2024, 0, 15),
      ...options,
    });
    return () => {
      const [date] = instance.selectedDates;
      return { due: date ? flatpickr.formatDate(date, 'Y-m-d') : null };
    };
  },
];

show({
  'default picker': picker({}),
  'altInput picker': picker({ altInput: true, altFormat: 'F j, Y', dateFormat: 'Y-m-d' }),
  'allowInput picker': picker({ allowInput: true, dateFormat: 'd/m/Y' }),
});
