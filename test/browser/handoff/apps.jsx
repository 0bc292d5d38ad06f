import * as Dialog from '@radix-ui/react-dialog';
import * as Code from '@radix-ui/react-one-time-password-field';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

const Form = ({ children }) => (
  <form data-pling-action="save" data-pling-description="Save" data-pling-handoff="Enter your PIN">
    <input name="amount" aria-label="Amount" />
    {children}
    <button>Save</button>
  </form>
);

const APPS = {
  Modal: ({ portal }) => (
    <Dialog.Root defaultOpen>
      <Dialog.Portal container={portal}>
        <Dialog.Overlay style={{ position: 'fixed', inset: 0 }} />
        <Dialog.Content aria-describedby={undefined} style={{ position: 'fixed', top: 199 }}>
          <Dialog.Title>Pay</Dialog.Title>
          <Form>
            <input name="pin" type="password" aria-label="PIN" />
          </Form>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  ),
  Boxes: () => (
    <Form>
      <Code.Root name="code" autoSubmit>
        {[1, 2, 3, 4, 5, 6].map((key) => (
          <Code.Input key={key} style={{ width: 20 }} />
        ))}
        <Code.HiddenInput />
      </Code.Root>
    </Form>
  ),
};

export function render(name, page) {
  const App = APPS[name];
  const root = createRoot(page.$('div'));
  flushSync(() => root.render(<App portal={page.surface} />));
  page.onClose(() => root.unmount());
}
