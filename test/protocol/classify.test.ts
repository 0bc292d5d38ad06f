import { expect, test } from 'vitest';
import { toAgentResult } from '../../src/protocol/agent-result.js';
import { classify } from '../../src/protocol/classify.js';
import { CODES } from '../../src/protocol/codes.js';

const refused = (code, more?) => ({ ok: false, error: { code, message: 'No.', ...more } });
const failed = (code, more?) => ({
  ok: true,
  result: { error: { code, message: 'No.', ...more } },
});
const keyed = { method: 'invoke', key: 'k' };

test.each([
  ['a receipt', { ok: true, result: { result: { ok: true } } }, keyed, 'done', 'done'],
  ['a call that waits', { ok: true, result: { pending: {} } }, keyed, 'pending', 'pending'],
  ['a denial', failed('PERMISSION_DENIED'), keyed, 'failed', 'refused'],
  ['a failure after the start', failed('OWN', { started: true }), keyed, 'failed', 'failed'],
  ['a doubt of the page', failed('OWN', { unknown: true }), {}, 'unknown', 'unknown'],
  ['a rate limit', refused('RATE_LIMITED'), {}, 'failed', 'protocol'],
  ['a rate limit under a key', refused('RATE_LIMITED'), keyed, 'unknown', 'protocol'],
  ["an author's refusal under a key", refused('constructor'), keyed, 'unknown', 'protocol'],
  ['a key conflict', refused('KEY_CONFLICT'), keyed, 'failed', 'protocol'],
  ['a refused look-up', refused('INVALID_REQUEST'), { method: 'result' }, 'unknown', 'protocol'],
  ['a fault of the page', refused('INTERNAL_ERROR'), {}, 'unknown', 'unknown'],
  ['a failed description', refused('INTERNAL_ERROR'), { method: 'describe' }, 'failed', 'protocol'],
  ['a lost call', refused('BRIDGE_TIMEOUT', { outcome: 'unknown' }), {}, 'unknown', 'unknown'],
  ['something that is no response', null, {}, 'unknown', 'unknown'],
])('classifies %s', (_name, response, asked, status, outcome) => {
  expect(classify(response, asked)).toMatchObject({ status, outcome });
});

test('a refusal has the status that the table gives its code', () => {
  for (const [code, { status }] of Object.entries(CODES)) {
    expect(classify(refused(code))).toMatchObject({ code, status });
  }
});

test('a refused retry is told to keep its key', () => {
  expect(toAgentResult(refused('RATE_LIMITED', { retryAfterMs: 5 }), keyed)).toEqual({
    status: 'unknown',
    code: 'RATE_LIMITED',
    message: expect.stringMatching(/^No\. This try did not run.*Keep the key/),
    retryAfterMs: 5,
  });
});
