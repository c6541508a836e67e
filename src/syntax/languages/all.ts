import { basename, extname } from 'node:path';
import type { LanguageSpec } from '../language.js';
import { go } from './go.js';
import { python } from './python.js';
import { javascript, tsx, typescript } from './typescript.js';

const languages: readonly LanguageSpec[] = [typescript, tsx, javascript, python, go];

const byExtension = new Map(languages.flatMap((language) => language.extensions.map((key) => [key, language])));
const byFileName = new Map(languages.flatMap((language) => (language.fileNames ?? []).map((key) => [key, language])));

export function languageOf(path: string): LanguageSpec | undefined {
  return byFileName.get(basename(path)) ?? byExtension.get(extname(path).toLowerCase());
}
