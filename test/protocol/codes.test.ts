import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { CODES, httpStatusOf, rowOf } from '../../src/protocol/codes.js';

const ROOT = join(import.meta.dirname, '../..');

/** A code alone, or at the head of the agent server's `NAME: explanation`. */
const CODE = /^(?!PLING_|ERR_)([A-Z]+(?:_[A-Z]+)+|CANCELLED)(?:$|: )/;
const MAKES_ERROR = /^(CallError|DirectoryError|coreError|codedError)$/;
/** Here every code is taken to be for a client. Elsewhere most are diagnostics for an author. */
const ANSWERING = /^src\/(surface|outcomes|protocol|bridge|server\/(?!cli|dev))/;
/** What these folders tell only the page's author or the server's host. */
const NOT_FOR_CLIENTS = [
  'BRIDGE_SEND_FAILED',
  'BRIDGE_SNAPSHOT_FAILED',
  'PAGE_ERROR',
  'PORT_IN_USE',
  'RATE_LIMIT',
];

function codesIn(path) {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const found = [];
  (function visit(node) {
    const callee = node.expression?.text ?? '';
    const isDiagnostic = node.properties?.some(({ name }) => name?.text === 'fix');
    if (callee === 'SetupError' || isDiagnostic) return;
    if (ts.isStringLiteralLike(node) || ts.isTemplateHead(node)) {
      const code = CODE.exec(node.text)?.[1];
      const isGiven = ANSWERING.test(path) || MAKES_ERROR.test(node.parent.expression?.text ?? '');
      if (code && isGiven && !NOT_FOR_CLIENTS.includes(code)) found.push(code);
    }
    ts.forEachChild(node, visit);
  })(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  return found;
}

test('every code that the source gives is in the table', () => {
  const given = ['src', 'components']
    .flatMap((folder) =>
      readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map(
        (name) => `${folder}/${name}`,
      ),
    )
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => codesIn(path).map((code) => ({ code, path })));
  expect(given.map(({ code }) => code)).toEqual(
    expect.arrayContaining(['KEY_CONFLICT', 'SCOPE_DENIED', 'NODE_LOST', 'INVALID_PARAMS']),
  );
  expect(given.filter(({ code }) => !Object.hasOwn(CODES, code))).toEqual([]);
});

test.each(['NO_SUCH_ITEM', 'constructor'])("an author's code %s promises nothing", (code) => {
  expect(rowOf(code)).toMatchObject({ ran: 'varies', advice: expect.stringContaining('own') });
  expect(httpStatusOf(code)).toBe(503);
});
