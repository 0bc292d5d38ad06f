/** Runs in Firefox's own window, where its input methods enter text. */
function composeAsFirefox(text, commit) {
  const { Cc, Ci } = globalThis;
  const method = (window.testInputMethod ??= Cc[
    '@mozilla.org/text-input-processor;1'
  ].createInstance(Ci.nsITextInputProcessor));
  method.beginInputTransactionForTests(window);
  if (commit) return method.commitCompositionWith(text);
  method.setPendingCompositionString(text);
  method.appendClauseToPendingComposition(text.length, method.ATTR_RAW_CLAUSE);
  method.setCaretInPendingComposition(text.length);
  return method.flushPendingComposition();
}

/** Needs the browser to have been started with `--remote-allow-system-access`. */
async function composeInFirefox(page, { text, commit }) {
  const { connection } = page.browser();
  const tree = await connection.send('browsingContext.getTree', { 'moz:scope': 'chrome' });
  for (const { context } of tree.result.contexts.slice(-1)) {
    const { result } = await connection.send('script.evaluate', {
      expression: `(${composeAsFirefox.toString()})(${JSON.stringify(text)}, ${commit})`,
      target: { context },
      awaitPromise: false,
    });
    if (result.type !== 'success') throw new Error(result.exceptionDetails.text);
  }
}

async function composeInChromium(page, { text, commit }) {
  const devtools = await page.context().newCDPSession(page);
  const caret = { selectionStart: text.length, selectionEnd: text.length };
  if (commit) await devtools.send('Input.insertText', { text });
  else await devtools.send('Input.imeSetComposition', { text, ...caret });
  await devtools.detach();
}

/** What a person does beyond keys and clicks: use an input method, and answer `confirm()`. */
export function personPlugin() {
  return {
    name: 'person',
    async executeCommand({ command, payload, session: { browser, id } }) {
      if (command === 'compose') {
        const compose = browser.name === 'Firefox' ? composeInFirefox : composeInChromium;
        await compose(browser.getPage(id), payload);
        return true;
      }
      if (command === 'answer-next-dialog') {
        const page = browser.getPage(id);
        const answer = (dialog) => dialog[payload]();
        if (browser.name === 'WebKit') page.nextDialog().then(answer).catch(console.error);
        else page.once('dialog', answer);
        return true;
      }
      return undefined;
    },
  };
}
