import { join } from 'node:path';
import { ROOT } from '../support/pling.js';
import { LIBRARIES } from './rows.js';
import { testLibraries } from './stage.js';

testLibraries(join(ROOT, 'test/widgets/apps'), LIBRARIES);
