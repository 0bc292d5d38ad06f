import { change, followAccount, pageToken, refresh } from './account.js';
import { $, onUse, row, sync } from './dom.js';
import { hideStaleSetup } from './setup.js';

const surface = $('pling-surface');
const currency = new Intl.NumberFormat('en', { style: 'currency', currency: 'EUR' });
const euros = (cents) => currency.format(cents / 100);
const day = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

const MAY = { add: 'add', void: 'void if you approve' };
const NOBODY = { id: '', invoices: [], agents: [] };
/** The surface's own note has the Connect button, and gives the cause of a fault. */
const STATUS = {
  idle: 'Disconnected. Use Connect in the corner.',
  connecting: 'Connecting',
  connected: 'Reachable by your agents',
  offline: 'Offline. Trying again.',
  refused: 'Refused by the gateway',
};

function invoiceRow({ id, item, cents }) {
  const element = row('#invoice', { id, item, amount: euros(cents) });
  const button = element.querySelector('button');
  element.dataset.plingRecord = id;
  button.ariaLabel = `Void ${id}`;
  onUse(button, () => change('DELETE', `invoices/${id}`));
  return element;
}

function agentRow({ id, name }) {
  const element = row('#agent', { name });
  const button = element.querySelector('button');
  button.ariaLabel = `Revoke ${name}`;
  onUse(button, () => change('DELETE', `agents/${encodeURIComponent(id)}`));
  return element;
}

function showTerms(element, { scope, host, lastUsedAt, expiresAt }) {
  const may = `May ${scope.map((name) => MAY[name]).join(', and ')}`;
  const use = lastUsedAt ? `last used ${day.format(lastUsedAt)}` : 'not used yet';
  const terms = expiresAt ? [may, `until ${day.format(expiresAt)}`] : [may, host, use];
  element.querySelector('[data-show=terms]').textContent = terms.join(' · ');
}

/** The gateway sends a signed-out person here. Any other address could lead to a stranger's site. */
function returnToConsent() {
  const address = URL.parse(new URLSearchParams(location.search).get('return_to'));
  const isOurs = address?.href.startsWith(`${location.origin}/pling/oauth/consent/`);
  if (isOurs) location.replace(address);
  return isOurs;
}

function showAccount({ id, invoices, agents }) {
  $('#account').textContent = id;
  $('#total').textContent = euros(invoices.reduce((sum, { cents }) => sum + cents, 0));
  sync($('#invoices'), invoices, invoiceRow);
  sync($('#agents'), agents, agentRow, showTerms);
  hideStaleSetup();
}

/** Nothing of the last user stays, on screen or in the surface, when the next one comes. */
function showLogin(user) {
  if (user && returnToConsent()) return;
  const isFirst = $('#workspace').hidden && $('#sign-in').hidden;
  surface.token = undefined;
  showAccount(NOBODY);
  for (const form of document.forms) form.reset();
  for (const problem of document.querySelectorAll('.problem')) problem.textContent = '';

  $('#workspace').hidden = !user;
  $('#sign-in').hidden = !!user;
  $('#farewell').textContent = user || isFirst ? '' : 'You have been signed out.';
  if (!isFirst) $(user ? '#workspace h1' : '#sign-in h1').focus();
  // Signed out, it gives nothing, and the surface erases what it stored for an earlier login.
  surface.token = pageToken;
}

function showStatus() {
  $('#status').textContent = STATUS[surface.status];
  $('#status').dataset.status = surface.status;
  $('#reload').hidden = surface.status !== 'refused';
}

surface.addEventListener('pling-status', () => {
  showStatus();
  // The surface may be the first to learn that the login has ended.
  if (['idle', 'refused'].includes(surface.status)) void refresh();
});

for (const button of document.querySelectorAll('[data-account]')) {
  onUse(button, () => change('POST', 'login', { account: button.dataset.account }));
}
onUse($('#sign-out'), () => change('POST', 'logout'));
onUse($('#sign-out-everywhere'), () => change('POST', 'logout-everywhere'));
onUse($('#reload'), () => location.reload());
onUse($('#add'), (values) => change('POST', 'invoices', values));

showStatus();
followAccount({
  onLogin: showLogin,
  onAccount: showAccount,
  onOutage(isOut) {
    const text = isOut ? 'The server cannot be reached. Trying again.' : '';
    if ($('#outage').textContent !== text) $('#outage').textContent = text;
  },
});
