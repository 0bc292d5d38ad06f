import type { ChangeKind, Heard, HeardLoad, HeardRequest, Testimony } from './heard.js';
import { masked } from './withheld.js';

const CHANGES: Record<ChangeKind, string> = {
  added: 'a record was added',
  removed: 'a record was removed',
  updated: 'a record was updated',
  reordered: 'a list changed',
  state: 'state changed',
  path: 'the path changed',
  offered: 'an action became available',
  withdrawn: 'an action became unavailable',
  disabled: 'the action disabled itself',
};

function sayRequest({ method, end, status, redirected }: HeardRequest): string {
  if (end === 'answered')
    return `${method} was ${redirected ? 'redirected, then ' : ''}answered with ${status}`;
  if (end === 'sent to sign in') return `${method} was redirected to sign in`;
  return end === 'open' ? `${method} has no answer yet` : `${method} lost its connection`;
}

function sayLoad({ method, end, status, redirected, shows }: HeardLoad): string {
  const answer = `${redirected ? 'redirected to' : 'loaded'} a page${status ? ` with status ${status}` : ''}`;
  return `${method} ${
    {
      open: 'is loading a page',
      arrived: shows ? `${answer}, which shows ${shows}` : answer,
      stayed: 'brought no new page: it was a download or an empty answer, or the server is slow',
      elsewhere: 'is loading a page of another site',
      missed: 'began to load a page that did not report back',
    }[end]
  }`;
}

const SAYINGS: { [Fact in Heard as Fact['witness']]: (fact: Fact) => string } = {
  app: ({ end }) => `the app's promise ${end === 'open' ? 'has not settled' : end}`,
  request: sayRequest,
  'page load': sayLoad,
  feedback: ({ severity, field }) =>
    field ? 'a field was marked invalid' : `the page gave ${severity} feedback`,
  change({ own, all, takenBack }) {
    if (takenBack) return 'the page took its change back';
    const list = (own.length ? own : all).map((kind) => CHANGES[kind]).join(', ');
    return own.length ? list : `${list}, but not by the app's work on this call`;
  },
  control: ({ is }) =>
    ({
      held: 'the control had the value already',
      unsaved:
        'the control still shows the value from an earlier call that was not done, so nothing was sent. Set another value first',
      disabled: 'the control is still disabled',
      invalid: 'a field is still marked invalid',
      faulted: 'the form still shows an error',
      unset: 'the control does not show the value',
      altered: 'the page changed a value as it sent the form',
      stopped: 'the form was not sent, since the page changed a value',
    })[is],
  'next step': ({ is }) =>
    ({
      shown: 'the next step appeared',
      missing: 'the awaited step did not appear',
      disabled: 'the awaited step stayed out of reach',
      several: 'several elements appeared for the awaited step',
      taken: 'the awaited step was already open for something else',
      interrupted: 'the person used the page meanwhile',
      displaced: 'the row changed, moved or left meanwhile',
    })[is],
  handoff: ({ is }) =>
    is === 'amended'
      ? 'the person changed a value that was given'
      : 'the person may have saved it in a way that was not followed',
  expectation: ({ met }) => `the expectation ${met ? 'held' : 'did not hold'}`,
  'native dialog': ({ declined }) =>
    declined ? "the page's own confirmation was declined" : 'the page showed a message box',
  dialog: () => 'a dialog is open, and waits for an answer',
  undo: ({ end }) =>
    `a notice with a button, such as Undo, ${{ open: 'is still showing', gone: 'came and went', pressed: 'was answered by the person' }[end]}`,
  error: () => "the page's code threw an error",
  'earlier script': () => 'a script ran before Pling did, so its save may have gone unheard',
  retry: () => 'the app may yet try again',
  beacon: () => 'the page sent a beacon, whose answer is not followed',
  download: () => 'a download began',
  tab: ({ end }) =>
    ({
      opened: 'a new tab opened',
      blocked: 'the browser blocked a new tab',
      asked: 'the page asked for a new tab, which the browser may have blocked',
      posted: 'the form was sent to a new tab or a frame, whose answer cannot be read',
    })[end],
  work: ({ kind }) =>
    ({
      busy: 'the page was still busy',
      socket: 'a message on a socket got no reply',
      'hidden tab': 'the tab is hidden and may be slow',
    })[kind],
};

/** A clause that is safe for any reader: it holds no address and none of the page's words. */
export function say(fact: Heard): string {
  return (SAYINGS[fact.witness] as (fact: Heard) => string)(fact);
}

export function sentence(facts: readonly Heard[]): string {
  const text = [...new Set(facts.map(say))].slice(0, 5).join('; ');
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}`;
}

export function testify(heard: readonly Heard[], decided: readonly Heard[]): Testimony[] {
  return heard.map((fact) => {
    const aside = 'role' in fact && fact.role === 'aside';
    const detail = 'path' in fact ? fact.path : 'message' in fact ? fact.message : undefined;
    return {
      witness: fact.witness,
      says: sentence([fact]) + (aside ? ', which decides nothing' : ''),
      ...(detail && { detail: masked(detail) }),
      ...(decided.includes(fact) && { decided: true }),
    };
  });
}
