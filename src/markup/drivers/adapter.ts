import type { Driver } from './driver.js';

/** A control whose author says how it is operated, with `plingAdapter`. */
export const adapter: Driver = {
  opaque: true,
  claims: (control) => control.plingAdapter,
  read: (control) => control.plingAdapter!.read(control),
  async write(control, value) {
    await control.plingAdapter!.write(control, value);
  },
  schema: (control) => control.plingAdapter!.schema ?? { type: 'string' },
};
