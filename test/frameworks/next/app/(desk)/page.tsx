import Link from 'next/link';
import { query } from '../store';
import { remove } from './actions';
import { AddForm, Paid } from './controls';

export default async function Orders() {
  return (
    <>
      <AddForm />
      <ul data-pling-records="orders">
        {(await query()).map((order) => (
          <li key={order.id} data-pling-record={order.id}>
            <Link
              href={`/orders/${order.id}`}
              data-pling-field="item"
              data-pling-action="orders.open"
              data-pling-effect="read"
              data-pling-step="open"
            >
              {order.item}
            </Link>
            <Paid order={order} />
            <form
              action={remove.bind(null, order.id)}
              data-pling-action="orders.remove"
              data-pling-effect="destructive"
            >
              <button>Remove</button>
            </form>
          </li>
        ))}
      </ul>
    </>
  );
}
