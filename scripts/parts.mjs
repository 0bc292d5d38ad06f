// Build plugins for the parts of the elements, which are the modules that load by `import()`.
import { fileURLToPath } from 'node:url';
import { minifySync } from 'vite';

const LOAD_PART = fileURLToPath(new URL('../components/browser/load-part.ts', import.meta.url));
const PART_IMPORT = /\bimport\(["'][^"']+["']\)/g;

/** Gives each `import()` a time limit and a clear refusal. */
export const boundedParts = {
  name: 'bounded-parts',
  transform: {
    filter: { id: /\.ts$/, code: /\bimport\(["']/ },
    handler: (code) => `${code.replace(PART_IMPORT, 'loadPart($&)')}
      import { loadPart } from ${JSON.stringify(LOAD_PART)};`,
  },
};

/** The bundler's helpers get a chunk of their own, which a first call should not have to wait for. */
export const helpersAtOnce = {
  name: 'helpers-at-once',
  renderChunk(code, { isEntry }, _options, { chunks }) {
    const helpers = Object.values(chunks).find(({ name }) => name === 'rolldown-runtime');
    return isEntry && helpers ? `import "./${helpers.fileName}";${code}` : null;
  },
};

/**
 * Joins CommonJS chunks into one classic script, in which each runs when it is first required.
 * The bundler's own way wraps every module and declares its names apart, for 5 kB more, gzipped.
 */
export const joinedParts = {
  name: 'joined-parts',
  generateBundle(_options, bundle) {
    const chunks = Object.values(bundle);
    const entry = chunks.find(({ isEntry }) => isEntry);
    const parts = chunks.map(({ fileName, code }) => `"./${fileName}"(exports) {${code}\n}`);
    const joined = `{
      const parts = {${parts.join()}}, loaded = {};
      const require = (name) => (loaded[name] || parts[name]((loaded[name] = {})), loaded[name]);
      Object.assign((globalThis.Pling ??= {}), require("./${entry.fileName}"));
    }`;
    const { code, errors } = minifySync(entry.fileName, joined, { compress: { target: 'es2022' } });
    if (errors.length) this.error(errors[0].message);
    entry.code = code;
    for (const { fileName, isEntry } of chunks) if (!isEntry) delete bundle[fileName];
  },
};
