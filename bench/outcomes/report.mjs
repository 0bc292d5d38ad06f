import { FATES, STYLES } from './plan.mjs';

const EXAMPLES = 5;

/** Each takes one answer with its write, and the ledger's last word on that entry. */
const VIOLATIONS = {
  'false done': ({ answer, held }) => answer.status === 'done' && !held,
  'false failed': ({ answer }, { stored }) => answer.status === 'failed' && stored > 0,
  'needless unknown': ({ answer }, { cut }) => answer.status === 'unknown' && !cut,
  // The browser itself sends a request again when its connection is cut.
  'sent twice': (_, { received, cut }) => received > 1 && !cut,
  // Without this, a page that refused every call would pass.
  'never sent': (_, { received }) => !received,
};

export const row = (name, value) => console.log(`${name.padEnd(44)}${value}`);

export function tally(labels) {
  const counts = new Map();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a);
}

/** Prints the entries, and gives whether every answer in `told` agrees with the ledger. */
export function report({ writes, told, ledger }) {
  const count = (key, value) => writes.filter((write) => write[key] === value).length;
  row('entries', writes.length);
  for (const style of STYLES) row(`  ${style}`, count('style', style));
  for (const by of ['fetch', 'xhr']) row(`  by ${by}`, count('by', by));
  row('  keyed', count('keyed', true));
  for (const fate of Object.keys(FATES)) row(`  ${fate}`, count('fate', fate));

  row('answers', told.length);
  const labels = told.map(({ answer }) => `${answer.status} ${answer.code ?? answer.basis ?? ''}`);
  for (const [label, times] of tally(labels)) row(`  ${label}`, times);

  let agrees = true;
  for (const [name, violates] of Object.entries(VIOLATIONS)) {
    const found = told.filter((item) => violates(item, ledger.get(item.write.entry)));
    agrees &&= found.length === 0;
    row(name, found.length);
    const kinds = found.map(({ write }) => `${write.style}, ${write.fate}`);
    for (const [kind, times] of tally(kinds)) row(`  ${kind}`, times);
    for (const { write, answer } of found.slice(0, EXAMPLES)) {
      console.log(`    ${JSON.stringify(write)}\n    ${JSON.stringify(answer).slice(0, 400)}`);
    }
  }
  return agrees;
}
