import Dialog from '@mui/material/Dialog';
import Menu from '@mui/material/Menu';
import MenuItem from '@mui/material/MenuItem';
import Select from '@mui/material/Select';
import * as Radix from '@radix-ui/react-dialog';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';

const IDS = ['i1', 'i2', 'i3'];

const Invoices = ({ children }) => (
  <ul data-pling-records="invoices">
    {IDS.map((id) => (
      <li key={id} data-pling-record={id}>
        <span data-pling-field="title">Invoice {id}</span> {children(id)}
      </li>
    ))}
  </ul>
);

const Form = ({ send, children }) => (
  <form
    data-pling-action="save"
    data-pling-description="Save"
    onSubmit={(event) => (event.preventDefault(), send())}
  >
    {children}
    <button>Save</button>
  </form>
);

const Action = ({ id, post }) => (
  <button id={id} data-pling-action={id} onClick={() => post(id)}>
    {id}
  </button>
);

function Editor({ id, post }) {
  const [values, setValues] = useState({ city: 'Oslo', note: '' });
  return (
    <Form send={() => post(new URLSearchParams({ id, ...values }))}>
      {Object.entries(values).map(([name, value]) => (
        <input
          key={name}
          name={name}
          aria-label={name}
          value={value}
          onChange={({ target }) => setValues({ ...values, [name]: target.value })}
        />
      ))}
    </Form>
  );
}

/** Each invoice gets an editor of its own, which looks just like the last. */
function RemountedEditor({ post }) {
  const [open, setOpen] = useState('i1');
  return (
    <>
      <Invoices>
        {(id) => (
          <button id={id} data-pling-action="open" onClick={() => setOpen(id)}>
            Open
          </button>
        )}
      </Invoices>
      <h2 data-pling-state="open">{open}</h2>
      <Editor key={open} id={open} post={post} />
    </>
  );
}

/** One menu serves every row, and stands in none of them. */
function RowMenu({ post, portal }) {
  const [anchor, setAnchor] = useState(null);
  return (
    <>
      <Invoices>
        {(id) => (
          <button id={id} onClick={({ target }) => setAnchor(target)}>
            More
          </button>
        )}
      </Invoices>
      <Menu open={!!anchor} anchorEl={anchor} container={portal} transitionDuration={0}>
        <MenuItem data-pling-action="remove" onClick={() => post(`remove ${anchor.id}`)}>
          Remove
        </MenuItem>
      </Menu>
    </>
  );
}

function MuiSelect({ post, multiple }) {
  const [value, setValue] = useState(multiple ? ['red'] : 'red');
  return (
    <Form send={() => post(JSON.stringify({ colour: value }))}>
      <Select
        name="colour"
        multiple={multiple}
        value={value}
        inputProps={{ 'aria-label': 'Colour' }}
        onChange={({ target }) => setValue(target.value)}
        renderValue={multiple ? (chosen) => chosen.join(' and ') : undefined}
      >
        <MenuItem value="red">Cherry</MenuItem>
        <MenuItem value="green">Lime</MenuItem>
        <MenuItem value="blue">Sky</MenuItem>
      </Select>
    </Form>
  );
}

const withDialog = (Modal) =>
  function App({ post, portal }) {
    const [open, setOpen] = useState(false);
    return (
      <>
        <button id="show" onClick={() => setOpen(true)}>
          Show
        </button>
        <Action id="refund" post={post} />
        <Modal open={open} close={() => setOpen(false)} portal={portal}>
          <Action id="agree" post={post} />
        </Modal>
      </>
    );
  };

const APPS = {
  RemountedEditor,
  RowMenu,
  MuiSelect,
  MuiDialog: withDialog(({ open, close, portal, children }) => (
    <Dialog open={open} onClose={close} container={portal} transitionDuration={0} keepMounted>
      {children}
    </Dialog>
  )),
  RadixDialog: withDialog(({ open, close, portal, children }) => (
    <Radix.Root open={open} onOpenChange={close}>
      <Radix.Portal container={portal}>
        <Radix.Overlay style={{ position: 'fixed', inset: 0 }} />
        <Radix.Content aria-describedby={undefined} style={{ position: 'fixed', top: 99 }}>
          <Radix.Title>Terms</Radix.Title>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )),
};

export function render(name, element, props) {
  const App = APPS[name];
  const root = createRoot(element);
  flushSync(() => root.render(<App {...props} />));
  return root;
}
