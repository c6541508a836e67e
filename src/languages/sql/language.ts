import type { ScannedEntry } from '../entry.js';

export const sql: ScannedEntry = {
  id: 'sql',
  extensions: ['.sql', '.ddl', '.psql', '.pgsql', '.plsql', '.pks', '.pkb'],
  hasOtherCode: true,
  scan: async (text, lines) => (await import('./scan.js')).scanSql(text, lines),
  rules: async () => (await import('./rules.js')).sql,
};
