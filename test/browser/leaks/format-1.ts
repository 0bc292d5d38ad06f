/** Outcomes as a release that wrote format 1 stored them for the staff page, in full scope. */
export const FORMAT_1 = [
  {
    format: 1,
    id: '["staff","u","old","khire"]',
    keyed: true,
    capability: 'hire',
    fingerprint: '1antoi3-1edet4g',
    expiresAt: 1798644264031,
    response: {
      protocol: 'pling.surface/0.1',
      id: 'hire',
      ok: true,
      result: {
        result: {
          ok: true,
          action: { id: 'hire', description: 'Hire' },
          changed: {
            observed: true,
            records: {
              added: ['p3', 'SECRET'],
              removed: [],
              updated: [],
              omitted: { added: 0, removed: 0, updated: 0 },
              reordered: false,
              total: { from: 2, to: 4 },
            },
            actions: { added: ['audit'], removed: [], omitted: { added: 0, removed: 0 } },
            state: { changed: ['count', 'budget'], omitted: 0 },
          },
        },
      },
      after: {
        capabilities: [{ id: 'audit', description: 'Audit', effect: 'write', source: 'derived' }],
        records: [
          { id: 'p3', fields: { name: 'Cy', pay: 'SECRET' } },
          { id: 'SECRET', fields: { name: 'SECRET' } },
        ],
        state: { count: '3', budget: 'SECRET!' },
      },
    },
  },
  {
    format: 1,
    id: '["staff","u","old","kdismiss"]',
    keyed: true,
    capability: 'dismiss',
    fingerprint: 's0y9yx-1b91f09',
    expiresAt: 1798644264552,
    response: {
      protocol: 'pling.surface/0.1',
      id: 'dismiss',
      ok: true,
      result: {
        result: {
          ok: true,
          action: { id: 'dismiss:p1', description: 'Dismiss' },
          changed: {
            observed: true,
            records: {
              added: [],
              removed: ['p1'],
              updated: [],
              omitted: { added: 0, removed: 0, updated: 0 },
              reordered: false,
              total: { from: 4, to: 3 },
            },
          },
        },
      },
    },
  },
];
