import { hash } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { isLoopback } from '../../../bridge/origins.js';
import { send } from '../http/responses.js';
import type { GatewayOptions, OAuthOptions } from '../options.js';
import { hostOf } from './clients.js';
import { Markup, markup } from './markup.js';
import { PAGE_STYLE } from './page-style.js';

export interface Page {
  readonly headers: Record<string, string>;
  readonly html: string;
}

export interface ConsentView {
  readonly agentName: string;
  /** The host of its metadata document, if it has one. */
  readonly publisher: string | undefined;
  readonly redirectUri: string;
  readonly account: string | undefined;
  readonly ticked: readonly string[];
  /** Comes back with the answer, to show that it was given on this page. */
  readonly proof: string;
  readonly problem: string | undefined;
}

/**
 * The second submit of a double click would cancel the first, and find the request answered. And
 * after Back, a page from the browser's cache would look as if it could still be answered.
 */
const SCRIPT = `
  let last = -Infinity;
  onsubmit = (event) => { if (event.timeStamp - last < 3000) return false; last = event.timeStamp; };
  onpageshow = (event) => { if (event.persisted) location.reload(); };`;

/** Apart, since the bundler needs a helper package for a tagged template that ends a script. */
const SCRIPT_ELEMENT = new Markup(`<script>${SCRIPT}</script>`);

const sourceOf = (text: string): string => `'sha256-${hash('sha256', text, 'base64')}'`;

/** What the person sees of a sign-in. Each method takes an address at the gateway's origin. */
export class Pages {
  readonly #options: OAuthOptions;
  readonly #scopes: NonNullable<GatewayOptions['scopes']>;

  constructor(options: OAuthOptions, scopes: GatewayOptions['scopes'] = {}) {
    this.#options = options;
    this.#scopes = scopes;
  }

  async loginUrl(returnTo: string): Promise<string> {
    const { loginUrl } = this.#options;
    const { origin } = new URL(returnTo);
    if (typeof loginUrl === 'function') {
      const address = await loginUrl(returnTo);
      if (typeof address !== 'string')
        throw new TypeError('oauth.loginUrl must return an address.');
      return new URL(address, origin).href;
    }
    const url = new URL(loginUrl, origin);
    url.searchParams.set('return_to', returnTo);
    return url.href;
  }

  consent(site: string, view: ConsentView): Page {
    const { agentName, publisher, account, problem } = view;
    const boxes = Object.entries(this.#scopes).map(
      ([name, { description }]) => markup`<label>
        <input type="checkbox" name="scope" value="${name}"${view.ticked.includes(name) && markup` checked`}>
        <span>${description} <small>${name}</small></span>
      </label>`,
    );
    return this.#page(
      site,
      'Connect an agent',
      markup`<bdi>${agentName}</bdi> wants to act for you`,
      markup`${!!account && markup`You are signed in as <strong><bdi>${account}</bdi></strong>. `}It
        would work through the tabs of this app that you have open, until you revoke it.`,
      markup`<form method="post">
        <!-- Enter on a checkbox presses the first button, and must not be taken for an answer. -->
        <input type="submit" hidden>
        <input type="hidden" name="proof" value="${view.proof}">
        <fieldset>
          <legend>It may</legend>
          <div class="scopes">${boxes.length ? boxes : markup`<p>See and do all that this app offers to agents</p>`}</div>
          ${!!problem && markup`<p class="problem" role="alert">${problem}</p>`}
        </fieldset>
        <p class="return">You will return to ${destination(view.redirectUri)}.
          <small>${publisher ? markup`The agent’s name comes from ${publisher}.` : 'The agent chose its own name.'}
            Go on only if you have just asked it to connect.</small>
        </p>
        <div class="buttons">
          <button name="answer" value="deny">Deny</button>
          <button name="answer" value="allow">Allow</button>
        </div>
      </form>
      ${SCRIPT_ELEMENT}`,
    );
  }

  problem(site: string, message: string, detail?: string): Page {
    const title = 'This request was stopped';
    return this.#page(
      site,
      title,
      title,
      message,
      !!detail && markup`<p class="detail">${detail}</p>`,
    );
  }

  #page(
    site: string,
    title: string,
    heading: Markup | string,
    lead: Markup | string,
    rest: Markup | false,
  ): Page {
    const { origin, host } = new URL(site);
    const { appName = host, stylesheet } = this.#options;
    const theme = stylesheet === undefined ? undefined : new URL(stylesheet, origin);
    const themeSources = `'self' ${theme?.origin ?? ''}`.trim();
    // No `form-action`, since browsers hold the redirect to the client to it as well.
    const policy = [
      "default-src 'none'",
      `script-src ${sourceOf(SCRIPT)}`,
      `style-src ${sourceOf(PAGE_STYLE)} ${themeSources}`,
      `img-src data: ${themeSources}`,
      `font-src data: ${themeSources}`,
      "base-uri 'none'",
      "frame-ancestors 'none'",
    ];
    return {
      headers: {
        'content-security-policy': policy.join('; '),
        'x-frame-options': 'DENY',
        // With `no-referrer`, which an app may have set, the form's Origin would be `null`.
        'referrer-policy': 'same-origin',
      },
      html: markup`<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · ${appName}</title>
    <style>${new Markup(PAGE_STYLE)}</style>
    ${theme && markup`<link rel="stylesheet" href="${theme.href}">`}
  </head>
  <body>
    <main>
      <header><p class="app">${appName}</p><h1>${heading}</h1><p>${lead}</p></header>
      ${rest}
    </main>
  </body>
</html>
`.text,
    };
  }
}

function destination(redirectUri: string): Markup {
  const { protocol, hostname } = new URL(redirectUri);
  const shown = hostOf(redirectUri);
  const host = markup`<strong>${shown}</strong>`;
  if (shown === protocol) {
    return markup`the program on this device that opens ${host} links`;
  }
  return isLoopback(hostname) ? markup`${host}, a program on this device` : host;
}

export function sendPage(response: ServerResponse, status: number, { headers, html }: Page): void {
  response.setHeaders(new Map(Object.entries(headers)));
  send(response, status, 'text/html; charset=utf-8', html);
}
