// A customer editor, in the style that its page names. It knows nothing of agents, and tells the
// log what it sends and when an act of the person's empties the form.
//
// Opening a record drops unsaved edits, except in the add form, which belongs to no record.
const { style, fields, records, alwaysAsks } = JSON.parse(
  document.getElementById('plan').textContent,
);
const { watch } = window;
const editor = document.getElementById('editor');
const heading = document.querySelector('h2');
const CHECK_DEBOUNCE_MS = 80;

let open = 'c1';
const target = () => (style === 'add form' ? 'new' : open);
const app = { open: () => open, target, ownSaves: 0 };

const declared = {
  'data-pling-action': 'save',
  'data-pling-description': 'Save the customer',
  ...(alwaysAsks && { 'data-pling-confirm': 'always' }),
};

/** Sends the values, and calls `then` with the sender once the server has answered. */
async function save({ id = target(), ...values }, then) {
  const number = watch.sending();
  const { by } = watch.log[number];
  if (fields.every((name) => name in (records[id] ?? {}))) records[id] = values;
  if (by === 'person') app.ownSaves++;
  await fetch(`save?number=${number}`, { method: 'POST', body: JSON.stringify({ id, values }) });
  then?.(by);
  if (by === 'person') app.ownSaves--;
}

function discard() {
  watch.look();
  watch.note('discard');
}

function create(tag, attributes) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const field = (name, more) =>
  create(name === 'note' && !more ? 'textarea' : 'input', {
    name,
    class: 'field',
    'aria-label': name,
    ...more,
  });

function mountForm(afterSave) {
  const form = create('form', declared);
  const button = Object.assign(create('button', { id: 'save' }), { textContent: 'Save' });
  form.append(...fields.map((name) => field(name)), button);
  if (style === 'hidden id') form.append(create('input', { type: 'hidden', name: 'id' }));
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void save(Object.fromEntries(new FormData(form)), afterSave);
  });
  editor.replaceChildren(form);
  return form;
}

function load(form) {
  for (const control of form.querySelectorAll('[name]')) {
    control.value = { ...records[open], id: open }[control.name];
  }
}

function inPlace() {
  const form = mountForm();
  return () => load(form);
}

/** Each builds its editor, and gives the function that shows the open record in it. */
const STYLES = {
  'in place': inPlace,
  'hidden id': inPlace,
  remounted: () => () => load(mountForm()),

  async react() {
    const { mountEditor } = await import('/react-editor.js');
    const show = mountEditor(editor, { declared, fields, save });
    return () => show(records[open]);
  },

  'add form'() {
    const form = mountForm((by) => {
      if (by === 'person') discard();
      form.reset();
    });
    return () => {};
  },

  'lone input'() {
    const input = editor.appendChild(field('note', declared));
    input.addEventListener('keydown', ({ key, isComposing }) => {
      if (key !== 'Enter' || isComposing || !input.value) return;
      void save({ note: input.value });
      input.value = '';
    });
    return () => (input.value = '');
  },
};

const show = await STYLES[style]();
show();

document.querySelector('ul').addEventListener('click', ({ target: { id } }) => {
  if (!(id in records)) return;
  watch.note('move');
  if (style !== 'add form') discard();
  heading.textContent = open = id;
  show();
});

// The server checks each entry, so that filling a form takes a while.
let checking;
editor.addEventListener('input', () => {
  clearTimeout(checking);
  checking = setTimeout(() => fetch('check'), CHECK_DEBOUNCE_MS);
});

window.app = app;
