import { z } from 'zod';
import type { GatewayOptions } from '../options.js';
import { OFFLINE_ACCESS } from './scope.js';

const callable = z.custom((value) => typeof value === 'function', 'Give a function');
const address = z
  .string()
  .trim()
  .min(1)
  .refine(
    (text) => /^https?:$/.test(URL.parse(text, 'https://app.example')?.protocol ?? ''),
    'Give a path, or an http or https address',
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
