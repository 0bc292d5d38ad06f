import { query } from '../../../store';
import { rename } from '../../actions';

export default async function Order({ params }: { params: Promise<{ id: string }> }) {
  const { id } = await params;
  const order = (await query()).find((one) => one.id === id);
  return (
    <form action={rename.bind(null, id)} data-pling-action="orders.rename" data-pling-step="rename">
      <input name="item" aria-label="New name" defaultValue={order?.item} required />
      <button>Save</button>
    </form>
  );
}
