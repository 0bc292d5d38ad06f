const list = document.querySelector('#tasks');
const form = document.querySelector('#add');
const template = document.querySelector('#task');

// Both hold rows.
const tasks = new Set();
const completed = new Set();
let lastId = 0;

function showRemaining() {
  document.querySelector('#remaining').textContent = tasks.size - completed.size;
}

function mark(row, done) {
  row.querySelector('input').checked = done;
  if (done) completed.add(row);
  else completed.delete(row);
  showRemaining();
}

function remove(row) {
  tasks.delete(row);
  completed.delete(row);
  row.remove();
  showRemaining();
}

function add(text, done = false) {
  const row = template.content.firstElementChild.cloneNode(true);
  row.dataset.plingRecord = `t${++lastId}`;
  row.querySelector('span').textContent = text;
  row.querySelector('input').addEventListener('change', (event) => mark(row, event.target.checked));
  row.querySelector('button').addEventListener('click', () => remove(row));
  tasks.add(row);
  mark(row, done);
  list.append(row);
}

form.addEventListener('submit', (event) => {
  event.preventDefault();
  const text = form.elements.text.value.trim();
  if (text) add(text);
  form.reset();
});

document.querySelector('#clear').addEventListener('click', () => completed.forEach(remove));

add('Book the venue', true);
add('Send the invitations');
add('Order the cake');

// All the above is an ordinary app. An action with no control of its own is declared in script.
await customElements.whenDefined('pling-surface');
document.querySelector('#surface').register({
  id: 'todo.overview',
  description: 'Count the tasks',
  effect: 'read',
  run: () => ({
    total: tasks.size,
    completed: completed.size,
    remaining: tasks.size - completed.size,
  }),
});
