/** The chances at which a ranking is called sure, weak, and about something that is not there. */
export const LIKELY = { sure: 0.75, weak: 0.25, absent: 0.5 };
