import { once } from 'node:events';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { challengeMember, dialOwner } from '../../../src/server/shared-port/peer-handshake.js';

const servers = [];
async function listener(onSocket) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  servers.push(server);
  await once(server, 'listening');
  const { port } = server.address();
  server.on('connection', (socket) => onSocket(socket, port));
  return port;
}
const owner = (key, admit) => listener((socket, port) => challengeMember(socket, port, key, admit));

afterEach(() => {
  for (const server of servers.splice(0)) {
    for (const socket of server.clients) socket.terminate();
    server.close();
  }
});

describe('the handshake between two processes', () => {
  it('admits a member that holds the key', async () => {
    const admit = vi.fn();
    expect(await dialOwner(await owner('key', admit), 'key')).toBeInstanceOf(WebSocket);
    await vi.waitFor(() => expect(admit).toHaveBeenCalledOnce(), 10_000);
  });

  it('sends an owner with another key nothing but one random number', async () => {
    const heard = [];
    let closed = Promise.resolve([]);
    const port = await listener((socket, own) => {
      closed = once(socket, 'close');
      socket.on('message', (data) => heard.push(String(data)));
      challengeMember(socket, own, 'another key', () => heard.push('admitted'));
    });
    expect(await dialOwner(port, 'key')).toBe('untrusted');
    await closed;
    expect(heard).toEqual([expect.stringMatching(/^[\w-]{43}$/)]);
  });

  it("does not admit a member that sends the owner's proof back", async () => {
    const admit = vi.fn();
    const socket = new WebSocket(`ws://127.0.0.1:${await owner('key', admit)}`);
    socket.on('open', () => socket.send('nonce'));
    socket.on('message', (data: Buffer) => socket.send(String(data).split(' ')[1]));
    await once(socket, 'close');
    expect(admit).not.toHaveBeenCalled();
  });

  it('does not trust a proof that was made for another port', async () => {
    const port = await listener((socket, own) => challengeMember(socket, own + 1, 'key', () => {}));
    expect(await dialOwner(port, 'key')).toBe('untrusted');
  });

  it('calls a WebSocket server that says something else foreign', async () => {
    expect(await dialOwner(await listener((socket) => socket.send('hi')), 'key')).toBe('foreign');
  });
});
