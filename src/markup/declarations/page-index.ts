import type { Dispose } from '../../core/action.js';
import { Affected } from './affected.js';
import { requirements } from './cells.js';
import { passwords } from '../drivers/controls.js';
import { driverOf } from '../drivers/drivers.js';
import {
  attribute,
  closest,
  declared,
  inherit,
  isFence,
  isLeaf,
  matches,
  own,
  parentOf,
  tagOf,
  Walk,
} from '../dom.js';
import { enrol, readDeclaration, type Declaration, type Family } from './family.js';
import { file, toggle, type Multimap } from './multimap.js';
import { observe, touch, Touch, type Changes } from './observer.js';
import { MESSAGES, NOTES, readRow, type List, type Row } from './records.js';
import type { Selectors } from './selectors.js';
import { Slices } from './slices.js';
import { isShelved, shelveNotes } from './shelved.js';
import { SubtreeQueue, type Known } from './subtree-queue.js';
import { VALUES, type Labels } from '../text.js';
import { unheard } from '../witnesses/causes.js';

/** What an element inherits from the declarations around it. */
export interface Scope {
  readonly list?: List | undefined;
  readonly row?: Row | undefined;
  readonly requires: readonly string[];
  /** The outermost field or state that the element is, or is in. */
  readonly value?: Element | undefined;
  /** It lies outside the root, where only labels and feedback are read. */
  readonly isAnnexed?: true;
}

/** What one element declares. */
interface Entry {
  scope: Scope;
  list?: List;
  row?: Row;
  action?: Declaration;
  step?: Declaration;
  state?: string;
  /** `for:ID` on a label, or `form:ID` on a control. */
  link?: string;
}

/** Follows the index while a call runs. */
export interface Follower {
  /** It can wait while a large change is indexed in slices. */
  readonly mayLag?: boolean;
  /** Called before a row's entry changes. `placed` says that its element came or went. */
  row(list: List, id: string, placed: boolean): void;
  element(element: Element): void;
  activity(): void;
}

const DECLARATIONS =
  '[data-pling-action],[data-pling-step],[data-pling-records],[data-pling-record],[data-pling-state],[data-pling-feedback]';
const SIGNS = `[aria-busy],[form],label[for],${NOTES}`;
const INDEXED = `${DECLARATIONS},${SIGNS},[data-pling-requires],[type=password i]`;
const TOP: Scope = { requires: [] };
const ANNEXED: Scope = { requires: [], isAnnexed: true };

/** Whether an element may be users' HTML. The parts of a control, such as its options, are not. */
function isContent(element: Element, value: Element | undefined): boolean {
  return (
    !!value &&
    value !== element &&
    (!driverOf(value, true) || matches(element, '[contenteditable] *'))
  );
}

/**
 * The declarations under a root, kept current from mutations so that no call rescans the page.
 * A large change is indexed in slices, so read it only after `sync` or `catchUp`.
 */
export class PageIndex implements Labels {
  readonly families = new Map<string, Family>();
  readonly steps = new Map<string, Family>();
  readonly lists = new Map<string, List>();
  readonly states: Multimap<Element> = new Map();
  readonly links: Multimap<Element> = new Map();
  /** Alerts and invalid controls outside rows. */
  readonly notes = new Set<Element>();
  readonly rowNotes = new Map<Row, Element[]>();
  /** Rows with a control among their fields. */
  readonly liveRows = new Set<Row>();
  /** Elements that would declare something, were they not inside a field or a state. */
  readonly ignored = new Set<Element>();
  readonly followers = new Set<Follower>();
  /** Rises whenever a schema or description may have changed. */
  version = 0;
  readonly #entries = new Map<Element, Entry>();
  /** The scope at the top of the root, and of each annex. */
  readonly #tops = new Map<Element, Scope>();
  readonly #dirtyRows = new Set<Row>();
  readonly #dirtyLists = new Set<List>();
  readonly #dirtyFamilies = new Set<Family>();
  readonly #subtrees = new SubtreeQueue<Scope>({
    isTop: (element) => this.#isTop(element),
    scopeAround: (element, known) => this.#outerScope(element, known),
    visit: (element, around, walk) => this.#visit(element, around, walk),
    onArrival: (parent) => touch(this.#touched, parent, Touch.Content),
  });
  readonly #touched = new Map<Element, Touch>();
  /** Changes were received, and not all is done about them. */
  #isBehind = false;
  /** One of those changes lay under the root, and one of these may bear on a schema. */
  #wasActive = false;
  #wasTelling = false;
  readonly #affected = new Affected((element) => this.#entries.get(element));
  readonly #slices = new Slices(
    (mustPause) => !this.#isBehind || unheard(() => this.#work(mustPause)),
  );
  readonly #observer;

  constructor(
    readonly root: Element,
    readonly host: Element,
    /** `affected` are all whose schemas and descriptions may differ. Without it, any may. */
    readonly onChange: (families: Family[], affected?: ReadonlySet<Family>) => void,
    rules = host,
    readonly passesOver?: (element: Element) => boolean,
  ) {
    this.#tops.set(root, TOP);
    this.#observer = observe(
      root,
      rules,
      (changes) => unheard(() => this.#receive(changes)),
      () => void this.#advance(),
    );
  }

  get selectors(): Selectors {
    return this.#observer.selectors;
  }

  /** Reads the labels and feedback of a subtree outside the root, such as a step's dialog. */
  annex(element: Element): Dispose {
    if (this.#scopeIn(element)) return () => {};
    const follow = (present: boolean): void => {
      this.#observer.annex(element, present);
      this.sync();
    };
    this.#tops.set(element, ANNEXED);
    follow(true);
    return () => this.#tops.delete(element) && follow(false);
  }

  /** Catches up with the page at once, however long that takes. */
  sync(): void {
    this.#observer.flush();
    this.#slices.finish();
  }

  /** As `sync`, but in short tasks. Gives a promise only if one was not enough. */
  catchUp(): Promise<void> | undefined {
    this.#observer.flush();
    return this.#advance();
  }

  dispose(): void {
    this.#observer.stop();
    this.#isBehind = false;
    const { followers, families, steps, lists, states, links, notes, rowNotes, liveRows } = this;
    const read = [followers, families, steps, lists, states, links, notes, rowNotes, liveRows];
    const due = [
      this.#subtrees,
      this.#touched,
      this.#dirtyRows,
      this.#dirtyLists,
      this.#dirtyFamilies,
    ];
    for (const held of [...read, ...due, this.ignored, this.#entries]) held.clear();
  }

  /** The scope inside an element, or nothing where nothing may be declared. */
  scopeOf(element: Element | undefined): Scope | undefined {
    const scope = this.#scopeIn(element);
    return scope && !isContent(element!, scope.value) ? scope : undefined;
  }

  rowAt(element: Element | null): Row | undefined {
    return this.#entries.get(element!)?.row;
  }

  isPublic(element: Element): boolean {
    const scope = this.scopeOf(element);
    return !!scope && !scope.row && !scope.requires.length;
  }

  linked(kind: 'for' | 'form', element: Element): Element[] {
    const tree = (node: Element): Node => own(node, 'getRootNode').call(node);
    const all = this.links.get(`${kind}:${attribute(element, 'id') ?? ''}`) ?? [];
    return all.filter((other) => tree(other) === tree(element));
  }

  labelsOf(control: Element): Element[] {
    const labels = this.linked('for', control);
    const around = !labels.length && closest(control, (at) => tagOf(at) === 'label');
    return around ? [around] : labels;
  }

  /** At least the first `count` ids of a list, in page order. */
  order(list: List, count: number): readonly string[] {
    if (list.order.length >= Math.min(count, list.rows.size)) return list.order;
    // Doubling keeps paging through a whole list linear.
    const wanted = Math.max(count, list.order.length * 2, 1);
    const ids = new Set<string>();
    const [container, another] = list.containers;
    const walk = new Walk();
    let at = another || list.irregular ? this.root : container;
    for (; at && ids.size < wanted; at = walk.next()) {
      const row = this.rowAt(at);
      const isListed = row?.list === list && row.id;
      if (isListed) ids.add(row.id);
      if (isListed ? list.irregular : !this.#isFence(at)) walk.enter(at);
    }
    return (list.order = [...ids]);
  }

  reread(row: Row): void {
    for (const follower of this.followers) follower.row(row.list, row.id, false);
    const { cells, notes } = readRow(row);
    row.cells = cells;
    toggle(
      this.liveRows,
      row,
      cells.some((cell) => cell.driver),
    );
    // An empty alert in every row must not make feedback cost more.
    const shown = notes.filter((note) => !matches(note, `:is(${MESSAGES}):empty,[hidden]`));
    if (shown.length) this.rowNotes.set(row, shown);
    else this.rowNotes.delete(row);
  }

  #operatedAt(element: Element): Declaration | undefined {
    const entry = this.#entries.get(element);
    return entry?.action ?? entry?.step;
  }

  #isFence(element: Element): boolean {
    return element !== this.host && (isFence(element) || isShelved(element));
  }

  #scopeIn(element: Element | undefined, known?: Known<Scope>): Scope | undefined {
    return inherit(element, this.#scopeWithin, known, this.#isTop);
  }

  readonly #isTop = (element: Element): boolean => this.#tops.has(element);

  readonly #scopeWithin = (element: Element, around: Scope | undefined): Scope | undefined => {
    const outer = this.#tops.get(element) ?? around;
    if (!outer || this.#isFence(element)) return undefined;
    const scope = this.#entries.get(element)?.scope ?? outer;
    // Fields have no entries, of which a long list would need several a row.
    const value = outer.value ?? (matches(element, VALUES) ? element : undefined);
    return value && value !== scope.value ? { ...scope, value } : scope;
  };

  #outerScope(element: Element, known: Known<Scope>): Scope | undefined {
    return this.#tops.get(element) ?? this.#scopeIn(parentOf(element), known);
  }

  #advance(): Promise<void> | undefined {
    // A running call's witnesses read the index as each change happens.
    for (const { mayLag } of this.followers) if (!mayLag) this.#slices.finish();
    return this.#slices.advance();
  }

  #receive({ subtrees, touched }: Changes): void {
    this.#isBehind = true;
    for (const [element, how] of touched) touch(this.#touched, element, how);
    if (subtrees.size) this.#subtrees.add(subtrees);
  }

  /** Does what the changes call for. Gives false if it has paused. */
  #work(mustPause: () => boolean): boolean {
    if (!this.#subtrees.work(mustPause) || !this.#readTouched(mustPause)) return false;
    for (const row of this.#dirtyRows) {
      this.#dirtyRows.delete(row);
      this.reread(row);
      if (mustPause()) return false;
    }
    this.#announce();
    return true;
  }

  #readTouched(mustPause: () => boolean): boolean {
    const scopes: Known<Scope> = new Map();
    const owners = new Map<Element, Declaration | undefined>();
    const ownerIn = (at: Element, outer?: Declaration): Declaration | undefined =>
      this.#operatedAt(at) ?? outer;
    const rows = new Set<Row>();
    for (const [element, how] of this.#touched) {
      this.#touched.delete(element);
      const scope = this.#scopeIn(element, scopes);
      if (how === Touch.Declaration) this.#affected.noteAll();
      if (!scope) continue;
      this.#wasActive = true;
      for (let row = scope.row; row && !rows.has(row); row = row.outer) {
        rows.add(row);
        this.#dirtyRows.add(row);
      }
      if (how !== Touch.Value) {
        this.#index(element, this.#outerScope(element, scopes), true);
        const owner = inherit(element, ownerIn, owners, this.#isTop);
        if (owner) this.#dirtyFamilies.add(owner.family);
        if (owner || !scope.row) this.#affected.noteChanged(element, how !== Touch.Content);
        this.#wasTelling ||= !scope.row;
      }
      if (mustPause()) return false;
    }
    return true;
  }

  #announce(): void {
    for (const list of this.#dirtyLists) {
      if (!list.rows.size && !list.containers.size) this.lists.delete(list.key);
    }
    const families = [...this.#dirtyFamilies];
    for (const family of families)
      if (!family.places.size) this[family.isStep ? 'steps' : 'families'].delete(family.id);
    const hasChanged = this.#wasTelling || families.length || this.#dirtyLists.size;
    const isActive = hasChanged || this.#wasActive;
    const affected = this.#affected.take();
    this.#dirtyFamilies.clear();
    this.#dirtyLists.clear();
    this.#isBehind = this.#wasActive = this.#wasTelling = false;
    if (hasChanged) {
      this.version++;
      this.onChange(families, affected);
    }
    if (isActive) for (const follower of this.followers) follower.activity();
  }

  /** Indexes an element afresh, or with no scope takes it out, and has its children follow. */
  #visit(element: Element, around: Scope | undefined, walk: Walk<Scope | undefined>): void {
    if (this.passesOver?.(element) && !this.#isTop(element)) return;
    const outer = around ?? this.#tops.get(element);
    this.#affected.noteMoved(element);
    const isFenced = this.#isFence(element);
    if (isFenced && outer && isShelved(element)) shelveNotes(element);
    const scope = this.#index(element, isFenced ? undefined : outer);
    const tag = tagOf(element);
    this.selectors.follow(element, tag, !!outer);
    if (tag !== 'pling-surface') this.#observer.follow(element, !!scope, !!scope?.row);
    // Most fields hold no element, and need no scope of their own.
    if (isLeaf(element)) return;
    const isValue = scope && !scope.value && matches(element, VALUES);
    walk.enter(element, isValue ? { ...scope, value: element } : scope);
  }

  /** `inPlace` keeps the list and row that an element declares, which its descendants refer to. */
  #index(element: Element, outer: Scope | undefined, inPlace?: boolean): Scope | undefined {
    const old = this.#entries.get(element);
    if (old) this.#file(element, old, false, inPlace);
    const isIgnored =
      outer?.value &&
      (matches(element, `${DECLARATIONS},${VALUES}`) ||
        (matches(element, `${SIGNS},form :is([name],button)`) && isContent(element, outer.value)));
    if (isIgnored || this.ignored.size) toggle(this.ignored, element, isIgnored);
    this.#affected.follow(element, !!outer && !outer.row);
    if (!outer || !matches(element, INDEXED)) {
      if (old) this.#entries.delete(element);
      return outer;
    }
    if (matches(element, '[type=password i]')) passwords.add(element);
    if (isIgnored) {
      // It can still hide what it holds.
      const scope = { ...outer, requires: requirements(element, outer.requires) };
      this.#entries.set(element, { scope });
      return scope;
    }
    const entry: Entry = inPlace && old ? old : this.#place(element, outer);
    const { scope } = entry;
    const label = tagOf(element) === 'label';
    const target = !(label && scope.row) && attribute(element, label ? 'for' : 'form');
    entry.link = target ? `${label ? 'for' : 'form'}:${target}` : undefined;
    if (!scope.isAnnexed) {
      entry.state = declared(element, 'state');
      entry.action = readDeclaration(element, scope.row, this.families);
      entry.step = readDeclaration(element, scope.row, this.steps, true);
    }
    this.#entries.set(element, entry);
    this.#file(element, entry, true, inPlace && !!old);
    for (const follower of this.followers) follower.element(element);
    return scope;
  }

  #place(element: Element, outer: Scope): Entry {
    const requires = requirements(element, outer.requires);
    if (outer.isAnnexed) return { scope: { ...outer, requires } };
    const name = declared(element, 'records');
    const id = attribute(element, 'data-pling-record')?.trim();
    const list = name === undefined ? undefined : this.#list(name, requires);
    let row: Row | undefined;
    if (id !== undefined) {
      let owner = outer.list ?? list ?? this.#list('', requires);
      // A row that requires more than its list is kept apart, so that its id is restricted too.
      if (requires.length > owner.requires.length) owner = this.#list(owner.name, requires);
      if (owner !== outer.list || outer.row?.list === owner) owner.irregular = true;
      row = { id, element, list: owner, requires, outer: outer.row, cells: [] };
    }
    const scope =
      list || row || requires !== outer.requires
        ? { list: list ?? outer.list, row: row ?? outer.row, requires, value: outer.value }
        : outer;
    return {
      scope,
      list,
      row,
      action: undefined,
      step: undefined,
      state: undefined,
      link: undefined,
    };
  }

  #list(name: string, requires: readonly string[]): List {
    name ||= 'records';
    const key = [name, ...requires].join('\n');
    if (!this.lists.has(key)) {
      this.lists.set(key, {
        key,
        name,
        requires,
        containers: new Set(),
        rows: new Map(),
        twins: new Set(),
        order: [],
      });
    }
    // So that it is dropped again if its only row has no id.
    this.#dirtyLists.add(this.lists.get(key)!);
    return this.lists.get(key)!;
  }

  #enrol(declaration: Declaration, present: boolean): void {
    enrol(declaration, present);
    this.#dirtyFamilies.add(declaration.family);
  }

  #file(element: Element, entry: Entry, present: boolean, inPlace?: boolean): void {
    const { scope, list, row, action, step, state, link } = entry;
    if (action) this.#enrol(action, present);
    if (step) this.#enrol(step, present);
    if (state) file(this.states, state, element, present);
    if (link) file(this.links, link, element, present);
    if (!scope.row)
      toggle(this.notes, element, present && !scope.requires.length && matches(element, NOTES));
    if (inPlace) return;
    if (action ?? step ?? list ?? row ?? link) this.#affected.noteAll();
    if (list) {
      toggle(list.containers, element, present);
      this.#dirtyLists.add(list);
    }
    // A row whose id has not been rendered yet is no record, but its content is still a row's.
    if (row?.id) {
      for (const follower of this.followers) follower.row(row.list, row.id, true);
      file(row.list.rows, row.id, row, present);
      toggle(row.list.twins, row.id, row.list.rows.get(row.id)?.[1]);
      row.list.order = [];
      this.#dirtyLists.add(row.list);
    }
    if (row) toggle(this.#dirtyRows, row, present);
    if (row && !present) {
      this.liveRows.delete(row);
      this.rowNotes.delete(row);
    }
  }
}
