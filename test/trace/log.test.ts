import { describe, expect, it } from 'vitest';
import { Log, stateOf } from '../../devtools/model/log.js';

const on = { at: 1, surface: 'todo', body: '{}', bytes: 2 };
const request = (call, callId) => ({ ...on, type: 'request', call, callId });
const response = (call, outcome) => ({ ...on, type: 'response', call, outcome });
const frame = (kind, callId) => ({ ...on, type: 'frame', kind, callId });

function logOf(...events) {
  const log = new Log();
  for (const event of events) log.add(event);
  return log;
}

describe('Log', () => {
  it('follows a pending call to its second response', () => {
    const log = logOf(request(1), response(1, 'pending'));
    expect(log.calls.map(stateOf)).toEqual(['pending']);
    log.add(response(1, 'done'));
    expect(log.calls.map(stateOf)).toEqual(['done']);
  });

  it('calls the outcome unknown when the page unloaded first', () => {
    const load = { type: 'load', at: 2, url: '' };
    const log = logOf(request(1), load, request(1), response(1, 'done'));
    expect(log.calls.map(stateOf)).toEqual(['unknown', 'done']);
  });

  it('knows that a call which the page left before its handler never ran', () => {
    const stateAfter = (...names) => {
      const stages = names.map((stage) => ({ ...on, type: 'stage', call: 1, stage }));
      return stateOf(logOf(request(1), ...stages, { type: 'load', at: 2, url: '' }).calls[0]);
    };
    expect(stateAfter('replay', 'queue')).toBe('refused');
    expect(stateAfter('availability', 'approval')).toBe('refused');
    expect(stateAfter('availability', 'handler', 'approval')).toBe('unknown');
    expect(stateAfter('session', 'replay')).toBe('unknown');
  });

  it('keeps two calls apart when a gateway uses a call id again', () => {
    const exchange = (call) => [frame('invoke', 'c1'), request(call, 'c1'), frame('result', 'c1')];
    const log = logOf(...exchange(1), ...exchange(2));
    expect(log.frames.map(({ group }) => group.call.request.call)).toEqual([1, 1, 2, 2]);
  });

  it('drops whole calls, and ignores what is left of them', () => {
    const log = logOf(request(1), request(2));
    log.trim(1);
    log.add(response(1, 'failed'));
    expect(log.calls.map(stateOf)).toEqual(['running']);
    log.trim(10);
    expect(log).toMatchObject({ events: [], calls: [], end: 10 });
  });
});
