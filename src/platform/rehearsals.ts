import type { Caller } from './call-context.js';

/** The callers of the server's own calls, whose answers are thrown away. */
export const rehearsals = new WeakSet<Caller>();

export const isRehearsal = (caller: Caller): boolean => rehearsals.has(caller);
