import { connection } from 'next/server';

export interface Order {
  id: string;
  item: string;
  paid: boolean;
}

// Each route is bundled apart, so only a global is shared by all.
const shared = globalThis as { orders?: Order[] };
export const orders = (shared.orders ??= [{ id: 'o1', item: 'Desk', paid: false }]);

/** As slow as a database, so that pages stream and an optimistic change shows first. */
export async function query(): Promise<Order[]> {
  await connection();
  await new Promise((resolve) => setTimeout(resolve, 200));
  return orders;
}
