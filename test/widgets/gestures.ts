import type { Locator, Page } from 'playwright-core';

export type Gesture = (page: Page) => Promise<unknown>;
/** A selector, or a function that finds the element. */
export type Target = string | ((page: Page) => Locator);

const find = (page: Page, target: Target) =>
  (typeof target === 'string' ? page.locator(target) : target(page)).filter({ visible: true });

export const role =
  (kind: Parameters<Page['getByRole']>[0], name?: string): Target =>
  (page) =>
    page.getByRole(kind, { name, exact: true });
export const text =
  (words: string): Target =>
  (page) =>
    page.getByText(words, { exact: true });

export const steps =
  (...gestures: Gesture[]): Gesture =>
  async (page) => {
    for (const gesture of gestures) await gesture(page);
  };

export const click =
  (target: Target): Gesture =>
  (page) =>
    find(page, target).click();
export const scroll =
  (target: Target, pixels: number): Gesture =>
  async (page) => {
    await find(page, target).hover();
    await page.mouse.wheel(0, pixels);
  };
export const type =
  (keys: string): Gesture =>
  (page) =>
    page.keyboard.type(keys);
export const press =
  (key: string, times = 1): Gesture =>
  async (page) => {
    for (let count = 0; count < times; count++) await page.keyboard.press(key);
  };

/** Clicks options of an open list, in turn. */
export const pick = (...labels: string[]) =>
  steps(...labels.map((label) => click(role('option', label))));

/** Types over all that a field holds. */
export const retype = (target: Target, keys: string) =>
  steps(click(target), press('ControlOrMeta+a'), type(keys));
