// Parses text that no index holds, off the thread that serves requests.
import { Extractor } from '../../languages/extractor.js';
import { sourceOf } from '../../store/file-content.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import type { ProjectLanguages } from '../../syntax/language.js';
import { maskSecrets } from '../../files/secrets.js';
import {
  compareOutlines,
  type Comparison,
  CONTEXT,
  EMPTY_OUTLINE,
  type Outline,
  outlineOf,
} from './compare-versions.js';
import { splitLines } from '../../files/text.js';
import { type Hunk, hunkOf, numbered } from './hunks.js';
import { type Prose, proseOf } from './prose.js';

const extractor = new Extractor();

interface Task {
  path: string;
  languages: ProjectLanguages;
}

type Versions = { path: string; before: string; after: string };

const masked = ({ path, before, after }: Versions): string[] =>
  [before, after].map((text) => maskSecrets(sourceOf(text, path).replaceAll('\r\n', '\n'), path));

/** For a file that is not compared by symbol. */
export function compareLines(task: Versions): Hunk | undefined {
  const [before = [], after = []] = masked(task).map((text) => numbered(splitLines(text)));
  return hunkOf(before, after, task.path, CONTEXT.other);
}

/** Undefined if either version could not be parsed. An empty text stands for no file. */
export async function compare(task: Task & Versions): Promise<Comparison | undefined> {
  const texts = masked(task);
  const outlines: Outline[] = [];
  for (const text of texts) {
    const extraction = text ? await extractor.extract(task.path, text, task.languages) : undefined;
    if (extraction && !extraction.parsed) return undefined;
    outlines.push(extraction ? outlineOf(text, extraction) : EMPTY_OUTLINE);
  }
  const comparison = compareOutlines(outlines[0]!, outlines[1]!, task.path);
  const isSecretChanged = texts[0] === texts[1] && task.before.replaceAll('\r', '') !== task.after.replaceAll('\r', '');
  return { ...comparison, isTopLevelChanged: comparison.isTopLevelChanged || isSecretChanged };
}

export async function prose({ path, text, languages }: Task & { text: string }): Promise<Prose[] | undefined> {
  return proseOf(await extractor.extract(path, text, languages));
}

export async function symbols({ path, text, languages }: Task & { text: string }): Promise<SymbolFacts[]> {
  return (await extractor.extract(path, maskSecrets(sourceOf(text, path), path), languages)).facts.symbols;
}

// Piscina loads the default export when it starts a thread.
export default compare;
