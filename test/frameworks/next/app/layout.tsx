import type { ReactNode } from 'react';

export const metadata = { title: 'Orders', icons: 'data:,' };

export default function Root({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
