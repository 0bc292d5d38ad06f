export { pling, pling as default, type PlingOptions } from '../server/dev/vite-plugin.js';
