// Judges a literal together with its nearest name: the less the name and the syntax say, the more the value must.
import { matchAt } from '../../platform/patterns.js';
import { type Format, holdsSettings } from './formats.js';
import { type Name, NAME_PART, nameOf } from './names.js';
import { nearestValues, type Value } from './nearest-values.js';
import type { Secret } from './secret.js';
import { isPlaceholder, looksGenerated, looksRandom, readsAsMessage } from './value-shapes.js';

const NAME_START = /(?<=([A-Za-z_][\w.-]{0,80})?)/y;
const NAME_END = /[\w-]{0,60}/y;
/** A name that one of these follows is given no value, which spares most names any closer look. */
const NO_VALUE = /[,;.]|\)[;,.)\n]|\(\)(?! [!=]=)/y;
/** The section or object that a plain `key` lies in, as in `"Jwt": { "Key": …`. */
const OWNER = /(?<=(\w{2,40})(?:["']?\s?[:=]\s{0,80}\{|\]\r?\n|:\r?\n)[^{}[\]]{0,200})/y;
/** A value can hold more names. One that is longer than this is not read again for each. */
const LONG_WORD = 1000;
/** A member, or a variable of the environment. */
const IDENTIFIER = /^(?:[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|[A-Z][A-Z\d]*_\w*[A-Z]{3})$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const AUTHORIZATION_SCHEME = /^(?:Bearer|Basic|Token) /i;

export function isSecret({ text, isBound }: Pick<Value, 'text' | 'isBound'>, name: Name, format: Format): boolean {
  const { suspicion } = name;
  if (suspicion === 'faint' && (text.length < 16 || UUID.test(text))) return false;
  if (isPlaceholder(text, name.words) || readsAsMessage(text, name.takesPhrases)) return false;
  if (suspicion === 'sure' && isBound && format !== 'translation') return true;
  if (!isBound && IDENTIFIER.test(text)) return false;
  if (suspicion === 'sure') return looksGenerated(text) && (text.length >= 6 || format !== 'code');
  if (suspicion === 'faint') return isBound && looksRandom(text) && !/[\s/.:]\w+[\s/.:]/.test(text);
  // Words that are joined by signs, as in `user_v2`, are a name.
  const isOneWord = !/[-_.:/]/.test(text);
  if (isBound && isOneWord && (holdsSettings(format) || text.length >= 12) && looksGenerated(text)) return true;
  return looksRandom(text) && text.length >= (isBound ? 10 : 16);
}

function nameAt(text: string, start: number, end: number): Name | undefined {
  // A route's parameter.
  if (text.startsWith('/:', start - 2)) return undefined;
  const written = text.slice(start, end);
  const isPlainKey = /^key$/i.test(written) && matchAt(/["']?\s?[:=]/y, text, end);
  const owner = isPlainKey ? matchAt(OWNER, text, start)?.[1] : undefined;
  const owned = owner && /^(?:jwt|auth|signing|encryption|api|hmac)/i.exec(owner)?.[0];
  return nameOf(owned ? `${owned}.${written}` : written);
}

/** Values given to names such as `password` and `API_KEY`. */
export function findNamedValues(text: string, format: Format): Secret[] {
  const found: Secret[] = [];
  for (let from = 0, part; (part = matchAt(NAME_PART, text, from));) {
    const { index } = part;
    from = index + part[0].length;
    const end = (from += matchAt(NAME_END, text, from)![0].length);
    if (matchAt(NO_VALUE, text, end)) continue;
    const start = index - (matchAt(NAME_START, text, index)![1]?.length ?? 0);
    const name = nameAt(text, start, end);
    if (!name) continue;
    for (const value of nearestValues({ text, start, end, format })) {
      const scheme = AUTHORIZATION_SCHEME.exec(value.text)?.[0].length ?? 0;
      // `password` with a list has rules, and `passwords` with one word has a setting.
      const isBound = value.isBound && (value.isItem ?? false) === name.isPlural;
      if (value.text.length > LONG_WORD && !value.text.includes(' ')) from = Math.max(from, value.end);
      if (!isSecret({ isBound, text: value.text.slice(scheme) }, name, format)) continue;
      found.push({ start: value.start + scheme, end: value.start + value.text.length, kind: name.kind });
      // What a secret spells is no name.
      from = Math.max(from, value.end);
    }
  }
  return found;
}
