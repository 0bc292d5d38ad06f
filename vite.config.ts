import { build, defineConfig, type Plugin, type UserConfig } from 'vite';
import pkg from './package.json' with { type: 'json' };
import { boundedParts, helpersAtOnce, joinedParts } from './scripts/parts.mjs';

const external = /^(node:|@?[a-z][\w-]+(\/|$))/;

const BASICS = /src.(core.(json|bounded-\w+|next-task|withheld|clip)|transports.web-storage)\.ts$/;

/** The package's modules. Dependencies stay imports, so a page shares its own Lit with us. */
const modules: UserConfig = {
  build: {
    target: 'es2022',
    minify: false,
    lib: {
      formats: ['es'],
      entry: {
        index: 'components/index.ts',
        core: 'src/entries/core.ts',
        bridge: 'src/entries/bridge.ts',
        server: 'src/entries/server.ts',
        vite: 'src/entries/vite.ts',
        testing: 'src/entries/testing.ts',
        cli: 'src/server/cli/main.ts',
      },
    },
    rolldownOptions: {
      external,
      // An app's bundler lists every chunk in what loads at once, each with a hash of its own. So
      // names have no hash here, and the small helpers that most parts need share a chunk.
      output: {
        chunkFileNames: 'chunks/[name].js',
        codeSplitting: { groups: [{ name: 'basics', test: BASICS }] },
      },
    },
  },
};

/**
 * A classic script is read in its page's encoding, which may not be UTF-8. The bundler's own
 * `charset` leaves Lit's templates as they are.
 */
const ascii: Plugin = {
  name: 'ascii',
  generateBundle(_options, bundle) {
    const escape = (unit: string): string =>
      `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    for (const file of Object.values(bundle)) {
      if (file.type === 'chunk') file.code = file.code.replace(/[\u0080-\uffff]/g, escape);
    }
  },
};

/**
 * Built apart, so that it shares no chunk with the elements. Rules hold for every surface of one
 * copy of `src/markup`, and the Author view's drafts must hold for none of the page's.
 */
const devtoolsModule: UserConfig = {
  build: {
    target: 'es2022',
    minify: false,
    emptyOutDir: false,
    lib: { formats: ['es'], entry: { devtools: 'devtools/index.ts' } },
    rolldownOptions: { external, output: { chunkFileNames: 'chunks/devtools/[name].js' } },
  },
};

/** A module for script tags, which loads each part from beside itself. */
const browser: UserConfig = {
  build: {
    target: 'es2022',
    outDir: 'dist/browser',
    // The notices of the libraries that it holds. The classic scripts hold the same ones.
    license: { fileName: 'licenses.md' },
    lib: { formats: ['es'], entry: { pling: 'components/browser/pling.ts' } },
    rolldownOptions: {
      plugins: [boundedParts, helpersAtOnce],
      output: {
        minify: true,
        comments: { annotation: false, jsdoc: false },
        chunkFileNames: '[name]-[hash].js',
        // A group takes in what its modules import, so a first call costs one request for each.
        // No part imports the entry, whose name has no hash and so may be another version's.
        codeSplitting: {
          groups: [
            { name: 'elements', test: /components.(index|browser.load-part)\.ts$/ },
            { name: 'standby', test: /(gateway-connection|activity.view)\.ts$/ },
            { name: 'runtime', test: /components.surface.runtime\.ts$/ },
          ],
        },
      },
    },
  },
};

/** The elements in one classic script. All but what defines them runs when it is first needed. */
const classic: UserConfig = {
  build: {
    target: 'es2022',
    emptyOutDir: false,
    minify: false,
    lib: { formats: ['cjs'], entry: 'components/index.ts', fileName: () => 'pling.js' },
    rolldownOptions: {
      plugins: [joinedParts, ascii],
      checks: { ineffectiveDynamicImport: false },
      output: {
        chunkFileNames: '[name]',
        dynamicImportInCjs: false,
        minifyInternalExports: true,
        codeSplitting: {
          groups: [{ name: 'elements', test: /components.index\.ts$/ }, { name: 'rest' }],
        },
      },
    },
  },
};

/** A classic script that holds all it needs. */
function script(entry: string, fileName: string): UserConfig {
  return {
    build: {
      target: 'es2022',
      emptyOutDir: false,
      lib: { formats: ['iife'], name: 'Pling', entry, fileName: () => fileName },
      rolldownOptions: {
        plugins: [ascii],
        output: { extend: true, comments: { annotation: false, jsdoc: false } },
      },
    },
  };
}

/** It asks for no permission: the panel reaches the page through `inspectedWindow.eval`. */
const manifest = {
  manifest_version: 3,
  name: 'Pling Elements devtools',
  description: 'See every envelope and bridge frame of a page, and why a call went as it did.',
  version: pkg.version.replace(/-.*/, ''),
  minimum_chrome_version: '123',
  devtools_page: 'tab.html',
};

const extensionPages: UserConfig = {
  publicDir: 'devtools/extension/public',
  build: {
    target: 'es2022',
    outDir: 'dist/extension',
    rolldownOptions: {
      input: ['devtools/extension/tab.ts', 'devtools/extension/panel.ts'],
      output: { entryFileNames: '[name].js' },
    },
  },
  plugins: [
    {
      name: 'manifest',
      generateBundle() {
        const source = JSON.stringify(manifest, null, 2);
        this.emitFile({ type: 'asset', fileName: 'manifest.json', source });
      },
    },
  ],
};

const shared: UserConfig = { logLevel: 'warn', publicDir: false };

const otherHomes: Plugin = {
  name: 'other-homes',
  async closeBundle() {
    const recorder = script('devtools/extension/recorder.ts', 'extension/recorder.js');
    for (const config of [devtoolsModule, extensionPages, recorder]) {
      await build({ configFile: false, ...shared, ...config });
    }
  },
};

const builds: Record<string, UserConfig> = {
  production: modules,
  browser,
  script: classic,
  devtools: { ...script('devtools/index.ts', 'pling-devtools.js'), plugins: [otherHomes] },
};

export default defineConfig(({ mode }) => ({ ...shared, ...builds[mode] }));
