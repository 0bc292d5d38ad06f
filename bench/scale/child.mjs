import { fork } from 'node:child_process';
import { once } from 'node:events';

/** Starts a sibling script. `ask(name, …args)` runs one of the commands that it serves. */
export function startChild(script) {
  const child = fork(new URL(script, import.meta.url), { execArgv: ['--expose-gc'] });
  const exited = new AbortController();
  child.once('exit', () => exited.abort(new Error(`${script} ended early.`)));
  return {
    async ask(name, ...args) {
      child.send({ name, args });
      const [{ result }] = await once(child, 'message', exited);
      return result;
    },
    stop: () => child.kill(),
  };
}

export function serve(commands) {
  process.on('message', async ({ name, args }) =>
    process.send({ result: await commands[name](...args) }),
  );
  process.on('disconnect', () => process.exit());
}
