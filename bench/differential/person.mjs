import { CONTROLS } from './controls.mjs';

/** Waits until the app has no work open, and any page that it loads has come. */
export async function settled(page) {
  // A form's navigation begins in a task of its own.
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 20))).catch(() => {});
  await page.waitForFunction(() => !window.busy, undefined, { polling: 20 });
}

const canClick = async (control) => (await control.isVisible()) && control.isEnabled();
const canEdit = async (control) => (await canClick(control)) && control.isEditable();

/**
 * Does a form's job with real keys and clicks, and gives what stood in the way, if anything did.
 * What can be reached is read from the page, never from the plan.
 */
export async function doByHand(page, { fields, buttons }) {
  const chosen = buttons.find((button) => button.chosen);
  for (const field of fields.filter((field) => 'given' in field)) {
    if (field.inDetails) await page.click(`#box-${field.name} summary`);
    const controls = page.locator(`[name=${field.name}]`);
    if (!(await canEdit(controls.first()))) return 'a field is out of reach';
    if (field.submits && chosen) return 'a field submits before the chosen button';
    await CONTROLS[field.kind].enter(controls, field.given);
    if (field.submits) return;
    if (field.debounceMs || fields.some(({ parent }) => parent === field)) await settled(page);
  }
  const candidates = page.locator(chosen ? `#${chosen.id}` : '[id^=b]:is(button, input)');
  // A job that chooses no button means the first in sight. If that is disabled, no other will do.
  const button = candidates.filter({ visible: true }).first();
  return (await canClick(button)) ? button.click() : 'the button is out of reach';
}
