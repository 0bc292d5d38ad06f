// The editor as controlled inputs: what is saved is React's state, whatever the page shows.
import { createElement, useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

function Editor({ record, declared, fields, save }) {
  const [values, setValues] = useState(record);
  const [shown, setShown] = useState(record);
  if (shown !== record) {
    setShown(record);
    setValues(record);
  }

  function onSubmit(event) {
    event.preventDefault();
    void save(values);
  }

  const controls = fields.map((name) =>
    createElement(name === 'note' ? 'textarea' : 'input', {
      key: name,
      name,
      className: 'field',
      'aria-label': name,
      value: values[name],
      onChange: ({ target: { value } }) => setValues((old) => ({ ...old, [name]: value })),
    }),
  );
  const button = createElement('button', { id: 'save' }, 'Save');
  return createElement('form', { ...declared, onSubmit }, controls, button);
}

/** Gives the function that shows a record. */
export function mountEditor(container, props) {
  const root = createRoot(container);
  return (record) => flushSync(() => root.render(createElement(Editor, { ...props, record })));
}
