// The parsers of the formats that manifests are written in. Each loads at first use, and throws on malformed text.
import { createRequire } from 'node:module';
import type { HTMLElement } from 'node-html-parser';

const load = createRequire(import.meta.url);

/** It takes comments, and reads what it can of a malformed file. */
export const parseJson = (text: string): unknown => (load('jsonc-parser') as typeof import('jsonc-parser')).parse(text);

export const parseToml = (text: string): unknown => (load('smol-toml') as typeof import('smol-toml')).parse(text);

export const parseIni = (text: string): unknown => (load('ini') as typeof import('ini')).parse(text);

/** The last document, with every value as text: version 1.10 is not 1.1. */
export function parseYaml(text: string): unknown {
  const { loadAll, FAILSAFE_SCHEMA: schema } = load('js-yaml') as typeof import('js-yaml');
  return loadAll(text, null, { schema, json: true }).at(-1);
}

/** Yarn 1's own format, or the YAML of later versions. */
export const parseYarnLock = (text: string): unknown =>
  (load('@yarnpkg/parsers') as typeof import('@yarnpkg/parsers')).parseSyml(text);

/** With HTML's empty and raw-text elements switched off, the parser reads XML. */
export const parseXml = (text: string): HTMLElement =>
  (load('node-html-parser') as typeof import('node-html-parser')).parse(text, {
    voidTag: { tags: [] },
    blockTextElements: {},
  });
