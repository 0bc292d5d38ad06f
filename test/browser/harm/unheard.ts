// Import this before the package, which wraps these globals to follow a call's work. The test
// plays the person and asks the server, and neither is work of the page's.
import { webSocket } from '/__web-dev-server__web-socket.js';

const fetch = window.fetch.bind(window);
const setTimeout = window.setTimeout.bind(window);

// The runner's commands, such as key presses, go through this socket.
webSocket.send = webSocket.send.bind(webSocket);

export const ask = async (url) => (await fetch(url)).json();
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function until(read) {
  for (const deadline = Date.now() + 10_000; Date.now() < deadline; await pause(10)) {
    const value = await read();
    if (value) return value;
  }
  throw new Error(`Never true: ${read}`);
}
