import { isPlaceholder, looksGenerated, wordsOf } from './placeholders.js';
import { matchAt, matchesOf, type Secret } from './secret.js';

/** An unquoted value is a literal in settings, an expression in code, and either in prose. */
type Format = 'yaml' | 'settings' | 'prose' | 'translation' | 'code';

const YAML_FILE = /\.ya?ml(?:\.\w+)?$/i;
const SETTINGS_FILE =
  /(?:\.(?:ini|cfg|co?nf|config|properties|toml|env|service|(?:ba|z)?sh|bat|cmd|mk)|(?:^|[/\\])(?:\.env|\.?\w*rc|config|(?:docker|container|make)file))(?:\.(?:example|sample|template|dist|local|dev|prod|in|j2|bak))?$/i;
const PROSE_FILE = /\.(?:mdx?|rst|txt|adoc|log|diff|patch|http)$|(?:^|[/\\])[^./\\]*$/i;
const TRANSLATION_FILE =
  /(?:^|[/\\])(?:locales?|i18n|l10n|lang|translations?)[/\\](?:.*[/\\.])?[a-z]{2}(?:[-_][A-Za-z]{2,4})?[/\\.]/;

/** The end of a name that may hold a secret, where a value can follow. `password_field` and `tokenize` are not. */
const NAME_END =
  /(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|credentials?|auth)(?:[_.-]?(?:\d|base|b64|value|prod|dev|live))?(?=[\s"'`:=>([\]\\?])/gi;
const NAME_START = /(?<=([\w.-]{0,60}))/y;
const SURE_NAME =
  /(?:^| )(?:\w*(?:passw(?:or)?d|passphrase|secret)|(?:api|secret|access|private|signing|encryption|master|account|license|app|subscription) ?key|(?:auth|access|api|refresh|bot|bearer|private) ?token|(?:db|smtp|mail|admin|user|require|store|key) ?(?:pass|pwd))(?: (?:\d|base|b 64|value|prod|dev|live))?$/;
/** Names such as `token` hold other things as often, so their values must look the part. */
const POSSIBLE_NAME = /(?:^| )(?:pass|pwd|token|credentials?|auth)(?: \w+)?$/;

/** What may stand between a name and its sign: the end of a quoted key, an array's brackets or a type. */
const AFTER_NAME = /\\?["'`]\]?|\[\d*\]| string|\??: ?[&A-Za-z][\w.<>[\]?' |]{0,30}?(?= =)/;
const SIGN = /[ \t]{0,40}(?:=>|[:?]?=(?![=~])|:(?![:=]))[ \t]{0,40}/;
const ASSIGNMENT = new RegExp(`(?:${AFTER_NAME.source})?${SIGN.source}`, 'y');
/** `setPassword("x")`, `getenv("PASSWORD", "x")`, `env.PASSWORD || "x"` and `#define PASSWORD "x"`. */
const ARGUMENT =
  /(?<=(?:set|with)\w{3,30})\((?=["'])|(?<=(?:env|environ\.get|getenv|define|setdefault)\(["']\w{3,60})["'], ?(?=["'])|(?<=env\.\w{3,60}) (?:\|\||\?\?) (?=["'])|(?<=#define \w{3,60})\s{1,40}(?=")/iy;
/** `name="password" value="x"`, and the same pair in YAML or JSON. */
const VALUE_FIELD = /(?<=(?:name|key)"?[=:] ?["']?[\w.:-]{3,60})["']?,?\s{1,80}"?value"?[=:] ?/iy;
/** `ENV PASSWORD x` and `requirepass x`. */
const DIRECTIVE = /(?<=(?:^|\n)(?:ENV \w{3,60}|requirepass|masterauth)|--password) (?![-=:])/y;
const ELEMENT = />([^<>\s]{1,4096})<\//y;
const QUOTED = /(?:[bru@]|(?:\[\]byte|SecretStr)\()?(\\?["']|`)(?:\1\1)?((?:(?!\1)(?:[^\\\n]|\\.)){0,4096})\1/y;
const WORD = /[^\s"'`;&,<>(){}[\]\\]+/y;
const REST_OF_LINE = /\S+(?:[ \t]{1,40}[^\s#;\\]\S*){0,40}/y;
const STARTS_LINE = /(?<=(?:^|\n)[\s\d|>#+-]{0,80})/y;
/** Inside a URL, a connection string, a flag or a quoted `NAME=value`. */
const STARTS_PAIR = /(?<=[?&;"'])|(?=--)/y;
const BLOCK_SCALAR = /[|>][+-]?[ \t]*\r?\n([ \t]+)/y;
const BLOCK_LINE = /([^\r\n]*)(?:\r?\n([ \t]*))?/y;
/** An alias, a tag, a collection, a formula or a call. */
const NOT_A_LITERAL = /[*&!]{1,2}[A-Za-z_-]{1,60}(?:$|\s)|[{[(`<|>=]|[\w.]{1,60}[([<]/y;

const LONG_WORD = 256;

interface Value {
  start: number;
  text: string;
  /** Whether the syntax leaves no doubt that this is a literal. */
  isLiteral: boolean;
}

function formatOf(path = ''): Format {
  if (TRANSLATION_FILE.test(path)) return 'translation';
  if (YAML_FILE.test(path)) return 'yaml';
  if (SETTINGS_FILE.test(path)) return 'settings';
  return PROSE_FILE.test(path) ? 'prose' : 'code';
}

const holdsSettings = (format: Format): boolean => format === 'yaml' || format === 'settings';

/** How many lines above one can decide whether it holds a secret. */
export function linesThatDecide(path: string): number {
  return formatOf(path) === 'yaml' ? 40 : 1;
}

function blockLines(text: string, offset: number, indent: string): Value[] {
  const lines: Value[] = [];
  for (let start = offset; ;) {
    const [whole, line = '', nextIndent = ''] = matchAt(BLOCK_LINE, text, start)!;
    lines.push({ start, text: line, isLiteral: true });
    if (nextIndent.length < indent.length) return lines;
    start += whole.length;
  }
}

function unquotedValue(text: string, nameStart: number, start: number, format: Format): Value[] {
  const isSettings = holdsSettings(format);
  const isPair = text[start - 1] === '=' && matchAt(STARTS_PAIR, text, nameStart) !== null;
  if ((format === 'code' && !isPair) || matchAt(NOT_A_LITERAL, text, start)) return [];
  const ownsLine = isSettings && matchAt(STARTS_LINE, text, nameStart) !== null;
  const value = matchAt(ownsLine ? REST_OF_LINE : WORD, text, start)?.[0];
  if (!value) return [];
  const endsPair = isPair && /[;&]/.test(text[nameStart - 1] ?? '');
  return [{ start, text: value, isLiteral: isSettings || endsPair }];
}

/** What is assigned to the name that ends at `nameEnd`: nothing, one value, or the lines of a YAML block. */
function valuesOf(text: string, nameStart: number, nameEnd: number, format: Format): Value[] {
  const element = text[nameStart - 1] === '<' ? matchAt(ELEMENT, text, nameEnd)?.[1] : undefined;
  if (element) return [{ start: nameEnd + 1, text: element, isLiteral: true }];
  const link =
    matchAt(ASSIGNMENT, text, nameEnd) ??
    matchAt(ARGUMENT, text, nameEnd) ??
    matchAt(VALUE_FIELD, text, nameEnd) ??
    matchAt(DIRECTIVE, text, nameEnd);
  if (!link) return [];
  const start = nameEnd + link[0].length;
  // In "password=" + x, the quote closes a string.
  const closesString =
    /["']/.test(text[nameStart - 1] ?? '') && !/["']/.test(link[0]) && text[start] === text[nameStart - 1];
  if (closesString) return [];
  const [quoted, quote = '', inner = ''] = matchAt(QUOTED, text, start) ?? [];
  if (quoted) return [{ start: start + quoted.length - quote.length - inner.length, text: inner, isLiteral: true }];
  const block = format === 'yaml' ? matchAt(BLOCK_SCALAR, text, start) : null;
  return block ? blockLines(text, start + block[0].length, block[1]!) : unquotedValue(text, nameStart, start, format);
}

/** Labels and messages, and the code between two strings. */
function readsAsWords(value: string, isSettings: boolean): boolean {
  if (!value.includes(' ')) return value.endsWith(':');
  return /pass(?!\w)|password|secret|key|token/i.test(value) || (!isSettings && /^[^a-z\d]|[.?!:\s]$|[(=]/.test(value));
}

function isSecret({ text, isLiteral }: Value, name: string, isSure: boolean, format: Format): boolean {
  const isSettings = holdsSettings(format);
  if (isPlaceholder(text, name) || readsAsWords(text, isSettings)) return false;
  if (isSure && isLiteral && format !== 'translation') return true;
  const isMemberAccess = !isLiteral && /^[a-z_]\w*(?:\.[a-z_]\w*)+$/i.test(text);
  return (isSure || isSettings || text.length >= 12) && looksGenerated(text) && !isMemberAccess;
}

/** Values given to names such as `password` and `API_KEY`. */
export function findNamedValues(text: string, path?: string): Secret[] {
  const found: Secret[] = [];
  let fileFormat: Format | undefined;
  // A value can hold more names. These two keep it from being read again for each.
  let [longWordEnd, valueEnd] = [0, 0];
  for (const { 0: ending, index } of matchesOf(NAME_END, text)) {
    if (index < longWordEnd) continue;
    const name = (matchAt(NAME_START, text, index)?.[1] ?? '') + ending;
    const words = wordsOf(name).join(' ');
    const isSure = SURE_NAME.test(words);
    if (!isSure && !POSSIBLE_NAME.test(words)) continue;
    const nameEnd = index + ending.length;
    fileFormat ??= formatOf(path);
    const format = fileFormat === 'yaml' && index < valueEnd ? 'settings' : fileFormat;
    for (const value of valuesOf(text, nameEnd - name.length, nameEnd, format)) {
      const end = value.start + value.text.length;
      const kind = /^p/i.test(ending) ? 'PASSWORD' : 'SECRET';
      if (isSecret(value, name, isSure, format)) found.push({ start: value.start, end, kind });
      if (value.text.length > LONG_WORD && /[=:] ?$/.test(text.slice(value.start - 2, value.start))) longWordEnd = end;
      valueEnd = Math.max(valueEnd, end);
    }
  }
  return found;
}
