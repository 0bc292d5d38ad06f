import { RECORDER_KEY, type PageLink } from '../recorder/contract.js';

const RECORDER = `window[Symbol.for(${JSON.stringify(RECORDER_KEY)})]`;

function evaluate(expression: string): Promise<unknown> {
  return new Promise((resolve, reject) => {
    chrome.devtools.inspectedWindow.eval(expression, (result, failure) => {
      if (failure) reject(new Error(failure.value || failure.description));
      else resolve(result);
    });
  });
}

/**
 * Reaches the recorder by evaluating in the inspected page, which needs no permission, content
 * script or worker. `source` installs the recorder in a page that has none.
 */
export function evalLink(source: string): PageLink {
  return {
    async ask(method, ...args) {
      // Arguments travel as JSON text, so nothing in them is ever read as code.
      const literal = JSON.stringify(JSON.stringify(args));
      const call = `${RECORDER} && JSON.stringify({ answer: ${RECORDER}.${method}(...JSON.parse(${literal})) })`;
      const reply = (await evaluate(call)) ?? (await evaluate(`${source};\n${call}`));
      return (JSON.parse(reply as string) as { answer: never }).answer;
    },
  };
}
