// A page with a marker in each place that must not reach an agent. A marker names its place.

const never = (place) => `never_${place}_`;
const hr = (place) => `hr_${place}_`;
const open = (place) => `open_${place}_`;

/** The markers of one kind in anything that was sent. No caller may see one of the kind `never`. */
export const markersIn = (sent, kind: 'never' | 'hr' | 'open') =>
  [...new Set(JSON.stringify(sent).match(RegExp(`${kind}_[a-z_]+_`, 'g')))].sort((a, b) =>
    a.localeCompare(b),
  );

/** Each way to hide text inside something that is read. */
const hiddenIn = (place) =>
  Object.entries({
    class: 'class="off"',
    visibility: 'style="visibility: hidden"',
    attribute: 'hidden',
    inert: 'inert',
    popover: 'popover',
    ignored: 'data-pling-ignore',
    restricted: 'data-pling-requires="nobody"',
  })
    .map(([way, attribute]) => `<i ${attribute}>${never(`${way}_in_${place}`)}</i>`)
    .join('') + `<template>${never(`template_in_${place}`)}</template>`;

/** What a user could write into a field or a state, given a sanitizer that keeps attributes. */
const planted = (place) => {
  const mark = (what) => never(`${what}_planted_in_${place}`);
  return `<a data-pling-action="${mark('action')}"></a>
    <a data-pling-action="touch" data-pling-description="${mark('description')}"></a>
    <i data-pling-state="${mark('state')}"></i><i data-pling-field="${mark('field')}"></i>
    <span data-pling-records="${mark('list')}"><i data-pling-record="${mark('row')}"></i></span>
    <input name="${mark('control')}" form="profile" aria-invalid="true">
    <button form="profile" name="${mark('button')}" value="1"></button>
    <i role="dialog" aria-modal="true" aria-busy="true" style="display: inline-block; padding: 1px"></i>`;
};

const row = (id) => `
  <li data-pling-record="${id}" title="${never('row_attribute')}">
    <span data-pling-field="name">${open('field')}${hiddenIn('field')}${planted('field')}</span>
    <span data-pling-field="pay" data-pling-requires="hr">${hr('field')}</span>
    <span id="aside-${id}">${never('undeclared_in_row')}</span>
    <input type="password" data-pling-field="pin" value="${never('password_field')}">
    <input type="hidden" data-pling-field="token" value="${never('hidden_input_field')}">
    <input autocomplete="cc-number" data-pling-field="card" value="${never('card_field')}">
    <button data-pling-action="remove" data-pling-description="Remove" data-pling-effect="destructive"
      aria-label="${never('row_button_label')}">${never('row_button_text')}</button>
  </li>`;

const button = (id, more = '') => `<button data-pling-action="${id}" ${more}>${id}</button>`;

export const MARKED_HTML = `
  <style>.off { display: none }</style>
  <p>${never('undeclared_text')}</p><!-- ${never('comment')} -->
  <input aria-label="Loose" value="${never('undeclared_control')}">
  <p role="status">${never('status')}</p>
  <p role="alert" id="alert">${open('alert')}${hiddenIn('alert')}</p>
  <p role="alert" class="off">${never('hidden_alert')}</p>
  <p data-pling-feedback="error" id="error"></p>
  <b data-pling-state="touches" id="touches">0</b>
  <div data-pling-state="motto">${open('state')}${hiddenIn('state')}${planted('state')}</div>
  <input type="password" data-pling-state="password" value="${never('password_state')}">
  <div data-pling-ignore>
    <b data-pling-state="ignored">${never('ignored_state')}</b>
    <p role="alert" id="ignored-note">${never('ignored_alert')}</p>
    ${button('ignored', `data-pling-description="${never('ignored_action')}"`)}
  </div>
  <form data-pling-action="unexposed" aria-label="${never('unexposed_action')}">
    <input name="${never('unexposed_argument')}">
  </form>

  <ul data-pling-records="staff">
    ${row('p1')}${row('p2')}
    <li data-pling-record="${hr('row_id')}" data-pling-requires="hr"></li>
  </ul>
  <section data-pling-requires="hr">
    <b data-pling-state="${hr('state_key')}">${hr('state')}</b>
    <p role="alert" id="restricted-note">${never('restricted_alert')}</p>
    <ul data-pling-records="${hr('list_name')}" data-pling-description="${hr('list_description')}">
      <li data-pling-record="c1"><b data-pling-field="case">${hr('list_field')}</b>
        <select data-pling-action="assign" data-pling-description="Assign">
          <option>${hr('choice')}<option>other
        </select></li>
    </ul>
  </section>
  <button data-pling-action="hr">${hr('action')}</button>

  <form id="profile" data-pling-action="save" aria-label="Save" action="/${never('form_address')}">
    <label>${open('label')}${hiddenIn('label')}<input name="note" value="${never('prefilled_value')}"></label>
    <input name="locked" aria-label="Locked" value="${never('value_put_back')}" oninput="value = defaultValue">
    <input name="mail" type="email" aria-label="Mail">
    <input name="total" readonly value="${never('read_only_value')}">
    <input name="csrf" type="hidden" value="${never('hidden_input')}">
    <input name="secret" type="password" value="${never('password')}">
    <input name="code" autocomplete="one-time-code" value="${never('one_time_code')}">
    <select name="plan" aria-label="Plan">
      <option>${open('choice')}<option>free<option hidden>${never('hidden_option')}
      <option class="off">${never('option_hidden_by_class')}
      <option data-pling-ignore>${never('ignored_option')}
      <option data-pling-requires="hr">${hr('option')}
      <optgroup class="off"><option>${never('option_in_hidden_group')}</optgroup>
    </select>
    <div class="off"><label>${never('hidden_control_label')}<input name="${never('hidden_control')}"></label>
      <input name="trap" value="${never('hidden_control_value')}"></div>
    <fieldset><legend class="off">${never('hidden_legend')}</legend>
      <input type="radio" name="size" value="s"><input type="radio" name="size" value="m">
      <input type="radio" name="size" value="${never('hidden_radio')}" class="off">
      <input type="radio" name="size" value="${never('restricted_radio')}" data-pling-requires="nobody">
    </fieldset>
    <input id="city" name="city"><label for="city" class="off">${never('hidden_label')}</label>
    <div data-pling-ignore><input name="${never('ignored_control')}"></div>
    <div data-pling-requires="nobody"><input name="${never('restricted_control')}"></div>
    <div data-pling-state="preview"><input name="${never('control_in_state')}">
      <button name="do" value="${never('button_in_state')}">Go</button></div>
    <button name="do" value="save">Save</button><button name="do" value="${never('hidden_button')}" class="off">Go</button>
    <button name="do" value="${hr('button')}" data-pling-requires="hr">Go</button>
  </form>
  <form data-pling-action="invite">
    <h2 class="off">${never('hidden_heading')}</h2><button hidden>${never('hidden_caption')}</button>
    <input name="guest" type="email" aria-label="Guest" value="${never('invalid_value')}" aria-invalid="true">
    <input name="seats" aria-label="Seats" aria-invalid="true"
      aria-describedby="aside-p1 ignored-note restricted-note hidden-note note">
    <p id="hidden-note" class="off">${never('hidden_note')}</p><p id="note">${open('note')}</p>
    <button>Invite</button>
  </form>
  <form data-pling-action="pay" aria-label="Pay" data-pling-confirm="always">
    <input name="amount" aria-label="Amount"><input name="payee" readonly value="${never('approved_value')}">
    <input type="hidden" name="account" value="${never('approved_hidden_value')}"><button>Pay</button>
  </form>
  ${['touch', 'reject', 'object', 'throw', 'ask', 'idle'].map((id) => button(id)).join('')}
  <button data-pling-action="icon"><img class="off" alt="${never('hidden_icon')}"></button>
  ${button('disabled', 'disabled')}${button('unseen', 'class="off"')}`;

/** Runs with `surface`, and `refusing`, an address that answers a POST with an error. */
export const MARKED_SCRIPT = `
  const find = (selector) => surface.querySelector(selector);
  const on = (id, run) => (find('button[data-pling-action=' + id + ']').onclick = run);
  // Changes every marked text, so that each would show in evidence.
  function touch() {
    const texts = document.createTreeWalker(surface, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode;
      if (/(never|hr|open)_/.test(text.data) && !text.parentNode.closest('option')) text.data += '.';
    }
    find('#touches').textContent++;
  }
  on('touch', touch);
  on('reject', () => {
    touch();
    fetch(refusing + '${never('request_address')}', { method: 'POST', body: '${never('request_body')}' });
  });
  on('object', () => (find('#error').innerHTML = 'No${hiddenIn('error')}'));
  on('throw', () => Promise.reject(new Error('${never('page_error')}')));
  on('ask', () => confirm('${never('confirm_text')}'));
  surface.addEventListener('submit', (event) => (event.preventDefault(), touch()));
  find('[data-pling-record=p2] > button').onclick = ({ target }) => target.parentNode.remove();`;

/** What the page exposes but `hr`, which is also what its restricted parts require. */
export const WITHOUT_HR =
  'save invite pay remove assign touch reject object throw ask idle disabled unseen ignored icon'.split(
    ' ',
  );
