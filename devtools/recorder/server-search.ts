import type { Inspector, PlingSurface } from '../../components/index.js';
import type { DescribeInput } from '../../src/protocol/envelopes.js';
import type { Session } from './callers.js';

/** A viewpoint, as the page has it now. */
export interface Resolved {
  readonly surface: PlingSurface;
  readonly inspector: Inspector;
  readonly caller: string | undefined;
  readonly session: Session | undefined;
}

export interface Search {
  isOpen: boolean;
  /** While the search is open, this is the previous answer, so that the view does not go blank. */
  answer?: { readonly at: number; describe(): ReturnType<Inspector['describe']> };
}

/** The panel looks every second, and an app's server is asked once for each question. */
export class ServerSearch {
  #last?: { view: Resolved; question: string; search: Search; asking: AbortController };

  /** Gives nothing if the session sees no list that lives on a server. */
  look(view: Resolved, input: DescribeInput, round: number | undefined): Search | undefined {
    const { surface, inspector, caller, session } = view;
    const question = JSON.stringify([input, round]);
    const last = this.#last;
    const isSameView = last?.view.surface === surface && last.view.caller === caller;
    if (isSameView && last.question === question) return last.search;

    this.forget();
    const asking = new AbortController();
    // The extension may inspect a page whose release of the elements lacks `search`.
    const searching = inspector.search?.(surface, input, session, asking.signal);
    if (!searching) return undefined;
    const search = { isOpen: true, answer: isSameView ? last.search.answer : undefined };
    this.#last = { view, question, search, asking };
    searching.then(
      (describe) => Object.assign(search, { isOpen: false, answer: { at: Date.now(), describe } }),
      // It rejects only when it is called off.
      () => {},
    );
    return search;
  }

  forget(): void {
    this.#last?.asking.abort();
    this.#last = undefined;
  }
}
