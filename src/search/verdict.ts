/** The chances at which a ranking is called sure, weak, and about something that is not there. */
export const LIKELY = { sure: 0.82, weak: 0.22, absent: 0.6 };
