import { expect, test } from 'vitest';
import { createAgentServer } from '../../src/server/agent-server/index.js';

const html = `<pling-surface app="trips" expose="save"><form data-pling-action="save" aria-label="Save" data-pling-values>
  <div role="group" aria-label="Trip"><label>Title <input name="title" value="Old"></label></div>
  <input name="due" placeholder="DD/MM/YYYY"><input aria-label="Scratch">
  <div data-pling-name="city"><input role="combobox" aria-expanded="false" value="Oslo">
    <button type="button" aria-haspopup="listbox"></button></div>
  <div role="switch" aria-checked="false" data-pling-name="alerts"
    onclick="this.setAttribute('aria-checked', 'true')"></div>
  <div contenteditable data-pling-name="notes">Hello</div><button>Save</button></form>
  <b data-pling-state="saved"></b></pling-surface>
  <script>
    onsubmit = (event) => {
      event.preventDefault();
      const { due } = event.target.elements;
      document.querySelector('b').textContent =
        due.value + ' ' + document.querySelector('[role=switch]').getAttribute('aria-checked');
    };
  </script>`;

test('a headless page, which lays nothing out, fills a form with widgets', async ({
  onTestFinished,
}) => {
  const server = createAgentServer({ target: { html } });
  onTestFinished(() => server.dispose());
  const answer = await server.callTool('trips/save', { due: '2027-01-31', alerts: true });
  expect(JSON.stringify(answer)).toContain('"saved":"31/01/2027 true"');
});
