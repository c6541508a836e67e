import { readFileSync } from 'node:fs';
import { messageOf, ToolError } from '../platform/errors.js';

const STDIN = 0;

/** The arguments of `call`: JSON, `-` for JSON on stdin, or `field=value` pairs, which need no quoting in any shell. */
export function callBodyOf(words: string[]): unknown {
  const pairs = words.map((word) => /^([\w-]+)=(.*)$/s.exec(word));
  if (pairs.every((pair) => pair !== null)) return Object.fromEntries(pairs.map(([, field, value]) => [field, value]));
  const text = words[0] === '-' ? new TextDecoder().decode(readFileSync(STDIN)) : words.join(' ');
  try {
    return JSON.parse(text);
  } catch (error) {
    const advice = `Quote it, as in '{"query":"retry"}', or write field=value.`;
    throw new ToolError('invalid', `The arguments are not JSON (${messageOf(error)}). ${advice}`);
  }
}
