export const $ = (selector) => document.querySelector(selector);

const isButton = (node) => node instanceof HTMLButtonElement;
const valuesOf = (form) => Object.fromEntries(new FormData(form));

// The second click of a double click lands on whatever the first one moved under the pointer.
addEventListener(
  'click',
  (event) => {
    if (event.detail < 2 || !event.composedPath().some(isButton)) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

/**
 * Handles a form's submit, with its values, or a button's click. The element is marked busy
 * meanwhile, which also tells the surface to wait, and a repeat of what is under way is dropped.
 */
export function onUse(element, handler) {
  const isForm = element instanceof HTMLFormElement;
  const entered = () => JSON.stringify(isForm && valuesOf(element));
  const underWay = new Set();
  element.addEventListener(isForm ? 'submit' : 'click', async (event) => {
    event.preventDefault();
    const sent = entered();
    if (underWay.has(sent)) return;
    underWay.add(sent);
    const problem = element.closest('.card, header').querySelector('.problem');
    problem.textContent = '';
    element.ariaBusy = 'true';
    try {
      await handler(JSON.parse(sent));
      if (isForm && entered() === sent) element.reset();
    } catch (error) {
      // A tab whose user has gone shows nothing of them, errors included.
      if (error.status !== 401) problem.textContent = error.message;
    }
    underWay.delete(sent);
    if (!underWay.size) element.ariaBusy = null;
  });
}

export function row(template, texts) {
  const item = $(template).content.firstElementChild.cloneNode(true);
  for (const cell of item.querySelectorAll('[data-show]')) {
    cell.textContent = texts[cell.dataset.show] ?? '';
  }
  return item;
}

/** Keeps the rows that are still there. The focus in one that goes moves to the list's heading. */
export function sync(list, items, create, update) {
  const wanted = new Map(items.map((item) => [item.id, item]));
  for (const old of list.querySelectorAll('li')) {
    if (wanted.delete(old.dataset.id)) continue;
    if (old.contains(document.activeElement)) list.closest('.card').querySelector('h2').focus();
    old.remove();
  }
  for (const [id, item] of wanted) list.appendChild(create(item)).dataset.id = id;
  for (const item of items)
    update?.(list.querySelector(`[data-id="${CSS.escape(item.id)}"]`), item);
}
