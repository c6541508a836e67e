/** Outlines as text, at each level of detail. */
import { counted } from '../../platform/wording.js';
import type { FileOutline, OutlineSymbol } from './outline.js';

/** From least to most. `members` keeps the signatures of what has members, and lists the rest by name. */
export const DETAILS = ['names', 'members', 'signatures', 'docs'] as const;
export type Detail = (typeof DETAILS)[number];

const MAX_IMPORTS = 10;
const INDENT = '  ';

export const lineRange = ({ startLine, endLine }: { startLine: number; endLine: number }): string =>
  endLine > startLine ? `${startLine}-${endLine}` : `${startLine}`;

function heading({ path, language, lineCount, problem }: FileOutline): string {
  const size = lineCount === undefined ? '' : `, ${counted(lineCount, 'line')}`;
  return `${path} (${language}${size}${problem ? `; ${problem}` : ''})`;
}

function importsLine({ imports = [] }: FileOutline): string[] {
  const more = imports.length > MAX_IMPORTS ? `, and ${imports.length - MAX_IMPORTS} more` : '';
  return imports.length > 0 ? [`imports: ${imports.slice(0, MAX_IMPORTS).join(', ')}${more}`] : [];
}

function signatureLine(symbol: OutlineSymbol, detail: Detail): string {
  const { name, signature, doc, form } = symbol;
  const isNamed = symbol.kind === 'test' || signature.includes(name);
  const mark = form === 'implementation' ? ' [implementation]' : '';
  return `${lineRange(symbol)} ${isNamed ? '' : `${name}: `}${signature}${mark}${doc && detail === 'docs' ? ` -- ${doc}` : ''}`;
}

export function nameList(symbols: OutlineSymbol[]): string {
  return symbols
    .map(({ name, kind, owner, startLine, children }) => {
      const label = kind === 'test' || kind === 'section' ? JSON.stringify(name) : owner ? `${owner}.${name}` : name;
      const members = children.map((child) => (child.owner === name ? { ...child, owner: undefined } : child));
      return `${label} ${startLine}${members.length > 0 ? ` {${nameList(members)}}` : ''}`;
    })
    .join(', ');
}

function addLines(lines: string[], symbols: OutlineSymbol[], detail: Detail, indent: string): void {
  let previous: string | undefined;
  for (const symbol of symbols) {
    const line = indent + signatureLine(symbol, detail);
    // `int width, height` is two symbols and one line.
    if (line !== previous) lines.push(line);
    previous = line;
    const { children, kind } = symbol;
    if (kind === 'namespace') addLines(lines, children, detail, indent);
    else if (detail !== 'members') addLines(lines, children, detail, indent + INDENT);
    else if (children.length > 0) lines.push(indent + INDENT + nameList(children));
  }
}

export function renderOutline(file: FileOutline, detail: Detail): string {
  const lines = [heading(file), ...importsLine(file)];
  if (detail !== 'names') addLines(lines, file.symbols, detail, '');
  else if (file.symbols.length > 0) lines.push(nameList(file.symbols));
  return lines.join('\n');
}

export function renderOutlines(files: FileOutline[], detail: Detail): string {
  return files.map((file) => renderOutline(file, detail)).join(detail === 'names' ? '\n' : '\n\n');
}
