// Forwards to the new name until its last users have moved.
export type { Snapshot as ProjectIndex } from '../model/snapshot.js';
