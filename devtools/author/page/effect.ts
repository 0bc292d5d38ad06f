import { attribute, matches, own } from '../../../src/markup/dom.js';
import { textOf } from '../../../src/markup/text.js';
import type { Effect } from '../contract.js';
import { isField, namesIn } from './controls.js';
import { DEED_IN_QUERY, wordsIn } from './stable-names.js';
import { isHarmful, type Verb } from './verbs.js';

const PLAIN_LINK =
  'a[href]:not([href="#"],[href^="javascript:" i],[data-method],[data-turbo-method],[hx-post],[hx-put],[hx-patch],[onclick])';
const RED = /danger|destructive|(color|text|contained|outlined)Error|(?<!:)(text|bg)-(red|error)/;
/** The app sends a DELETE, or itself asks before it goes on. */
const GUARDED =
  '[hx-delete],[hx-confirm],[data-confirm],[data-turbo-confirm],[onclick*="confirm("],[onsubmit*="confirm("],form:has(input[name=_method][value=delete i])';

const formOf = (control: Element): Element | undefined =>
  (!isField(control) && own(control as HTMLButtonElement, 'form')) || undefined;

/**
 * The last word of an address's path, and the verb in its query. The rest may be a record's own
 * words.
 */
function deedsIn(address: string): string[] {
  const [path = ''] = address.split('?');
  const last = /(?:^|\/)([\p{L}_]+)(?:\.\w+)?(?:\/\d+)?\/?$/u.exec(path)?.[1];
  return [last ?? [], DEED_IN_QUERY.exec(address)?.[2] ?? []].flat();
}

function showsHarm(control: Element, words: readonly string[]): boolean {
  const senders = [control, formOf(control) ?? []].flat();
  const deeds = senders.flatMap((one) =>
    ['href', 'action', 'formaction', 'hx-post'].flatMap((name) =>
      deedsIn(attribute(one, name) ?? ''),
    ),
  );
  return (
    isHarmful(words) ||
    [...namesIn(control), ...deeds].some((name) => isHarmful(wordsIn(name))) ||
    senders.some((one) => matches(one, GUARDED)) ||
    (!isField(control) && RED.test(attribute(control, 'class') ?? ''))
  );
}

/**
 * Any sign of harm counts, since a needless prompt costs less than a missing one. Gives nothing
 * where neither the control's words nor its kind say what it does.
 */
export function effectOf(
  control: Element,
  words: readonly string[],
  verb: Verb | undefined,
  isInRow: boolean,
): Effect | undefined {
  if (showsHarm(control, words)) return 'destructive';
  if (matches(control, '[role=tab],[type=search],[role=searchbox],summary')) return 'read';
  if (matches(control, PLAIN_LINK)) {
    // A link to add or edit leads to a form. In older apps, other links change data directly.
    if (verb) return /^(add|edit)$/.test(verb.verb) ? 'read' : verb.effect;
    return isInRow && (words[0] || !textOf(control)) ? undefined : 'read';
  }
  const form = formOf(control);
  if (verb && form && matches(form, '[method=post i]')) return 'write';
  return verb?.effect ?? (isField(control) ? 'write' : undefined);
}
