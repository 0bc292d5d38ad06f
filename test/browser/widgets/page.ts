import { expect } from 'chai';
import { mountForm, unmount } from '../markup/page.js';

export interface Widget {
  /** The wrapper around all of its parts. */
  root: HTMLElement;
  /** The part that has its role. */
  control: HTMLElement;
  /** What its script holds, whatever the page shows. */
  model(): unknown;
}

/** Where a widget's name goes: on its wrapper, its control, a hidden input, or nowhere. */
export type Naming = 'wrapper' | 'control' | 'input' | 'none';

let ids = 0;
export const newId = () => `widget-${++ids}`;

export function h(tag, attributes = {}, ...children): any {
  const element = document.createElement(tag);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries<any>(attributes)) {
    if (value == null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
}

/** Handles the keys in `handlers`, unless one answers `false`. */
export function onKeys(element, handlers) {
  element.addEventListener('keydown', (event) => {
    if (event.key in handlers && handlers[event.key](event) !== false) event.preventDefault();
  });
}

const namings = new WeakMap<Widget, Naming>();

export function namedBy<W extends Widget>(naming: Naming, widget: W): W {
  namings.set(widget, naming);
  return widget;
}

/** Widgets call this after each change, so that a hidden input can follow the model. */
const followers = new WeakMap<Element, () => void>();
export const rendered = (root) => followers.get(root)?.();

function giveName(widget: Widget, name) {
  const naming = namings.get(widget) ?? 'wrapper';
  if (naming === 'wrapper') widget.root.dataset.plingName = name;
  if (naming === 'control') widget.control.dataset.plingName = name;
  if (naming !== 'input') return;
  const input = widget.root.appendChild(h('input', { type: 'hidden', name }));
  followers.set(widget.root, () => (input.value = widget.model() ?? ''));
  rendered(widget.root);
}

export const openPopups = () => [
  ...document.querySelectorAll('[aria-expanded="true"], [data-popup]'),
];

export function closeWidgets() {
  unmount();
  for (const popup of document.querySelectorAll('[data-popup]')) popup.remove();
}

/** Mounts widgets in the form `save`, each under its key. A submit saves their models. */
export function mountWidgets(widgets: Record<string, Widget>, { attributes = '', more = '' } = {}) {
  const page = mountForm(`${more}<button>Save</button>`, attributes);
  const models = () =>
    Object.fromEntries(Object.entries(widgets).map(([name, widget]) => [name, widget.model()]));
  const saved = [];
  const properties = async (id) => (await page.capability(id)).inputSchema?.properties ?? {};
  for (const [name, widget] of Object.entries(widgets)) giveName(widget, name);
  page.form.prepend(...Object.values(widgets).map(({ root }) => root));
  page.form.addEventListener('submit', () => saved.push(models()));

  async function attempt(input) {
    const before = models();
    saved.length = 0;
    const result = await page.invoke('save', input);
    expect(openPopups().length).to.equal(0, 'popups left open');
    if (result.error) {
      expect(saved).to.eql([], 'sent by a call that failed');
      expect(models()).to.eql(before, 'left by a call that failed');
    }
    return result;
  }

  return {
    ...page,
    properties,
    models,
    saved,
    /** Invokes. No popup may stay open, and a failure may neither send nor change anything. */
    attempt,
    /** The call is `done`, and submitted once, with these models. */
    async saves(input, expected = input) {
      const { error } = await attempt(input);
      expect(error).to.equal(undefined, JSON.stringify(error));
      expect(saved).to.eql([expected]);
    },
    /** The call fails with one of these codes. Gives the error as text. */
    async refuses(input, ...codes) {
      // Any argument is refused where its widget is not offered, which would prove nothing.
      expect(await properties('save')).to.include.keys(Object.keys(input));
      const { error } = await attempt(input);
      const text = JSON.stringify(error ?? { saved });
      expect(error?.code).to.be.oneOf(codes, text);
      return text;
    },
  };
}

/** For a value that the schema may rule out, or that only the widget can turn down. */
export const EITHER_REFUSAL = ['INVALID_PARAMS', 'VALUE_REJECTED'];

const GESTURES = `focus focusin blur keydown keypress keyup beforeinput input change paste scroll
  pointerdown pointerup pointermove pointerover mousedown mouseup mousemove mouseover click`;

/** The types of the events that reach anything in `root` from now on. */
export function eventsAt(root) {
  const heard = [];
  for (const type of GESTURES.split(/\s+/)) {
    root.addEventListener(type, () => heard.push(type), true);
  }
  return heard;
}
