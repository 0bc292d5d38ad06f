export { pling, pling as default, type PlingOptions } from '../server/local/vite-plugin.js';
