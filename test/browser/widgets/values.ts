import { h, onKeys, rendered, setAttributes } from './page.js';

const clamp = (value, min, max) => Math.max(min, Math.min(max, Number(value.toFixed(6))));
const pad = (value, length = 2) => String(value).padStart(length, '0');

/** One thumb for a number, and one for each item of an array. No attribute tells the step. */
export function slider({
  value = 20 as number | number[],
  min = 0,
  max = 100,
  step = 1,
  /** What Page Up adds. Without it, only the arrow keys work. */
  page = 0,
  words = null,
  onChange = () => {},
} = {}) {
  const values = [value].flat();
  const labels = values.length > 1 ? ['Lowest price', 'Highest price'] : ['Volume'];
  const thumbs = labels.map((label) =>
    h('div', {
      role: 'slider',
      tabindex: 0,
      'aria-label': label,
      style: 'width: 16px; height: 16px',
    }),
  );
  const root = h('div', {}, ...thumbs);
  const bounds = (at) => [values[at - 1] ?? min, values[at + 1] ?? max] as const;

  function render() {
    for (const [at, thumb] of thumbs.entries()) {
      setAttributes(thumb, {
        'aria-valuenow': values[at],
        'aria-valuemin': bounds(at)[0],
        'aria-valuemax': bounds(at)[1],
        'aria-valuetext': words?.(values[at]),
      });
    }
    rendered(root);
  }

  for (const [at, thumb] of thumbs.entries()) {
    const by = (change) => () => {
      values[at] = clamp(values[at] + change, ...bounds(at));
      render();
      onChange();
    };
    onKeys(thumb, {
      ArrowRight: by(step),
      ArrowUp: by(step),
      ArrowLeft: by(-step),
      ArrowDown: by(-step),
    });
    if (page)
      onKeys(thumb, {
        PageUp: by(page),
        PageDown: by(-page),
        Home: by(min - max),
        End: by(max - min),
      });
  }
  render();
  return { root, control: thumbs[0], model: () => (values.length > 1 ? [...values] : values[0]) };
}

/** An `input` takes its text when it is left. A `div` takes only the arrow keys. */
export function spinbutton(tag, { value = 2, min = 1, max = 40 } = {}) {
  const control = h(tag, {
    role: 'spinbutton',
    tabindex: 0,
    'aria-label': 'Guests',
    'aria-valuemin': min,
    'aria-valuemax': max,
  });
  const root = h('div', {}, control);
  function set(next) {
    if (Number.isFinite(next)) value = clamp(Math.round(next), min, max);
    control[tag === 'input' ? 'value' : 'textContent'] = value;
    setAttributes(control, { 'aria-valuenow': value });
    rendered(root);
  }
  onKeys(control, { ArrowUp: () => set(value + 1), ArrowDown: () => set(value - 1) });
  if (tag === 'input') control.onblur = () => set(parseFloat(control.value));
  set(value);
  return { root, control, model: () => value };
}

const SEGMENTS = {
  day: { min: 1, max: 31, digits: 2, first: 1 },
  month: { min: 1, max: 12, digits: 2, first: 1 },
  year: { min: 1, max: 9999, digits: 4, first: 2030 },
  hour: { min: 0, max: 23, digits: 2, first: 0 },
  minute: { min: 0, max: 59, digits: 2, first: 0 },
};

/**
 * A date or a time of spinbuttons, in the order of `names`. Arrow keys wrap around. Digits, where
 * they are taken, move on to the next segment once no more would fit.
 */
export function segments(names, { value = '', takesDigits = true } = {}) {
  const isDate = names.includes('day');
  const isoOrder = isDate ? ['year', 'month', 'day'] : ['hour', 'minute'];
  const held = Object.fromEntries(
    value ? value.split(/\D/).map((part, at) => [isoOrder[at], Number(part)]) : [],
  );
  const root = h('div', { role: 'group', 'aria-label': isDate ? 'Arrival' : 'Start' });
  const textOf = (name) => pad(held[name], SEGMENTS[name].digits);

  const parts = names.map((name, at) => {
    const { min, max, digits, first } = SEGMENTS[name];
    const part = h('span', {
      role: 'spinbutton',
      tabindex: 0,
      'aria-label': name,
      'aria-valuemin': min,
      'aria-valuemax': max,
    });
    let typed = '';
    function set(next) {
      held[name] = next;
      part.textContent = next == null ? '–'.repeat(digits) : textOf(name);
      setAttributes(part, {
        'aria-valuenow': next,
        'aria-valuetext': next == null ? 'Empty' : null,
      });
      rendered(root);
    }
    function stepBy(change) {
      const span = max - min + 1;
      typed = '';
      set(held[name] == null ? first : min + ((held[name] - min + change + span) % span));
    }
    onKeys(part, {
      ArrowUp: () => stepBy(1),
      ArrowDown: () => stepBy(-1),
      Backspace() {
        typed = '';
        set(null);
      },
    });
    part.onblur = () => (typed = '');
    part.addEventListener('keydown', (event) => {
      if (!takesDigits || !/^\d$/.test(event.key)) return;
      event.preventDefault();
      typed = Number(typed + event.key) > max ? event.key : typed + event.key;
      set(Number(typed));
      if (typed.length < digits && Number(typed) * 10 <= max) return;
      typed = '';
      parts[at + 1]?.focus();
    });
    set(held[name]);
    if (at) root.append(h('span', { 'aria-hidden': true }, isDate ? '/' : ':'));
    return root.appendChild(part);
  });

  const isWhole = () => isoOrder.every((name) => held[name] != null);
  return {
    root,
    control: root,
    model: () => (isWhole() ? isoOrder.map(textOf).join(isDate ? '-' : ':') : null),
  };
}

/** A text input that reads its text by its placeholder, and empties itself if it cannot. */
export function dateText(placeholder) {
  const control = h('input', { placeholder, 'aria-label': 'Arrival' });
  const shape = new RegExp(`^${placeholder.replaceAll('.', '\\.').replace(/[DMY]/g, '\\d')}$`);
  const part = (token) => control.value.slice(placeholder.indexOf(token)).slice(0, token.length);
  let value = null;
  control.oninput = () => {
    value = shape.test(control.value) ? ['YYYY', 'MM', 'DD'].map(part).join('-') : null;
  };
  control.onblur = () => {
    if (!value) control.value = '';
  };
  return { root: h('div', {}, control), control, model: () => value };
}

/** The lines of an editor, whether they are blocks, `<br>`s or line feeds. */
function textIn(editor) {
  const lines = [''];
  let isBlockEnded = false;
  for (const node of editor.childNodes) {
    const isBlock = ['DIV', 'P'].includes(node.nodeName);
    if (isBlockEnded || (isBlock && lines.at(-1))) lines.push('');
    isBlockEnded = isBlock;
    if (node.nodeName === 'BR') {
      if (node.nextSibling) lines.push('');
    } else lines[lines.length - 1] += isBlock ? textIn(node) : node.textContent;
  }
  return lines.join('\n').replaceAll('\u00a0', ' ');
}

/** With `textarea`, it stands in for a hidden one of that name, and keeps it current. */
export function editor({ value = 'Old text', multiline = true, textarea = '' } = {}) {
  const control = h(
    'div',
    { contenteditable: true, role: 'textbox', 'aria-label': 'Notes', 'aria-multiline': multiline },
    value,
  );
  const root = h('div', {}, control);
  const field = h('textarea', { name: textarea, style: 'display: none' }, value);
  if (textarea) root.prepend(field);
  if (!multiline) onKeys(control, { Enter() {} });
  control.oninput = () => {
    value = textIn(control);
    field.value = value;
  };
  return { root, control, model: () => value };
}

/** An input that takes digits one at a time from `hears`, and overwrites any other change. */
function mask(label, hears, { digits, limit, format, read }) {
  const control = h('input', { 'aria-label': label, inputmode: 'numeric' });
  const render = () => void (control.value = format(digits));

  function edit(event, key) {
    event.preventDefault();
    if (!/^(\d|Backspace)$/.test(key)) return;
    const isAllSelected = control.selectionEnd - control.selectionStart === control.value.length;
    if (key === 'Backspace') digits = isAllSelected ? '' : digits.slice(0, -1);
    else digits = ((isAllSelected ? '' : digits) + key).slice(0, limit);
    render();
    control.setSelectionRange(control.value.length, control.value.length);
  }

  if (hears === 'beforeinput') {
    control.addEventListener(hears, (event) =>
      edit(event, event.inputType.startsWith('delete') ? 'Backspace' : event.data),
    );
  } else {
    const erase = (event) => edit(event, 'Backspace');
    onKeys(control, { Backspace: erase, Delete: erase });
    control.addEventListener(hears, (event) => {
      if (event.key.length === 1 && !event.ctrlKey && !event.metaKey) edit(event, event.key);
    });
  }
  control.oninput = render;
  render();
  return { root: h('div', {}, control), control, model: () => read(digits) };
}

export const phoneMask = (hears, digits = '') =>
  mask('Phone', hears, {
    digits,
    limit: 10,
    format: (all) =>
      all.replace(/\d/g, (digit, at) => (({ 0: '(', 3: ') ', 6: '-' })[at] ?? '') + digit),
    read: (all) => all,
  });

/** Fills from the right: the keys 1250 show 12.50. */
export const moneyMask = (hears) =>
  mask('Price', hears, {
    digits: '300',
    limit: 12,
    format: (all) => (Number(all) / 100).toFixed(2),
    read: (all) => (Number(all) / 100).toFixed(2),
  });

export function tree() {
  let value = null;
  const items = ['Inbox', 'Archive'].map((label) => {
    const item = h('div', { role: 'treeitem', tabindex: -1 }, label);
    item.onclick = () => (value = label);
    return item;
  });
  const control = h('div', { role: 'tree', tabindex: 0, 'aria-label': 'Folder' }, ...items);
  return { root: h('div', {}, control), control, model: () => value };
}

export function canvasPicker() {
  let hue = 0;
  const control = h('canvas', { width: 360, height: 20, tabindex: 0, 'aria-label': 'Hue' });
  control.onpointerdown = (event) => (hue = Math.round(event.offsetX));
  return { root: h('div', {}, control), control, model: () => hue };
}
