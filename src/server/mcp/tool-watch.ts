import { hash } from 'node:crypto';
import type { Agent, PageDirectory } from '../directory.js';
import { listTools, toolTable } from './tool-list.js';

/**
 * Returns the function to call when the agent's pages may have changed. It calls `onChange`
 * only if the tool list did: most changes are a row count or one more tab.
 */
export function watchTools(
  directory: PageDirectory,
  agent: () => Agent,
  onChange: () => void,
): () => void {
  let last: string | undefined;
  let reading = false;
  let again = false;

  async function read(baseline: boolean): Promise<void> {
    reading = true;
    let current: string | undefined;
    try {
      const tools = listTools(toolTable(await directory.list(agent())));
      current = hash('sha1', JSON.stringify(tools), 'base64');
    } catch {
      // The client meets this fault when it lists. The next good read counts as a change.
    }
    if (!baseline && current && current !== last) onChange();
    // A baseline that raced a change may already hold it, though the client's list does not.
    last = baseline && again ? undefined : current;
    reading = false;
    if (again) check();
  }

  function check(): void {
    again = reading;
    if (!reading) void read(false);
  }

  void read(true);
  return check;
}
