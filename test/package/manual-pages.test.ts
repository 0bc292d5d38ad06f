import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { codesPage } from '../../scripts/codes.mjs';

const ROOT = join(import.meta.dirname, '../..');
const NOT_OURS = /(^|\/)(\.git|node_modules|dist)$|^bench\/out$|^test\/conformance\/\./;

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const exists = (path) => existsSync(join(ROOT, path));

function filesIn(folder) {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (NOT_OURS.test(path)) return [];
    return entry.isDirectory() ? filesIn(path) : path;
  });
}

const files = filesIn('.');
const pages = files.filter((path) => path.endsWith('.md'));
const proseOf = (page) => read(page).replace(/^```.*?^```$/gms, '');

/** As GitHub makes them, which numbers a heading that comes again. */
function anchorsOf(page) {
  const names = [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return names.map((name, at) => {
    const earlier = names.slice(0, at).filter((other) => other === name).length;
    return earlier ? `${name}-${earlier}` : name;
  });
}

/** The links and images that stay in the repository. */
function linksOf(page) {
  const text = proseOf(page).replace(/`[^`\n]+`/g, '');
  return [/\]\(([^)\s]*)/g, /^\[[^\]]+\]: (\S+)/gm, /\b(?:href|src|srcset)="([^"]*)"/g]
    .flatMap((pattern) => [...text.matchAll(pattern)].map(([, address]) => address))
    .filter((address) => !/^https?:/.test(address))
    .map((address) => {
      const [path, anchor] = address.split('#');
      return { address, anchor, target: path ? posix.join(posix.dirname(page), path) : page };
    });
}

test.for(pages)('the links, anchors and images of %s lead somewhere', (page) => {
  const broken = linksOf(page).filter(
    ({ target, anchor }) => !exists(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ address }) => address)).toEqual([]);
});

test('every page and image of the manual is linked from another page', () => {
  const linked = pages.flatMap((page) =>
    linksOf(page).flatMap(({ target }) => (target === page ? [] : target)),
  );
  const manual = files.filter((path) => path.startsWith('docs/'));
  expect(manual).toContain('docs/images/approval.png');
  expect(manual.filter((path) => !linked.includes(path))).toEqual([]);
});

test('the source files that the pages name exist', () => {
  const path = /(?<=`)(?:src|components|devtools|scripts|test|demo)\/[\w./-]+(?=`)/g;
  const named = pages.flatMap((page) => proseOf(page).match(path) ?? []);
  expect(named).toContain('src/protocol/codes.ts');
  expect(named.filter((one) => !exists(one))).toEqual([]);
});

test('the page of codes is as `npm run codes` writes it', async () => {
  expect(read('docs/codes.md')).toBe(await codesPage());
});
