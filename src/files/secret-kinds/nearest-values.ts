// Finds the literals to which a name is the nearest name: only signs, brackets, tags, types and line breaks lie between.
import { matchAt } from '../../platform/patterns.js';
import { type Format, holdsSettings } from './formats.js';
import { type Extent, indentedLines, lineBefore, type Literal, openQuoteAt, quotedAt, unquotedAt } from './literals.js';

export interface Value extends Literal {
  /** Whether the syntax leaves no doubt that this is a literal, and that it is the name's value. */
  isBound: boolean;
  /** Whether it is an item of a list. */
  isItem?: boolean;
}

/** Where a name stands. */
export interface Place {
  text: string;
  start: number;
  end: number;
  format: Format;
}

const SPACE = String.raw`(?:\s|\\\r?\n|(?<=\s)(?:\/\/|# )[^\n]{0,200}\n|\/\*[^*]{0,200}\*\/){0,200}`;
const sticky = (source: string, flags = ''): RegExp => new RegExp(source, `y${flags}`);

/** What may stand between a name and its sign: the end of a quoted key, an array's brackets or a type. */
const AFTER_NAME =
  /\??: ?[&A-Za-z][\w.<>[\]?'& |]{0,40}?(?=\s=(?!>))|\[\d*\]|\(\)(?= [!=]=)| (?:\[\])?(?:string|byte)| As String|(?:\\?["'`])?[\])}]?/;
const SIGN = sticky(
  String.raw`(?:${AFTER_NAME.source})(?:[ \t]{0,40}|\s{1,80}(?=[=|?]))(=>|<-|[!=]==?|(?:[:?+]|\|\||\?\?)?=(?!~)|:-(?=\S+\})|:(?!:)|\|\||\?\?|or\b|\?:)[ \t]{0,40}`,
);
const GAP = sticky(SPACE);
/** A bracket, or a call or a type around a literal. */
const OPENER = sticky(
  String.raw`(?:new |[&@]|\[\])?([A-Za-z_](?:[\w.!]|::){0,60}(?:<[\w, ]{1,40}>)?(?:\[\])? ?)?([([{])${SPACE}`,
);
/** Calls that only wrap their argument, where others look it up. */
const WRAPPER = /(?:str(?:ing)?|bytes?|\bsecret|from|of|vec!|list|array|set|new|encode|decode|\[\]) ?$/i;
const JOINT = sticky(String.raw`${SPACE}([+.,]?)${SPACE}`);
const MAX_OPENERS = 3;
const MAX_ITEMS = 100;

/** `<password>x<`, and a name and a value that are two fields or elements side by side. */
const ELEMENT = /(?: [^<>\n]{0,100})?>\s{0,80}(?:<!\[CDATA\[)?(?=[^\s<])/y;
const ELEMENT_TEXT = /[^<\r\n]{0,4096}?[^<\s](?=\]\]>|\s{0,80}<\/)/y;
const NEXT_ELEMENT =
  /(?:<\/(?:key|name|param-name)>|["'][^<>\n]{0,80}>)\s{0,200}<(?:string|value|param-value)>|["']>/iy;
const IS_FIELD = /(?<=(?:name|key|id|variable)["']?\s?[=: ] ?["']?)/iy;
const VALUE_FIELD =
  /["']?(?:,| \{)?\s{1,200}(?:(?:type|description)\s*[=:][^\n>]{1,100}?\s{1,80}){0,2}["']?(?:value|default)["']?\s{0,20}[=:] ?/iy;
const FIELD_BEFORE = /(?<=value=["']([^"'\n]{1,256})(["']\s{1,80}(?:name|key)=["']))/iy;
const NEXT_ARGUMENT = sticky(String.raw`\\?["']${SPACE},${SPACE}(?:default ?[=:] ?)?`);
const CALLEE = /(?<=(\w{1,40})\s?\(\s{0,80}["'])/y;
/** Calls that take a name and then its value. */
const SETTER =
  /^(?:define|put|set|add|with|get|fetch|header|config)(?:string|header|value|param\w*|default|ordefault|extra|option)?$|env|property/i;
const BLOCK_SCALAR = /[|>][+-]?(?=[ \t]*\r?\n)/y;
/** An alias, a tag, a collection, a formula or a call. */
const NOT_A_LITERAL = /[*&!]{1,2}[A-Za-z_-]{1,60}(?:$|\s)|[{[(`<|>=#]|\$[({]|[A-Za-z_.]{1,60}[([<]/y;
const LINE_OPENING = /^(?:[\s\d|>#+-]*|\s*(?:export|set|ENV|ARG|SetEnv) +)$/;

const bound = (literals: Literal[], isBound: boolean): Value[] => literals.map((each) => ({ ...each, isBound }));
const after = (pattern: RegExp, text: string, offset: number): number | undefined =>
  matchAt(pattern, text, offset) ? pattern.lastIndex : undefined;

/** In `"password=" + x` the quote opens no value. */
const closesString = ({ text, start, format }: Place, offset: number): boolean =>
  matchAt(/["'`][\s+,.;:)\]}%>]/y, text, offset) !== undefined && openQuoteAt(text, start, format) === text[offset];

/** The strings that an expression starts with: one, its continuations, or the items of a list. */
function stringsAt(text: string, offset: number, isBound: boolean): Value[] {
  let at = after(GAP, text, offset)!;
  let isList = false;
  let isWrapped = false;
  for (let depth = 0; depth < MAX_OPENERS && !quotedAt(text, at); depth++) {
    const [opener, callee, bracket] = matchAt(OPENER, text, at) ?? [];
    if (!opener) return [];
    if (callee ? !WRAPPER.test(callee) : bracket === '{') isBound = false;
    isList = bracket !== '(' || /(?:of|list|array) ?$/i.test(callee ?? '');
    isWrapped = true;
    at += opener.length;
  }
  const values: Value[] = [];
  for (let strings = quotedAt(text, at); strings && values.length < MAX_ITEMS; strings = quotedAt(text, at)) {
    const { end } = strings[0]!;
    // The key of an object is a nearer name.
    if ((isWrapped || at > offset) && matchAt(/ ?(?::|=>)/y, text, end) && !matchAt(/ : /y, text, end)) break;
    values.push(...bound(strings, isBound));
    const [joint = '', sign] = matchAt(JOINT, text, end) ?? [];
    if (sign === ',' ? !isList : !sign && !isWrapped) break;
    at = end + joint.length;
  }
  return isList ? values.map((value) => ({ ...value, isItem: true })) : values;
}

/** A YAML value on the lines below its key: a block of text, a wrapped scalar or a list of scalars. */
function yamlBelow({ text, start }: Place, offset: number): Value[] {
  const column = (lineBefore(text, start) ?? '').replace(/["']$/, '').length;
  const block = after(BLOCK_SCALAR, text, offset);
  if (block) return bound([...indentedLines(text, block, column + 1)], true);
  const values: Value[] = [];
  for (const line of indentedLines(text, offset, column)) {
    const dash = /^- +/.exec(line.text)?.[0].length ?? 0;
    const isDeeper = (lineBefore(text, line.start)?.length ?? 0) > column;
    if ((!dash && !isDeeper) || /:(?:\s|$)/.test(line.text) || matchAt(NOT_A_LITERAL, text, line.start + dash)) break;
    // A list under `secrets` names them, as in a Compose file.
    values.push(...bound(quotedAt(text, line.start + dash) ?? unquotedAt(text, line.start + dash, 'line'), !dash));
  }
  return values;
}

function unquotedValue(place: Place, offset: number, sign: string): Value[] {
  const { text, start, end, format } = place;
  if (matchAt(NOT_A_LITERAL, text, offset)) return [];
  const line = lineBefore(text, start);
  const opensLine =
    line !== undefined && LINE_OPENING.test(line.replace(/["']$/, text[end] === line.at(-1) ? '' : '$&'));
  const isTight = sign === '=' && offset === end + 1;
  const isVariable = isTight && !/[a-z]/.test(text.slice(start, end));
  const value = (extent: Extent, isBound: boolean): Value[] => bound(unquotedAt(text, offset, extent), isBound);
  // A default, as in `${PASSWORD:-x}`.
  if (text.startsWith('${', start - 2) && sign[0] === ':' && /[^\s+?]/.test(text[end + 1]!)) return value('word', true);
  if (format === 'code') {
    if (isTight && (openQuoteAt(text, start, format) || /[?&;-]/.test(text[start - 1] ?? '')))
      return value('word', true);
    // In a comment or a string of many lines. An identifier does not look generated.
    const isAside = (isVariable && opensLine) || /^\s*(?:\/\/|#|\*|--)/.test(line ?? '');
    return isAside ? value('word', false) : [];
  }
  // An image's tag, or the shell's `${NAME:+other}`.
  if (sign === ':' && offset === end + 1 && !opensLine) return [];
  const isCommand = isTight && (format !== 'settings' || !opensLine);
  if (isCommand) {
    const isInString = /[?&;]/.test(text[start - 1] ?? '') || openQuoteAt(text, start, format);
    const isAlone = opensLine && matchAt(/\S+[ \t]*(?:\r?\n|$)/y, text, offset) && format !== 'shell';
    const isBound = holdsSettings(format) || isVariable || Boolean(isInString) || /\w=[^\s,]+ $/.test(line ?? '');
    return value(isInString ? 'word' : isAlone && isBound ? 'line' : isBound ? 'shell word' : 'word', isBound);
  }
  if (!holdsSettings(format)) return value('word', false);
  return opensLine ? value('line', true) : value('word', sign === ':' && /[{,] ?["']?$/.test(line ?? ','));
}

function assigned(place: Place, offset: number, sign: string): Value[] {
  const { text, start, end, format } = place;
  const isAssignment = !/^[!=]=/.test(sign);
  if (!/["'`]/.test(text.slice(end, offset)) && closesString(place, offset)) return [];
  // In `a ? "password" : "text"` the colon parts two choices.
  if (sign === ':' && /\?\s+["'`]?$/.test(text.slice(Math.max(0, start - 4), start))) return [];
  const endsLine = matchAt(/\r?\n|$/y, text, offset) !== undefined;
  if (format === 'yaml' && sign === ':' && (endsLine || matchAt(BLOCK_SCALAR, text, offset)))
    return yamlBelow(place, offset);
  if (endsLine && (holdsSettings(format) || (sign === ':' && !matchAt(/\s+(?:"(?!"")|'(?!'')|\[)/y, text, offset))))
    return [];
  const strings = stringsAt(text, offset, isAssignment && (sign.length < 2 || sign.includes('=') || isFallback(place)));
  return strings.length > 0 || !isAssignment || /^[|?o]/.test(sign.replace('?=', ''))
    ? strings
    : unquotedValue(place, offset, sign);
}

/** `env.PASSWORD || "x"` gives a default, where `password || "none given"` may not. */
const isFallback = ({ text, start, end }: Place): boolean => /[A-Z]{3}$/.test(text.slice(start, end));

function inMarkup({ text, start, end }: Place): Value[] | undefined {
  const offset = after(text[start - 1] === '<' ? ELEMENT : NEXT_ELEMENT, text, end);
  const isNamed = text[start - 1] === '<' || text[start - 1] === '>' || matchAt(IS_FIELD, text, start);
  const content = offset && isNamed ? matchAt(ELEMENT_TEXT, text, offset)?.[0] : undefined;
  // The text of `<label id="password">` is no value.
  const isBound = !/["']>$/.test(text.slice(end, offset));
  return content ? [{ start: offset!, text: content, end: offset! + content.length, isBound }] : undefined;
}

function inField(place: Place): Value[] | undefined {
  const { text, start, end, format } = place;
  if (!matchAt(IS_FIELD, text, start)) return undefined;
  const offset = after(VALUE_FIELD, text, end);
  if (offset) {
    const isPlain = format === 'yaml' && !matchAt(NOT_A_LITERAL, text, offset);
    const extent = text.slice(end, offset).includes('\n') ? 'line' : 'word';
    return bound(quotedAt(text, offset) ?? (isPlain ? unquotedAt(text, offset, extent) : []), true);
  }
  const [, value, between = ''] = matchAt(FIELD_BEFORE, text, start) ?? [];
  const valueEnd = start - between.length;
  return value ? [{ start: valueEnd - value.length, text: value, end: valueEnd, isBound: true }] : undefined;
}

/** `put("password", "x")`, `setPassword("x")`, `storePassword "x"`, `PASSWORD 'x'` and `--password x`. */
function sideBySide({ text, start, end, format }: Place): Value[] {
  const name = text.slice(start, end);
  const argument =
    /["']/.test(text[start - 1] ?? '') || text[start - 1] === '-' ? after(NEXT_ARGUMENT, text, end) : undefined;
  if (argument) {
    const isSet = text[start - 1] === '-' || SETTER.test(matchAt(CALLEE, text, start)?.[1] ?? '');
    const strings = quotedAt(text, argument) ?? [];
    return strings[0]?.text.startsWith('--') ? [] : bound(strings, isSet);
  }
  if (text[end] === '(') return stringsAt(text, end, /(?:^|\.)(?:(?:set|with)\w+|password|secret|apiKey)$/i.test(name));
  const offset = after(/(?: (?:WITH \w+ )?BY)?[ \t]{1,40}(?=\S)|\s{1,80}(?=')/iy, text, end);
  if (!offset) return [];
  const line = lineBefore(text, start) ?? '?';
  const isFlag = line.endsWith('--');
  const isStatement = isFlag || /^\s*(?:#\s*define +|ENV +|SetEnv +)?$/.test(line);
  const strings = quotedAt(text, offset);
  if (strings) {
    if (closesString({ text, start, end, format }, offset)) return [];
    return bound(
      strings,
      isStatement || /^(?:PASSWORD|IDENTIFIED)$/.test(name) || /\b(?:user|role|login)\b/i.test(line),
    );
  }
  if (
    !isStatement ||
    (format === 'code' && !isFlag) ||
    matchAt(/[-=:]/y, text, offset) ||
    matchAt(NOT_A_LITERAL, text, offset)
  )
    return [];
  const isLast = matchAt(/\S+[ \t]*(?:\r?\n|$)/y, text, offset) !== undefined;
  const isBound = isFlag ? holdsSettings(format) : isLast && (format === 'settings' || /^\s*\w/.test(line));
  return bound(unquotedAt(text, offset, format === 'code' ? 'word' : 'shell word'), isBound);
}

export function nearestValues(place: Place): Value[] {
  const { text, end } = place;
  const [link, sign] = matchAt(SIGN, text, end) ?? [];
  if (link) return assigned(place, end + link.length, sign!);
  return inField(place) ?? inMarkup(place) ?? sideBySide(place);
}
