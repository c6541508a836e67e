import type { ScannedEntry } from '../entry.js';

export const protobuf: ScannedEntry = {
  id: 'protobuf',
  extensions: ['.proto'],
  scan: async (text, lines) => (await import('./scan.js')).scanProtobuf(text, lines),
  rules: async () => (await import('./rules.js')).protobuf,
};
