// The floor: an MCP server that passes each call to a page over a bare socket, and checks nothing.
import { once } from 'node:events';
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { WebSocketServer } from 'ws';

const sockets = new WebSocketServer({ host: '127.0.0.1', port: Number(process.argv[2]) });
await once(sockets, 'listening');
const waiting = new Map();
let page;
let lastId = 0;
sockets.on('connection', (socket) => {
  page = socket.on('message', (data) => {
    const { id, result } = JSON.parse(data);
    waiting.get(id)(result);
    waiting.delete(id);
  });
});

serveStdio(() => {
  const server = new Server({ name: 'floor', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: page ? [{ name: 'todo_add', inputSchema: { type: 'object' } }] : [],
  }));
  server.setRequestHandler('tools/call', async ({ params }) => {
    const result = await new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      page.send(JSON.stringify({ id: lastId, ...params }));
    });
    return { content: [{ type: 'text', text: JSON.stringify(result) }] };
  });
  return server;
});
process.stdin.on('end', () => process.exit());
