import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';

const agent = new Agent({ keepAlive: true, maxFreeSockets: 1024 });
let requests = 0;

/** Calls the user's page through `POST /surface`. Gives `done`, or the code of the refusal. */
export async function call(port, user, input) {
  const id = `${process.pid}-${requests++}`;
  const envelope = {
    protocol: 'pling.surface/0.1',
    id,
    method: 'invoke',
    capability: 'order.step0',
    input,
  };
  const headers = { authorization: `Bearer ${user}`, 'content-type': 'application/json' };
  const response = await new Promise((resolve, reject) => {
    request({ host: '127.0.0.1', port, path: '/surface', method: 'POST', headers, agent }, resolve)
      .on('error', reject)
      .end(JSON.stringify(envelope));
  });
  const body = await json(response);
  return body.ok ? 'done' : body.error.code;
}
