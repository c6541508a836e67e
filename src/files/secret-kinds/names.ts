// What a name says about the value that it is given.
import { wordsOf } from './value-shapes.js';

/** `password` is sure. `token` and `STRIPE_KEY` hold other things as often, and a plain `key` nearly always does. */
export type Suspicion = 'sure' | 'likely' | 'faint';

export interface Name {
  words: string[];
  suspicion: Suspicion;
  kind: 'PASSWORD' | 'SECRET';
  isPlural: boolean;
  /** A constant's or a variable's of the environment, or a passphrase's: not one under which a label is kept. */
  takesPhrases: boolean;
}

/** Every name that is worth a look holds one of these. */
export const NAME_PART = /pass|pwd|secret|token|key|cred|auth|salt|mnemonic|identified|[_.-]pw\b/gi;

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

const SURE_NOUN = /(?:passw(?:or)?d|passphrase|passcode|secret)s?$|^(?:mnemonic|identified|requirepass|masterauth)$/;
const NOUN = /^(\w*?)(pass|pwd|pw|token|key|credential|cred|auth|authorization|salt)s?$/;
const KEY_OWNERS = setOf(`api secret access private signing encryption master account license app subscription jwt hmac
  aes auth client consumer shared admin service webhook crypto cipher`);
const TOKEN_OWNERS = setOf('auth oauth access api refresh bot bearer private secret admin personal');
const PASS_OWNERS = setOf(`db database smtp mail email admin root user store key ssh ftp redis mysql pg postgres mongo
  ldap proxy wifi auth default`);
/** Words after the noun that tell which secret it is. */
const QUALIFIERS =
  setOf(`value base b hex raw plain text string str spec default old new current previous confirm confirmation repeat by prod production
  dev development live stage staging test testing qa uat local sandbox primary secondary backup admin root list`);
/** Words after the noun that make it a name for something about a secret. */
const ATTRIBUTES = setOf(`name names id ids field fields label title header headers param path file dir url uri endpoint
  route type kind length len size min max prefix suffix pattern regex format ref arn env var error message msg hint
  placeholder prompt policy algorithm alg method mode provider class selector version count ttl expiry timeout code
  template description help column table scope alphabet chars charset usage fingerprint`);
/** Words before the noun that do the same. */
const TOPICS = setOf(`err error errors msg message label title hint existing public pub publishable show hide forgot has
  is use require requires missing icon route url path cache idempotency partition foreign sort storage`);

function suspicionOfNoun(word: string, before = ''): Suspicion | undefined {
  if (SURE_NOUN.test(word)) return 'sure';
  const [, joined, noun] = NOUN.exec(word) ?? [];
  if (!noun) return undefined;
  const owners =
    noun === 'key' ? KEY_OWNERS : noun === 'token' ? TOKEN_OWNERS : noun[0] === 'p' ? PASS_OWNERS : undefined;
  if (owners?.has(joined || before)) return 'sure';
  // "bypass" and "monkey".
  if (joined) return noun === 'token' ? 'likely' : noun === 'key' ? 'faint' : undefined;
  return noun === 'key' && !before ? 'faint' : 'likely';
}

function judge(text: string): Name | undefined {
  const words = wordsOf(text);
  const at = words.findLastIndex((word) => suspicionOfNoun(word));
  if (at < 0) return undefined;
  const after = words.slice(at + 1).filter((word) => !QUALIFIERS.has(word) && !/^\d/.test(word));
  if (ATTRIBUTES.has(after.at(-1) ?? '')) return undefined;
  const own = suspicionOfNoun(words[at]!, words[at - 1])!;
  // In `config.cache.password` only the last part can change the subject.
  const lastPart = wordsOf(text.slice(text.lastIndexOf('.') + 1));
  const isAboutOne = lastPart
    .slice(0, -1)
    .some((word, position) => TOPICS.has(word) && (position === 0 || own !== 'sure'));
  const isConstant = !/[a-z]/.test(text);
  const isOtherKey = own === 'likely' && /^keys?$/.test(words[at]!) && !isConstant;
  const isDoubtful = isAboutOne || after.length > 0;
  if (isAboutOne && own !== 'sure') return undefined;
  return {
    words,
    suspicion: isDoubtful ? (own === 'sure' ? 'likely' : 'faint') : isOtherKey ? 'faint' : own,
    kind: /pass|pw|identified/.test(words[at]!) ? 'PASSWORD' : 'SECRET',
    isPlural: /[^s]s$|^list$/.test(words.at(-1)!) && !/^(?:credential|cred)s$/.test(words[at]!),
    takesPhrases: isConstant || /phrase|mnemonic/.test(words[at]!),
  };
}

const MAX_REMEMBERED = 5000;
const remembered = new Map<string, Name | undefined>();

/** Undefined for a name that holds no secret, such as `password_field` or `tokenize`. */
export function nameOf(text: string): Name | undefined {
  if (remembered.has(text)) return remembered.get(text);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  // The copy lets go of the file that the name was cut from.
  const copy = structuredClone(text);
  return remembered.set(copy, judge(copy)).get(copy);
}
