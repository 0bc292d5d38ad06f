// Modals that fight for focus and clicks, from the libraries that apps really use.
import * as Dialog from '@radix-ui/react-dialog';
import { createFocusTrap } from 'focus-trap';
import { createElement as h } from 'react';
import { createRoot } from 'react-dom/client';

const container = () => document.body.appendChild(document.createElement('div'));

export function openRadixDialog() {
  const content = h(
    Dialog.Content,
    { style: { position: 'fixed', inset: '10%', background: 'Canvas' } },
    h(Dialog.Title, null, 'Edit the note'),
    h('input', { id: 'note' }),
  );
  const overlay = h(Dialog.Overlay, { style: { position: 'fixed', inset: 0 } });
  createRoot(container()).render(
    h(Dialog.Root, { defaultOpen: true }, h(Dialog.Portal, null, overlay, content)),
  );
}

export function openDrawer() {
  const drawer = container();
  drawer.append(Object.assign(document.createElement('input'), { id: 'note' }));
  createFocusTrap(drawer, {
    delayInitialFocus: false,
    onDeactivate: () => drawer.remove(),
  }).activate();
}
