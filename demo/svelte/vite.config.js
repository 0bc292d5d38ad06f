import { svelte } from '@sveltejs/vite-plugin-svelte';
import pling from 'pling-elements/vite';

export default { plugins: [svelte(), pling()] };
