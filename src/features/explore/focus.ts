// The languages and the package that a question confines itself to.
import { sumOf } from '../../platform/collections.js';
import type { FileRef } from '../../model/tree.js';
import { LANGUAGE_WORDS } from '../../search/vocabulary.js';
import { roleOfPath } from '../../files/roles.js';
import { isUnder } from '../../files/paths.js';

/** A language with less of the project's code is more likely the topic, as Python is to a package manager. */
const MIN_LANGUAGE_SHARE = 0.1;
const NOT_CODE = new Set(['text', 'markdown', 'json', 'yaml', 'toml']);
const SIDE = /^ (?:code|side|sdk|bindings?|client|implementation|part)\b/i;
/** Not "in the cache folder", which is where the program keeps things. */
const PACKAGE =
  /\b(?:in|inside|within) (?:the (?:\S+ )??`?([\w@./-]+)`? (?:package|crate)\b|`?([\w@-]+\/[\w/-]*)(?![\w/-]|\.\w))/i;

interface Focus {
  /** For each language that is named, the ids that it goes by. */
  languages: string[][];
  /** The end of a folder's path. */
  folder?: string;
  /** The text without them, since they say where to look and not what for. */
  strip(text: string): string;
}

export function focusOf(text: string, allFiles: readonly FileRef[], under: string): Focus {
  const mentioned = LANGUAGE_WORDS.filter(([, pattern]) => pattern.test(text));
  const [phrase = '', name, path] = PACKAGE.exec(text) ?? [];
  const folder = (name ?? path)?.replace(/^@[\w-]+\/|\/$/g, '');
  const files =
    mentioned.length > 0 || folder ? allFiles.filter((file) => isCode(file) && isUnder(file.path, under)) : [];
  const named = mentioned.filter(([ids, pattern]) => {
    const share = symbolsIn(files.filter(({ language }) => ids.includes(language!))) / symbolsIn(files);
    const { index, 0: word } = pattern.exec(text)!;
    return share >= MIN_LANGUAGE_SHARE || (share > 0 && SIDE.test(text.slice(index + word.length)));
  });
  const languages = named.map(([ids]) => ids);
  const isInFolder = ({ path, language }: FileRef): boolean =>
    `/${path}`.toLowerCase().includes(`/${folder!.toLowerCase()}/`) &&
    (named.length === 0 || languages.flat().includes(language!)) &&
    roleOfPath(path) === 'source';
  const isFolder = !!folder && files.some(isInFolder);
  return {
    languages,
    folder: isFolder ? folder : undefined,
    strip: (part) =>
      named.reduce((rest, [, pattern]) => without(pattern, rest), isFolder ? part.replace(phrase, '') : part),
  };
}

function without(language: RegExp, text: string): string {
  const found = language.exec(text);
  return found ? text.slice(0, found.index) + text.slice(found.index + found[0].length).replace(SIDE, '') : text;
}

const isCode = ({ language = 'text' }: FileRef): boolean => !NOT_CODE.has(language);
const symbolsIn = (files: FileRef[]): number => sumOf(files, ({ symbols }) => symbols);
