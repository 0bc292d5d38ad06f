// Evaluated in the inspected page.
import { installRecorder } from '../recorder/install.js';

installRecorder();
