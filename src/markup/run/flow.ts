import { coreError, type CallError } from '../../core/call-error.js';
import { stale } from '../../core/consent.js';
import type { HeardNextStep } from '../../core/heard.js';
import type { JsonObject } from '../../core/json.js';
import { refusal } from '../../core/schema-check.js';
import type { Allows } from '../../core/session.js';
import type { Prepared } from '../../core/source.js';
import type { LaterStep, PlanningContext, Step } from '../../core/step.js';
import type { Caution } from '../../core/strictness.js';
import { sentence } from '../../core/testimony.js';
import type { Verdict } from '../../core/verdict.js';
import { stepMissing } from '../declarations/advice.js';
import { strictest, toExpect, type Expect } from '../declarations/family.js';
import { toRecord } from '../declarations/records.js';
import { stepElements } from '../declarations/step-elements.js';
import { declared, isRead, isShown } from '../dom.js';
import { loneField } from '../drivers/fields.js';
import { soon } from '../drivers/gestures.js';
import { obstacle } from '../reach/reach.js';
import { readForm } from '../schema/form.js';
import { formAround, formOf, handoffOf } from '../schema/holder.js';
import { argumentOf } from '../schema/naming.js';
import { toStep, type Site } from '../site.js';
import { NextStep } from '../witnesses/next-step.js';
import { unsentIn } from './edits.js';
import type { Operation } from './operation.js';
import { formsLeftBehind, plan, type Plan } from './plan.js';
import { promptNameOf } from './proposal.js';
import { Trail } from './trail.js';

/** One call of an action that has several steps, for one row. */
export interface FlowJob {
  readonly names: readonly string[];
  /** Where the first step is made. */
  readonly site: Site;
  readonly args: JsonObject;
  /** The arguments are those of the first step's own controls. */
  readonly isForFirst: boolean;
  readonly caution: Caution;
  readonly expect: Expect | undefined;
  readonly allows: Allows;
}

interface Planned {
  readonly plan: Plan;
  /** The arguments that are left for later steps. */
  readonly left: JsonObject;
}

const stepFailed = (is: HeardNextStep['is']): CallError =>
  coreError('STEP_FAILED', `${sentence([{ witness: 'next step', is }])}.`);

/** Works out the first step. Each later one is worked out when the one before has shown it. */
export function prepareFlow(job: FlowJob): Prepared {
  const { names, site, allows } = job;
  const { page, row } = site;
  const flow = new Flow(job);
  const { proposal } = flow.first.plan;
  // A later form may be on another route, or take the place of one that is open for another record.
  const replaced = names
    .slice(1)
    .flatMap((name) => stepElements(page, name, row?.id))
    .flatMap((element) => (isShown(element) && formOf(element)) || []);
  const left = Object.keys(flow.first.left).length ? formsLeftBehind(site.element) : [];
  const drafts = [...replaced, ...left].flatMap(unsentIn);
  const edits = new Set([
    ...(proposal.edits ?? []),
    ...drafts.map((one) => promptNameOf(one, page)),
  ]);
  const isAsked = edits.size > 0 || proposal.confirm !== 'never';
  return {
    ...proposal,
    args: { ...flow.first.left, ...proposal.args },
    ...(edits.size > 0 && { edits: [...edits] }),
    ...(isAsked && row && { target: toRecord(row, allows) }),
    ...(isAsked && { place: [proposal.place, names] }),
    steps: names.map((_, at): LaterStep => ({
      ready: (context) => flow.ready(at, context, isAsked),
      end: (status, canGoOn) => flow.end(status, canGoOn),
    })),
  };
}

class Flow {
  readonly first: Planned;
  readonly #job: FlowJob;
  #trail: Trail | undefined;
  #next: NextStep | undefined;
  #left: JsonObject;

  constructor(job: FlowJob) {
    this.#job = job;
    this.#left = job.args;
    this.first = this.#plan(0, job.site.element);
  }

  async ready(at: number, context: PlanningContext, isApproved: boolean): Promise<Step> {
    this.#trail ??= new Trail(this.#job.site, isApproved);
    for (let hasAsked = false; ; hasAsked = true) {
      // The first has just been checked, with the call as a whole.
      const isChecked = !at && !hasAsked;
      if (!isChecked) await context.vouch();
      context.check();
      const site = at ? this.#laterSite(this.#next!) : this.#job.site;
      const { plan: planned, left } = isChecked ? this.first : this.#plan(at, site.find());
      if (context.extendTo(planned.proposal)) {
        this.#left = left;
        return this.#toStep(at, site, planned);
      }
      if (hasAsked) throw stale();
      await context.askAgain(planned.proposal);
    }
  }

  async end(status: Verdict['status'], canGoOn?: () => boolean): Promise<boolean> {
    const trail = this.#trail;
    // An app may stay on its edit screen after a save. The trail still minds the person meanwhile.
    const isClear = (): boolean => !canGoOn || (canGoOn() && !this.#next?.lingers);
    const isInTheWay = status === 'done' && !isClear() && !(await soon(isClear));
    trail?.stop();
    // Closing a dialog may call off a save that is still under way.
    if (!trail || status === 'unknown') return false;
    return status === 'failed' || isInTheWay ? trail.retrace() : trail.closeMenus();
  }

  #laterSite(next: NextStep): Site {
    const trail = this.#trail!;
    const { site } = this.#job;
    const find = (): Element => {
      const { element } = next;
      site.page.sync();
      if (trail.lost) throw stepFailed(trail.lost);
      if (!element || obstacle(element))
        throw stepFailed(element && isShown(element) ? 'disabled' : 'missing');
      return element;
    };
    const element = find();
    trail.onStop(site.page.annex(trail.layerOf(element) ?? formAround(element) ?? element));
    const peek = (): Element | undefined => (site.page.sync(), next.element);
    return { ...site, element, find, peek, hasStrayed: () => !!trail.lost };
  }

  /** A form takes the arguments that it has fields for, and the last step must take all the rest. */
  #plan(at: number, element: Element): Planned {
    const { names, site, isForFirst, caution, allows } = this.#job;
    const { page, row } = site;
    const isLast = at === names.length - 1;
    const form = formOf(element) && readForm(element, page);
    const lone = !form && !handoffOf(element) && loneField(element);
    const takes = (name: string): unknown => {
      if (form)
        return (
          isLast ||
          form.fields.has(name) ||
          form.dormant.has(name) ||
          form.buttons.some((one) => one.name === name)
        );
      return lone && (name === 'value' || name === argumentOf(element));
    };
    const given = Object.entries(this.#left);
    const [taken, left] = [true, false].map((wanted) =>
      given.filter(([name]) => !!(isForFirst || takes(name)) === wanted),
    ) as [typeof given, typeof given];
    if (isLast && left.length)
      throw refusal(left.map(([name]) => [name, 'No step has a field for it.']));

    let input = Object.fromEntries(taken);
    if (lone && !isForFirst && taken.length) input = { value: taken[0]![1] };
    // A box such as "I understand" is a step by being ticked.
    else if (lone && lone.driver.group && !taken.length) input = { value: true };
    const planned = plan(element, row, input, strictest(caution, [element]), { page, allows });
    return { plan: planned, left: Object.fromEntries(left) };
  }

  #toStep(at: number, site: Site, planned: Plan): Step {
    const { names, expect } = this.#job;
    const own = toExpect(declared(site.element, 'expect'));
    const following = names[at + 1];
    if (following === undefined) {
      return toStep(
        site,
        planned,
        { expect: own ?? expect },
        (one) => void this.#trail!.follow(one),
      );
    }
    const read = isRead(site.element) || planned.proposal.effect === 'read';
    return toStep(site, planned, { leads: true, read }, (one) =>
      this.#awaitNext(one, following, at),
    );
  }

  #awaitNext(operation: Operation, name: string, at: number): void {
    const trail = this.#trail!;
    const { scene } = operation;
    const layer = at ? trail.layerOf(scene.element) : undefined;
    const next = (this.#next = new NextStep(scene, name, this.#job.site.row, layer));
    const noteOpened = trail.follow(operation);
    let is: HeardNextStep['is'] = 'missing';
    trail.hoverIf(() => is === 'missing' && !scene.terms.fills);
    operation.witnesses.push({
      heard() {
        is = trail.lost ?? next.look();
        noteOpened(next.appeared());
        return [{ witness: 'next step', is }];
      },
    });
    operation.onStop(
      () => is === 'missing' && operation.isSettled && operation.report(stepMissing(name)),
    );
  }
}
