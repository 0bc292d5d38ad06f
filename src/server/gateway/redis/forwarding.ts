import type { SurfaceRequest } from '../../../protocol/envelopes.js';
import {
  DirectoryError,
  type Agent,
  type CallOptions,
  type Delivery,
  type PageDirectory,
  type PageSummary,
} from '../../directory.js';
import { within } from '../../within.js';
import { notSent } from '../errors.js';
import type { Cluster } from './cluster.js';
import { unavailable } from './connection.js';
import type { Answer, MessageOf, Question } from './messages.js';

interface Asked {
  readonly node: string;
  readonly onPending: CallOptions['onPending'];
  settle(answer: Answer | 'gone'): void;
}

/** A call that another node asked of one of our pages. */
interface Served {
  readonly from: string;
  readonly cancelled: AbortController;
  readonly abandoned: AbortController;
}

function nodeUnavailable(): DirectoryError {
  return new DirectoryError(
    'NODE_UNAVAILABLE',
    'The node that holds the page does not answer. The page reconnects by itself, so try again.',
  );
}

/** Asks other nodes about their pages, and answers them about ours. */
export class Forwarding {
  readonly #cluster: Cluster;
  readonly #local: PageDirectory;
  readonly #listTimeoutMs: number;
  readonly #asked = new Map<number, Asked>();
  readonly #serving = new Map<string, Served>();
  #nextId = 0;

  constructor(cluster: Cluster, local: PageDirectory, listTimeoutMs: number) {
    this.#cluster = cluster;
    this.#local = local;
    this.#listTimeoutMs = listTimeoutMs;
    cluster.on('answer', ({ id, answer }) => this.#asked.get(id)?.settle(answer));
    cluster.on('pending', ({ id, stage, replayed }) =>
      this.#asked.get(id)?.onPending?.(stage, replayed),
    );
    cluster.on('cancel', ({ id }, from) => this.#serving.get(`${from}:${id}`)?.cancelled.abort());
    cluster.on('abandon', ({ id }, from) => this.#serving.get(`${from}:${id}`)?.abandoned.abort());
    cluster.on('call', (message, from) =>
      this.#reply(message.id, from, this.#serve(message, from)),
    );
    cluster.on('list', ({ id, agent }, from) => this.#reply(id, from, local.list(agent)));
    cluster.onGone((node) => {
      for (const asked of this.#asked.values()) if (asked.node === node) asked.settle('gone');
      for (const served of this.#serving.values())
        if (served.from === node) served.abandoned.abort();
    });
  }

  /** A silent node is an error, since a shorter list could make an agent pick the wrong page. */
  async list(node: string, agent: Agent): Promise<readonly PageSummary[]> {
    const asking = this.#ask(node, { type: 'list', agent });
    const answer = await within(this.#listTimeoutMs, asking, nodeUnavailable);
    if (answer !== 'gone' && answer !== 'absent') return answer as readonly PageSummary[];
    if (!this.#cluster.connection.up) throw unavailable();
    return [];
  }

  async call(
    node: string,
    agent: Agent,
    pageId: string,
    request: SurfaceRequest,
    options: CallOptions = {},
  ): Promise<Delivery> {
    if (!this.#cluster.connection.up) return notSent(unavailable());
    if (options.signal?.aborted) {
      return { kind: 'not-sent', code: 'CANCELLED', message: 'Cancelled before it was sent.' };
    }
    const deadline = Date.now() + this.#cluster.silenceMs;
    const answer = await this.#ask(
      node,
      { type: 'call', agent, pageId, request, deadline },
      options,
    );
    if (answer === 'absent') return notSent(nodeUnavailable());
    if (answer !== 'gone') return answer as Delivery;
    return {
      kind: 'lost',
      code: this.#cluster.connection.up ? 'NODE_LOST' : 'BACKEND_UNAVAILABLE',
      message: 'The link to the node that holds the page broke after the call was sent.',
    };
  }

  /** `absent` is certain: Redis said that nobody got the question. After `gone`, somebody may have. */
  async #ask(
    node: string,
    question: Question,
    { signal, abandoned, onPending }: CallOptions = {},
  ): Promise<Answer | 'absent' | 'gone'> {
    const id = this.#nextId++;
    const cancel = (): void => this.#cluster.tell({ type: 'cancel', id }, node);
    const abandon = (): void => this.#cluster.tell({ type: 'abandon', id }, node);
    this.#cluster.expect(node);
    abandoned?.addEventListener('abort', abandon);
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise((settle) => {
        this.#asked.set(id, { node, onPending, settle });
        this.#cluster.publish({ ...question, id }, node).then(
          (receivers) => receivers === 0 && settle('absent'),
          () => settle('gone'),
        );
        if (abandoned?.aborted) abandon();
      });
    } finally {
      this.#asked.delete(id);
      signal?.removeEventListener('abort', cancel);
      abandoned?.removeEventListener('abort', abandon);
    }
  }

  #reply(id: number, to: string, answering: Promise<Answer>): void {
    answering.then(
      (answer) => this.#cluster.tell({ type: 'answer', id, answer }, to),
      // Only a list can fail, and its asker has a timeout.
      () => {},
    );
  }

  async #serve(message: MessageOf<'call'>, from: string): Promise<Delivery> {
    const { id, agent, pageId, request, deadline } = message;
    if (Date.now() > deadline) return notSent(nodeUnavailable());
    const served = { from, cancelled: new AbortController(), abandoned: new AbortController() };
    this.#serving.set(`${from}:${id}`, served);
    try {
      return await this.#local.call(agent, pageId, request, {
        signal: served.cancelled.signal,
        abandoned: served.abandoned.signal,
        onPending: (stage, replayed) =>
          this.#cluster.tell({ type: 'pending', id, stage, replayed }, from),
      });
    } finally {
      this.#serving.delete(`${from}:${id}`);
    }
  }
}
