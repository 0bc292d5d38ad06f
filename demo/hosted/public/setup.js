// Connecting an agent: by the address alone, or with a token whose settings are shown once.
import { change } from './account.js';
import { $, onUse } from './dom.js';

const ADDRESS = `${location.origin}/pling/mcp`;
$('#address').value = ADDRESS;

/** The newest agent's id and token, for as long as its settings are shown. */
let newest;

function show(agent) {
  newest = agent;
  const invoices = agent && {
    type: 'http',
    url: ADDRESS,
    headers: { Authorization: `Bearer ${agent.token}` },
  };
  $('#config').value = agent ? JSON.stringify({ mcpServers: { invoices } }, null, 2) : '';
  $('#copy').textContent = 'Copy';
  $('#tried').textContent = '';
  $('#setup').hidden = !agent;
}

const isListed = ({ agentId }) => !!$(`#agents [data-id="${agentId}"]`);

/** The settings go with their agent, whoever revoked it, and with their user. */
export function hideStaleSetup() {
  if (newest && !isListed(newest)) show(undefined);
}

onUse($('#connect'), async (values) => {
  const shown = $('#account').textContent;
  const agent = await change('POST', 'agents', values);
  if ($('#account').textContent === shown) show(agent);
});

for (const [button, field] of [
  [$('#copy'), $('#config')],
  [$('#copy-address'), $('#address')],
]) {
  const label = button.textContent;
  button.addEventListener('blur', () => (button.textContent = label));
  onUse(button, async () => {
    await navigator.clipboard.writeText(field.value).catch(() => {
      field.select();
      throw new Error('The browser did not allow that. Copy the selected text yourself.');
    });
    button.textContent = 'Copied';
  });
}

/** What an agent would send, with the agent's token, by way of the gateway. */
async function askToVoid(record, { token }, surface) {
  const response = await fetch(`/pling/surface${surface ? `?surface=${surface}` : ''}`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({
      protocol: 'pling.surface/0.1',
      id: crypto.randomUUID(),
      method: 'invoke',
      capability: 'invoice.void',
      input: { record },
    }),
  });
  const { error, result } = await response.json();
  return error ?? result.error;
}

onUse($('#try'), async () => {
  const agent = newest;
  const say = (text) => agent === newest && ($('#tried').textContent = text);
  const record = $('#invoices li')?.dataset.id;
  if (!record) return say('Add an invoice first.');
  say('');
  let error = await askToVoid(record, agent);
  if (error?.code === 'AMBIGUOUS_SURFACE') {
    say(`You have ${error.surfaces.length} tabs open. The agent is asking in one of them.`);
    error = await askToVoid(record, agent, error.surfaces[0].id);
  }
  say(error ? `The agent was told: ${error.message}` : `The agent voided ${record}.`);
});
