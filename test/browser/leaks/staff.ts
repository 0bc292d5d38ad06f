/** A staff list with a restricted field, list and state. Each restricted value says SECRET. */
export const STAFF = `
  <button id="hire" data-pling-action="hire">Hire</button>
  <button id="audit" data-pling-action="audit" disabled>Audit</button>
  <button data-pling-action="hr">HR</button>
  <b data-pling-state="count">2</b><b data-pling-state="budget" data-pling-requires="hr">SECRET</b>
  <ul data-pling-records="staff">${['p1', 'p2']
    .map(
      (id) => `<li data-pling-record="${id}"><b data-pling-field="name">${id}</b>
        <button data-pling-action="dismiss" data-pling-description="Dismiss" onclick="parentNode.remove()"></button></li>`,
    )
    .join('')}</ul>
  <ol data-pling-records="cases" data-pling-requires="hr"></ol>`;

export function hire($) {
  $('ul').insertAdjacentHTML(
    'beforeend',
    `<li data-pling-record="p3"><b data-pling-field="name">Cy</b>
      <i data-pling-field="pay" data-pling-requires="hr">SECRET</i></li>`,
  );
  $('ol').innerHTML = '<li data-pling-record="SECRET"><b data-pling-field="name">SECRET</b></li>';
  $('[data-pling-state=count]').textContent++;
  $('[data-pling-state=budget]').append('!');
  $('#audit').disabled = false;
}
