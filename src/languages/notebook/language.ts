import { blank } from '../../syntax/lines.js';
import type { ParsedEntry } from '../entry.js';
import { python } from '../python/language.js';
import { cellsAsSource } from './cells.js';

/** IPython's own lines. After the magics that time a statement, that statement is Python. */
const MAGIC =
  /^([ \t]*)(?:(%(?:time|timeit|prun)(?: +-\w+(?: +\d+)?)* +)|((?:\w+ *= *)?(?:%{1,2}[a-z]|![^=]).*|\?\??[\w.]+|[\w.]+\?\??)$)/gm;

function withoutMagics(text: string): string {
  return text.replace(MAGIC, (_, indent: string, prefix?: string, line?: string) =>
    // What is left keeps the indentation, and a block keeps its body.
    prefix ? `${indent}0;${blank(prefix.slice(2))}` : `${indent}0${blank(line!.slice(1))}`,
  );
}

export const notebook: ParsedEntry = {
  ...python,
  id: 'notebook',
  extensions: ['.ipynb'],
  interpreters: undefined,
  tests: undefined,
  hasOtherCode: true,
  sourceIn: cellsAsSource,
  outline: async () => ({ ...(await python.outline()), prepare: withoutMagics }),
};
