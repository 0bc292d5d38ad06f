import { h, newId, onKeys, rendered, setAttributes } from './page.js';

export const option = (label, value = label, disabled = false) => ({ label, value, disabled });

export const COUNTRIES = [
  option('Equatorial Guinea', 'GQ'),
  option('Guinea-Bissau', 'GW'),
  option('Guinea', 'GN'),
  option('Côte d’Ivoire', 'CI'),
  option('Réunion', 'RE'),
  option('Narnia', 'XN', true),
  option('Norway', 'NO'),
  option('Peru', 'PE'),
];

const fold = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
const matching = (options, query) =>
  options.filter(({ label }) => fold(label).includes(fold(query)));

/** Searches through the test server, which answers late. */
export const searchOf = (options) => async (query) => {
  const answer = JSON.stringify(matching(options, query).slice(0, 4));
  return (await fetch(`/store/widgets/api?${new URLSearchParams({ answer, ms: '40' })}`)).json();
};

const ROW_PX = 20;
const ROWS_IN_VIEW = 8;
const DEBOUNCE_MS = 30;

const COMBOBOX = {
  label: 'Country',
  options: COUNTRIES,
  value: null,
  /** `div` is select-only, `input` is editable, and `button` has only `aria-haspopup`. */
  tag: 'div',
  keys: true,
  pointer: true,
  opensOn: 'click',
  picksOn: 'click',
  portal: false,
  /** Gives the options for a query. Until it has, the last ones show. */
  search: null,
  /** Renders only the rows in view. */
  virtual: false,
  multiple: false,
  freeText: false,
  /** Has a Clear button. An editable one is also cleared by emptying its text. */
  clearable: false,
  /** Puts each option's value in `data-value`. */
  showsValues: false,
  /** Lets the Escape that closes its list go on to the page. */
  leaksEscape: false,
  onChange: (_value) => {},
};

export function combobox(settings: Partial<typeof COMBOBOX> = {}) {
  const own = { ...COMBOBOX, ...settings };
  const { label, tag, multiple, virtual } = own;
  const id = newId();
  const isEditable = tag === 'input';
  const find = (value) => own.options.find((item) => item.value === value);
  let chosen = [own.value ?? []].flat().map(find);
  let shown = own.search ? own.options.slice(0, 4) : own.options;
  let active = -1;
  let isOpen = false;
  let timer;
  let searches = 0;

  const control = h(tag, {
    id,
    'aria-labelledby': `${id}-label`,
    'aria-haspopup': 'listbox',
    ...{
      div: { role: 'combobox', tabindex: 0 },
      input: { role: 'combobox', 'aria-autocomplete': 'list', autocomplete: 'off' },
      button: { type: 'button' },
    }[tag],
  });
  const chips = h('span');
  const clear = h('button', { type: 'button', tabindex: -1, 'aria-label': 'Clear' }, '×');
  const root = h('div', {}, h('label', { id: `${id}-label`, for: id }, label), chips, control);
  const rows = h('div', { role: 'presentation', style: 'box-sizing: border-box' });
  const list = h(
    'div',
    {
      id: `${id}-list`,
      role: 'listbox',
      tabindex: -1,
      'aria-label': label,
      'aria-multiselectable': multiple || null,
      'data-popup': '',
      style: `max-height: ${ROW_PX * ROWS_IN_VIEW}px; overflow: auto; overflow-anchor: none`,
    },
    rows,
  );
  // A button cannot have an active descendant, so its list takes the focus.
  const focusHolder = tag === 'button' ? list : control;
  const model = () => (multiple ? chosen.map(({ value }) => value) : (chosen[0]?.value ?? null));
  const isChosen = (item) => chosen.some(({ value }) => value === item.value);

  function renderRow(item, at) {
    const row = h('div', { id: `${id}-${at}`, role: 'option', style: `height: ${ROW_PX}px` });
    setAttributes(row, {
      'aria-selected': isChosen(item),
      'aria-disabled': item.disabled || null,
      'data-value': own.showsValues ? item.value : null,
      ...(virtual && { 'aria-setsize': shown.length, 'aria-posinset': at + 1 }),
    });
    row.append(item.label);
    if (own.pointer) row.addEventListener(own.picksOn, () => pick(item));
    return row;
  }

  function renderList() {
    const first = virtual ? Math.floor(list.scrollTop / ROW_PX) : 0;
    const inView = virtual ? shown.slice(first, first + ROWS_IN_VIEW + 1) : shown;
    rows.style.height = `${shown.length * ROW_PX}px`;
    rows.style.paddingTop = `${first * ROW_PX}px`;
    rows.replaceChildren(...inView.map((item, at) => renderRow(item, first + at)));
    setAttributes(control, { 'aria-expanded': isOpen, 'aria-controls': isOpen ? list.id : null });
    setAttributes(focusHolder, {
      'aria-activedescendant': isOpen && active >= 0 ? `${id}-${active}` : null,
    });
  }

  function renderChip(item) {
    const remove = h('button', { type: 'button', 'aria-label': `Remove ${item.label}` }, '×');
    remove.onclick = () => choose(chosen.filter((other) => other !== item));
    return h('span', {}, h('span', {}, item.label), remove);
  }

  function renderChoice() {
    const text = multiple ? '' : (chosen[0]?.label ?? '');
    if (isEditable) control.value = text;
    else control.textContent = text || 'Choose…';
    if (multiple) chips.replaceChildren(...chosen.map(renderChip));
    if (own.clearable && chosen.length) control.after(clear);
    else clear.remove();
    rendered(root);
  }

  function choose(items) {
    chosen = items;
    renderChoice();
    renderList();
    own.onChange(model());
  }

  function pick(item) {
    if (item.disabled) return;
    if (!multiple) {
      choose([item]);
      return close();
    }
    shown = own.options;
    active = -1;
    choose(isChosen(item) ? chosen.filter(({ value }) => value !== item.value) : [...chosen, item]);
  }

  function activate(at) {
    active = Math.max(0, Math.min(shown.length - 1, at));
    const top = active * ROW_PX;
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, top - (ROWS_IN_VIEW - 1) * ROW_PX));
    renderList();
  }

  function open() {
    if (isOpen) return;
    isOpen = true;
    if (!own.search) shown = own.options;
    active = -1;
    (own.portal ? document.body : root).append(list);
    renderList();
    if (!isEditable) activate(shown.findIndex(isChosen));
    focusHolder.focus();
  }

  function close() {
    if (!isOpen) return;
    isOpen = false;
    clearTimeout(timer);
    if (document.activeElement === list) control.focus();
    list.remove();
    renderList();
  }

  function show(options) {
    shown = options;
    active = -1;
    list.scrollTop = 0;
    renderList();
  }

  /** Text that picked no option is kept as the value, or clears it, or is discarded. */
  function settleText() {
    if (!isEditable || multiple || control.value === (chosen[0]?.label ?? '')) return;
    if (own.freeText) choose(control.value ? [option(control.value)] : []);
    else if (own.clearable && !control.value) choose([]);
  }

  function leave() {
    settleText();
    close();
    if (isEditable) control.value = multiple ? '' : (chosen[0]?.label ?? '');
  }

  /** An Enter with no option to pick is the browser's, which submits the form from an input. */
  function enter() {
    if (isOpen && shown[active]) return pick(shown[active]);
    if (!isEditable) return open();
    leave();
    return false;
  }

  const whileOpen = (act) => () => isOpen && !isEditable && act();
  const keys = {
    ArrowDown() {
      const wasOpen = isOpen;
      open();
      if (wasOpen || isEditable) activate(active + 1);
    },
    ArrowUp: () => (isOpen ? activate(active - 1) : open()),
    Home: whileOpen(() => activate(0)),
    End: whileOpen(() => activate(shown.length)),
    PageDown: whileOpen(() => activate(active + 10)),
    PageUp: whileOpen(() => activate(active - 10)),
    Enter: enter,
    ' ': () => !isEditable && enter(),
    Backspace: () => multiple && !control.value && chosen.length > 0 && choose(chosen.slice(0, -1)),
    Escape(event) {
      if (!isOpen) return false;
      close();
      if (own.leaksEscape) return false;
      event.stopPropagation();
    },
  };

  if (own.keys) for (const target of new Set([control, focusHolder])) onKeys(target, keys);
  if (own.pointer) {
    control.addEventListener(own.opensOn, (event) => {
      if (event.button !== 0) return;
      if (!isEditable) event.preventDefault();
      if (isOpen && !isEditable) close();
      else open();
    });
  }
  control.addEventListener('input', () => {
    const query = control.value;
    open();
    if (!own.search) return show(matching(own.options, query));
    const search = ++searches;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const found = await own.search(query);
      if (search === searches) show(found);
    }, DEBOUNCE_MS);
  });
  focusHolder.addEventListener('blur', (event) => event.relatedTarget === control || leave());
  list.addEventListener('mousedown', (event) => event.preventDefault());
  if (virtual) list.addEventListener('scroll', renderList);
  clear.onclick = () => choose([]);
  renderChoice();
  renderList();

  return {
    root,
    control,
    model,
    set: (value) => choose([value ?? []].flat().map(find)),
    setOptions(options) {
      own.options = options;
      choose([]);
    },
  };
}

/** A list that is always open. With one choice, the selection follows the arrow keys. */
export function listbox({ value = [], multiple = false, keys = true, pointer = true } = {}) {
  const id = newId();
  let chosen = new Set(value);
  let active = Math.max(
    0,
    COUNTRIES.findIndex((item) => chosen.has(item.value)),
  );
  const rows = COUNTRIES.map(({ label, disabled }, at) =>
    h('li', { id: `${id}-${at}`, role: 'option', 'aria-disabled': disabled || null }, label),
  );
  const control = h('ul', { role: 'listbox', tabindex: 0, 'aria-label': 'Country' }, ...rows);
  const root = h('div', {}, control);
  setAttributes(control, { 'aria-multiselectable': multiple || null });

  function render() {
    for (const [at, row] of rows.entries()) {
      setAttributes(row, { 'aria-selected': chosen.has(COUNTRIES[at].value) });
    }
    if (keys) setAttributes(control, { 'aria-activedescendant': rows[active].id });
    rendered(root);
  }

  function go(at, picks = !multiple) {
    active = Math.max(0, Math.min(rows.length - 1, at));
    const { value, disabled } = COUNTRIES[active];
    if (picks && !disabled) {
      if (!multiple) chosen = new Set([value]);
      else if (!chosen.delete(value)) chosen.add(value);
    }
    render();
  }

  if (pointer) for (const [at, row] of rows.entries()) row.onclick = () => go(at, true);
  if (keys) {
    onKeys(control, {
      ArrowDown: () => go(active + 1),
      ArrowUp: () => go(active - 1),
      Home: () => go(0),
      End: () => go(rows.length),
      ' ': () => go(active, true),
    });
  }
  render();
  const values = () => COUNTRIES.map((item) => item.value).filter((item) => chosen.has(item));
  return { root, control, model: () => (multiple ? values() : (values()[0] ?? null)) };
}

/** A `switch` or a `checkbox`. */
export function toggle(
  role,
  { value = false, keys = true, pointer = true, onChange = () => {} } = {},
) {
  const control = h('div', { role, tabindex: 0, 'aria-checked': value }, 'Alerts');
  const root = h('div', {}, control);
  function flip() {
    value = !value;
    setAttributes(control, { 'aria-checked': value });
    rendered(root);
    onChange();
  }
  if (pointer) control.onclick = flip;
  if (keys) onKeys(control, { ' ': flip });
  return { root, control, model: () => value };
}

const SIZES = [
  option('Small', 's'),
  option('Medium', 'm'),
  option('Large', 'l'),
  option('Extra large', 'xl', true),
];

export function radioGroup({ value = 's', keys = true, pointer = true } = {}) {
  const radios = SIZES.map(({ label, disabled }) =>
    h('div', { role: 'radio', 'aria-disabled': disabled || null }, label),
  );
  const control = h('div', { role: 'radiogroup', 'aria-label': 'Size' }, ...radios);
  const root = h('div', {}, control);
  const usable = SIZES.filter(({ disabled }) => !disabled).length;

  function render() {
    for (const [at, radio] of radios.entries()) {
      const isChecked = SIZES[at].value === value;
      setAttributes(radio, { 'aria-checked': isChecked, tabindex: isChecked ? 0 : -1 });
    }
    rendered(root);
  }

  function check(at) {
    if (SIZES[at].disabled) return;
    value = SIZES[at].value;
    render();
    radios[at].focus();
  }

  for (const [at, radio] of radios.entries()) {
    const next = () => check((at + 1) % usable);
    const previous = () => check((at + usable - 1) % usable);
    if (pointer) radio.onclick = () => check(at);
    if (!keys) continue;
    onKeys(radio, {
      ' ': () => check(at),
      ArrowDown: next,
      ArrowRight: next,
      ArrowUp: previous,
      ArrowLeft: previous,
    });
  }
  render();
  return { root, control, model: () => value };
}
