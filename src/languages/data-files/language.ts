/** The top-level keys of JSON, YAML, TOML and properties. A scan finds them in broken and templated files too. */
import { splitLines } from '../../files/text.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import type { ScannedLanguage } from '../../syntax/language.js';
import type { Lines } from '../../syntax/lines.js';
import { unquoted } from '../../syntax/outline-rules.js';
import { entryAt } from '../../syntax/scanned.js';
import { flatSettings, nestedSettings } from './settings.js';

const JSON_TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)|[{}[\],]|[^\s"{}[\],:/]+/g;
const YAML_KEY = /^("[^"]*"|'[^']*'|[^\s#'"{[%&*!|>?-][^#]*?|-\S[^#]*?):(?:\s|$)/;
const PROPERTY = /^(?:export +)?([\w.-]+)\s*[=:]/;
const TOML_TABLE = /^\s*\[\[?([^[\]]+)\]\]?\s*(?:#|$)/;
const TOML_KEY = /^\s*((?:[\w.-]|"[^"]*"|'[^']*')+)\s*=/;
const TOML_TOKEN = /"""|'''|"(?:[^"\\]|\\.)*"?|'[^']*'?|#.*|[[\]{}]/g;

function jsonKeys(text: string, lines: Lines): SymbolFacts[] {
  const symbols: SymbolFacts[] = [];
  let depth = 0;
  let key: { name: string; start: number } | undefined;
  let valueEnd = 0;
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    if (token[0] === '/') continue;
    if (depth === 0 && token !== '{') break;
    if (depth === 1 && (token === ',' || token === '}')) {
      if (key) symbols.push(jsonKey(text, lines, key, valueEnd));
      key = undefined;
    } else if (depth === 1) {
      key ??= { name: unquoted(token), start: index };
    }
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
    valueEnd = index + token.length;
  }
  return key ? [...symbols, jsonKey(text, lines, key, valueEnd)] : symbols;
}

function jsonKey(
  text: string,
  lines: Lines,
  { name, start }: { name: string; start: number },
  end: number,
): SymbolFacts {
  const line = lines.lineAt(start);
  const endLine = lines.lineAt(end - 1);
  const entry = entryAt('key', name, line, text.slice(start, endLine > line ? lines.startOf(line + 1) : end));
  return { ...entry, endLine, nameColumn: entry.nameColumn + start - lines.startOf(line) };
}

/** Each key runs to the last line of content before the next one, and owns the comments right above it. */
function keysByLine(text: string, keyOf: (line: string) => string | undefined): SymbolFacts[] {
  const symbols: SymbolFacts[] = [];
  let comments = 0;
  splitLines(text).forEach((line, index) => {
    const name = keyOf(line);
    const last = symbols.at(-1);
    if (name)
      symbols.push({ ...entryAt('key', unquoted(name.trim()), index + 1, line), leadLine: index + 1 - comments });
    else if (last && !/^(\s*$|#|---|\.\.\.)/.test(line)) last.endLine = index + 1;
    comments = line.startsWith('#') ? comments + 1 : 0;
  });
  return symbols;
}

/** Tables, and the keys before the first one. Lines inside a long string or array hold neither. */
function tomlKeys(text: string): SymbolFacts[] {
  let quote: string | undefined;
  let depth = 0;
  let isInTable = false;
  return keysByLine(text, (line) => {
    const isInValue = quote !== undefined || depth > 0;
    const table = isInValue ? undefined : TOML_TABLE.exec(line)?.[1];
    isInTable ||= table !== undefined;
    const code = quote ? line.split(quote).slice(1).join(quote) : line;
    if (quote && line.includes(quote)) quote = undefined;
    for (const token of code.replace(/("""|''').*?\1/g, '').match(TOML_TOKEN) ?? []) {
      if (quote) break;
      if (token === '"""' || token === "'''") quote = token;
      else if ('[{'.includes(token)) depth++;
      else if (']}'.includes(token)) depth--;
    }
    return table ?? (isInValue || isInTable ? undefined : TOML_KEY.exec(line)?.[1]);
  });
}

export const json: ScannedLanguage = {
  id: 'json',
  extensions: ['.json', '.jsonc'],
  scan: jsonKeys,
  scanKeys: nestedSettings,
};
export const toml: ScannedLanguage = { id: 'toml', extensions: ['.toml'], scan: tomlKeys };
export const yaml: ScannedLanguage = {
  id: 'yaml',
  extensions: ['.yaml', '.yml'],
  scan: (text) => keysByLine(text, (line) => YAML_KEY.exec(line)?.[1]),
  scanKeys: nestedSettings,
};
export const properties: ScannedLanguage = {
  id: 'properties',
  extensions: ['.properties'],
  fileNames: [
    '.env.example',
    '.env.sample',
    '.env.template',
    '.env.dist',
    '.env.defaults',
    'example.env',
    'sample.env',
  ],
  scan: (text) => keysByLine(text, (line) => PROPERTY.exec(line)?.[1]),
  scanKeys: flatSettings,
};
