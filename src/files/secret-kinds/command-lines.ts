import { matchAt, matchesOf } from '../../platform/patterns.js';
import { quotedAt, unquotedAt } from './literals.js';
import type { Secret } from './secret.js';
import { isPlaceholder } from './value-shapes.js';

/** Programs that take a password after a flag which does not say so, and what leads up to it. */
const FLAGS: [programs: RegExp, flag: RegExp][] = [
  [/mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?/, /-p/],
  [/sshpass|(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?/, /-p ?/],
  [/curl/, /(?:-[A-Za-z]{0,4}u ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,100}:/],
  [/redis-cli/, /-a /],
  [/sqlcmd|bcp/, /-P ?/],
  [/ldap(?:search|add|modify)/, /-w /],
  [/openssl/, /-pass(?:in|out|word)? ["']?pass:/],
];

const PROGRAM = new RegExp(`\\b(?:${FLAGS.map(([{ source }]) => `(${source})`).join('|')})(?= )`, 'g');
/** The arguments before the flag, up to the end of the command. */
const ARGUMENTS = String.raw`(?:[^\n|;&]|\\\r?\n){0,600}?\s`;
const LEADS = FLAGS.map(([, { source }]) => new RegExp(`${ARGUMENTS}(?:${source})(?=\\S)`, 'y'));
const ANY_FLAG = /-(?<=\s-)-?[A-Za-z]/;
/** `docker run --name mysql -p 3306:3306`, and the next flag. */
const NOT_A_PASSWORD = /^(?:[\d.]+:[\d:]+$|-)/;

export function findCommandPasswords(text: string): Secret[] {
  // Most code has no flag at all, which is far quicker to see.
  if (!ANY_FLAG.test(text)) return [];
  return matchesOf(PROGRAM, text).flatMap((program) => {
    const offset = program.index + program[0].length;
    const lead = matchAt(LEADS[program.slice(1).findIndex(Boolean)]!, text, offset)?.[0];
    if (!lead) return [];
    const start = offset + lead.length;
    const [value] = (lead.endsWith(':') ? undefined : quotedAt(text, start)) ?? unquotedAt(text, start, 'shell word');
    if (!value || isPlaceholder(value.text) || NOT_A_PASSWORD.test(value.text)) return [];
    return { start: value.start, end: value.start + value.text.length, kind: 'PASSWORD' };
  });
}
