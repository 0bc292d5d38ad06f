import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Log, stateOf } from '../../devtools/model/log.js';
import { capture } from '../../src/trace/capture.js';
import {
  checkTraceSize,
  MAX_FILE_BYTES,
  readTrace,
  TraceFileError,
  writeTrace,
} from '../../src/trace/file.js';

const VERSION_1 = `{"format":"pling-trace","version":1,"included":{"arguments":true,"fields":true},"events":[
{"type":"load","at":1000,"url":"http://localhost/"},
{"type":"status","at":1001,"surface":"todo","status":"connected"},
{"type":"frame","at":1002,"surface":"todo","direction":"in","kind":"ping","body":{"type":"ping","sent":1},"bytes":24},
{"type":"request","at":1003,"surface":"todo","call":1,"method":"invoke","capability":"todo.add","transport":"bridge","body":{"input":{"text":"Milk"}},"bytes":25},
{"type":"stage","at":1004.5,"surface":"todo","call":1,"stage":"handler"},
{"type":"response","at":1005,"surface":"todo","call":1,"outcome":"done","body":{"ok":true},"bytes":11,"rows":[{"list":"todo","id":"t1","after":{"text":"Milk"}}]}
]}`;

const protocol = 'pling.surface/0.1';
const request = { protocol, id: 'r1', method: 'invoke', capability: 'a', input: { id: 'ARG' } };
const response = {
  protocol,
  ok: true,
  result: { result: { ok: true, data: { id: 'EITHER' } } },
  after: {
    records: [{ id: 't1', label: 'FIELD', fields: { id: 'FIELD' } }],
    state: { id: 'FIELD' },
  },
};
const bodies = [
  request,
  response,
  { type: 'invoke', callId: 'c', args: [request] },
  { type: 'invoke', callId: 'c', args: [{ id: 'ARG' }] },
  { type: 'result', callId: 'c', result: response },
  { type: 'result', callId: 'c', result: { id: 'EITHER' } },
  { protocol, ok: true, result: { error: { code: 'INVALID_PARAMS', message: 'EITHER' } } },
  { protocol, misspeltInput: { id: 'EITHER' } },
  'EITHER',
  ['EITHER'],
];
const rows = JSON.stringify([
  { list: 'todo', id: 't1', before: { id: 'FIELD' }, after: { id: 'FIELD' } },
]);
const events = bodies.map((body, call) => ({
  type: 'response',
  at: 1,
  surface: 'todo',
  call,
  outcome: 'done',
  rows,
  ...capture(body),
}));

function refusal(run) {
  try {
    run();
  } catch (error) {
    expect(error).toBeInstanceOf(TraceFileError);
    return `${error.code}: ${error.message}`;
  }
  return 'accepted';
}

describe('trace files', () => {
  it('opens a version 1 file, also with a BOM and CRLF', () => {
    const read = readTrace(VERSION_1);
    expect(read.map((event) => event.type).join()).toBe('load,status,frame,request,stage,response');
    expect(read[3]).toMatchObject({ capability: 'todo.add', body: '{"input":{"text":"Milk"}}' });
    expect(readTrace(`\uFEFF${VERSION_1.replaceAll('\n', '\r\n')}`)).toEqual(read);
  });

  it('opens a file that release 0.1.0 exported, whole', () => {
    const text = readFileSync(new URL('version-1.trace', import.meta.url), 'utf8');
    const read = readTrace(text);
    const written = writeTrace(read, { arguments: true, fields: true });
    expect(JSON.parse(written)).toEqual({ ...JSON.parse(text), version: 2 });
    const log = new Log();
    for (const event of read) log.add(event);
    expect(log.calls.map(stateOf)).toEqual(['done', 'refused', 'protocol']);
  });

  it("exports a witness's detail only with both kinds of people's data", () => {
    const said = { witness: 'request', says: 'PUT was answered with 422', decided: true };
    const testimony = [{ ...said, detail: '/api/people/ada' }];
    const heard = { type: 'heard', at: 1, surface: 'todo', call: 1, ...capture({ testimony }) };
    const exported = (included) => JSON.parse(readTrace(writeTrace([heard], included))[0].body);
    expect(exported({ arguments: true, fields: true })).toEqual({ testimony });
    for (const fields of [true, false]) {
      expect(exported({ arguments: !fields, fields })).toEqual({
        testimony: [{ ...said, detail: '(left out)' }],
      });
    }
  });

  it("exports how far steps and rows got, and a handoff's stage, without the page's words", () => {
    const on = { at: 1, surface: 'todo', call: 1 };
    const shape = (words) => {
      const steps = [{ index: 1, id: 'pay', ok: false, handoff: words, error: words }];
      const flow = { steps, completed: 0, total: 2 };
      const fates = { done: ['o1'], stopped: 'o2', notRun: ['o3'] };
      const handoff = { reason: words, actor: 'user' };
      const list = { name: 'parts', partial: true, shown: 1, search: 'find', error: words };
      const context = { lists: [list], unavailable: [{ id: 'a', reason: words, via: 'open' }] };
      return [
        { error: { code: 'STEP_FAILED', flow, rows: fates } },
        { result: { handoff } },
        { capabilities: [{ id: 'a', flowSteps: 2, handoff }], context },
      ].map((result) => ({ protocol, result }));
    };
    const asked = { method: 'invoke', transport: 'script', steps: ['pay', 'confirm'] };
    const trace = [
      { type: 'request', ...on, ...asked, ...capture({}) },
      { type: 'stage', ...on, stage: 'handoff' },
      ...shape('Ada').map((one) => ({ type: 'response', ...on, outcome: 'done', ...capture(one) })),
    ];
    expect(readTrace(writeTrace(trace, { arguments: true, fields: true }))).toEqual(trace);
    for (const fields of [true, false]) {
      const read = readTrace(writeTrace(trace, { arguments: !fields, fields }));
      expect(read.slice(0, 2)).toEqual(trace.slice(0, 2));
      expect(read.slice(2).map(({ body }) => JSON.parse(body))).toEqual(shape('(left out)'));
    }
  });

  it('reads back what it wrote', () => {
    expect(readTrace(writeTrace(events, { arguments: true, fields: true }))).toEqual(events);
  });

  it.each([
    [{ arguments: false, fields: false }, []],
    [{ arguments: true, fields: false }, ['ARG']],
    [{ arguments: false, fields: true }, ['FIELD']],
    [{ arguments: true, fields: true }, ['ARG', 'EITHER', 'FIELD']],
  ])('with %j, exports only %j', (included, expected) => {
    const text = writeTrace(events, included);
    expect(['ARG', 'EITHER', 'FIELD'].filter((word) => text.includes(word))).toEqual(expected);
    expect(text).toContain('"code":"INVALID_PARAMS"');
    expect(readTrace(text)).toHaveLength(events.length);
  });

  it.each([
    [VERSION_1.slice(0, 200), /^TRACE_INVALID: .*cut short/],
    ['', /^TRACE_INVALID: .*not JSON/],
    ['{"log":{"entries":[]}}', /^TRACE_INVALID: .*not a Pling trace/],
    [VERSION_1.replace('"version":1', '"version":3'), /^TRACE_VERSION_UNSUPPORTED: .*version 3/],
    [VERSION_1.replace('"at":1003', '"at":"noon"'), /^TRACE_INVALID: Event 4 .*"at"/],
  ])('names what is wrong with a broken file (%#)', (text, message) => {
    expect(refusal(() => readTrace(text))).toMatch(message);
  });

  it('refuses too many bytes or events', () => {
    const file = (list) => JSON.stringify({ format: 'pling-trace', version: 1, events: list });
    const loads = (length) => Array.from({ length }, () => ({ type: 'load', at: 1, url: '' }));
    expect(refusal(() => checkTraceSize(MAX_FILE_BYTES))).toBe('accepted');
    expect(refusal(() => checkTraceSize(MAX_FILE_BYTES + 1))).toMatch(/^TRACE_TOO_LARGE.*128 MiB/);
    expect(refusal(() => readTrace(file(loads(50_000))))).toBe('accepted');
    expect(refusal(() => readTrace(file(loads(50_001))))).toMatch(/^TRACE_TOO_LARGE/);
  });

  it('gives only coded errors for arbitrary events', () => {
    const property = fc.property(fc.jsonValue(), (event) => {
      const text = JSON.stringify({ format: 'pling-trace', version: 1, events: [event] });
      expect(refusal(() => readTrace(text))).toMatch(/^TRACE_INVALID/);
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});
