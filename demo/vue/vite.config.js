import vue from '@vitejs/plugin-vue';
import pling from 'pling-elements/vite';

const compilerOptions = { isCustomElement: (tag) => tag.startsWith('pling-') };

export default { plugins: [vue({ template: { compilerOptions } }), pling()] };
