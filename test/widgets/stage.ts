import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { classify } from '../../src/protocol/classify.js';
import { launchChromium } from '../support/chromium.js';
import { ROOT } from '../support/pling.js';
import { serveApps } from './site.js';

export interface Row {
  /** The widget's key in its app, which the page gets as `?row=`. */
  widget: string;
  /** What the row shows, as the rest of a sentence that starts with the widget. */
  shows: string;
  input: Record<string, unknown>;
  /** The keys and clicks with which a person enters the same. */
  person?: (page: Page) => Promise<unknown>;
  /** Their last key submits the form, so they do not click Save. */
  submits?: true;
  /** What the server then saves. */
  saves?: Record<string, unknown>;
  /** No driver operates this widget: the call fails, and leaves it untouched. */
  refused?: true;
  /** The input is no choice: the call fails, names these, and leaves the widget untouched. */
  lists?: string[];
  /** The app rejects the input with this text, and saves nothing. */
  rejects?: string;
}

export interface Library {
  name: string;
  /** The name of its script in the apps' folder, without the extension. */
  app: string;
  /** A selector for those of its popups that have no role. */
  popup?: string;
  rows: Row[];
}

const POPUPS = '[role=listbox], [role=dialog], [aria-expanded=true]';
const PATIENCE = 10_000;

/** A server and Chromium for a file's tests. Gives a function that opens one widget of one app. */
function useWidgetStage(apps: string) {
  let outDir, site, browser;
  const idleTabs = [];

  beforeAll(async () => {
    vi.stubEnv('NODE_ENV', 'production');
    outDir = await mkdtemp(join(tmpdir(), 'pling-widgets-'));
    site = await serveApps({ apps, dist: join(ROOT, 'dist'), outDir });
    browser = await launchChromium();
  });
  afterAll(async () => {
    vi.unstubAllEnvs();
    site.close();
    await browser.close();
    await rm(outDir, { recursive: true, force: true });
  });

  return async function open({ app, popup }: Pick<Library, 'app' | 'popup'>, widget: string) {
    // A new document costs much less than a new tab. A test that timed out may still use its tab.
    // Each has a context of its own, since a tab behind another draws only one frame a second.
    const page: Page = idleTabs.pop() ?? (await browser.newPage({ locale: 'en-US' }));
    page.setDefaultTimeout(PATIENCE);
    onTestFinished(async ({ signal }) => {
      if (signal.aborted) await page.close();
      else idleTabs.push(page);
    });
    await site.bundle(app);
    await page.goto(
      `${site.url}/${app}?${new URLSearchParams({ row: widget, visit: randomUUID() })}`,
    );
    const address = page.url();
    const button = page.getByRole('button', { name: 'Save', exact: true });
    await button.waitFor();

    const handle = (request) =>
      page.evaluate((envelope) => document.querySelector('pling-surface').handle(envelope), {
        protocol: 'pling.surface/0.1',
        id: randomUUID(),
        ...request,
      });

    return {
      page,
      button,
      /** The bodies that the server has received from this page. */
      saved: () => site.saved(address),

      /** Submits, by default with a click on Save, and waits for the server's answer. */
      save: (submit: Row['person'] = () => button.click()) =>
        Promise.all([page.waitForResponse('**/save'), submit(page)]),

      /** The names of the form's arguments. */
      async offered() {
        const { result } = await handle({ method: 'describe' });
        const form = result.capabilities.find(({ id }) => id === 'save');
        return Object.keys(form?.inputSchema?.properties ?? {});
      },

      /** `said` is the whole answer, for the message of an assertion. */
      async invoke(input) {
        const response = await handle({ method: 'invoke', capability: 'save', input });
        const error = response.error ?? response.result.error;
        const { status } = classify(response);
        const said = error ? `${error.code}: ${error.message}` : JSON.stringify(response.result);
        return { status, message: error?.message, said: `The agent was told ${said}` };
      },

      /** The opening tags of the popups that are open. */
      popups: () =>
        page
          .locator(popup ? `${POPUPS}, ${popup}` : POPUPS)
          .filter({ visible: true })
          .evaluateAll((all) => all.map((element) => element.cloneNode().outerHTML)),

      /** The text in the form's inputs, where a search that was not cleared would show. */
      typed: () =>
        page
          .locator('form input')
          .evaluateAll((all) => all.map(({ value }) => value).filter(Boolean)),
    };
  };
}

/** One test for each row: an agent's call must save what a person's keys and clicks save. */
export function testLibraries(apps: string, libraries: Library[]) {
  const open = useWidgetStage(apps);

  /** What the server saves for a person. Where the call must fail, they touch nothing. */
  async function asPerson(library: Library, row: Row) {
    const form = await open(library, row.widget);
    if (row.refused || row.lists) {
      await form.save();
    } else if (row.rejects) {
      await row.person(form.page);
      await form.button.click();
      await form.page.getByText(row.rejects).waitFor();
      expect(form.saved(), 'saved for the person').toEqual([]);
    } else {
      if (!row.submits) await row.person(form.page);
      await form.save(row.submits && row.person);
      expect(form.saved(), 'saved for the person').toEqual([row.saves]);
    }
    return form.saved();
  }

  async function asAgent(library: Library, row: Row) {
    const form = await open(library, row.widget);
    const typed = await form.typed();
    const offered = await form.offered();
    expect(await form.popups(), 'open after a description').toEqual([]);
    return { form, typed, offered, ...(await form.invoke(row.input)) };
  }

  async function check(library: Library, row: Row) {
    const halves = [asPerson(library, row), asAgent(library, row)] as const;
    await Promise.allSettled(halves);
    const expected = await halves[0];
    const { form, typed, offered, status, message, said } = await halves[1];
    // A popup may still be fading out.
    const settled = (read, what) =>
      expect.poll(read, { message: `${said}\n${what}`, interval: 25, timeout: 3000 });

    if (!row.refused) {
      expect(offered, `${said}\narguments`).toEqual(expect.arrayContaining(Object.keys(row.input)));
    }
    if (row.rejects) {
      expect(status, said).not.toBe('done');
      await settled(() => form.page.getByText(row.rejects).isVisible(), 'error shown').toBe(true);
    } else if (row.refused || row.lists) {
      expect(status, said).toBe('failed');
      expect(form.saved(), said).toEqual([]);
      for (const choice of row.lists ?? []) expect(message, said).toContain(choice);
      await settled(form.popups, 'left open').toEqual([]);
      await settled(form.typed, 'left in the inputs').toEqual(typed);
      await form.save();
    } else {
      expect(status, said).toBe('done');
      await settled(form.popups, 'left open').toEqual([]);
    }
    expect(form.saved(), said).toEqual(expected);
  }

  for (const library of libraries) {
    describe(library.name, () => {
      for (const row of library.rows) test(`${row.widget} ${row.shows}`, () => check(library, row));
    });
  }
}
