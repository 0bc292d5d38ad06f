import { describe, test } from 'vitest';
import { eventually } from '../support/pling.js';
import { outlastConfirmation, useSignedInApp } from './stage.js';

const stage = useSignedInApp();

/** A promise with the function that resolves it. */
function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

describe.concurrent('a page belongs to the first user that it connected as', () => {
  test("after another user signs in, neither user's agent reads or writes there", async (t) => {
    const app = await stage(t);
    t.expect((await app.agent.add('first')).status).toBe('done');
    await app.signIn('south');
    await app.page.evaluate(() => show('private to south'));
    await outlastConfirmation();

    const answer = await app.agent.add('second');
    t.expect(answer).toMatchObject({ status: 'failed', code: 'USER_CHANGED' });
    await app.is('refused');
    t.expect(await app.reason()).toBe('USER_CHANGED');
    await app.page.getByRole('button', { name: 'Try again' }).click();
    await app.is('refused');
    const other = await app.agentOf('south');
    for (const agent of [app.agent, other]) {
      t.expect((await agent.describe()).code).toBe('NO_SURFACE');
    }
    t.expect(app.saved).toEqual(['north: first']);

    await app.page.reload();
    await other.reaches();
  });

  test("another user's token is refused until `token` is cleared, even for an instant", async (t) => {
    const app = await stage(t, { script: 'askToken().then((token) => (surface.token = token));' });
    await app.signIn('south');
    await app.page.evaluate(async () => (surface.token = await askToken()));
    await app.is('refused');
    t.expect(await app.reason()).toBe('USER_CHANGED');

    await app.page.evaluate(() => {
      const { token } = surface;
      surface.token = undefined;
      surface.token = token;
    });
    await (await app.agentOf('south')).reaches();
  });

  test('a new surface in the document, or a new socket, is no way round it', async (t) => {
    const app = await stage(t);
    await app.signIn('south');
    app.relay.cut();
    await app.is('refused');
    await app.page.evaluate(() => {
      window.reason = undefined;
      surface.replaceWith(Object.assign(surface.cloneNode(true), { token: askToken }));
    });
    await t.expect.poll(app.reason, { timeout: 20_000 }).toBe('USER_CHANGED');
    t.expect((await (await app.agentOf('south')).describe()).code).toBe('NO_SURFACE');
  });

  test.for([
    ['another user has signed in', 'south', 'USER_CHANGED', 'refused'],
    ['the user has signed out', undefined, 'SESSION_REVOKED', 'idle'],
  ])('an approval runs nothing once %s', async ([, user, code, status], t) => {
    const app = await stage(t);
    const answer = app.agent.wipe();
    await app.approve.waitFor();
    await app.signIn(user);
    await outlastConfirmation();
    await app.approve.click();
    t.expect(await answer).toMatchObject({ status: 'failed', code });
    await app.is(status);
    t.expect(app.saved).toEqual([]);
  });

  test('a form is not submitted as a user who signed in while it was filled', async (t) => {
    const app = await stage(t);
    await app.page.evaluate(() => ($('input').oninput = () => fetch('/api/check')));
    // Putting the field back asks again, which may reach the server after the test has ended.
    let signingIn;
    app.routes.set(
      '/api/check',
      () => (signingIn ??= app.signIn('south').then(outlastConfirmation)),
    );
    t.expect((await app.agent.add('late')).code).toBe('USER_CHANGED');
    t.expect(app.saved).toEqual([]);
  });

  test("a slow call tells nothing of the next user's page", async (t) => {
    const app = await stage(t);
    app.routes.set('/api/save', async () => {
      await app.signIn('south');
      await outlastConfirmation();
    });
    await app.page.evaluate(() => {
      $('form').onsubmit = async (event) => {
        event.preventDefault();
        await post('/api/save');
        show('private to south');
      };
    });
    const answer = await app.agent.add('slow');
    t.expect(answer.status).toBe('done');
    t.expect(JSON.stringify(answer)).not.toContain('south');
  });

  test("nor does a slow handler's error", async (t) => {
    const app = await stage(t);
    app.routes.set('/api/check', () => app.signIn('south').then(outlastConfirmation));
    await app.page.evaluate(() => {
      surface.expose = 'check';
      const run = async () => {
        await fetch('/api/check');
        throw new Pling.CallError('LIMIT', 'Limit reached for south');
      };
      surface.register({ id: 'check', description: 'Check', effect: 'read', run });
    });
    const answer = await app.agent.call('pling_invoke', { capability: 'check' });
    t.expect(answer.code).toBe('LIMIT');
    t.expect(JSON.stringify(answer)).not.toContain('south');
  });

  test("a call that loads the next user's page keeps nothing of it", async (t) => {
    const app = await stage(t, {
      script: `surface.token = askToken; if (location.search) show('private to south');`,
    });
    await app.page.evaluate(() =>
      Object.assign($('form'), { onsubmit: null, method: 'post', action: '/?saved' }),
    );
    app.routes.set('/?saved', () => app.signIn('south').then(app.routes.get('/')));
    app.agent.add('a', 'k').catch(() => {});
    await t.expect
      .poll(() => app.stored().catch(() => ''), { timeout: 20_000 })
      .toContain('"basis"');
    await t.expect.poll(app.stored, { timeout: 20_000 }).not.toContain('private to south');
  });

  test('a new string token of the same user leaves the socket and its prompt standing', async (t) => {
    const app = await stage(t, { script: 'askToken().then((token) => (surface.token = token));' });
    const answer = app.agent.wipe();
    await app.approve.waitFor();
    await app.page.evaluate(async () => (surface.token = await askToken()));
    await app.approve.click();
    t.expect((await answer).status).toBe('done');
    t.expect(app.relay.dials).toBe(1);
  });

  test("the next user's choices do not reach the first one's tools", async (t) => {
    const app = await stage(t);
    const catalogs = [];
    app.relay.intercept = (frame) => {
      if (frame.type === 'catalog') catalogs.push(frame);
    };
    await app.signIn('south');
    await outlastConfirmation();
    await app.page.evaluate(() =>
      $('form').insertAdjacentHTML('afterbegin', '<select name="to"><option>private<option>b'),
    );
    await app.is('refused');
    t.expect(catalogs).toEqual([]);
  });
});

describe.concurrent('a token function', () => {
  test('is asked once for calls that come together, which keep their order', async (t) => {
    const app = await stage(t);
    await outlastConfirmation();
    const [answering, give] = [gate(), app.routes.get('/api/token')];
    let asked = 0;
    app.routes.set('/api/token', (user) => (asked++, answering.then(() => give(user))));
    const invokes = [];
    app.relay.intercept = (frame) => {
      if (frame.type === 'ack' && invokes.push(frame) === 3) answering.open();
    };
    const answers = [];
    for (const text of ['a', 'b', 'c']) {
      answers.push(app.agent.add(text));
      await eventually(() => t.expect(invokes).toHaveLength(answers.length));
    }
    t.expect(asked).toBe(1);
    await Promise.all(answers);
    t.expect(app.saved).toEqual(['north: a', 'north: b', 'north: c']);
  });

  test('that fails lets nothing run, and the next call may try again', async (t) => {
    const app = await stage(t);
    const give = app.routes.get('/api/token');
    app.routes.set('/api/token', () => [0]);
    await outlastConfirmation();
    t.expect(await app.agent.add('a')).toMatchObject({
      status: 'failed',
      code: 'AUTH_UNAVAILABLE',
    });
    app.routes.set('/api/token', give);
    t.expect((await app.agent.add('b')).status).toBe('done');
    t.expect(app.saved).toEqual(['north: b']);
  });

  test('that takes over a second still lets a call through', async (t) => {
    const app = await stage(t);
    const give = app.routes.get('/api/token');
    app.routes.set('/api/token', (user) => outlastConfirmation().then(() => give(user)));
    await outlastConfirmation();
    t.expect((await app.agent.add('a')).status).toBe('done');
  });

  test('does not let in a call whose agent was revoked while it was asked', async (t) => {
    const app = await stage(t);
    const [told, give] = [gate(), app.routes.get('/api/token')];
    app.relay.intercept = (frame) => {
      if (frame.type === 'revoke') told.open();
    };
    app.routes.set('/api/token', async (user) => {
      await Promise.all([app.node.gateway.revoke({ userId: user, agentId: 'bot' }), told]);
      return give(user);
    });
    await outlastConfirmation();
    t.expect((await app.agent.add('a')).code).toBe('SESSION_REVOKED');
    t.expect(app.saved).toEqual([]);
  });

  test("sends a request that is never taken for a call's save", async (t) => {
    const app = await stage(t);
    await app.page.evaluate(() => {
      $('form').dataset.plingRequest = 'POST /api/*';
      $('form').onsubmit = (event) => {
        event.preventDefault();
        void fetch('/api/check').then(() => post('/api/save'));
      };
    });
    app.routes.set('/api/save', () => [422]);
    app.routes.set('/api/check', async () => {
      const before = app.tokensGiven;
      await outlastConfirmation();
      await app.agent.describe();
      t.expect(app.tokensGiven).toBeGreaterThan(before);
    });
    t.expect(await app.agent.add('a')).toMatchObject({ status: 'failed', code: 'REQUEST_FAILED' });
  });
});
