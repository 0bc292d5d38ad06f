import CodeMirror from 'codemirror5';
import 'codemirror5/lib/codemirror.css';
import { show } from './shared/plain.js';

const OLD = 'Old text\nMore old text';

// This version takes its keys through a textarea of its own, and has no editable element.
show({
  editor: [
    '<p>Notes</p><div data-pling-name="notes"></div>',
    (form) => {
      const editor = CodeMirror(form.querySelector('div'), { value: OLD, lineNumbers: true });
      return () => ({ notes: editor.getValue() });
    },
  ],
  'editor for a textarea': [
    `<label for="notes">Notes</label><textarea id="notes" name="notes">${OLD}</textarea>`,
    (form) => {
      CodeMirror.fromTextArea(form.elements.notes, { lineNumbers: true });
      return () => ({ notes: form.elements.notes.value });
    },
  ],
});
