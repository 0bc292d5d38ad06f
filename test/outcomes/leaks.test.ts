import { Client } from '@modelcontextprotocol/client';
import { createAgentServer } from 'pling-elements/server';
import { it, vi } from 'vitest';
import { useAppStage } from '../support/app-stage.js';
import { MARKED_HTML, MARKED_SCRIPT, markersIn, WITHOUT_HR } from '../support/marked-page.js';

const stage = useAppStage();

const SCRIPT = `const surface = $('pling-surface'), refusing = api(422) + '&';
  surface.confirm = () => false;
  ${MARKED_SCRIPT}`;

it('tells an MCP client no marker of an undeclared, hidden or restricted place', async (test) => {
  const app = await stage(test, { quietMs: 50 }, WITHOUT_HR);
  const { mock } = vi.spyOn(Client.prototype, 'callTool');
  await app.open(MARKED_HTML, SCRIPT);
  const calls = [
    ['touch', {}, 'done'],
    ['save', { note: 'a' }, 'done'],
    ['save', { locked: 'other' }, 'VALUE_REJECTED'],
    ['save', { plan: 'other' }, 'INVALID_PARAMS'],
    ['assign', { record: 'c1', value: 'none' }, 'INVALID_PARAMS'],
    ['invite', { seats: '2' }, 'INVALID_PARAMS'],
    ['remove', { record: 'p2' }, 'PERMISSION_DENIED'],
    ['reject', {}, 'REQUEST_FAILED'],
    ['throw', {}, 'EXECUTION_FAILED'],
    ['hr', {}, 'CAPABILITY_NOT_EXPOSED'],
  ];
  const tools = await mock.contexts[0].listTools();
  const sent = [tools, await app.call('pling_describe')];
  for (const [capability, input, end] of calls) {
    const answer = await app.invoke(capability, input);
    test.expect(answer.code ?? answer.status, JSON.stringify(answer)).toBe(end);
    sent.push(answer);
  }
  test.expect([...markersIn(sent, 'never'), ...markersIn(sent, 'hr')]).toEqual([]);
  test.expect(markersIn(sent, 'open')).toEqual(markersIn(MARKED_HTML, 'open'));
  test.expect(markersIn(tools, 'open')).toContain('open_choice_');
});

it('tells it none from the page that a call loads', async (test) => {
  const app = await stage(test, {}, [...WITHOUT_HR, 'next']);
  app.routes.set('/marked', app.html(MARKED_HTML, SCRIPT));
  await app.open(
    '<a href="/marked?never_query_#never_fragment_" data-pling-action="next" data-pling-effect="read">Next</a>',
  );
  const sent = [await app.invoke('next'), await app.call('pling_describe')];
  test.expect(markersIn(sent[0], 'open')).toContain('open_field_');
  test.expect([...markersIn(sent, 'never'), ...markersIn(sent, 'hr')]).toEqual([]);
});

it('describes none from a headless page, which draws nothing', async (test) => {
  const html = `<pling-surface app="app" expose="${WITHOUT_HR.join(' ')}">${MARKED_HTML}</pling-surface>`;
  const server = createAgentServer({ target: { html } });
  test.onTestFinished(() => server.dispose());
  const request = { protocol: 'pling.surface/0.1', id: 'd', method: 'describe' };
  const sent = await server.callTool('pling-surface/handle', request);
  test.expect(markersIn(sent, 'open')).toEqual(markersIn(MARKED_HTML, 'open'));
  test.expect([...markersIn(sent, 'never'), ...markersIn(sent, 'hr')]).toEqual([]);
});
