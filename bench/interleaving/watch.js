// Keeps a session's log. It loads before the package, so it hears each event first, and its own
// timers are none of a call's work. It changes nothing on the page.
{
  const later = setTimeout.bind(window);
  const pause = (ms) => new Promise((resolve) => later(resolve, ms));
  /** Lets a framework show what a call left as it ended. */
  const RENDER_MS = 100;

  const log = [];
  const calls = [];
  /** The field that the person last clicked, and believes the caret to be in. */
  let aim;
  let pressed;

  const running = () => calls.find(({ stage }) => stage !== 'over');
  const note = (type, facts) =>
    log.push({
      type,
      ms: Math.round(performance.now()),
      record: window.app.target(),
      call: running()?.number,
      stage: running()?.stage,
      ...facts,
    });

  function look() {
    const controls = [...document.querySelectorAll('#editor .field')];
    note('look', { values: Object.fromEntries(controls.map(({ name, value }) => [name, value])) });
  }

  const dialog = () =>
    document.querySelector('pling-approval').shadowRoot?.querySelector('dialog[open]');

  function hear(type, listener) {
    addEventListener(type, (event) => listener(event, event.target), true);
  }
  hear('pointerdown', (_, target) => {
    if (target.localName !== 'pling-approval') aim = target.matches('.field') ? target : undefined;
  });
  hear('input', ({ isTrusted }) => {
    if (isTrusted || !running()) return;
    if (running().stage === 'wait') running().stage = 'fill';
    look();
  });
  for (const type of ['click', 'keydown']) {
    hear(type, (event, target) => {
      if (!event.isTrusted || !(target.id === 'save' || event.key === 'Enter')) return;
      pressed = event;
      later(() => pressed === event && (pressed = undefined));
    });
  }

  window.watch = {
    log,
    look,
    note,

    async handle(envelope) {
      const surface = document.querySelector('pling-surface');
      if (envelope.method !== 'invoke') return surface.handle(envelope);
      look();
      const call = { number: calls.length, stage: 'wait' };
      calls.push(call);
      note('call');
      const response = await surface.handle(envelope);
      note('answer');
      call.stage = 'ending';
      await pause(RENDER_MS);
      call.stage = 'over';
      look();
      return response;
    },

    /** Notes who sends a save, and gives the number by which the server's copy is found. */
    sending() {
      const by = pressed ? 'person' : 'agent';
      pressed = undefined;
      if (by === 'agent' && /wait|fill/.test(running()?.stage)) running().stage = 'save';
      return note('send', { by }) - 1;
    },

    /** What the person sees at a glance. */
    glance: () => ({
      prompted: !!dialog(),
      aim: aim?.name,
      hasCaret: !!aim && document.activeElement === aim,
      open: window.app.open(),
    }),

    /** Resolves to a prompt's text and the places of its buttons, once it can be approved. */
    async readPrompt() {
      const button = (value) => dialog()?.querySelector(`button[value=${value}]`);
      while (button('yes')?.disabled) await pause(15);
      const placeOf = (value) => {
        const { x, y, width, height } = button(value).getBoundingClientRect();
        return [x + width / 2, y + height / 2];
      };
      return dialog() && { text: dialog().innerText, yes: placeOf('yes'), no: placeOf('no') };
    },

    /** Resolves to what comes first: a prompt, this stage of the call, or its end. */
    async until(number, stage) {
      const stages = ['wait', 'fill', 'save', 'ending', 'over'];
      for (; ; await pause(15)) {
        const reached = stages.indexOf(calls[number]?.stage);
        if (dialog()) return 'prompt';
        if (reached >= stages.indexOf(stage)) return 'stage';
      }
    },
  };
}
