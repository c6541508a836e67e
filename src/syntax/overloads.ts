/** Tells the overloads of a name apart by a parameter list, as in `Cache.put(String, int)`. */
import { escapeRegex } from '../files/bounded-regex.js';
import { qualifiedName, type SymbolFacts } from './facts.js';

const withoutSpaces = (texts: string[]): string => texts.join().replace(/\s/g, '');

/** `put(String, int)` as a name and the text of its parameters. */
export function splitParameters(written: string): { name: string; parameters?: string } {
  for (let at = written.length - 1, depth = 0; written.endsWith(')') && at > 0; at--) {
    depth += Number(written[at] === ')') - Number(written[at] === '(');
    if (depth > 0) continue;
    const name = written.slice(0, at);
    return name.endsWith('operator') ? { name: written } : { name, parameters: written.slice(at + 1, -1) };
  }
  return { name: written };
}

/** The items of a list whose opening bracket is just before `text`. */
export function itemsOf(text: string): string[] {
  const items = [''];
  let depth = 0;
  for (const token of text.match(/[-=]>|[^]/g) ?? []) {
    depth += Number('([{<'.includes(token)) - Number(')]}>'.includes(token));
    if (depth < 0) break;
    if (token === ',' && depth === 0) items.push('');
    else items[items.length - 1] += token;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** Without its name, default and annotations, which an edit may change while the overload stays. */
function typeOf(parameter: string): string {
  const bare = parameter.replace(/\s*=(?!>).*|^(?:(?:@[\w.]+(?:\(.*?\))?|\[.*?\]|final\b)\s*)+/g, '');
  return /^[\w ]+\?? ?:(?!:)\s*(.*)/.exec(bare)?.[1] ?? bare.replace(/(?<=[\s*&])\w+(?=(?:\[\w*\])*$)/, '').trim();
}

function parameterTypes({ name, signature }: SymbolFacts): string[] {
  const opening = new RegExp(`(?<![\\w@])${escapeRegex(name)}\\s*(?:<[^()]*>|\\[[^()]*\\])?\\(`).exec(signature);
  return opening ? itemsOf(signature.slice(opening.index + opening[0].length)).map(typeOf) : [];
}

/** A symbol's qualified name, with the types of its parameters if a namesake in the file takes others. */
export function overloadName(symbols: readonly SymbolFacts[], index: number): string {
  const symbol = symbols[index]!;
  const name = qualifiedName(symbols, index);
  const namesakes = symbols.filter((each, at) => each.name === symbol.name && qualifiedName(symbols, at) === name);
  if (namesakes.length < 2) return name;
  const types = parameterTypes(symbol);
  const isOverloaded = namesakes.some((each) => withoutSpaces(parameterTypes(each)) !== withoutSpaces(types));
  return isOverloaded ? `${name}(${types.join(', ')})` : name;
}

/** Those with these parameters, else those with as many, else all: a list that has gone stale still finds the name. */
export function pickOverloads(symbols: readonly SymbolFacts[], indexes: number[], parameters: string): number[] {
  const written = itemsOf(parameters);
  const tests: ((types: string[]) => boolean)[] = [
    (types) => withoutSpaces(types) === withoutSpaces(written),
    (types) => withoutSpaces(types) === withoutSpaces(written.map(typeOf)),
    (types) => types.length === written.length,
  ];
  const picks = tests.map((test) => indexes.filter((index) => test(parameterTypes(symbols[index]!))));
  return picks.find(({ length }) => length > 0) ?? indexes;
}
