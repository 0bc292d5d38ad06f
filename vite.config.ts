import { defineConfig, type UserConfig } from 'vite';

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
        devtools: 'devtools/index.ts',
        cli: 'src/server/cli/main.ts',
      },
    },
    rolldownOptions: {
      external: /^(node:|@?[a-z][\w-]+(\/|$))/,
      output: { chunkFileNames: 'chunks/[name]-[hash].js' },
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
      rolldownOptions: { output: { extend: true, comments: { annotation: false, jsdoc: false } } },
    },
  };
}

const builds: Record<string, UserConfig> = {
  production: modules,
  script: script('components/index.ts', 'pling.js'),
  devtools: script('devtools/index.ts', 'pling-devtools.js'),
};

export default defineConfig(({ mode }) => ({
  logLevel: 'warn',
  publicDir: false,
  ...builds[mode],
}));
