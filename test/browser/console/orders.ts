const row = (id) => `<li data-pling-record="${id}"><span data-pling-field="item">Item ${id}</span>
  <button data-pling-step="menu">More</button><button class="ship">Ship</button></li>`;

/** Steps, a handoff, a partial list, another screen and a declaration by selector. */
export const ORDERS = `<pling-surface app="orders" expose="wipe edit find billing refund pay ship">
  <pling-action name="wipe" description="Wipe an order" steps="menu confirm"></pling-action>
  <pling-action name="edit" description="Edit a customer" steps="open save"></pling-action>
  <pling-declare select="li .ship" action="ship" description="Ship an order"></pling-declare>
  <input aria-label="Find" data-pling-action="find" data-pling-effect="read">
  <button data-pling-action="billing" data-pling-offers="refund edit">Billing</button>
  <form data-pling-action="pay" data-pling-description="Pay" data-pling-handoff="Enter <b>your</b> PIN">
    <input name="pin" type="password" aria-label="PIN"><button>Pay</button>
  </form>
  <ul data-pling-records="orders" data-pling-total="500" data-pling-search="find">
    ${['o1', 'o2', 'o3'].map(row).join('')}
  </ul>
</pling-surface>`;

/** A row's menu asks once more, and the server refuses to wipe o2. */
export function runOrders(surface) {
  for (const item of surface.querySelectorAll('li')) {
    item.querySelector('button').onclick = () => {
      const yes = surface.appendChild(document.createElement('button'));
      yes.textContent = 'Yes';
      yes.dataset.plingStep = 'confirm';
      yes.onclick = async () => {
        yes.remove();
        const status = item.dataset.plingRecord === 'o2' ? 409 : 200;
        if ((await fetch(`/answer/${status}`, { method: 'POST' })).ok) item.remove();
      };
    };
  }
  surface.limits = { quietMs: 20, expectMs: 100 };
  return surface;
}

/** Declares a list whose searches the test answers. */
export function serveParts(surface) {
  const searches = [];
  surface.records('parts', {
    search: (asked) =>
      new Promise((resolve, reject) => searches.push({ ...asked, resolve, reject })),
  });
  return searches;
}

export const found = (name) => ({ records: [{ id: 'p1', fields: { name } }], total: 1 });
