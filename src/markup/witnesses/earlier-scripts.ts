import type { Witness } from '../../core/heard.js';
import type { View } from '../dom.js';
import { unheard } from './causes.js';
import { wrapAtLoad } from './globals/wrap.js';
import type { Scene } from './scene.js';
import { saveIn } from './sent.js';

/** A script that is not read in this time counts as one whose work cannot be traced. */
const READ_MS = 3000;

const RUNS = /^$|^module$|script$/i;
const DEVTOOLS = /\/pling-devtools\.js(\?|$)/;
/** It names a function without calling it, and so may keep it; starts a poll; or loads more code. */
const ESCAPES =
  /\b(fetch|setTimeout)\b(?!\s*\()|\bsetInterval\b|\bimport\s*[("'{*]|\bimport\s+[\w$]+\s*(,|from\b)/;

/** By page, the search among its earlier scripts. `found` names one whose work cannot be traced. */
const searches = new WeakMap<View, Search>();

interface Search {
  readonly ended: Promise<unknown>;
  isOver: boolean;
  found?: string;
}

async function mayEscape(view: View, script: HTMLScriptElement): Promise<boolean> {
  const { src, text, crossOrigin } = script;
  if (!src) return ESCAPES.test(text);
  try {
    if (new URL(src).origin !== view.origin && crossOrigin === null) return true;
    const signal = AbortSignal.timeout(READ_MS);
    const response = await view.fetch(src, { cache: 'force-cache', signal });
    return !response.ok || ESCAPES.test(await unheard(() => response.text()));
  } catch {
    return true;
  }
}

function searchOf(view: View, earlier: readonly HTMLScriptElement[]): Search {
  const known = searches.get(view);
  if (known) return known;
  const readings = earlier
    .filter(({ type, src, noModule }) => RUNS.test(type) && !noModule && !DEVTOOLS.test(src))
    .map(async (script) => {
      if (await unheard(() => mayEscape(view, script))) {
        search.found ??= script.src.split('?')[0] || 'An inline script';
      }
    });
  const ended = Promise.all(readings).then(() => (search.isOver = true));
  const search: Search = { ended, isOver: false };
  searches.set(view, search);
  return search;
}

/**
 * A script that ran before the globals were wrapped may have kept the real `fetch`, or begun a poll.
 * No browser tells of either, so this reads the scripts' text, once, and errs towards doubt.
 */
export function earlierScriptWitness(scene: Scene): Witness {
  const { earlierScripts } = wrapAtLoad(scene.view);
  if (!earlierScripts?.length) return { heard: () => [] };
  const search = searchOf(scene.view, earlierScripts);
  if (!search.isOver) void search.ended.then(scene.wake);
  let hasSaved = false;
  scene.onUse(['fetch', 'XMLHttpRequest.send'], (use) => {
    hasSaved ||= use.traced && !!saveIn(scene, use);
  });
  return {
    heard() {
      const message = search.found ?? (search.isOver ? undefined : 'A script');
      return message && !hasSaved ? [{ witness: 'earlier script', message }] : [];
    },
    busy: () => !search.isOver && !hasSaved,
  };
}
