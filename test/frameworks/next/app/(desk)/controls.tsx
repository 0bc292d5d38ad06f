'use client';

import { startTransition, useActionState, useOptimistic } from 'react';
import type { Order } from '../store';
import { add, pay } from './actions';

export function AddForm() {
  const [error, action, isPending] = useActionState(add, '');
  return (
    <form action={action} data-pling-action="orders.add" data-pling-description="Add an order">
      <input name="item" aria-label="Item" required />
      <button disabled={isPending}>Add</button>
      {error && <p data-pling-feedback="error">{error}</p>}
    </form>
  );
}

export function Paid({ order }: { order: Order }) {
  const [paid, show] = useOptimistic(order.paid);
  return (
    <input
      type="checkbox"
      aria-label="Paid"
      checked={paid}
      onChange={({ target: { checked } }) =>
        startTransition(() => (show(checked), pay(order.id, checked)))
      }
      data-pling-field="paid"
      data-pling-action="orders.pay"
    />
  );
}
