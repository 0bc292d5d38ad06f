import Link from 'next/link';
import type { ReactNode } from 'react';

const NEW_NAME = JSON.stringify({ type: 'object', properties: { item: { type: 'string' } } });

export default function Desk({ children }: { children: ReactNode }) {
  return (
    <pling-surface
      app="desk"
      expose="orders.list orders.add orders.pay orders.remove orders.open orders.rename orders.edit"
      ignore-requests="/__nextjs*"
      bridge={process.env.BRIDGE}
    >
      <Link href="/" data-pling-action="orders.list" data-pling-effect="read">
        All orders
      </Link>
      {children}
      <pling-action
        name="orders.edit"
        description="Rename an order"
        input={NEW_NAME}
        steps="open rename"
      />
      <pling-approval />
      <pling-activity />
    </pling-surface>
  );
}
