import { sendMouse } from '@web/test-runner-commands';
import { expect } from 'chai';

/** `querySelectorAll` through open shadow roots. */
export function all(selector, root: ParentNode = document) {
  const nested = [...root.querySelectorAll('*')].flatMap((element) =>
    element.shadowRoot ? all(selector, element.shadowRoot) : [],
  );
  return [...root.querySelectorAll(selector), ...nested];
}

export function button(name) {
  return all('button').find((candidate) => candidate.textContent.trim() === name);
}

export function focused() {
  let element = document.activeElement;
  while (element.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element;
}

/** Resolves with the first truthy value of `read`. */
export async function until(read) {
  for (const deadline = Date.now() + 10_000; Date.now() < deadline;) {
    const value = read();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  throw new Error(`Never true: ${read}`);
}

export function enabled(name) {
  return until(() => button(name)?.disabled === false && button(name));
}

/** A real click, by the browser's driver. */
export async function click(element) {
  element.scrollIntoView({ block: 'nearest' });
  const { x, y, width, height } = element.getBoundingClientRect();
  await sendMouse({
    type: 'click',
    position: [Math.round(x + width / 2), Math.round(y + height / 2)],
  });
}

export async function press(name) {
  await click(await enabled(name));
}

/** Puts markup on the page until `unmount()`, and returns its first element. */
export function mount(markup) {
  const container = document.body.appendChild(document.createElement('main'));
  // Several tests make mistakes on purpose, which need not reach the log.
  container.addEventListener('pling-diagnostic', (event) => event.preventDefault());
  container.innerHTML = markup;
  return container.firstElementChild;
}

export function unmount() {
  for (const container of document.querySelectorAll('body > main')) container.remove();
}

export async function expectAccessible(element) {
  await import('axe-core/axe.min.js');
  const { violations } = await window.axe.run(element);
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).to.eql([]);
}

export function invoke(surface, capability, input?) {
  const id = crypto.randomUUID();
  return surface.handle({ protocol: 'pling.surface/0.1', id, method: 'invoke', capability, input });
}

export async function describeSurface(surface) {
  const id = crypto.randomUUID();
  return (await surface.handle({ protocol: 'pling.surface/0.1', id, method: 'describe' })).result;
}
