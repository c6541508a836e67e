import { languages } from '../../languages/all.js';
import type { ParsedEntry } from '../../languages/entry.js';
import { ToolError } from '../../platform/errors.js';

const SPELLINGS = new Map([
  ['c#', 'csharp'],
  ['golang', 'go'],
  ['shell', 'bash'],
]);
/** Those that a caller means as well, by one language's name. */
const RELATIVES = new Map([
  ['typescript', ['tsx', 'vue', 'svelte', 'astro']],
  ['javascript', ['vue', 'svelte', 'astro']],
  ['cpp', ['c']],
]);

export const parsedLanguages = languages.filter(
  (language): language is ParsedEntry => 'grammar' in language && !(language.translate && language.hasOtherCode),
);

/** The ids that a name or an extension stands for, its own first. */
export function languagesMeantBy(name: string): string[] {
  const plain = name.trim().toLowerCase().replace(/^\./, '');
  const wanted = SPELLINGS.get(plain) ?? plain;
  const ids = parsedLanguages.map(({ id }) => id);
  const id = ids.includes(wanted) ? wanted : parsedLanguages.find((each) => each.extensions.includes(`.${wanted}`))?.id;
  if (!id) throw new ToolError('invalid', `Patterns cannot be matched in "${name}". Use one of: ${ids.join(', ')}.`);
  return [id, ...(RELATIVES.get(id) ?? []).filter((other) => ids.includes(other))];
}
