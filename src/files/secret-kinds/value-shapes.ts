// What a value looks like, whatever its name.

/** Words that people write where a secret would go, and names of types. */
const STAND_IN_WORDS = new Set(
  `a an the my your our some any no not is of to in here goes new old this user username name id x needed
  pass password passwd passphrase pw pwd secret secrets key keys token tokens api apikey auth access client private
  authorization credential credentials bearer basic value test testing example sample dummy fake mock demo placeholder default
  change changeme me replace insert enter todo tbd redacted hidden masked foo bar baz invalid valid wrong bad env
  true false yes on off null nil none undefined empty unset required optional string str text int integer number
  bool boolean bytes object read write inherit include omit same origin`.split(/\s+/),
);

/** Variables, templates and format fields. */
const REFERENCE =
  /\$?\{\{.*|[$#]\{[^}]*\}?|[$\\]\([a-z_][\w ./-]*(?:\)|$)|\$\($|<%.*|%\(\w+\)[sdr]|^\$[A-Za-z_][\w:]*$|\$[A-Z_]{2,}\b|^\$\d$|^%\w+%?$|\{[\w.[\]!:]*\}|^<.*>$|^@\w+@$/gi;
const VARIABLE_NAME = /^(?:[A-Z]+(?:_+[A-Z]+)+|__[a-z_]+__)$/;
/** A path, an address, a key's file or a package's version. */
const POINTER =
  /^(?:[.~]*\/[a-z.]+(?:\/[\w.:-]+)+\/?$|\/[a-z_-]+$|[a-z]{2,12}:\/\/|(?:npm|arn|file|classpath):|[\^~]?\d+\.\d+\.\d+(?:$|-))|\.(?:key|pem|json|txt|html?)$/;
/** Rules of validation, as in `required|max:255`, and where a build is to find a secret. */
const RULES = /^[a-z_]+(?:\|[a-z_]+(?::[\w,]+)?)+$|^(?:id|src|source|type)=/;
const ELIDED = /\.\.\.|…|\*\*\*|xxxx|^x+$|^your[-_ ]|[-_ ]here$|\[REDACTED-/i;
/** What a secret, a header or a field is called: `db-credentials`, `x-goog-api-key`, `auth/too-weak`. */
const NAME_OF_A_SECRET =
  /^(?:(?:[a-z]+[-_./:]+)+(?:password|secret|key|token|credential|cred|auth)s?|(?:auth|password|secret)s?[./:][a-z_./:-]+)$/i;

export function wordsOf(text: string): string[] {
  return text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\0-\x7f]+/g)?.map((word) => word.toLowerCase()) ?? [];
}

/** Whether a value only stands for a secret. One that repeats the words of its own name does. */
export function isPlaceholder(value: string, ownWords: string[] = []): boolean {
  if (value.length < 3 || [VARIABLE_NAME, POINTER, RULES, ELIDED].some((kind) => kind.test(value))) return true;
  // A generated key may hold `$(` or `{}` by chance.
  const fixed = value.replace(REFERENCE, ' ');
  if (fixed !== value) return !looksRandom(fixed);
  if (NAME_OF_A_SECRET.test(value) && !looksRandom(value)) return true;
  return wordsOf(value).every((word) => STAND_IN_WORDS.has(word) || ownWords.includes(word));
}

function isPronounceable(word: string): boolean {
  const vowels = word.replace(/[^aeiouy]/g, '').length;
  return vowels > 0 && (vowels > word.length * 0.3 || !/[^aeiouy]{5}/.test(word));
}

/** Whether a value reads as made by a machine: little of it is words, and it keeps changing between kinds of character. */
export function looksRandom(value: string): boolean {
  if (value.length < 8 || /[^ -~]/.test(value)) return false;
  const pieces = wordsOf(value.slice(0, 200));
  const lengthOf = (some: string[]): number => some.join('').length;
  const inWords = lengthOf(
    pieces.filter((piece) => piece.length > 2 && isPronounceable(piece) && !/^[a-f]+$/.test(piece)),
  );
  const changes = value.slice(0, 200).match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  const length = lengthOf(pieces);
  if (!/\d/.test(value)) return length >= 16 && inWords < length * (changes > length / 5 ? 0.6 : 0.3);
  return changes >= 3 && (inWords < length * 0.6 || changes > length / 4);
}

/** Whether a value reads as made by a machine or a password rule, not as words. */
export function looksGenerated(value: string): boolean {
  if (/[^!-~]/.test(value)) return false;
  return (/^[\w+/=.~!@#$%^&*:?-]+$/.test(value) && /\d/.test(value) && /[A-Za-z]/.test(value)) || looksRandom(value);
}

const SPEAKS_OF_SECRETS = /\b(?:pass(?:words?|phrase)?|secrets?|keys?|tokens?|credentials?)\b/i;
const SENTENCE = /^[A-Z][a-z]* [a-z]|\b(?:must|should|cannot|required|invalid|please|(?:is|does|do) not)\b/;

/** Whether a value is a label or a message. Words with spaces that are neither are a passphrase. */
export function readsAsMessage(value: string, takesPhrases: boolean): boolean {
  if (!value.includes(' ')) return value.endsWith(':') && !looksRandom(value);
  if (value.split(' ').some((part) => part.length >= 12 && looksRandom(part) && !/[(.]\w+[(.]/.test(part)))
    return false;
  if (/^[^\p{L}\d]|[.?:\s]$|[(=]/u.test(value)) return true;
  if (takesPhrases) return SPEAKS_OF_SECRETS.test(value) && SENTENCE.test(value);
  return SPEAKS_OF_SECRETS.test(value) || SENTENCE.test(value) || value.endsWith('!');
}
