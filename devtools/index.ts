import { PlingDevtools } from './dock/dock.js';
import { define } from './panel/widgets/define.js';
import { installRecorder } from './recorder/install.js';

export { PlingDevtools };

declare global {
  interface HTMLElementTagNameMap {
    'pling-devtools': PlingDevtools;
  }
}

/** Outside the body, which frameworks hydrate and swap. */
function addLauncher(): void {
  if (document.querySelector('pling-devtools')) return;
  const element = document.createElement('pling-devtools');
  element.toggleAttribute('data-automatic');
  document.documentElement.append(element);
}

if (typeof document === 'object') {
  installRecorder();
  define('pling-devtools', PlingDevtools);
  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', addLauncher);
  else addLauncher();
}
