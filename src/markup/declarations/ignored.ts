import type { Diagnostic } from '../../core/diagnostic.js';
import { first } from './multimap.js';
import type { PageIndex } from './page-index.js';

/** Points at one declaration inside a field or a state. A user may have written it, so it is not quoted. */
export function checkIgnored(page: PageIndex): Diagnostic[] {
  return first(page.ignored, 1).map((element) => ({
    code: 'IGNORED_DECLARATION',
    message: 'A declaration inside a field or a state is ignored.',
    fix: 'If it is yours, move it out of the field or state.',
    element,
  }));
}
