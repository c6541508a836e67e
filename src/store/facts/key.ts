import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { languageOf } from '../../languages/all.js';
import { dialectOf } from '../../languages/extractor.js';
import { bundledFile } from '../../platform/package-info.js';
import type { ProjectLanguages } from '../../syntax/language.js';

/** By language id. The build writes them. */
const versions: Record<string, string> = JSON.parse(readFileSync(bundledFile('extractors.json'), 'utf8'));

/**
 * Stands for all that facts depend on. The text is the masked one, so a change in masking renews just the files that it
 * touches. Undefined for a project's own grammar, whose facts are not shared.
 */
export function factsKey(path: string, text: string, project: ProjectLanguages): Uint8Array | undefined {
  const language = dialectOf(path, text, project);
  if (!language && languageOf(path, project)) return undefined;
  const id = language?.id ?? 'text';
  const grammar = language && 'grammar' in language ? language.grammar.name : '';
  return hash('sha256', `${id} ${grammar} ${versions[id]}\n${text}`, 'buffer');
}
