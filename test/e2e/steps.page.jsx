import { AlertDialog, Dialog, DropdownMenu } from 'radix-ui';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

// An order desk as Radix's own examples build one, with their enter and exit animations.

const STYLE = `
  @keyframes in { from { opacity: 0 } }
  @keyframes out { to { opacity: 0 } }
  div[data-state=open] { animation: in 80ms }
  div[data-state=closed] { animation: out 80ms }
  .overlay { position: fixed; inset: 0 }
  .panel { position: fixed; top: 30%; left: 30%; background: white }`;

const INPUT = JSON.stringify({ type: 'object', properties: { city: { type: 'string' } } });

const save = async (name) => (await fetch(`/save?${name}`, { method: 'POST' })).ok;

function Order({ id, city, onChange }) {
  const [open, setOpen] = useState();
  const close = () => setOpen(undefined);

  async function edit(event) {
    event.preventDefault();
    const { value } = event.target.city;
    if (!(await save(`${id}=${value}`))) return;
    onChange({ id, city: value });
    close();
  }

  return (
    <li data-pling-record={id}>
      <b data-pling-field="city">{city}</b>
      <DropdownMenu.Root modal={!location.search}>
        <DropdownMenu.Trigger id={id} data-pling-step="menu">
          More
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content side="right">
            <DropdownMenu.Item data-pling-step="edit" onSelect={() => setOpen('edit')}>
              Edit
            </DropdownMenu.Item>
            <DropdownMenu.Item data-pling-step="delete" onSelect={() => setOpen('delete')}>
              Delete
            </DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>

      <AlertDialog.Root open={open === 'delete'} onOpenChange={close}>
        <AlertDialog.Portal>
          <AlertDialog.Overlay className="overlay" />
          <AlertDialog.Content className="panel">
            <AlertDialog.Title>Delete it?</AlertDialog.Title>
            <AlertDialog.Description>This cannot be undone.</AlertDialog.Description>
            <AlertDialog.Cancel>Cancel</AlertDialog.Cancel>
            <AlertDialog.Action
              data-pling-step="confirm"
              onClick={async () => (await save(id)) && onChange([])}
            >
              Yes
            </AlertDialog.Action>
          </AlertDialog.Content>
        </AlertDialog.Portal>
      </AlertDialog.Root>

      <Dialog.Root open={open === 'edit'} onOpenChange={close}>
        <Dialog.Portal>
          <Dialog.Overlay className="overlay" />
          <Dialog.Content className="panel" aria-describedby={undefined}>
            <Dialog.Title>Edit</Dialog.Title>
            <form data-pling-step="save" onSubmit={edit}>
              <label htmlFor="city">City</label>
              <input id="city" name="city" defaultValue={city} />
              <button>Save</button>
            </form>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </li>
  );
}

function Desk() {
  const [orders, setOrders] = useState(() =>
    ['Oslo', 'Bern', 'Lima', 'Kyiv'].map((city, at) => ({ id: `o${at + 1}`, city })),
  );
  const replace = (id, next) =>
    setOrders((all) => all.flatMap((one) => (one.id === id ? next : one)));
  return (
    <>
      <style>{STYLE}</style>
      <pling-action
        name="delete"
        description="Delete an order"
        effect="destructive"
        steps="menu delete confirm"
      />
      <pling-action name="edit" description="Edit an order" steps="menu edit save" input={INPUT} />
      <ul data-pling-records="orders">
        {orders.map((order) => (
          <Order key={order.id} {...order} onChange={(next) => replace(order.id, next)} />
        ))}
      </ul>
    </>
  );
}

createRoot(document.querySelector('main')).render(<Desk />);
