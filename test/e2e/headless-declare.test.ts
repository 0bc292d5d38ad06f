import { createAgentServer } from 'pling-elements/server';
import { expect, onTestFinished, test } from 'vitest';

const html = `<!doctype html>
<pling-surface app="shop" expose="ship">
  <pling-declare select="tbody" records="orders" total="@data-total"></pling-declare>
  <pling-declare select="tbody > tr:not(.draft)" record="@data-id"></pling-declare>
  <pling-declare select="td:first-child, td:nth-child(2)" field="@class"></pling-declare>
  <pling-declare select="tr:has(.open) button:not([title='a, b'])" action="ship" description="Ship"></pling-declare>
  <pling-declare select="td.item[" state="broken"></pling-declare>
  <pling-declare select=".private td + td" ignore></pling-declare>
  <table><tbody data-total="50">
    <tr data-id="7"><td class="item">Bolt<td class="status"><b class="open">Open</b><td><button>Ship</button>
    <tr data-id="8" class="private"><td class="item">Nut<td class="status">Secret
    <tr data-id="9" class="draft"><td class="item">Draft
  </table>
</pling-surface>
<script>
  document.querySelector('button').onclick = () => (document.querySelector('.status').textContent = 'Shipped');
</script>`;

test('a headless page declares by selector', async () => {
  const server = createAgentServer({ target: { html } });
  onTestFinished(() => server.dispose());
  const surface = server.mount.host.querySelector('pling-surface');
  const request = { protocol: 'pling.surface/0.1', id: 'r1', method: 'describe' };
  const { context } = (await surface.handle(request)).result;
  expect(context).toMatchObject({ recordsTotal: 50, partial: true });
  expect(context.records.map(({ id, fields }) => [id, fields])).toEqual([
    ['7', { item: 'Bolt', status: 'Open' }],
    ['8', { item: 'Nut' }],
  ]);
  const { result } = await server.callTool('shop/ship', { record: '7' });
  expect(result.after.records).toMatchObject([{ id: '7', fields: { status: 'Shipped' } }]);
  expect(result.result.result.changed.actions.removed).toEqual(['ship']);
});
