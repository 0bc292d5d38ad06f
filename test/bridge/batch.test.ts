import fc from 'fast-check';
import { expect, test } from 'vitest';
import { framesIn, isBatch, Outbox } from '../../src/bridge/batch.js';

function held() {
  const messages = [];
  const outbox = new Outbox((message) => messages.push(message));
  let release;
  outbox.hold((given) => (release = given));
  return { messages, outbox, release };
}

test('any frames arrive whole and in order, in batches within the limits', () => {
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\x1e', 'x'.repeat(40_000)));
  const property = fc.property(fc.array(text, { maxLength: 200, size: 'max' }), (texts) => {
    const { messages, outbox, release } = held();
    const frames = texts.map((one) => JSON.stringify({ one }));
    for (const frame of frames) outbox.send(frame);
    release();
    expect(messages.flatMap(framesIn)).toEqual(frames);
    for (const batch of messages.filter(isBatch)) expect(batch.length).toBeLessThan(65_601);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('holds 64 frames at most, and once released sends each at once', () => {
  const { messages, outbox, release } = held();
  for (let count = 0; count < 65; count++) outbox.send('1');
  expect(messages).toEqual(['\x1e1'.repeat(64)]);
  release();
  outbox.send('2');
  expect(messages.slice(1)).toEqual(['1', '2']);
});

test('reads no more than 64 frames of a message', () => {
  expect(framesIn('\x1e1'.repeat(1000))).toHaveLength(64);
});
