export { RELATIVE_STEM } from './python/definitions.js';
