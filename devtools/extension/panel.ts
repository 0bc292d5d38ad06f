import { Store } from '../model/store.js';
import { Panel } from '../panel/panel.js';
import { iconButton } from '../panel/widgets/controls.js';
import { evalLink } from './eval-link.js';

const { inspectedWindow, network, panels } = chrome.devtools;

const injectedScript = await (await fetch('recorder.js')).text();
const store = new Store(evalLink(injectedScript));

const panel = new Panel();
panel.store = store;
panel.controls = iconButton('reload', 'Reload the page and record from its start', () =>
  inspectedWindow.reload({ injectedScript }),
);
document.documentElement.style.colorScheme = panels.themeName === 'dark' ? 'dark' : 'light';
document.body.append(panel);

let isVisible = true;
new IntersectionObserver((entries) => {
  isVisible = entries.at(-1)!.isIntersecting;
  store.start(isVisible);
}).observe(panel);
// A new page gets its recorder at once, not at the next poll.
network.onNavigated.addListener(() => store.start(isVisible));
