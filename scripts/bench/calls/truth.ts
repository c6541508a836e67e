import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';

/** Paths are from the corpus's folder, with forward slashes. Lines count from 1 and are those of names. */
export interface TrueCall {
  path: string;
  line: number;
  /** The called name as it is written. */
  name: string;
  /** `path:line` of each declaration that the compiler gives: any of them is a right answer. */
  targets: string[];
  /** Set if the compiler names no definition: `variable` is a local or a parameter, `untyped` a receiver it cannot type. */
  undecided?: 'variable' | 'untyped';
}

/** What a compiler says about a corpus. A call into a library is left out, so an edge from it counts as wrong. */
export interface Truth {
  /** The files that it checked. Sites in others are not scored. */
  files: string[];
  calls: TrueCall[];
}

/** The default export of each file in `truth/`. The file's name is the language's. */
export type TruthMaker = (folder: string) => Promise<Truth> | Truth;

export function sourceFiles(folder: string, name: RegExp): string[] {
  const walk = (parent: string): string[] =>
    readdirSync(parent, { withFileTypes: true }).flatMap((entry) => {
      const path = join(parent, entry.name);
      if (entry.isDirectory()) return /^(?:\.|node_modules$)/.test(entry.name) ? [] : walk(path);
      return entry.isFile() && name.test(entry.name) ? [path] : [];
    });
  return walk(folder);
}

export function pathIn(folder: string, path: string): string {
  return relative(folder, path).replaceAll('\\', '/');
}

/** Compilers are slow, so the truth is kept in the temporary folder. Delete it there after changing a corpus or a maker. */
export async function truthOf(language: string, folder: string): Promise<Truth> {
  const cache = join(tmpdir(), 'call-truth');
  const path = join(
    cache,
    `${language}-${basename(folder)}-${createHash('sha1').update(folder).digest('hex').slice(0, 8)}.json`,
  );
  if (!existsSync(path)) {
    const { default: make } = (await import(`./truth/${language}.ts`)) as { default: TruthMaker };
    mkdirSync(cache, { recursive: true });
    writeFileSync(path, JSON.stringify(await make(folder)));
  }
  return JSON.parse(readFileSync(path, 'utf8')) as Truth;
}
