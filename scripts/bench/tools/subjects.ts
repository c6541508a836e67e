import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { sourceFiles } from '../corpus-copy.js';
import type { Product } from '../product.js';

const GOLDEN_STEP = 0.618033;
const MIN_NAME_CHARS = 8;
const MIN_LINES = 5;
const NOT_PRODUCT_CODE = /test|spec|example|vendor|fixture|\.pb\./i;

/** A function that calls are made about. */
export interface Subject {
  folder: string;
  path: string;
  absolutePath: string;
  extension: string;
  name: string;
  identifier: string;
  /** The line that holds its name. */
  line: number;
  /** The first 80 lines of its file, or all. */
  endLine: number;
  words: string;
}

interface Outlined {
  name: string;
  kind: string;
  startLine: number;
  endLine: number;
  children: Outlined[];
}

function functionsIn(symbols: Outlined[], owner = ''): (Outlined & { qualifiedName: string })[] {
  return symbols.flatMap((symbol) =>
    /function|method/.test(symbol.kind)
      ? [{ ...symbol, qualifiedName: owner + symbol.name }]
      : functionsIn(symbol.children, `${owner}${symbol.name}.`),
  );
}

/** Functions from files spread evenly over a repository, so that none is chosen for being quick. */
export async function pickSubjects(product: Product, folder: string, count: number): Promise<Subject[]> {
  const files = sourceFiles(folder).filter((path) => !NOT_PRODUCT_CODE.test(path));
  const subjects = new Map<string, Subject>();
  for (let step = 1; subjects.size < count && step < count * 8; step++) {
    const path = files[Math.floor(((step * GOLDEN_STEP) % 1) * files.length)]!;
    const outline = await product.data<{ files: { symbols: Outlined[] }[] }>('smart_outline', { file_path: path });
    const fitting = functionsIn(outline.files[0]?.symbols ?? []).filter(
      ({ name, startLine, endLine }) =>
        /^\w+$/.test(name) && name.length >= MIN_NAME_CHARS && endLine - startLine >= MIN_LINES,
    );
    const found = fitting[step % fitting.length];
    if (!found) continue;
    const { name, startLine, qualifiedName } = found;
    const absolutePath = join(folder, path);
    const lines = readFileSync(absolutePath, 'utf8').trimEnd().split('\n');
    const declares = new RegExp(`^[^/#*]*\\b${name}\\b|^\\w.*\\*${name}\\b`);
    const line = lines.findIndex((text, at) => at + 1 >= startLine && declares.test(text)) + 1;
    if (line === 0 || line > found.endLine) continue;
    subjects.set(name, {
      folder,
      path,
      absolutePath,
      extension: extname(path),
      name,
      identifier: `${folder.split('/').at(-1)}::${path}::${qualifiedName}`,
      line,
      endLine: Math.min(80, lines.length),
      words: name
        .replace(/_+|(?<=[a-z])(?=[A-Z])/g, ' ')
        .trim()
        .toLowerCase(),
    });
  }
  return [...subjects.values()];
}
