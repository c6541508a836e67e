import { sumOf } from '../../platform/collections.js';
import { nameOf } from '../../files/paths.js';
import type { SymbolKind } from '../../syntax/facts.js';
import { entryOf, type Scan } from '../../syntax/language.js';
import type { Lines } from '../../syntax/lines.js';
import { Field } from '../../syntax/uses/facts.js';
import { endOf, isWord, Scanner, type Token } from '../shared/scanner.js';
import { hclTokens } from './tokens.js';

const BLOCKS: Record<string, [SymbolKind, owner?: string]> = {
  resource: ['constant'],
  data: ['constant', 'data'],
  ephemeral: ['constant', 'ephemeral'],
  variable: ['variable', 'var'],
  output: ['variable', 'output'],
  module: ['module', 'module'],
};
/** A resource's type has its provider's name and a `_` in it. */
const ADDRESS_START = /^(?:var|local|module|data|ephemeral|\w+_[\w-]+)$/;
const META_ARGUMENT = /^(?:source|version|count|for_each|providers|depends_on)$/;
const VARIABLE = /^"?([A-Z][A-Z\d]*_[A-Z\d_]+)"?$/;

const depthChange = ({ text }: Token): number => Number(/^(?:\$?\{|[([])$/.test(text)) - Number(/^[)\]}]$/.test(text));
const unquoted = ({ text, at }: Token): Token =>
  text.startsWith('"') ? { text: text.slice(1, -1), at: at + 1 } : { text, at };

/** An attribute or a block each: they end at a line break outside brackets. */
function itemsOf(tokens: Token[]): Token[][] {
  const items: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth = Math.max(0, depth + depthChange(token));
    if (token.text === '\n' && depth === 0) items.push([]);
    else items.at(-1)!.push(token);
  }
  return items.filter((item) => item.length > 0);
}

function readUses(tokens: Token[], out: Scanner): void {
  tokens.forEach((token, position) => {
    const [before, after] = [tokens[position - 1]?.text, tokens[position + 1]?.text];
    const variable = VARIABLE.exec(token.text)?.[1];
    if (variable && (after === '=' || (before === '=' && tokens[position - 2]?.text === 'name')))
      out.key('provides', 'config', variable, token.at);
    if (before === '.' || after !== '.' || !ADDRESS_START.test(token.text)) return;
    const length = /^(?:data|ephemeral)$/.test(token.text) ? 5 : 3;
    const parts = tokens.slice(position, position + length);
    if (parts.length < length || !parts.every((part, at) => (at % 2 ? part.text === '.' : isWord(part)))) return;
    const address = out.named(parts.map(({ text }) => text).join(''));
    out.use(parts.at(-1)!, address);
    if (token.text !== 'module') return;
    const rest = tokens.slice(position + length, position + length + 20);
    const [dot, output] = rest.slice(rest[0]?.text === '[' ? rest.findIndex(({ text }) => text === ']') + 1 : 0);
    if (dot?.text === '.' && isWord(output)) out.use(output, out.memberOf(address, `output.${output.text}`));
  });
}

/** The arguments of a module's call set that module's variables. */
function readModuleCall(declaration: number, body: Token[], out: Scanner): void {
  const attributes = itemsOf(body).filter((item) => item[1]?.text === '=');
  const source = attributes.find(([name]) => name!.text === 'source')?.[2];
  if (!source) return;
  const module = out.module(unquoted(source), nameOf(unquoted(source).text.replace(/\/+$/, '')));
  out.set(declaration, Field.Type, module);
  for (const [name] of attributes)
    if (!META_ARGUMENT.test(name!.text)) out.use(name!, out.memberOf(module, `var.${name!.text}`));
}

function readAttribute(item: Token[], out: Scanner, owner?: string): void {
  const [name] = item as [Token];
  const firstLine = item.find(({ text }) => text === '\n')?.at ?? endOf(item.at(-1)!);
  out.open({ kind: 'constant', name, start: name.at, end: firstLine, owner });
  readUses(item, out);
  out.close(endOf(item.at(-1)!));
}

function readItem(item: Token[], out: Scanner): void {
  const [first] = item as [Token];
  if (isWord(first) && item[1]?.text === '=') return readAttribute(item, out);
  const brace = item.findIndex(({ text }) => text === '{');
  if (brace < 1 || sumOf(item, depthChange) !== 0) out.giveUp('syntax not understood', first.at);
  if (brace < 1) return;
  const [labels, body] = [item.slice(1, brace).map(unquoted), item.slice(brace + 1, -1)];
  if (first.text === 'locals') return itemsOf(body).forEach((local) => readAttribute(local, out, 'local'));
  const [kind, prefix] = (labels.length > 0 && entryOf(BLOCKS, first.text)) || ['section', labels[0] && first.text];
  const owner = [prefix, ...labels.slice(0, -1).map(({ text }) => text)].filter(Boolean).join('.') || undefined;
  const declaration = out.open({ kind, name: labels.at(-1) ?? first, start: first.at, end: item[brace]!.at, owner });
  if (kind === 'module') readModuleCall(declaration, body, out);
  readUses(body, out);
  out.close(endOf(item.at(-1)!));
}

export function scanTerraform(text: string, lines: Lines): Scan {
  const out = new Scanner('terraform', text, lines, /^\s*(?:#|\/\/|\/?\*)/);
  for (const item of itemsOf(hclTokens(text))) readItem(item, out);
  return out.finish();
}
