// Forwards to the new name until its last users have moved.
export type { FileRef as IndexedFile, Problem } from '../model/tree.js';
