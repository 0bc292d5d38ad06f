import 'vuetify/styles';
import { createApp } from 'vue';
import { createVuetify } from 'vuetify';
import { aliases, mdi } from 'vuetify/iconsets/mdi-svg';
import Form from './vuetify.vue';

const vuetify = createVuetify({ icons: { defaultSet: 'mdi', aliases, sets: { mdi } } });
createApp(Form).use(vuetify).mount('#app');
