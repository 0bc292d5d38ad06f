import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Duplex } from 'node:stream';
import { errorCode, errorMessage, SetupError } from './setup-error.js';

export interface Routes {
  handle(request: IncomingMessage, response: ServerResponse): void;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

export interface Listener {
  readonly port: number;
  /** Requests that come earlier wait for this. */
  route(routes: Routes): void;
  /** Frees the port. Open connections go on. */
  release(): void;
  /** Also ends the HTTP connections. Upgraded ones belong to whoever accepted them. */
  close(): void;
}

const NO_SUCH_ADDRESS = ['EADDRNOTAVAIL', 'EAFNOSUPPORT'];

/** Binds `host`, or else both loopback addresses, since `localhost` may resolve to either. */
export async function listen(wanted: number, host?: string): Promise<Listener> {
  let route!: (routes: Routes) => void;
  const routes = new Promise<Routes>((resolve) => (route = resolve));
  const servers: Server[] = [];
  // The first address is the one that processes compete for, so it is freed last.
  const release = () => servers.toReversed().forEach((server) => server.close());
  let port = wanted;

  for (const address of host ? [host] : ['127.0.0.1', '::1']) {
    const server = createServer((...args) => void routes.then((to) => to.handle(...args)));
    server.on('upgrade', (request, socket, head) => {
      socket.on('error', () => socket.destroy());
      void routes.then((to) => to.upgrade(request, socket, head));
    });
    try {
      await once(server.listen(port, address), 'listening');
    } catch (error) {
      const second = servers.length > 0;
      if (second && NO_SUCH_ADDRESS.includes(errorCode(error) ?? '')) break;
      release();
      if (second && wanted === 0 && errorCode(error) === 'EADDRINUSE') return listen(0);
      throw explain(error, address, port);
    }
    // A failed accept, as when descriptors run out, must not end the process.
    server.on('error', () => {});
    servers.push(server);
    port = (server.address() as AddressInfo).port;
  }
  return {
    port,
    route,
    release,
    close() {
      release();
      for (const server of servers) server.closeAllConnections();
    },
  };
}

function explain(error: unknown, address: string, port: number): SetupError {
  const code = errorCode(error);
  if (code === 'EADDRINUSE') {
    return new SetupError(
      'PORT_IN_USE',
      `Port ${port} on ${address} is held by another program. Stop it, or choose another port, here and in the page's bridge address.`,
    );
  }
  if (code === 'EACCES') {
    return new SetupError('PORT_FORBIDDEN', `You may not open port ${port}. Use one above 1023.`);
  }
  return new SetupError(
    'INVALID_HOST',
    `Cannot listen on ${JSON.stringify(address)} (${code ?? errorMessage(error)}). Give an address of this machine.`,
  );
}
