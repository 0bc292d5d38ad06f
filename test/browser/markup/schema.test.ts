import { expect } from 'chai';
import { mountForm, unmount } from './page.js';

const TEXT = { type: 'string' };

describe('the schema of a form', () => {
  afterEach(unmount);

  for (const [html, schema] of [
    [
      '<input name="a" minlength="2" maxlength=" 9 " pattern="x|y">',
      { ...TEXT, minLength: 2, maxLength: 9, pattern: '^(?:x|y)$' },
    ],
    ['<input name="a" pattern="(">', TEXT],
    ['<input name="a" type="EMAIL" required>', { ...TEXT, format: 'email', minLength: 1 }],
    ['<input name="a" type="url">', { ...TEXT, format: 'uri' }],
    [
      '<input name="a" type="date" min="2026-01-01">',
      { ...TEXT, format: 'date', description: 'min 2026-01-01' },
    ],
    ['<input name="a" type="number" min="1" max="5">', { type: 'integer', minimum: 1, maximum: 5 }],
    [
      '<input name="a" type="number" step="0.01">',
      { type: 'number', description: 'steps of 0.01' },
    ],
    ['<input name="a" type="number" step="ANY">', { type: 'number' }],
    [
      '<input name="a" type="number" min="1" step="2">',
      { type: 'integer', minimum: 1, description: 'steps of 2 from 1' },
    ],
    ['<input name="a" type="range">', { type: 'integer', minimum: 0, maximum: 100 }],
    ['<label>Notes <textarea name="a">draft</textarea></label>', { ...TEXT, description: 'Notes' }],
    [
      '<input type="hidden" name="a" value="0"><input type="checkbox" name="a">',
      { type: 'boolean' },
    ],
    ['<input type="checkbox" name="a" required>', { type: 'boolean', const: true }],
    [
      '<select name="a" required><option value="">Pick<option value="de">Germany<option disabled>x<optgroup disabled><option>y</optgroup></select>',
      { ...TEXT, enum: ['de'], description: 'de = Germany' },
    ],
    [
      '<fieldset><legend>Size</legend><label><input type="radio" name="a" value="s">Small</label><input type="radio" name="a" value="m"></fieldset>',
      { ...TEXT, enum: ['s', 'm'], description: 'Size (s = Small)' },
    ],
    [
      '<input type="checkbox" name="a" value="x"><input type="checkbox" name="a" value="y">',
      { type: 'array', items: { ...TEXT, enum: ['x', 'y'] }, uniqueItems: true },
    ],
    [
      '<select name="a" multiple><option>x</select>',
      { type: 'array', items: { ...TEXT, enum: ['x'] }, uniqueItems: true },
    ],
    ['<input name="a"><input name="a">', { type: 'array', items: TEXT, maxItems: 2 }],
    [
      '<input data-pling-field="a" data-pling-description="Told" aria-label="Shown">',
      { ...TEXT, description: 'Told' },
    ],
  ] as const) {
    it(`describes ${html}`, async () => {
      expect(await mountForm(html).properties('save')).to.eql({ a: schema });
    });
  }

  it('leaves out what a person could not fill, or what belongs to another action', async () => {
    const page = mountForm(`<input name="a"><input name="b" readonly><input name="c" hidden>
      <fieldset disabled><input name="d"></fieldset><p data-pling-ignore><input name="e"></p>
      <input name="f" form="other"><input name="g" type="checkbox" data-pling-action="other">`);
    page.surface.insertAdjacentHTML('beforeend', '<input name="outside" form="f" required>');
    const { inputSchema } = await page.capability('save');
    expect([Object.keys(inputSchema.properties), inputSchema.required]).to.eql([
      ['a', 'outside'],
      ['outside'],
    ]);
  });

  it('follows options as they change', async () => {
    const page = mountForm('<select name="a"><option>x</select>');
    await page.describe();
    page.$('select').add(new Option('y'));
    expect((await page.properties('save')).a.enum).to.eql(['x', 'y']);
  });

  it('stops listing choices past its limit, and still checks the value', async () => {
    const page = mountForm(
      `<select name="a">${Array.from({ length: 501 }, (_, at) => `<option>${at}`).join('')}</select>`,
    );
    expect((await page.properties('save')).a).to.eql(TEXT);
    expect((await page.invoke('save', { a: '501' })).error.code).to.equal('INVALID_PARAMS');
    await page.run('save', { a: '500' });
  });

  it('never reads, describes or fills a password, hidden or file control', async () => {
    const page = mountForm(
      `<div data-pling-record="1"><input name="user"><input type="PASSWORD" name="pw" value="SECRET" data-pling-field="pw" aria-invalid="true">
      <input type="hidden" name="csrf" value="SECRET" data-pling-state="csrf"><input type="file" name="doc"></div>`,
      'data-pling-confirm="always"',
    );
    const said = [await page.describe(), await page.run('save', { user: 'ann' })];
    // As a "show password" button does.
    page.$('[name=pw]').type = 'text';
    said.push(await page.describe(), page.prompts[0].args);
    expect(JSON.stringify(said)).to.not.match(/SECRET|pw|csrf|"doc/);
    expect((await page.invoke('save', { pw: 'x' })).error.code).to.equal('INVALID_PARAMS');
  });
});
