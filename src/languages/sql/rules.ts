import { rulesFor } from '../shared/file-rules.js';

/** Its uses are keys, since code names its tables as it does itself. */
export const sql = rulesFor('sql', () => ({}), { isSchema: true });
