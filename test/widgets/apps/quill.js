import Quill from 'quill';
import 'quill/dist/quill.snow.css';
import { show } from './shared/plain.js';

show({
  editor: [
    `<p>Notes</p>
    <div data-pling-name="notes"><div id="editor"><p>Old text</p><p>More old text</p></div></div>`,
    () => {
      const quill = new Quill('#editor', { theme: 'snow' });
      return () => ({ notes: quill.getContents().ops });
    },
  ],
});
