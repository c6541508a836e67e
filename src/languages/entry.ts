import type { LanguageRules } from '../graph/model/rules.js';
import type { ParsedLanguage, ScannedLanguage } from '../syntax/language.js';

interface Entry {
  /** What the resolver must know of it. Absent, like `uses`, for a language with no call graph. */
  rules?(): Promise<LanguageRules>;
  /** The code to put around a search pattern, at `…`, where the usual would have it misread. Tried in order. */
  patternContexts?: readonly string[];
  /** What stands for a metavariable's `$` in a search pattern, where a name cannot start with `µ`. */
  metavariableSign?: string;
}

export type ParsedEntry = ParsedLanguage & Entry;
export type ScannedEntry = ScannedLanguage & Entry;

/** What a folder's `language.ts` exports. Every thread loads these, so all that is large stands behind an `import()`. */
export type LanguageEntry = ParsedEntry | ScannedEntry;
