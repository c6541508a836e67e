import type { LanguageRules } from '../graph/model/rules.js';
import type { ParsedLanguage, ScannedLanguage } from '../syntax/language.js';

export interface ParsedEntry extends ParsedLanguage {
  /** What the resolver must know of it. Absent, like `uses`, for a language with no call graph. */
  rules?(): Promise<LanguageRules>;
}

/** What a folder's `language.ts` exports. Every thread loads these, so all that is large stands behind an `import()`. */
export type LanguageEntry = ParsedEntry | ScannedLanguage;
