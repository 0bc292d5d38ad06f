import { all, button, until } from '../approval/gestures.js';

export const textOf = (name) => all(`[part=${name}]`)[0]?.textContent.replace(/\s+/g, ' ');
export const capability = (id) =>
  all('[part=capability]').find((item) => item.querySelector('code').textContent === id);
export const control = (name) =>
  all('input, select, textarea').find((element) =>
    (element.ariaLabel ?? element.labels[0].textContent).trim().startsWith(name),
  );

export function enter(name, value) {
  control(name).value = value;
  control(name).dispatchEvent(new Event('input', { bubbles: true }));
}

export async function run() {
  button('Run').click();
  await until(() => !textOf('outcome').includes('Waiting'));
  return textOf('outcome');
}
