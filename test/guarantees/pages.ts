// A page has `markup`, given the saved notes, and a `script` in which `surface` and `save(text)`
// are at hand. It may offer `notes.add` and `notes.wipe`.

/** Actions in script. The note "fail" is saved, and then its handler throws. */
export const SCRIPTED = {
  script: `
    const notes = [];
    surface.records('notes', () => notes.map((text) => ({ id: text, fields: { text } })));
    surface.register({
      id: 'notes.add',
      description: 'Add a note',
      input: { type: 'object', properties: { text: { type: 'string' } } },
      async run({ text }, { signal }) {
        signal.addEventListener('abort', () => (window.wasAborted = true));
        await save(text);
        if (text === 'fail') throw new Error('After the save');
        return { count: notes.push(text) };
      },
    });
    surface.register({
      id: 'notes.wipe',
      description: 'Remove every note',
      effect: 'destructive',
      run: () => save('wiped').then(() => {}),
    });`,
};

const form = (saved) => `
  <form method="post" action="save" data-pling-action="notes.add" data-pling-description="Add a note">
    <input name="text" aria-label="Note" required> <button>Add</button>
  </form>
  <ul data-pling-records="notes">
    ${saved.map((text) => `<li data-pling-record="${text}">${text}</li>`).join('')}
  </ul>`;

/** A form that posts, and is sent back to a page with the new note. */
export const PAGE_LOADING = { markup: form };

/** A form that shows the note at once, then saves it by `fetch`, whatever comes of that. */
export const OPTIMISTIC = {
  markup: form,
  script: `
    document.forms[0].addEventListener('submit', (event) => {
      event.preventDefault();
      const { value } = event.target.elements.text;
      const row = Object.assign(document.createElement('li'), { textContent: value });
      row.dataset.plingRecord = value;
      document.querySelector('ul').append(row);
      save(value).catch(() => {});
    });`,
};

export function renderPage({ markup, script = '', limits }, { app, title, attributes, saved }) {
  return `<!doctype html><html lang="en"><title>${title}</title>
    <pling-surface app="${app}" expose="notes.add notes.wipe" ${attributes}>
      ${markup?.(saved) ?? ''}
      <pling-approval></pling-approval>
    </pling-surface>
    <script>
      const surface = document.querySelector('pling-surface');
      const save = (text) => fetch('save', { method: 'POST', body: new URLSearchParams({ text }) });
      const audited = [];
      surface.limits = ${JSON.stringify(limits)};
      surface.addEventListener('pling-audit', ({ detail }) => audited.push(detail));
    </script>
    <script src="/pling.js"></script>
    <script>${script}</script>`;
}
