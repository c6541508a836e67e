import type { ScannedEntry } from '../entry.js';

export const graphql: ScannedEntry = {
  id: 'graphql',
  extensions: ['.graphql', '.graphqls', '.gql'],
  scan: async (text, lines) => (await import('./scan.js')).scanGraphql(text, lines),
  rules: async () => (await import('./rules.js')).graphql,
};
