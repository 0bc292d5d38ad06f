const $ = (selector) => document.querySelector(selector);
const surface = $('pling-surface');
const euros = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });
const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const day = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
const ACCESS = { add: 'May only add', all: 'May add, and void if you approve' };
const STATUS = { connected: 'Reachable by your agents', offline: 'Offline', refused: 'Signed out' };

/** The newest agent's id and token, for as long as its set-up is shown. */
let newest;

async function api(method, path, body) {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return response.json();
}

/** Runs a handler with its element marked busy, which also tells the surface to wait. */
function on(element, type, handler) {
  element.addEventListener(type, async (event) => {
    event.preventDefault();
    $('#problem').textContent = '';
    element.ariaBusy = 'true';
    try {
      await handler();
    } catch (error) {
      $('#problem').textContent = `That did not work. ${error.message}`;
    }
    element.ariaBusy = null;
  });
}

function row(template, texts) {
  const item = $(template).content.firstElementChild.cloneNode(true);
  for (const cell of item.querySelectorAll('[data-show]')) {
    cell.textContent = texts[cell.dataset.show] ?? '';
  }
  return item;
}

/** Keeps the rows that are still there, and so the focus. */
function sync(list, items, create) {
  const wanted = new Map(items.map((item) => [item.id, item]));
  for (const old of list.querySelectorAll('li')) if (!wanted.delete(old.dataset.id)) old.remove();
  for (const [id, item] of wanted) list.appendChild(create(item)).dataset.id = id;
}

function invoiceRow({ id, item, amount }) {
  const element = row('#invoice', { id, item, amount: euros.format(amount) });
  const button = element.querySelector('button');
  element.dataset.plingRecord = id;
  button.ariaLabel = `Void ${id}`;
  on(button, 'click', async () => render(await api('DELETE', `invoices/${id}`)));
  return element;
}

function agentRow({ id, name, access, expiresAt }) {
  const terms = `${ACCESS[access]} · until ${day.format(expiresAt)}`;
  const element = row('#agent', { name, terms });
  const button = element.querySelector('button');
  button.ariaLabel = `Revoke ${name}`;
  on(button, 'click', async () => {
    await api('DELETE', `agents/${id}`);
    if (newest?.agentId === id) $('#setup').hidden = true;
    $('#agents-title').focus();
  });
  return element;
}

function entryRow(entry) {
  const element = row('#entry', { ...entry, time: clock.format(entry.at) });
  element.dataset.outcome = entry.outcome ?? '';
  return element;
}

function render({ id, invoices, agents, activity }) {
  $('#account').textContent = id;
  $('#total').textContent = euros.format(invoices.reduce((sum, { amount }) => sum + amount, 0));
  sync($('#invoices'), invoices, invoiceRow);
  sync($('#agents'), agents, agentRow);
  $('#activity').replaceChildren(...activity.map(entryRow));
}

for (const button of document.querySelectorAll('[data-account]')) {
  on(button, 'click', async () => {
    await api('POST', 'login', { account: button.dataset.account });
    location.reload();
  });
}

on($('#sign-out'), 'click', async () => {
  await api('POST', 'logout');
  location.reload();
});

on($('#add'), 'submit', async () => {
  render(await api('POST', 'invoices', Object.fromEntries(new FormData($('#add')))));
  $('#add').reset();
});

on($('#connect'), 'submit', async () => {
  newest = await api('POST', 'agents', Object.fromEntries(new FormData($('#connect'))));
  const invoices = {
    type: 'http',
    url: `${location.origin}/pling/mcp`,
    headers: { Authorization: `Bearer ${newest.token}` },
  };
  $('#config').value = JSON.stringify({ mcpServers: { invoices } }, null, 2);
  $('#copy').textContent = 'Copy';
  $('#setup').hidden = false;
  $('#connect').reset();
});

on($('#copy'), 'click', async () => {
  await navigator.clipboard.writeText($('#config').value);
  $('#copy').textContent = 'Copied';
});

// What an agent would send, with the agent's token, by way of the gateway.
on($('#try'), 'click', async () => {
  const response = await fetch('/pling/surface', {
    method: 'POST',
    headers: { authorization: `Bearer ${newest.token}` },
    body: JSON.stringify({
      protocol: 'pling.surface/0.1',
      id: crypto.randomUUID(),
      method: 'invoke',
      capability: 'invoice.void',
      input: { record: $('#invoices li')?.dataset.id },
    }),
  });
  const { error } = await response.json();
  if (error?.code === 'AMBIGUOUS_SURFACE') throw new Error('Close this account’s other tabs.');
});

const account = await api('GET', 'account').catch(() => undefined);
$(account ? '#workspace' : '#sign-in').hidden = false;
if (account) {
  render(account);
  new EventSource('/api/events').onmessage = ({ data }) => render(JSON.parse(data));
  surface.addEventListener('pling-status', () => {
    $('#status').textContent = STATUS[surface.status] ?? 'Connecting';
    $('#status').dataset.status = surface.status;
  });
  surface.token = async () => (await api('POST', 'page-token')).token;
  surface.setAttribute('bridge', `ws://${location.host}/pling/bridge`);
}
