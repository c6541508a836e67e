// Forwards to the new name until its last users have moved.
export { graphOf, type Reach } from '../snapshot/graphs.js';
