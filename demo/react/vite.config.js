import react from '@vitejs/plugin-react';
import pling from 'pling-elements/vite';

export default { plugins: [react(), pling()] };
