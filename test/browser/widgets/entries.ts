import { COUNTRIES } from './choices.js';
import { h, newId, onKeys, rendered, setAttributes } from './page.js';

/** A button whose menu alone shows what is ticked. With no `caption`, it has only an icon. */
export function checkMenu(value: string[], caption = '') {
  const ticked = new Set(value);
  const labels = ['Bug', 'Docs', 'Urgent'];
  const menu = h('div', { id: newId(), role: 'menu', 'data-popup': '' });
  const control = h(
    'button',
    { type: 'button', 'aria-haspopup': 'menu', 'aria-expanded': false, 'aria-label': 'Labels' },
    caption || '▾',
  );
  const root = h('div', {}, control);
  function show(isOpen) {
    setAttributes(control, { 'aria-expanded': isOpen, 'aria-controls': isOpen ? menu.id : null });
    if (isOpen) root.append(menu);
    else menu.remove();
  }
  for (const label of labels) {
    const item = h('div', { role: 'menuitemcheckbox', 'aria-checked': ticked.has(label) }, label);
    menu.appendChild(item).onclick = () => {
      if (!ticked.delete(label)) ticked.add(label);
      setAttributes(item, { 'aria-checked': ticked.has(label) });
    };
  }
  control.onclick = () => show(!menu.isConnected);
  control.onblur = () => show(false);
  onKeys(root, { Escape: () => show(false) });
  return { root, control, model: () => labels.filter((label) => ticked.has(label)) };
}

/**
 * An editable combobox that holds only its options, and whose first suggestion may be active.
 * Other text is taken back on `change`, or else left standing.
 */
export function strictCombobox({ takesBack = false, activatesFirst = false } = {}) {
  let value = 'Norway';
  const list = h('div', { id: newId(), role: 'listbox', 'data-popup': '' });
  const control = h('input', {
    role: 'combobox',
    'aria-label': 'Country',
    'aria-autocomplete': 'list',
    'aria-controls': list.id,
    'aria-expanded': false,
    value,
  });
  const root = h('div', {}, control);
  function close() {
    list.remove();
    setAttributes(control, { 'aria-expanded': false, 'aria-activedescendant': null });
  }
  function open(query) {
    const rows = COUNTRIES.filter(({ label }) => label.includes(query)).map(({ label }) => {
      const row = h('div', { id: newId(), role: 'option' }, label);
      row.onclick = () => {
        control.value = value = label;
        close();
        rendered(root);
      };
      return row;
    });
    root.appendChild(list).replaceChildren(...rows);
    setAttributes(control, {
      'aria-expanded': true,
      'aria-activedescendant': activatesFirst ? rows[0]?.id : null,
    });
  }
  control.onclick = () => open('');
  control.oninput = () => open(control.value);
  control.onblur = close;
  if (takesBack) control.onchange = () => (control.value = value);
  onKeys(control, { Escape: close, Enter: () => activatesFirst && list.firstChild?.click() });
  return { root, control, model: () => value };
}

/** An input with no role, whose Enter turns its text into a chip. */
export function tagsInput(tags: string[]) {
  const chips = h('span');
  const control = h('input', { 'aria-label': 'Tags' });
  function set(next) {
    tags = next;
    chips.replaceChildren(
      ...tags.map((tag) => {
        const remove = h('button', { type: 'button', 'aria-label': `Remove ${tag}` }, '×');
        remove.onclick = () => set(tags.filter((other) => other !== tag));
        return h('span', {}, tag, remove);
      }),
    );
  }
  onKeys(control, {
    Enter() {
      if (control.value) set([...new Set([...tags, control.value])]);
      control.value = '';
    },
    Backspace: () => !control.value && set(tags.slice(0, -1)),
  });
  set(tags);
  return { root: h('div', {}, chips, control), control, model: () => tags };
}

/** A read-only input with a calendar that has no roles. Only its heading tells the month. */
export function calendarInput(
  value: string,
  lang = 'en',
  format: Intl.DateTimeFormatOptions = { dateStyle: 'long' },
) {
  const control = h('input', { readonly: '', 'aria-label': 'Arrival' });
  const popup = h('div', { 'data-popup': '' });
  const root = h('div', { lang }, control);
  const words = (date, parts) => date.toLocaleDateString(lang, { ...parts, timeZone: 'UTC' });
  const cell = (text, onclick) =>
    Object.assign(h('span', { style: 'cursor: pointer; padding: 2px' }, text), { onclick });
  function pick(date) {
    value = date.toISOString().slice(0, 10);
    control.value = words(date, format);
    popup.remove();
    rendered(root);
  }
  function show(year, month) {
    const dateOf = (day) => new Date(Date.UTC(year, month, day));
    const length = new Date(year, month + 1, 0).getDate();
    root.appendChild(popup).replaceChildren(
      cell('‹', () => show(year, month - 1)),
      h('b', {}, words(dateOf(1), { month: 'long', year: 'numeric' })),
      cell('›', () => show(year, month + 1)),
      h(
        'div',
        {},
        ...Array.from({ length }, (_, at) => cell(`${at + 1}`, () => pick(dateOf(at + 1)))),
      ),
    );
  }
  control.onclick = () => show(Number(value.slice(0, 4)), Number(value.slice(5, 7)) - 1);
  control.onblur = () => popup.remove();
  onKeys(control, { Escape: () => popup.remove() });
  pick(new Date(value));
  return { root, control, model: () => value };
}

/** An input that shows its amount formatted once it is left. */
export function amountInput(value = '') {
  const control = h('input', { 'aria-label': 'Price' });
  const root = h('div', {}, control);
  function render() {
    control.value = value && Number(value).toLocaleString('en', { minimumFractionDigits: 2 });
    rendered(root);
  }
  control.onchange = () => {
    value = control.value && Number(control.value.replaceAll(',', '')).toFixed(2);
    render();
  };
  render();
  return { root, control, model: () => value };
}

/** A field that drops whatever is typed in it, and so fails a call that has filled those before it. */
export function stubborn() {
  const control = h('input', { 'aria-label': 'Code' });
  control.oninput = () => (control.value = '');
  return { root: h('div', {}, control), control, model: () => control.value };
}
