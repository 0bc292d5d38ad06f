import { errorOf } from '../../src/protocol/classify.js';
import { pick } from '../../src/trace/value.js';
import type { CallTarget } from '../recorder/contract.js';
import { templateOf } from './envelope.js';
import type { TracedCall } from './log.js';

/** A test has no person to finish a handoff, so it waits this long and expects to find one open. */
const HANDOFF_WAIT_MS = 2000;

interface Expectation {
  readonly words: string;
  readonly response: object;
  /** What it needs in the envelope. */
  readonly envelope?: object;
}

const passes = ({ stages }: TracedCall, name: string): number =>
  stages.filter(({ stage }) => stage === name).length;

/** However a prompt ended without a yes, a test can only say no to it. */
const isDenied = ({ stages, response }: TracedCall): boolean =>
  stages.at(-1)?.stage === 'approval' && response?.outcome !== 'done';

function expectationOf(call: TracedCall): Expectation {
  const { response } = call;
  if (passes(call, 'handoff')) {
    return {
      words: 'is handed to the person',
      response: { ok: true, result: { pending: { stage: 'handoff' } } },
      envelope: { wait: HANDOFF_WAIT_MS },
    };
  }
  const answer: unknown = response && JSON.parse(response.body);
  const code = isDenied(call) ? 'PERMISSION_DENIED' : pick(errorOf(answer), 'code');
  if (typeof code === 'string') {
    const failure = { error: { code } };
    const isFailure = !isDenied(call) && pick(answer, 'ok') === false;
    return {
      words: `gives ${code}`,
      response: isFailure ? { ok: false, ...failure } : { ok: true, result: failure },
    };
  }
  return pick(answer, 'result', 'result')
    ? { words: 'is done', response: { ok: true, result: { result: { ok: true } } } }
    : { words: 'is answered', response: { ok: true } };
}

/** The lines that answer its prompts as the person did. */
function standIn(call: TracedCall): string[] {
  const prompts = passes(call, 'approval');
  if (!isDenied(call) || prompts === 1) return [`surface.confirm = () => ${!isDenied(call)};`];
  return ['let prompts = 0;', `surface.confirm = () => ++prompts < ${prompts};`];
}

/** Finds the surface by its app or its place, through the shadow roots around it. */
function finderOf({ hosts = [], app, position = 0 }: CallTarget): string {
  const all = (tag: string): string => `querySelectorAll(${JSON.stringify(tag)})`;
  const root = ['document', ...hosts.map(([tag, at]) => `${all(tag)}[${at}].shadowRoot`)].join('.');
  const surfaces = `${root}.${all('pling-surface')}`;
  if (app === undefined) return `${surfaces}[${position}]`;
  return `[...${surfaces}].filter(({ app }) => app === ${JSON.stringify(app)})[${position}]`;
}

function sessionOf(scope: readonly string[]): string {
  const session = { agentId: 'test', sessionId: 'test', userId: 'test', expiresAt: 8e15, scope };
  return JSON.stringify({ session });
}

/** A Vitest or Jest test that makes the same request in the same scope, and expects the same outcome. */
export function asTest(call: TracedCall, target: CallTarget): string {
  const { capability, method } = call.request;
  const expected = expectationOf(call);
  const { texts, holes } = templateOf(call, expected.envelope, 2);
  const values = holes.map((name) => (name === 'id' ? '`test-${Math.random()}`' : name));
  const envelope = texts.map((text, at) => text + (values[at] ?? '')).join('');
  const caller = target.scope ? `, ${sessionOf(target.scope)}` : '';
  const body = [
    ...holes
      .filter((name) => name !== 'id')
      .map((name) => `const ${name} = ''; // The trace masks this value. Give one.`),
    `const surface = ${finderOf(target)};`,
    'const { confirm } = surface;',
    ...standIn(call),
    `const response = await surface.handle(${envelope}${caller});`,
    'surface.confirm = confirm;',
    `expect(response).toMatchObject(${JSON.stringify(expected.response)});`,
  ].join('\n');
  return `test(${JSON.stringify(`${capability ?? method} ${expected.words}`)}, async () => {
  ${body.replaceAll('\n', '\n  ')}
});
`;
}
