/** Words that people write where a secret would go, and names of types. */
const STAND_IN_WORDS = new Set(
  `a an the my your our some any no not is of to in here goes new old this user username name id x needed
  pass password passwd passphrase pw pwd secret secrets key keys token tokens api apikey auth access client private
  credential credentials bearer basic value test testing example sample dummy fake mock demo placeholder default
  change changeme me replace insert enter todo tbd redacted hidden masked foo bar baz invalid valid wrong bad env
  true false yes on off null nil none undefined empty unset required optional string str text int integer number
  bool boolean bytes object read write inherit include omit same origin`.split(/\s+/),
);

/** Variables, templates, format fields and the mask itself. */
const REFERENCE =
  /[$\\]\(|\$\{|\{\{|#\{|<%|%\(|^\$[A-Za-z_]\w*$|^\$\d$|^%\w+%?$|\{[\w.[\]!:]*\}|^<.*>$|\[REDACTED-|^@\w+@$/;
const VARIABLE_NAME = /^(?:[A-Z]+(?:_+[A-Z]+)+|__[a-z_]+__)$/;
/** A path, an address, a key's file or a package's version. */
const POINTER = /^(?:[.~]*\/[a-z.]+(?:\/[\w.-]+)+$|https?:\/\/|npm:|[\^~]?\d+\.\d+\.\d+(?:$|-))|\.(?:key|pem|json)$/;
const ELIDED = /\.\.\.|…|\*\*\*|xxxx|^x+$|^your[-_ ]|[-_ ]here$/i;

export function wordsOf(text: string): string[] {
  return text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\0-\x7f]+/g)?.map((word) => word.toLowerCase()) ?? [];
}

/** Whether a value only stands for a secret. One that repeats its own `name` does. */
export function isPlaceholder(value: string, name = ''): boolean {
  if (value.length < 3 || [REFERENCE, VARIABLE_NAME, POINTER, ELIDED].some((kind) => kind.test(value))) return true;
  const ownWords = wordsOf(name);
  return wordsOf(value).every((word) => STAND_IN_WORDS.has(word) || ownWords.includes(word));
}

/** Whether a value reads as made by a machine or a password rule, not as words. */
export function looksGenerated(value: string): boolean {
  if (!/^[\w+/=.~!@#$%^&*:-]+$/.test(value)) return false;
  const isMixed = /\d/.test(value) && /[A-Za-z]/.test(value);
  return isMixed || (value.length >= 20 && wordsOf(value).length > value.length / 3);
}
