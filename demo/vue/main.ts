import 'pling-elements';
import 'pling-elements/vue';
import { createApp } from 'vue';
import App from './App.vue';

createApp(App).mount('#app');
