'use server';

import { revalidatePath } from 'next/cache';
import { redirect } from 'next/navigation';
import { query } from '../store';

export async function add(_error: string, form: FormData) {
  const orders = await query();
  const item = form.get('item') as string;
  if (item === 'Crash') throw new Error('The database is down.');
  if (item === 'Secret') redirect('/login');
  if (orders.some((order) => order.item === item)) return 'That is on order already.';
  orders.push({ id: item.toLowerCase(), item, paid: false });
  revalidatePath('/');
  return '';
}

export async function pay(id: string, paid: boolean) {
  const order = (await query()).find((one) => one.id === id)!;
  // A payment is final, so the page takes its optimistic change back.
  order.paid ||= paid;
  revalidatePath('/');
}

export async function remove(id: string) {
  const orders = await query();
  orders.splice(
    orders.findIndex((one) => one.id === id),
    1,
  );
  revalidatePath('/');
}

export async function rename(id: string, form: FormData) {
  (await query()).find((one) => one.id === id)!.item = form.get('item') as string;
  revalidatePath('/');
  redirect('/');
}
