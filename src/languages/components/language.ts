/** Vue and Svelte files are read as their script blocks, with all else blanked so that lines stay true. */
import { blank } from '../../syntax/lines.js';
import type { ParsedEntry } from '../entry.js';
import { javascript, tsx, typescript } from '../typescript/language.js';

/** An attribute may hold `>`, as in `generic="T extends Map<K, V>"`. */
const SCRIPT_OR_COMMENT =
  /<!--[^]*?(?:-->|$)|(<script(?:\s(?:"[^"]*"|'[^']*'|[^"'<>])*)?(?<!\/)>)([^]*?)(?=<\/script\s*>|$)/g;

function scriptsOf(text: string): { tag: string; start: number; code: string }[] {
  return [...text.matchAll(SCRIPT_OR_COMMENT)].flatMap(({ 1: tag, 2: code, index }) => {
    const startsLine = /(^|\n|>)[ \t]*$/.test(text.slice(Math.max(0, index - 80), index));
    return tag && code && startsLine && !/type=["'][^"']*json/.test(tag)
      ? [{ tag, start: index + tag.length, code }]
      : [];
  });
}

function onlyScripts(text: string): string {
  let kept = '';
  for (const { start, code } of scriptsOf(text)) kept += blank(text.slice(kept.length, start)) + code;
  return kept;
}

function component(id: string): ParsedEntry {
  const language: ParsedEntry = {
    ...javascript,
    id,
    extensions: [`.${id}`],
    outline: async () => ({ ...(await javascript.outline()), prepare: onlyScripts }),
  };
  return {
    ...language,
    interpreters: undefined,
    dialect(text) {
      const tags = scriptsOf(text).map(({ tag }) => tag);
      const lang = /\blang=["']?(tsx|ts|typescript)\b/.exec(tags.join())?.[1];
      return lang ? { ...language, grammar: (lang === 'tsx' ? tsx : typescript).grammar } : undefined;
    },
  };
}

export const vue = component('vue');
export const svelte = component('svelte');
