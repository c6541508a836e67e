/** One line that says what a symbol, a file or a folder is for, in the code's own words. */
import { nameOf } from '../files/paths.js';
import { splitLines } from '../files/text.js';
import { byPrecedence, manifestAt, manifestKindOf } from '../manifests/all.js';
import { docLines, shorten } from './describe.js';
import { isCallable, isType, type SymbolFacts } from './facts.js';
import { roleOfPath } from '../files/roles.js';

const MAX_SUMMARY = 140;
/** A file says what it is for this early, even behind a licence and a wall of badges. */
const HEAD_CHARS = 8000;
const MAX_MAIN_SYMBOLS = 4;

const README = /^readme(?:\.(?:mdx?|markdown|rst|txt|adoc))?$/i;
const PROSE = /\.(?:mdx?|markdown|rst|adoc)$/i;
/** Files whose opening comment is about their whole folder. */
const FOLDER_DOCS = /^(?:__init__\.py|doc\.go|(?:lib|mod)\.rs|package-info\.java|index\.[cm]?[jt]sx?)$/;

const LICENCE =
  /copyright|©|\(c\) *\d{4}|\blicen[sc]ed (?:under|to)|\b(?:MIT|Apache|BSD|Public|the|a)[- ][\w-]* ?licen[sc]e\b|@license|\blicen[sc]e:|SPDX-|all rights reserved|permission is hereby|warrant(?:y|ies)|redistribution|free software/i;
const COMMENT = /\/\*[^]*?\*\/|(?:[ \t]*\/\/.*\n?)+/y;
const HASH_COMMENT = /[ru]?("{3}|'{3})[^]*?\1|(?:[ \t]*#.*\n?)+/y;
const DASH_COMMENT = /\{-(?!#)[^]*?-\}|--\[\[[^]*?\]\]|(?:[ \t]*--.*\n?)+/y;
const COMMENTS: [path: RegExp, comment: RegExp][] = [
  [/\.(?:pyi?|rb|sh|bash|zsh|exs?|ya?ml|toml|cfg|cmake|mk|ps1|pl|r|tf)$|(?:^|\/)[^./]+$/i, HASH_COMMENT],
  [/\.(?:hs|lua|sql)$/, DASH_COMMENT],
];
/** What may stand before a file's opening comment. */
const PREAMBLE =
  /(?:\s|#!.*|<\?php|\{-#[^#]*#-\}|["']use \w+["'];?|#\s*(?:pragma|ifndef|define)\b.*|# *(?:-\*-|(?:en)?coding|frozen_string_literal|ruff|flake8|mypy|pyright)\b.*|# *-\*-.*|\/\/ ?(?:\+build|\/ *<reference).*)*/y;
/** Docstrings, and comments that say that they are the file's. */
const FILE_COMMENT = /^(?:\/[/*]!|[ru]?["'])|@(?:file|module|packageDoc)/;
const STATEMENT = /(?!package |module )\S/y;
const NOT_A_SENTENCE = /^(?:[#<>|=:+*-]\s|[#<|]|[=~^-]{3}|\.\. |:\w+:|\d+\. |\[!|\[[^\]]+\]:|import |export )/;

const LINK = /\[([^\][]*)\](?:\([^()]*\)|\[[^\][]*\])/g;
const SOME_WORDS = /\p{L}\S{0,40}(?:\s+[^\s|·•]+){3}|\p{Lo}{6}/u;
const DEFINITION = /^.{1,40} (?:is|are|provides) (?:an?|the) /;
/** It sends the reader somewhere else, and says nothing of the project. */
const POINTER = /^(?:Visit|See|Please|Check out|Join (?:us|our)|Looking for|For (?:more|the full)|There (?:is|are)) /;

/** A line of documentation this long that ends in no stop goes on below. */
const WRAPPED_LINE = /^.{59,}[^.!?。…]$/;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&' };

function withoutMarkup(text: string): string {
  return text
    .replace(/\{@\w+ +#?([^{}]*)\}|<(?:see|paramref|typeparamref) \w+="([^"]*)" ?\/>|\*+(\w+)\*+/g, '$1$2$3')
    .replace(/<\/?(?:a|b|i|c|em|code|tt)\b[^<>]*>/g, '')
    .replace(/&(lt|gt|amp);/g, (_, name: string) => ENTITIES[name]!);
}

const sentenceOfDoc = (doc: string): string | undefined => firstSentence(WRAPPED_LINE.test(doc) ? `${doc}…` : doc);

export function summaryOfSymbol({ doc, signature, name }: Pick<SymbolFacts, 'doc' | 'signature' | 'name'>): string {
  return (doc && sentenceOfDoc(doc)) || shorten(signature || name, MAX_SUMMARY);
}

/** A manifest's description, a text's first sentence, the opening comment, or else the main symbols. */
export function summaryOfFile(path: string, text: string, symbols: readonly SymbolFacts[] = []): string | undefined {
  return statedPurpose(path, text, symbols) ?? mainSymbols(path, symbols);
}

/** From the manifest, README or package comment among a folder's files, which `read` gives by name. */
export function summaryOfFolder(
  names: readonly string[],
  read: (name: string) => string | undefined,
): string | undefined {
  const manifests = names.filter(manifestKindOf).flatMap((name) => manifestAt(name, read(name)) ?? []);
  const described = manifests.sort(byPrecedence).find(({ description }) => description)?.description;
  if (described) return firstSentence(described);
  for (const name of [README, FOLDER_DOCS].flatMap((kind) => names.filter((each) => kind.test(each)))) {
    const purpose = statedPurpose(name, read(name) ?? '', []);
    if (purpose) return purpose;
  }
  return undefined;
}

function statedPurpose(path: string, text: string, symbols: readonly SymbolFacts[]): string | undefined {
  const name = nameOf(path);
  const head = text.slice(0, HEAD_CHARS).replaceAll('\r\n', '\n');
  const description = manifestAt(path, text)?.description;
  if (description) return firstSentence(description);
  const isReadme = README.test(name);
  return isReadme || PROSE.test(name) ? openingOfProse(head, isReadme) : openingComment(path, head, symbols);
}

function firstSentence(paragraph: string): string | undefined {
  const text = withoutMarkup(paragraph.replace(/\s+/g, ' ').trim());
  const end = text.search(/(?<=.{12}[.!?。])(?<!\b(?:e\.g|i\.e|vs|etc|Inc)\.)(?: |$)/);
  return shorten(end < 0 ? text : text.slice(0, end), MAX_SUMMARY) || undefined;
}

/** The paragraphs of Markdown or reStructuredText. A heading is one of its own, and starts with `#`. */
function paragraphsOf(head: string): string[] {
  return head
    .replace(/^(---|\+\+\+)\n[^]*?\n\1\n/, '')
    .replace(/<!--[^]*?-->|^ *```[^]*?(?:^ *```|$(?![^]))/gm, '')
    .replace(/!\[[^\][]*\](?:\([^()]*\)|\[[^\][]*\])/g, '')
    .replace(/^(.+)\n[=~-]{3,}$/gm, '# $1')
    .replace(/<h\d[^<>]*>\s*/g, '\n# ')
    .replace(/^#.*/gm, '\n$&\n')
    .replace(/<br ?\/?>/g, ' ')
    .replace(/<\/?\w[^<>]*>|\*\*|`|^> (?!\[!)/gm, '')
    .split(/\n\s*\n/)
    .map((each) => each.trim());
}

/** The first sentence under the title; else a README's "X is a ...", or its sentence about the title; else the title. */
function openingOfProse(head: string, isReadme: boolean): string | undefined {
  const paragraphs = paragraphsOf(head);
  const [heading, nextHeading] = paragraphs.filter((each) => /^#+ /.test(each));
  const title = heading && firstSentence(heading.replace(/^#+ /, '').replace(LINK, '$1'));
  const sentencesIn = (some: string[]): string[] =>
    some
      .filter((each) => !NOT_A_SENTENCE.test(each) && !LICENCE.test(each) && SOME_WORDS.test(each.replace(LINK, '')))
      .flatMap((each) => firstSentence(each.replace(LINK, '$1')) ?? [])
      .filter((each) => (isReadme ? !POINTER.test(each) : !each.endsWith(':')));
  const isAboutProject = (sentence: string): boolean => DEFINITION.test(sentence) || sentence.startsWith(`${title} `);
  const [first] = sentencesIn(paragraphs.slice(0, nextHeading ? paragraphs.indexOf(nextHeading) : undefined));
  const opening = first ?? (isReadme ? sentencesIn(paragraphs).find(isAboutProject) : undefined);
  return opening?.replace(/:$/, '') ?? title;
}

/** The first comment that is no licence and no directive, and is not about the code right below it. */
function openingComment(path: string, head: string, [first]: readonly SymbolFacts[]): string | undefined {
  const comment = COMMENTS.find(([paths]) => paths.test(path))?.[1] ?? COMMENT;
  const matchAt = (pattern: RegExp, at: number): string =>
    Object.assign(new RegExp(pattern), { lastIndex: at }).exec(head)?.[0] ?? '';
  for (let at = 0, block: string; ; at += block.length) {
    at += matchAt(PREAMBLE, at).length;
    block = matchAt(comment, at);
    if (!block) return undefined;
    const isAboutFile = FILE_COMMENT.test(block);
    const isOfSymbol = first && splitLines(`${head.slice(0, at)}.`).length >= first.leadLine;
    const isOfStatement = block.endsWith('\n') && matchAt(STATEMENT, at + block.length);
    if (!isAboutFile && (isOfSymbol || isOfStatement)) continue;
    const lines = docLines(block.replace(/^[ru]?["']{3}|["']{3}$|^--\[\[|\]\]$|@file(?:overview)?\b/g, ''));
    const paragraphs = lines
      .join('\n')
      .trim()
      .split(/\n{2,}/);
    const opening = paragraphs.find(
      (each) => (isAboutFile ? /\S \S/ : /\S\s\S+\s\S/).test(each) && !/^(?:#|Module *:|TODO|FIXME)/.test(each),
    );
    // A docstring may close with its licence. In a comment that holds one, the rest is its terms.
    if (opening && !LICENCE.test(isAboutFile ? opening : block)) return firstSentence(opening);
  }
}

/** What stands at the top of the file, or of the namespaces and modules that only wrap it. */
function topSymbols(symbols: readonly SymbolFacts[]): SymbolFacts[] {
  const holdsTypes = new Set(symbols.flatMap(({ kind, parent }) => (isType(kind) || kind === 'module' ? parent : [])));
  const wraps = (index: number): boolean =>
    symbols[index]!.kind === 'namespace' ||
    (symbols[index]!.kind === 'module' && !symbols[index]!.doc && holdsTypes.has(index));
  return symbols.filter(({ kind, parent }, at) => kind !== 'impl' && !wraps(at) && (parent < 0 || wraps(parent)));
}

function mainSymbols(path: string, symbols: readonly SymbolFacts[]): string | undefined {
  const top = topSymbols(symbols);
  const tests = roleOfPath(path) === 'test' ? top.filter(({ kind }) => kind === 'test') : [];
  const plain = (name: string): string => name.replace(/\..*|[_-]/g, '').toLowerCase();
  const rank = ({ name, kind, exported, owner }: SymbolFacts): number =>
    4 * Number(plain(name) === plain(nameOf(path))) +
    2 * Number(exported && !owner) +
    Number(isType(kind) || isCallable(kind));
  const routes = top.filter(({ kind }) => kind === 'route');
  const ranked = ([tests, routes].find((some) => some.length > 0) ?? top.filter(({ kind }) => kind !== 'test')).sort(
    (a, b) => rank(b) - rank(a) || b.endLine - b.startLine - (a.endLine - a.startLine),
  );
  const [main, next] = ranked;
  if (!main) return undefined;
  if (main.doc && (!next || rank(main) > rank(next)))
    return firstSentence(`${main.doc.startsWith(`${main.name} `) ? '' : `${main.name}: `}${summaryOfSymbol(main)}`);
  const names = [...new Set(ranked.map(({ name }) => name))];
  const more = names.length > MAX_MAIN_SYMBOLS ? ` and ${names.length - MAX_MAIN_SYMBOLS} more` : '';
  const verb =
    main.kind === 'test' ? 'Tests:' : main.kind === 'key' ? 'Sets' : main.kind === 'route' ? 'Serves' : 'Defines';
  return shorten(`${verb} ${names.slice(0, MAX_MAIN_SYMBOLS).join(', ')}`, MAX_SUMMARY - more.length) + more;
}
