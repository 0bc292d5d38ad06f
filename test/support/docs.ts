import { readFileSync } from 'node:fs';

/** The code blocks of one language in a page of the manual, so that tests run what readers copy. */
export function examples(page, language) {
  const text = readFileSync(new URL(`../../${page}`, import.meta.url), 'utf8');
  const blocks = [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)];
  return blocks.filter((block) => block[1] === language).map((block) => block[2]);
}
