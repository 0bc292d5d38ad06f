import { mount } from '../markup/page.js';

export const declare = (select, attributes) =>
  `<pling-declare select="${select}" ${attributes}></pling-declare>`;

export const ORDER_RULES =
  declare('tbody', 'records="orders"') +
  declare('tbody tr', 'record="@data-id"') +
  declare('td.item', 'field="item"') +
  declare('tbody .ship', 'action="ship" description="Ship an order"');

export const orderRow = (id) =>
  `<tr data-id="${id}"><td class="item">Item ${id}</td><td>Open</td><td><button class="ship">Ship</button></td></tr>`;

export const orderTable = (count) =>
  `<table><tbody>${Array.from({ length: count }, (_, at) => orderRow(at + 1)).join('')}</tbody></table>`;

export const codesOf = (page) => page.diagnostics().map(({ code }) => code);

export const recordsOf = async (page) =>
  Object.fromEntries(
    (await page.context({ limit: 100 })).records.map(({ id, fields }) => [id, fields]),
  );

/** The same markup, with each element's `data-pling-*` attributes moved to a rule for it. */
export function withRules(html) {
  const { content } = Object.assign(document.createElement('template'), { innerHTML: html });
  const holder = document.createElement('div');
  for (const [at, element] of content.querySelectorAll(':not(pling-action)').entries()) {
    const given = [...element.attributes].filter(({ name }) => name.startsWith('data-pling-'));
    if (!given.length) continue;
    element.classList.add(`n${at}`);
    for (const { name } of given) element.removeAttribute(name);
    const words = given.map(({ name, value }) => `${name.replace('data-pling-', '')}="${value}"`);
    holder.insertAdjacentHTML('beforeend', declare(`.n${at}`, words.join(' ')));
  }
  holder.append(content);
  return holder.innerHTML;
}

export const mountOrders = (count, rules = '', options?) =>
  mount(ORDER_RULES + rules + orderTable(count), options);
