import type { Witness } from '../../core/heard.js';
import type { Scene } from './scene.js';

/** Waits for a reply to what a step sent on a WebSocket or to a worker. The page then tells. */
export function socketWitness(scene: Scene): Witness {
  const unanswered = new Map<unknown, 'socket' | 'worker'>();

  scene.onUse(['WebSocket.send', 'Worker.postMessage'], ({ name, self, traced, resume }) => {
    if (!traced || unanswered.has(self)) return;
    unanswered.set(self, name === 'WebSocket.send' ? 'socket' : 'worker');
    scene.onEvent(self as EventTarget, 'message', () => {
      if (unanswered.delete(self)) resume();
    });
  });

  return {
    // Behind a socket is a server that may yet refuse. A worker need not answer.
    heard: () =>
      [...unanswered.values()].includes('socket') ? [{ witness: 'work', kind: 'socket' }] : [],
    busy: () => unanswered.size > 0 && Date.now() < scene.horizon,
  };
}
