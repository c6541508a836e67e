import { readdirSync, readFileSync } from 'node:fs';
import { type FileFacts, qualifiedName } from '../syntax/facts.js';

const FOLDER = new URL('outlines/', import.meta.url);
const DIVIDER = '==== outline\n';

/** Each file in outlines/ is a source file, a divider, and its outline as `printOutline` writes it. */
export const fixtures = readdirSync(FOLDER).map((file) => {
  const [source = '', outline = ''] = readFileSync(new URL(file, FOLDER), 'utf8')
    .replaceAll('\r\n', '\n')
    .split(DIVIDER);
  return { path: file.replace(/\.fixture$/, ''), source, outline };
});

/** A symbol a line: `lead<start-end kind name form | signature -- doc`. `+` marks an export. */
export function printOutline({ language, gap, symbols }: FileFacts) {
  const lines = symbols.map(({ leadLine, startLine, endLine, kind, exported, form, signature, doc }, index) => {
    const range = `${leadLine < startLine ? `${leadLine}<` : ''}${startLine}${endLine > startLine ? `-${endLine}` : ''}`;
    const name = `${exported ? '+' : ''}${qualifiedName(symbols, index)}${form ? ` (${form})` : ''}`;
    return `${range} ${kind} ${name} | ${signature}${doc ? ` -- ${doc}` : ''}\n`;
  });
  return `${language}${gap ? `, ${gap.kind} at ${gap.line}` : ''}\n${lines.join('')}`;
}
