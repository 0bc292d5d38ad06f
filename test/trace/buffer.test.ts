import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { TraceBuffer } from '../../src/trace/buffer.js';

const frame = (at, size = 2) => ({
  type: 'frame',
  at,
  surface: 'todo',
  direction: 'in',
  kind: 'ping',
  body: '1'.repeat(size),
  bytes: size,
});
const times = (events) => events.map((event) => event.at);

describe('TraceBuffer', () => {
  it('holds exactly the newest events that fit both limits', () => {
    const property = fc.property(fc.array(fc.nat(60), { maxLength: 80, size: 'max' }), (sizes) => {
      const buffer = new TraceBuffer(8, 150);
      const held = [];
      sizes.forEach((size, at) => {
        buffer.push(frame(at, size));
        held.push(at);
        while (held.length > 8 || held.reduce((sum, n) => sum + sizes[n], 0) > 150) held.shift();
        const slice = buffer.read(0);
        expect(times(slice.events)).toEqual(held);
        expect(slice).toMatchObject({ first: held[0], from: held[0], end: at + 1 });
      });
    });
    fc.assert(property, { seed: 5, numRuns: 60 });
  });

  it('reads in bounded batches that always advance', () => {
    const buffer = new TraceBuffer();
    for (let at = 0; at < 6; at++) buffer.push(frame(at, 10));
    expect(times(buffer.read(1, 2).events)).toEqual([1, 2]);
    expect(times(buffer.read(1, 9, 1).events)).toEqual([1]);
    expect(buffer.read(99)).toEqual({ first: 0, from: 6, end: 6, events: [] });
    expect(times(buffer.tail(9, 25))).toEqual([4, 5]);
    expect(times(buffer.tail(3, 999))).toEqual([3, 4, 5]);
  });

  it('keeps numbering after it is cleared', () => {
    const buffer = new TraceBuffer();
    buffer.push(frame(0));
    buffer.clear();
    buffer.push(frame(1));
    expect(buffer.read(0)).toMatchObject({ first: 1, from: 1, end: 2 });
  });
});
