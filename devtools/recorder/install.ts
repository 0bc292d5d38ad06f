import { RECORDER_KEY, type PageLink, type RecorderApi } from './contract.js';
import { Recorder } from './recorder.js';

/** The page's recorder, started on first use. The dock and the extension share it. */
export function installRecorder(): RecorderApi {
  const slots = window as unknown as Record<symbol, RecorderApi | undefined>;
  return (slots[Symbol.for(RECORDER_KEY)] ??= new Recorder());
}

export const directLink: PageLink = {
  async ask(method, ...args) {
    const recorder = installRecorder();
    return Reflect.apply(recorder[method], recorder, args) as never;
  },
};
