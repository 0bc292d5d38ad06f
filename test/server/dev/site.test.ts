import { once } from 'node:events';
import { symlink } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { JSDOM } from 'jsdom';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openSite, withMeta } from '../../../src/server/dev/site.js';
import { createSandbox, send } from '../../support/pling.js';

const META = { name: 'pling-pairing', content: 'T' };

describe('the pairing tag', () => {
  it.each([
    '<!doctype html><html lang="en"><head><title>x</title></head><body>y',
    '\ufeff<!DOCTYPE HTML>\r\n<HTML LANG=en>\r\n<HEAD profile="a>b">\r\n<TITLE>x</TITLE>',
    '<!-- <head> --><!doctype html><html lang=en><!-- é --><title>x</title>',
    '<!doctype html><html lang=en><title>x</title><header>y</header><script>"<head>"</script>',
  ])('is first in the head of %j, which parses as before', (html) => {
    const { document } = new JSDOM(withMeta(Buffer.from(html), META)).window;
    expect(document.head.firstElementChild.outerHTML).toBe(
      '<meta name="pling-pairing" content="T">',
    );
    expect([document.compatMode, document.documentElement.lang, document.title]).toEqual([
      'CSS1Compat',
      'en',
      'x',
    ]);
  });

  it('goes into a page saved as UTF-16', () => {
    const page = Buffer.from('\ufeff<!doctype html>é', 'utf16le');
    expect(withMeta(page, META).toString()).toBe(
      '\ufeff<!doctype html><meta name="pling-pairing" content="T">é',
    );
  });

  it('leaves the bytes of a legacy encoding alone', () => {
    const page = Buffer.from('<header>caf\xe9</header>', 'latin1');
    expect(withMeta(page, META).toString('latin1')).toBe(
      '<meta name="pling-pairing" content="T"><header>caf\xe9</header>',
    );
  });
});

describe('a served folder', () => {
  let box;
  let server;
  const get = (path, options) => send(server.address().port, path, options);

  beforeAll(async () => {
    box = await createSandbox();
    const outer = await box.folder({
      'outside.txt': 'private',
      'site/index.html': 'home',
      'site/about.html': 'about',
      'site/docs/index.html': 'docs',
      'site/mon café & 100%.txt': '0123456789',
      'site/pling.js': 'their own',
      'site/.env': 'private',
      'site/.git/config': 'private',
    });
    await symlink(join(outer, 'outside.txt'), join(outer, 'site/out.txt'));
    await symlink(join(outer, 'site/.env'), join(outer, 'site/env.txt'));
    const site = await openSite(join(outer, 'site'));
    server = createServer((request, response) => site(request, response, META));
    await once(server.listen(0, '127.0.0.1'), 'listening');
  });
  afterAll(async () => {
    server.close();
    await box.close();
  });

  it.each([
    ['/', 'home'],
    ['/index.html?x=1', 'home'],
    ['/about', 'about'],
    ['/docs/', 'docs'],
  ])('pairs the page at %s, and keeps it out of caches', async (path, text) => {
    const { body, headers } = await get(path);
    expect(body).toBe(`<meta name="pling-pairing" content="T">${text}`);
    expect(headers['cache-control']).toBe('no-store');
  });

  it('adds the slash to the address of a folder', async () => {
    expect((await get('/docs?x=1')).headers.location).toBe('./docs/?x=1');
  });

  it("prefers the folder's own pling.js", async () => {
    expect((await get('/pling.js')).body).toBe('their own');
  });

  it('serves odd names, and ranges both sound and unsound', async () => {
    const path = `/${encodeURIComponent('mon café & 100%.txt')}`;
    const range = async (text) => (await get(path, { headers: { range: text } })).body;
    expect(await range('bytes=2-4')).toBe('234');
    for (const unsound of ['bytes=5-2', 'bytes=-3', 'bytes=0-0', 'lines=1']) {
      expect(await range(unsound)).toBe('0123456789');
    }
  });

  it.each([
    '/.env',
    '/%2eenv',
    '/.git/config',
    '/../outside.txt',
    '/..%2foutside.txt',
    '/out.txt',
    '/env.txt',
    '/%00',
    '/%E0%A4%A',
  ])('has nothing at %s', async (path) => {
    expect((await get(path)).status).toBe(404);
  });

  it('refuses other methods', async () => {
    expect((await get('/', { method: 'POST' })).status).toBe(405);
  });
});
