export { moduleStem } from './typescript/module-stem.js';
