import { LRUCache } from 'lru-cache';
import { languageWithId } from '../../languages/all.js';
import type { ParsedEntry } from '../../languages/entry.js';
import { Lines } from '../../syntax/lines.js';
import { Translation } from '../../syntax/translation.js';
import { compilePattern } from './compile.js';
import { loadGrammar } from './engine.js';
import { findMatches } from './match.js';
import type { Compiled, FoundMatch, Tasks } from './tasks.js';

const compiled = new LRUCache<string, Compiled>({ max: 64 });

async function compileFor(pattern: string, language: ParsedEntry): Promise<Compiled> {
  const key = `${language.grammar.name} ${pattern}`;
  await loadGrammar(language);
  if (!compiled.has(key)) compiled.set(key, compilePattern(pattern, language));
  return compiled.get(key)!;
}

async function ownCodeOf(text: string, language: ParsedEntry): Promise<string> {
  const translate = await language.translate?.();
  if (!translate) return (await language.outline()).prepare?.(text) ?? text;
  const translation = new Translation(text, new Lines(text));
  translate(translation);
  return translation.sourceInPlace();
}

export const compile: Tasks['compile'] = ({ pattern, language }) =>
  compileFor(pattern, languageWithId(language) as ParsedEntry);

export const match: Tasks['match'] = async ({ pattern, files }) => {
  const found: FoundMatch[][] = [];
  for (const file of files) {
    const named = languageWithId(file.language) as ParsedEntry;
    const language = (named.dialect?.(file.text, file.path) ?? named) as ParsedEntry;
    const shape = await compileFor(pattern, language);
    // A file in a borrowed grammar, such as a component's, holds more than that grammar reads.
    const isBorrowed = language.id !== language.grammar.name;
    const text = isBorrowed ? await ownCodeOf(file.text, language) : file.text;
    found.push('fault' in shape ? [] : findMatches({ ...file, text }, language.grammar.name, shape));
  }
  return found;
};

// Piscina loads the default export when it starts a thread.
export default match;
