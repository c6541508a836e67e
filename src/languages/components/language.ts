/** Vue, Svelte and Astro files are read as their scripts, followed by the code that their markup stands for. */
import type { Translate } from '../../syntax/language.js';
import type { ParsedEntry } from '../entry.js';
import { javascript, tsx, typescript } from '../typescript/language.js';

const SCRIPT_LANGUAGE = /<script\s(?:"[^"]*"|'[^']*'|[^"'<>]){0,400}?\blang=["']?(tsx|ts|typescript)\b/;

function component(id: string, translate: () => Promise<Translate>): ParsedEntry {
  const language: ParsedEntry = { ...javascript, id, extensions: [`.${id}`], interpreters: undefined, translate };
  return {
    ...language,
    dialect(text) {
      const lang = SCRIPT_LANGUAGE.exec(text)?.[1];
      return lang ? { ...language, grammar: (lang === 'tsx' ? tsx : typescript).grammar } : undefined;
    },
  };
}

export const vue = component('vue', async () => (await import('./vue.js')).translateVue);
export const svelte = component('svelte', async () => (await import('./svelte.js')).translateSvelte);
export const astro: ParsedEntry = {
  ...component('astro', async () => (await import('./astro.js')).translateAstro),
  grammar: tsx.grammar,
  dialect: undefined,
};
