import { registerActions } from './actions.js';

const surface = document.querySelector('#surface');
const activity = document.querySelector('#activity');

// A real desk gets this token from its own login.
const token = new URLSearchParams(location.hash.slice(1)).get('desk');
if (token) {
  sessionStorage.setItem('desk', token);
  history.replaceState(null, '', location.pathname);
}
surface.token = sessionStorage.getItem('desk') ?? undefined;
surface.bridge = `ws://${location.host}/bridge`;

registerActions(surface);

surface.addEventListener('pling-audit', ({ detail: call }) => {
  if (call.method !== 'invoke') return;
  const item = document.createElement('li');
  const what = item.appendChild(document.createElement('code'));
  const how = item.appendChild(document.createElement('small'));
  what.textContent = call.capability;
  how.textContent = `${call.agentId ?? 'This page'} · ${call.code ?? call.outcome}`;
  item.classList.toggle('failed', Boolean(call.code));
  activity.prepend(item);
  activity.children[7]?.remove();
});
