import { z } from 'zod';
import type { GatewayOptions } from '../options.js';
import { OFFLINE_ACCESS } from './scope.js';

const callable = z.custom((value) => typeof value === 'function', 'Give a function');
const address = z
  .string()
  .refine(
    (text) => /^\s*(\/|https?:)/i.test(text) && URL.canParse(text, 'https://app.example'),
    'Give a path that begins with /, or an http or https address',
  );

const shape = z.strictObject({
  currentUser: callable,
  loginUrl: z.union([address, callable], 'Give the address of the login page, or a function'),
  appName: z.string().trim().min(1).optional(),
  stylesheet: address.optional(),
});

/** Throws on a mistake in the option `oauth`. */
export function checkOAuth({ oauth, scopes = {} }: GatewayOptions): void {
  const { error } = shape.safeParse(oauth);
  if (error) {
    throw new TypeError(`oauth must be { currentUser, loginUrl }.\n${z.prettifyError(error)}`);
  }
  const reserved = ['openid', OFFLINE_ACCESS].find((name) => name in Object(scopes));
  if (reserved) throw new TypeError(`With oauth, "${reserved}" cannot name a scope. Rename it.`);
}
