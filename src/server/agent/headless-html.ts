import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { MountedSurface } from './headless-surface.js';

const require = createRequire(import.meta.url);

export function mountHtml(
  html: string,
  url: string | undefined,
  createHost: (() => Element) | undefined,
  report: (event: string, detail: unknown) => void,
): MountedSurface {
  void [readFileSync, require, html, url, createHost, report];
  throw new Error('Not supported yet.');
}
