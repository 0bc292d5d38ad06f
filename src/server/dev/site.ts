import { isUtf8 } from 'node:buffer';
import { constants } from 'node:fs';
import { access, readFile, realpath, stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';
import type { Readable } from 'node:stream';
import sirv from 'sirv';
import { SetupError } from '../shared-port/setup-error.js';
import { sendText } from '../gateway/http/responses.js';

const PACKAGE_SCRIPT = /^\/(pling|pling-devtools|browser\/[\w-]+)\.js$/;
/** A byte order mark, comments, the doctype, `<html>` and `<head>`, any of which may be absent. */
const DOCUMENT_START =
  /^(?:\xef\xbb\xbf)?(?:\s|<!--.*?-->|<[!?](?!--)[^>]*>|<(?:html|head)(?=[\s>])(?:"[^"]*"|'[^']*'|[^>"'])*>)*/is;

/** Serves one request. `meta` holds the attributes of a tag to put in an HTML page's head. */
export type Site = (
  request: IncomingMessage,
  response: ServerResponse,
  meta?: Record<string, string>,
) => Promise<void>;

/** The files of a folder, but for dotfiles and links that lead out of it. */
export async function openSite(folder: string): Promise<Site> {
  const root = await realpath(folder).catch(() => undefined);
  if (!root || !(await stat(root)).isDirectory()) {
    throw new SetupError(
      'INVALID_DIRECTORY',
      `${JSON.stringify(folder)} is not a folder. Give the folder that holds your index.html.`,
    );
  }
  const dist = join(
    dirname(createRequire(import.meta.url).resolve('pling-elements/package.json')),
    'dist',
  );
  const serveOwn = sirv(root, { dev: true, etag: true });
  const servePackage = sirv(dist, { dev: true, etag: true });

  return async (request, response, meta) => {
    response.setHeader('x-content-type-options', 'nosniff');
    if (request.method !== 'GET' && request.method !== 'HEAD') {
      response.setHeader('allow', 'GET, HEAD');
      return sendText(response, 405, 'METHOD_NOT_ALLOWED: Files answer only GET and HEAD.');
    }
    const url = URL.parse(`http://site${request.url}`);
    const path = url && decodePath(url.pathname);
    const name = path && (await findFile(root, path));
    if (!name) {
      if (path && PACKAGE_SCRIPT.test(path)) return sendFile(servePackage, request, response);
      return sendText(response, 404, 'NOT_FOUND: The served folder has no such file.');
    }
    if (name === `${path}/index.html`) {
      // Without the slash, the page's relative addresses would resolve against its parent.
      response.writeHead(302, { location: `./${url.pathname.split('/').pop()}/${url.search}` });
      return void response.end();
    }
    if (/\.html?$/i.test(name)) return sendPage(response, await readFile(join(root, name)), meta);
    request.url = encodeURI(name);
    sendFile(serveOwn, request, response);
  };
}

/** Works on bytes, so that a page in a legacy encoding stays as it is. UTF-16 becomes UTF-8. */
export function withMeta(file: Buffer, meta: Record<string, string>): Buffer {
  const page = file[0] === 0xff && file[1] === 0xfe ? Buffer.from(file.toString('utf16le')) : file;
  const attributes = Object.entries(meta).map(([name, value]) => ` ${name}="${value}"`);
  const at = DOCUMENT_START.exec(page.toString('latin1'))?.[0].length ?? 0;
  const tag = Buffer.from(`<meta${attributes.join('')}>`);
  return Buffer.concat([page.subarray(0, at), tag, page.subarray(at)]);
}

function sendPage(response: ServerResponse, file: Buffer, meta?: Record<string, string>): void {
  const page = meta ? withMeta(file, meta) : file;
  response.writeHead(200, {
    'content-type': isUtf8(page) ? 'text/html; charset=utf-8' : 'text/html',
    'content-length': page.length,
    'cache-control': 'no-store',
  });
  response.end(page);
}

function sendFile(
  serve: ReturnType<typeof sirv>,
  request: IncomingMessage,
  response: ServerResponse,
): void {
  // sirv throws on a range that runs backwards and misreads others. A server may ignore any.
  const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
  if (!range || (range[2] && Number(range[2]) < Math.max(1, Number(range[1]))))
    delete request.headers.range;
  // Nor does it mind a file that vanishes, or close one whose reader has gone.
  response.once('pipe', (file: Readable) => {
    file.once('error', () => response.destroy());
    response.once('close', () => file.destroy());
  });
  serve(request, response);
}

function decodePath(path: string): string | undefined {
  try {
    return decodeURIComponent(path);
  } catch {
    return undefined;
  }
}

async function findFile(root: string, path: string): Promise<string | undefined> {
  const isHidden = (name: string) => /(^|[\\/])\./.test(name);
  if (isHidden(path)) return undefined;
  const names = path.endsWith('/')
    ? [`${path}index.html`, `${path}index.htm`]
    : [path, `${path}.html`, `${path}/index.html`];
  for (const name of names) {
    try {
      const file = await realpath(join(root, name));
      await access(file, constants.R_OK);
      // A path that leaves the root begins with "..".
      if (!isHidden(relative(root, file)) && (await stat(file)).isFile()) return name;
    } catch {
      // Absent or unreadable: try the next name.
    }
  }
  return undefined;
}
