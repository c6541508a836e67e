export { goPackageName } from './go/definitions.js';
