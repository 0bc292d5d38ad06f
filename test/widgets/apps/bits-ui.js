import { mount } from 'svelte';
import Form from './bits-ui.svelte';
import './shared/unstyled.css';

mount(Form, { target: document.querySelector('#app') });
