import { ROW, save } from './app.js';

/** Each widget is its HTML, and a function that starts it and gives a reader of the app's state. */
export function show(widgets, button = '<button type="submit">Save</button>') {
  const [html, start] = widgets[ROW];
  document.querySelector('#app').innerHTML = `
    <form data-pling-action="save" data-pling-description="Save">${html}<p>${button}</p></form>`;
  const form = document.querySelector('form');
  const state = start(form);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void save(state());
  });
}
