/** Loaded only for `oauth`, as its library is an optional peer dependency. */
export async function loadAuthorizationServer(): Promise<typeof import('./server.js')> {
  await import('oidc-provider').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'ERR_MODULE_NOT_FOUND') throw cause;
    throw new TypeError('oauth needs oidc-provider: run `npm install oidc-provider@~9.16.1`.', {
      cause,
    });
  });
  return import('./server.js');
}
