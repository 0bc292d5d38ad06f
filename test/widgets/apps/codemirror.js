import { basicSetup, EditorView } from 'codemirror';
import { show } from './shared/plain.js';

const OLD = 'Old text\nMore old text';
const HOLDER = '<p>Notes</p><div data-pling-name="notes"><div id="editor"></div></div>';

show({
  editor: [
    HOLDER,
    (form) => {
      const view = new EditorView({ doc: OLD, extensions: [basicSetup] });
      form.querySelector('#editor').append(view.dom);
      return () => ({ notes: view.state.doc.toString() });
    },
  ],
  // It looks for its root through `assignedSlot`, and must not find the surface's shadow root.
  'editor with a parent': [
    HOLDER,
    (form) => {
      const parent = form.querySelector('#editor');
      const view = new EditorView({ doc: OLD, extensions: [basicSetup], parent });
      return () => ({ notes: view.state.doc.toString() });
    },
  ],
  // What the library's migration guide gives in place of `fromTextArea`.
  'editor for a textarea': [
    `<label for="notes">Notes</label><textarea id="notes" name="notes">${OLD}</textarea>`,
    (form) => {
      const textarea = form.elements.notes;
      const view = new EditorView({ doc: textarea.value, extensions: [basicSetup] });
      textarea.before(view.dom);
      textarea.style.display = 'none';
      form.addEventListener('submit', () => (textarea.value = view.state.doc.toString()));
      return () => ({ notes: textarea.value });
    },
  ],
});
