import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { ACTION, ROW, save } from './app.js';

/** A form around one controlled widget. It saves `{ [name]: toJson(value) }`. */
export const field = (name, initial, useWidget, toJson = (value) => value) =>
  function Form() {
    const [value, setValue] = useState(initial);
    function onSubmit(event) {
      event.preventDefault();
      void save({ [name]: toJson(value) });
    }
    return (
      <form {...ACTION} onSubmit={onSubmit}>
        {useWidget(value, setValue)}
        <p>
          <button type="submit">Save</button>
        </p>
      </form>
    );
  };

export function show(forms) {
  const Form = forms[ROW];
  createRoot(document.querySelector('#app')).render(<Form />);
}
