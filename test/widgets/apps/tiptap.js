import { Editor } from '@tiptap/core';
import StarterKit from '@tiptap/starter-kit';
import { show } from './shared/plain.js';

show({
  editor: [
    '<p>Notes</p><div data-pling-name="notes"><div id="editor"></div></div>',
    (form) => {
      const editor = new Editor({
        element: form.querySelector('#editor'),
        extensions: [StarterKit],
        content: '<p>Old text</p><p>More old text</p>',
      });
      return () => ({ notes: editor.getHTML() });
    },
  ],
});
