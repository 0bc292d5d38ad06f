import { errors, type Adapter, type AdapterFactory, type AdapterPayload } from 'oidc-provider';
import { DAY_MS } from '../limits.js';
import { rethrowForProvider } from './errors.js';
import type { Grant } from './grants.js';
import type { Ledger } from './ledger.js';
import { oauthScopeOf } from './scope.js';
import type { Tokens } from './tokens.js';

type Model = Partial<Pick<Adapter, 'find' | 'upsert' | 'consume' | 'destroy'>>;

/**
 * Keeps the models of `oidc-provider` in the ledger. Its `Session` is not kept: the app's own login
 * is asked each time. Nor is a token deleted: its grant is, and none works without that.
 */
export function adapterFor(ledger: Ledger): AdapterFactory {
  const models = modelsOf(ledger);
  return (name) => {
    const model = models[name] ?? {};
    return {
      find: async (id) => model.find?.(id).catch(rethrowForProvider),
      upsert: async (id, payload, seconds) =>
        model.upsert?.(id, payload, seconds).catch(rethrowForProvider),
      consume: async (id) => model.consume?.(id).catch(rethrowForProvider),
      destroy: async (id) => model.destroy?.(id).catch(rethrowForProvider),
      async findByUid() {},
      async findByUserCode() {},
      async revokeByGrantId() {},
    };
  };
}

function modelsOf(ledger: Ledger): Record<string, Model> {
  const { clients, grants, signIns, assertions } = ledger;

  const modelOf = (tokens: Tokens): Model => ({
    find: (token) => tokens.find(token),
    upsert: (token, facts) => tokens.put(token, facts),
    // The library looks before it consumes, so two requests that come together both get this far.
    async consume(token) {
      if (await tokens.use(token)) return;
      const grantId = (await tokens.find(token))?.grantId;
      if (grantId) await ledger.endGrant(grantId);
      throw new errors.InvalidGrant('it was already used');
    },
  });

  return {
    AuthorizationCode: modelOf(ledger.codes),
    RefreshToken: modelOf(ledger.refreshTokens),
    AccessToken: {
      ...modelOf(ledger.accessTokens),
      async upsert(token, facts) {
        await Promise.all([
          ledger.accessTokens.put(token, facts),
          grants.extend(facts.grantId!, token),
          clients.keep(facts.clientId!, facts.accountId!),
        ]);
      },
    },
    Grant: {
      async find(id) {
        const grant = await grants.standing(id);
        return grant && payloadOf(grant);
      },
      destroy: (id) => ledger.endGrant(id),
    },
    Client: {
      find: (id) => clients.find(id),
      upsert: (id, metadata) => clients.register(id, metadata),
    },
    Interaction: {
      find: (id) => signIns.get(id),
      upsert: (id, payload) => signIns.put(id, payload),
      async destroy(id) {
        await signIns.delete(id);
      },
    },
    ReplayDetection: {
      async upsert(id, _payload, seconds) {
        const until = Date.now() + Math.min(seconds! * 1000, DAY_MS);
        if (await assertions.add(id, { until })) return;
        throw new errors.InvalidClientAuth('the assertion was already used');
      },
    },
  };
}

function payloadOf(grant: Grant): AdapterPayload {
  const scope = oauthScopeOf(grant.scope);
  return {
    jti: grant.sessionId,
    accountId: grant.userId,
    clientId: grant.agentId,
    exp: Math.ceil(grant.until / 1000),
    openid: { scope },
    resources: Object.fromEntries(grant.resources.map((resource) => [resource, scope])),
  };
}
