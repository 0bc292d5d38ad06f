// Gives a generated form its behaviour. It knows nothing of agents.
const plan = JSON.parse(document.getElementById('plan').textContent);
const form = document.getElementById('form');
const boxOf = ({ name }) => document.getElementById(`box-${name}`);

/** How much work is open, which a person who knows the form waits for. */
window.busy = 0;
navigation.addEventListener('navigate', () => window.busy++);
navigation.addEventListener('navigateerror', () => window.busy--);

async function working(work) {
  window.busy++;
  try {
    await work();
  } finally {
    window.busy--;
  }
}

function request(method, address, body) {
  if (plan.by !== 'xhr') return fetch(address, { method, body }).then((answer) => answer.text());
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    xhr.addEventListener('load', () => resolve(xhr.responseText));
    xhr.addEventListener('error', reject);
    xhr.open(method, address);
    xhr.send(body);
  });
}

function send(address, submitter) {
  const data = new FormData(form, submitter);
  const pairs = [...data].map(([name, value]) => [name, value.name ?? value]);
  const bodies = { multipart: data, json: JSON.stringify(pairs) };
  void working(async () => {
    await request('POST', address, bodies[plan.encoding] ?? new URLSearchParams(pairs));
    document.querySelector('[role=status]').textContent = 'Sent.';
  });
}

if (plan.by !== 'page load') {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    send(event.submitter?.getAttribute('formaction') ?? form.action, event.submitter);
  });
}

const CLICKS = {
  'sets a value': ({ target }) => (form.elements.mode.value = `set by ${target.id}`),
  prevents: (event) => event.preventDefault(),
  confirms: (event) => confirm('Are you sure?') || event.preventDefault(),
  'sends by itself'(event) {
    event.preventDefault();
    send('write/own', event.target);
  },
};
for (const { id, handler } of plan.buttons) {
  if (handler) document.getElementById(id).addEventListener('click', CLICKS[handler]);
}

const SUBMITS = {
  requestSubmit: () => form.requestSubmit(),
  submit: () => form.submit(),
  click: () => document.getElementById('b0').click(),
};

function reveal(field) {
  const { key, opensAt, how } = field.revealed;
  const box = boxOf(field);
  const template = box.querySelector('template');
  boxOf(key).addEventListener('change', ({ target }) => {
    const shut = (target.type === 'checkbox' ? target.checked : target.value) !== opensAt;
    if (how === 'attribute') box.hidden = shut;
    else if (how === 'class') box.classList.toggle('off', shut);
    else if (template) box.replaceChildren(shut ? '' : template.content.cloneNode(true));
    else for (const control of box.querySelectorAll('[name]')) control.disabled = shut;
  });
}

function loadLate({ name, parent }) {
  boxOf(parent).addEventListener('change', ({ target }) =>
    working(async () => {
      form.elements[name].innerHTML = await request('GET', `options?under=${target.value}`);
    }),
  );
}

function bindLate(field) {
  let timer;
  boxOf(field).addEventListener('input', ({ target }) => {
    if (timer) clearTimeout(timer);
    else window.busy++;
    timer = setTimeout(() => {
      form.elements[`${field.name}-bound`].value = target.value;
      timer = undefined;
      window.busy--;
    }, field.debounceMs);
  });
}

for (const field of plan.fields) {
  if (field.revealed) reveal(field);
  if (field.parent) loadLate(field);
  if (field.debounceMs) bindLate(field);
  if (field.submits) boxOf(field).addEventListener('change', SUBMITS[field.submits]);
}
