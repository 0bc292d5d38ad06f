import { build } from 'vite';

async function bundle(entry) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    define: { 'process.env.NODE_ENV': '"production"' },
    oxc: { jsx: { runtime: 'automatic', development: false } },
    build: { write: false, minify: false, lib: { entry, formats: ['es'] } },
  });
  return output[0].code;
}

/** Serves a `.jsx` file with all that it imports, since React has no modules for a browser. */
export function bundlePlugin() {
  const bundles = new Map();
  return {
    name: 'bundle',
    async serve({ path }) {
      if (!path.endsWith('.jsx')) return undefined;
      if (!bundles.has(path)) bundles.set(path, bundle(`.${path}`));
      return { body: await bundles.get(path), type: 'js' };
    },
  };
}
