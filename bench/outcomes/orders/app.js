// A list of orders, with a menu and a dialog in portals, and an edit route. It knows nothing of the
// package. Its server says how it behaves for each job.
import { clients, offerUndo, send } from '../shared.js';

const ROW = `<li><span data-pling-field="text"></span>
  <button data-pling-action="ship" data-pling-description="Ship an order" value="ship">Ship</button>
  <button data-pling-step="menu" aria-haspopup="menu" value="menu">More</button>
  <a data-pling-step="open" href="#">Edit</a></li>`;
const MENU = `<div role="menu">
  <button role="menuitem" data-pling-step="refund" value="refund">Refund</button>
  <button role="menuitem" data-pling-step="delete" value="delete">Delete</button></div>`;
const QUESTION = `Are you sure? <button value="">No</button>
  <button data-pling-step="confirm" value="yes">Yes</button>`;
const FORM = `<form data-pling-step="save">
  <input name="city" aria-label="City" required><button>Save</button></form>`;

const main = document.querySelector('main');
const list = create('<ul data-pling-records="orders"></ul>');
let rows = [];
let app = {};
let layer;
let opening;
let straying;

function create(html) {
  const template = Object.assign(document.createElement('template'), { innerHTML: html });
  return document.adoptNode(template.content.firstChild);
}

/** Tells the run how far a row has got, by a way that is no request and no change to the page. */
const beat = (id) => console.debug(id);

function draw() {
  const old = app.draws === 'anew' ? [] : [...list.children];
  const items = rows.map(({ id, text }, place) => {
    const kept = app.draws === 'by id' ? old.find((one) => one.id === id) : old[place];
    const item = kept ?? create(ROW);
    if (item.id !== id) item.id = item.dataset.plingRecord = id;
    if (item.firstChild.textContent !== text) item.firstChild.textContent = text;
    return item;
  });
  for (const item of Array.from(list.children)) if (!items.includes(item)) item.remove();
  for (const [place, item] of items.entries()) {
    if (list.children[place] !== item) list.insertBefore(item, list.children[place] ?? null);
  }
}

function apply({ add, put = add, remove, order }) {
  if (add && !rows.some(({ id }) => id === add.id)) rows.push(add);
  rows = rows.filter(({ id }) => id !== remove).map((row) => (row.id === put?.id ? put : row));
  const placeOf = ({ id }) => (order.includes(id) ? order.indexOf(id) : order.length);
  if (order) rows.sort((a, b) => placeOf(a) - placeOf(b));
  draw();
}

/** `leave` closes the dialog or the route: at once, or when the server has answered. */
async function save(action, id, { city, leave } = {}) {
  const { style, by } = app;
  const { job } = main.dataset;
  const before = rows;
  const show = () =>
    apply(action === 'delete' ? { remove: id } : { put: { id, text: city ?? action } });
  if (style !== 'pessimistic') {
    show();
    leave?.(true);
  }
  if (style === 'undoable') await offerUndo();
  const values = { id, action, ...(city && { city }), send: crypto.randomUUID() };
  const ok = await send(by, '/orders/save', values);
  if (job !== main.dataset.job) return;
  beat(id);
  if (style === 'pessimistic') {
    if (ok) show();
    leave?.(ok);
  } else if (!ok) {
    apply({ add: before.find((row) => row.id === id), order: before.map((row) => row.id) });
  }
}

function close() {
  clearTimeout(opening);
  layer?.remove();
  layer = undefined;
}

/** Shows what holds a row's next step, when its time has come, if ever. */
function open(id, steps, show) {
  const { slow, stray } = app;
  if (stray) clearTimeout(opening);
  else close();
  const { opensAfterMs } = slow?.record === id && steps.includes(slow.step) ? slow : app;
  if (opensAfterMs === 0) show();
  else if (opensAfterMs) opening = setTimeout(() => show(), opensAfterMs);
}

function showLayer(html, choose) {
  layer?.remove();
  layer = document.body.appendChild(create(html));
  layer.showModal?.();
  layer.addEventListener('click', ({ target }) => target.matches('button') && choose(target.value));
}

// These two act on whichever order their row's element holds by then, as with keys by index.
function openMenu(item) {
  const show = () =>
    showLayer(MENU, (action) => {
      beat(item.id);
      if (app.skipsConfirm !== item.id) return ask(item, action);
      close();
      void save(action, item.id);
    });
  if (app.stray?.record === item.id) straying = setTimeout(show, app.stray.opensAfterMs);
  else open(item.id, ['refund', 'delete'], show);
}

function ask(item, action) {
  const tag = app.isModal ? 'dialog' : 'div';
  open(item.id, ['confirm'], () =>
    showLayer(`<${tag} role="alertdialog">${QUESTION}</${tag}>`, (isSure) => {
      if (!isSure) return close();
      beat(item.id);
      void save(action, item.id, { leave: close });
    }),
  );
}

const addressOf = (id) => `/orders${id ? `/${id}` : ''}${location.search}`;
const editedId = () => location.pathname.split('/')[2];

function go(id) {
  history.pushState(null, '', addressOf(id));
  void route();
}

/** Each screen is read from the server before it is drawn. */
async function route() {
  const id = editedId();
  close();
  main.replaceChildren();
  await clients[app.by ?? 'fetch']('GET', '/orders/read');
  if (editedId() !== id) return;
  if (!id) return main.replaceChildren(list);
  open(id, ['save'], () => {
    const form = create(FORM);
    main.replaceChildren(form);
    form.addEventListener('submit', (event) => {
      event.preventDefault();
      beat(id);
      void save('edit', id, { city: form.city.value, leave: (ok) => ok && go() });
    });
  });
}

list.addEventListener('click', (event) => {
  const control = event.target.closest('a,button');
  if (!control) return;
  const item = control.parentElement;
  event.preventDefault();
  beat(item.id);
  if (control.value === 'ship') void save('ship', item.id);
  else if (control.value === 'menu') openMenu(item);
  else go(item.id);
});
addEventListener('popstate', route);
addEventListener('keydown', ({ key }) => key === 'Escape' && close());

new EventSource(`/orders/feed${location.search}`).addEventListener('message', ({ data }) => {
  const news = JSON.parse(data);
  if (!news.rows) return apply(news);
  ({ rows, app = {} } = news);
  clearTimeout(straying);
  close();
  draw();
  if (editedId()) history.pushState(null, '', addressOf());
  if (!list.isConnected) main.replaceChildren(list);
  main.dataset.job = news.job;
});
