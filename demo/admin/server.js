// Stock react-admin on a REST back end. After `npm run build`:
//   node demo/admin/server.js [--mode undoable|pessimistic|optimistic] [--port 7471]
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import react from '@vitejs/plugin-react';
import express from 'express';
import { html } from 'hono/html';
import { build } from 'vite';
import { serve } from '../shared/backend/serve.js';
import { api } from './api.js';

await serve({
  port: 7471,
  modes: {
    undoable: ['Undoable', 'Shows the change, and sends it once Undo has gone'],
    pessimistic: ['Pessimistic', 'Shows the change once the server has accepted it'],
    optimistic: ['Optimistic', 'Shows the change and sends it at once'],
  },
  createApp,
});

async function createApp(backend, pairing) {
  const files = await buildApp();
  return express
    .Router()
    .use('/api', api(backend))
    .get('/', (request, response) => {
      const mode = html`<meta name="mutation-mode" content="${backend.settings.mode}" />`;
      const [head, rest] = files.get('/index.html').split('</head>');
      const page = [head, pairing, mode, '</head>', rest].join('');
      response.set('cache-control', 'no-store').send(page);
    })
    .get('/assets/:name', ({ path }, response, next) => {
      if (files.has(path)) response.type(extname(path)).send(files.get(path));
      else next();
    });
}

/** A production build, kept in memory: each file's content by its path. */
async function buildApp() {
  console.log('Building the app…');
  process.env.NODE_ENV = 'production';
  const { output } = await build({
    root: fileURLToPath(new URL('.', import.meta.url)),
    configFile: false,
    plugins: [react()],
    logLevel: 'error',
    build: { write: false, reportCompressedSize: false },
  });
  return new Map(output.map((file) => [`/${file.fileName}`, file.code ?? file.source]));
}
