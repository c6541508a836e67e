// Text that may reach code without the graph seeing it: a name or a path in a string, a template or a config file,
// and names and paths that are put together while the program runs.
import { posix } from 'node:path';
import { isUnder, nameOf, parentPath } from '../../files/paths.js';
import { type FileRole, roleOfPath } from '../../files/roles.js';
import type { Graph } from '../../graph/graph.js';
import { foldersUp } from '../../graph/model/project.js';
import { manifestKindOf } from '../../manifests/all.js';
import { groupBy } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { Lines } from '../../syntax/lines.js';
import { commentLines } from '../../syntax/terms/comment-lines.js';
import { splitWords } from '../../syntax/terms/words.js';
import { Op } from '../../syntax/uses/facts.js';
import { callsOnLoad, type Entries } from './entries.js';
import type { Marking } from './marking.js';
import { type CodeFile, isFolderFile, isVisible, type Unit, type Units } from './units.js';

const WORD = /[\p{L}_$][\p{L}\p{N}_$]*/gu;
const KEBAB = /[a-z\d]+(?:-[a-z\d]+)+/gi;
const PATH = /[\w@$./*[\]-]+/g;
/** The fixed start of `"on_" + name`, `f"on_{name}"` or `"on_%s"`, and the fixed end of the like. */
const FRAGMENT =
  /["'`]([A-Za-z_]\w+)(?:["'`] ?\+|[$#]?\{[^{}]*\}\w*["'`]|%[sv]\w*["'])|(?:\+ ?["'`]|["'`]\w*(?:[$#]?\{[^{}]*\}|%[sv]))(\w{3,})["'`]/g;
/** Comments that tools read: types, annotations, directives and doctests. */
const READ_COMMENT = /@(?!link|see)\w+ +\{|@[A-Z]\w+ |\btype:|\bgo:|>>>|\{[{%]|<reference|@jsx/;
/** Records of the past and lists of paths, which run nothing. */
const INERT_FILE =
  /(?:^|\/)(?:change(?:log|s)|history|news|releases?|\.changeset)\b|(?:^|\/)(?:\.\w*ignore|\.gitattributes|CODEOWNERS)$|[.-]lock(?:\.\w+)?$|\.(?:sum|map|svg)$/i;
const CODE_EXTENSION = /\.(?:[cm]?[jt]sx?|py)$/;

const isCompound = (name: string): boolean => splitWords(name).length > 1;
const folded = (name: string): string => name.replace(/[-_]/g, '').toLowerCase();

/** One file's text. */
interface Page {
  path: string;
  text: string;
  lines: Lines;
  role: FileRole;
  code?: CodeFile;
  isDocs: boolean;
  /** Whether no tool reads a line. */
  isComment(line: number): boolean;
  raise(unit: Unit, reason: string, line: number): void;
}

export class Spellings {
  /** Folders that some text names, with the first place that does. */
  readonly namedFolders = new Map<string, string>();
  /** What tests name outside their code, as in data files. */
  readonly byTests: Unit[] = [];
  readonly #open: Unit[];
  readonly #byName: Map<string, Unit[]>;
  readonly #byFolded: Map<string, Unit[]>;
  readonly #modules: CodeFile[];
  /** By the last part of each path that stands for a module, which has no extension. */
  readonly #byStem: Map<string, [path: string, file: CodeFile][]>;
  readonly #byFolder: Map<string, [folder: string, file: CodeFile][]>;
  readonly #fitting = new Map<string, Unit[]>();

  /** Looks only for the symbols that are not kept yet. */
  constructor(
    private readonly graph: Graph,
    private readonly units: Units,
    private readonly marking: Marking,
    private readonly entries: Entries,
  ) {
    this.#open = units.all().filter((unit) => unit !== unit.file.top && !marking.levels.has(unit));
    this.#byName = groupBy(this.#open, ({ name }) => name.replace(/^#/, ''));
    this.#byFolded = groupBy(this.#open, ({ name }) => folded(name));
    this.#modules = [...units.files.values()].filter(
      ({ standing, source }) => standing === 'judged' && source.rules.reach?.modules,
    );
    const pathsOf = (file: CodeFile): string[] => [
      file.path.replace(/\.\w+$/, ''),
      ...(isFolderFile(file) ? [parentPath(file.path)] : []),
    ];
    const paths = this.#modules.flatMap((file) => pathsOf(file).map((path): [string, CodeFile] => [path, file]));
    this.#byStem = groupBy(paths, ([path]) => nameOf(path));
    const inFolders = this.#modules.flatMap((file) =>
      foldersUp(parentPath(file.path)).map((folder): [string, CodeFile] => [folder, file]),
    );
    this.#byFolder = groupBy(inFolders, ([folder]) => nameOf(folder));
  }

  async read(pace: Pace): Promise<void> {
    const { index, project } = this.graph;
    for (const indexed of index.files()) {
      const { path } = indexed;
      const source = project.load(indexed);
      const code = source && this.units.files.get(source);
      const role = roleOfPath(path);
      if (!code && (indexed.problem?.kind === 'skipped' || role === 'translation' || INERT_FILE.test(path))) continue;
      const page = this.#pageOf(path, role, code?.text ?? index.text(indexed) ?? '', code);
      for (const find of [this.#findNames, this.#findPaths, this.#findFragments, this.#findLoaders]) {
        find.call(this, page);
        if (pace.isDue) await pace.rest();
      }
    }
  }

  #pageOf(path: string, role: FileRole, text: string, code?: CodeFile): Page {
    const lines = code?.lines ?? new Lines(text);
    let comments: Uint8Array | undefined;
    const isComment = (line: number): boolean =>
      code !== undefined &&
      (comments ??= commentLines(text, lines))[line - 1] === 1 &&
      !READ_COMMENT.test(lineOf(text, lines, line));
    const raise = (unit: Unit, reason: string, line: number): void => {
      const by = code && this.units.around(code, line);
      if (!code && role === 'test') this.byTests.push(unit);
      else if (by !== unit) this.marking.doubt(unit, { reason, at: `${path}:${line}` }, by);
    };
    return {
      path,
      text,
      lines,
      role,
      code,
      isDocs: !code && role === 'docs' && /\.(?:md|markdown|rst|adoc|org|tex)$|^[^.]*$/.test(nameOf(path)),
      isComment,
      raise,
    };
  }

  #findNames(page: Page): void {
    const { path, text, lines, code, isDocs } = page;
    let explained: Set<number> | undefined;
    const isExplained = (offset: number): boolean =>
      code !== undefined && (explained ??= offsetsKnownIn(code)).has(offset);
    const isManifest = manifestKindOf(path) !== undefined;
    for (const { 0: word, index } of text.matchAll(WORD)) {
      const named = this.#byName.get(word);
      const line = named ? lines.lineAt(index) : 0;
      if (!named || isExplained(index) || page.isComment(line)) continue;
      const isTelling = mayName(page, word, index);
      for (const unit of named) {
        if (!unit.holder && !isVisible(unit) && unit.file !== code) continue;
        if (isManifest && text[index - 1] === ':' && !unit.holder) this.marking.keep(unit);
        else if (isTelling || (code && unit.holder))
          page.raise(unit, isDocs ? 'named in docs' : 'named in a string, template or config', line);
      }
    }
    for (const { 0: word, index } of code?.standing === 'judged' || isDocs ? [] : text.matchAll(KEBAB))
      for (const unit of this.#byFolded.get(folded(word)) ?? [])
        if (unit.isPublic) page.raise(unit, 'named in a string, template or config', lines.lineAt(index));
  }

  #findFragments(page: Page): void {
    const { text, lines, code } = page;
    for (const { 1: start, 2: end, index } of code ? text.matchAll(FRAGMENT) : []) {
      const key = `${start} ${end}`;
      const fits = ({ name }: Unit): boolean =>
        start
          ? name.startsWith(start) && name !== start && (start.endsWith('_') || /[A-Z_\d]/.test(name[start.length]!))
          : name.endsWith(end!) && name !== end;
      if (!this.#fitting.has(key)) this.#fitting.set(key, this.#open.filter(fits));
      for (const unit of this.#fitting.get(key)!)
        if (unit.file.source.rules === code!.source.rules && !page.isComment(lines.lineAt(index)))
          page.raise(unit, 'a name like it is put together', lines.lineAt(index));
    }
  }

  #findPaths(page: Page): void {
    const { text, lines, code } = page;
    if (this.#modules.length === 0) return;
    const imported = new Map<number, string>();
    for (const expr of code?.source.expressions(Op.Module) ?? []) {
      const [specifier, line] = [code!.source.name(code!.source.a(expr)), code!.source.b(expr)];
      imported.set(line, `${imported.get(line) ?? ''} ${specifier}`);
      if (this.graph.evaluator.evaluate(code!.source, expr).kind !== 'module')
        this.#raisePath(page, specifier, line, true);
    }
    for (const { 0: token, index } of text.matchAll(PATH)) {
      const isQuoted = /["'`]/.test(text[index - 1] ?? '');
      const isPath = token.includes('/') || CODE_EXTENSION.test(token);
      if (code ? !isQuoted && !isPath : page.isDocs && !isPath && !token.includes('.')) continue;
      const line = lines.lineAt(index);
      if (!imported.get(line)?.includes(token) && !page.isComment(line)) this.#raisePath(page, token, line);
    }
  }

  /** `token` is a path, a dotted name or one word. */
  #raisePath(page: Page, token: string, line: number, isImport = false): void {
    const hasExtension = CODE_EXTENSION.test(token);
    const bare = token.replace(CODE_EXTENSION, '');
    const isPath = hasExtension || bare.includes('/');
    const parts = bare.split(isPath ? '/' : '.').filter(Boolean);
    const folder = parts.findLast((part) => !/[*$]/.test(part));
    if (folder && !page.isDocs && !hasExtension && !this.namedFolders.has(folder))
      this.namedFolders.set(folder, `${page.path}:${line}`);
    const last = parts.at(-1) ?? '';
    // `src/lambda.handle` and `shop.tasks.send` name a function in a file.
    const shorter = isPath ? [...parts.slice(0, -1), last.replace(/\.\w+$/, '')] : parts.slice(0, -1);
    const spellings = [parts, shorter, [bare]].map((each) => each.join('/'));
    const isAt = (path: string, spelled: string): boolean =>
      path === spelled ||
      path === posix.join(parentPath(page.path), spelled) ||
      (spelled.includes('/') &&
        path.endsWith(`/${spelled.replace(/^(?:\.+\/|[@~]\/)+/, '')}`) &&
        !/^\.+\/[^/]+$/.test(spelled));
    const named = spellings.flatMap((spelled) =>
      (this.#byStem.get(nameOf(spelled)) ?? []).map(([path, file]) => ({
        file,
        path,
        isExact: isAt(path, spelled),
        spelled,
      })),
    );
    const exact = named.filter(({ isExact }) => isExact);
    // One plain word is seldom a file's name.
    const isTelling = (spelled: string): boolean =>
      !page.isDocs && (isImport || hasExtension || (spelled === spellings[0] && isPath) || isCompound(nameOf(spelled)));
    const loose = named.filter(
      ({ spelled, path, file }) => isTelling(spelled) && nameOf(path) !== 'index' && (isImport || !isFolderFile(file)),
    );
    for (const { file, isExact, spelled } of exact.length > 0 ? exact : loose) {
      const isWhole = (isExact || isImport) && spelled === spellings[0] && (isPath || parts.length > 1);
      if (file !== page.code) this.#raiseFile(page, file, line, isWhole);
    }
  }

  #raiseFile(page: Page, file: CodeFile, line: number, isExact: boolean): void {
    if (manifestKindOf(page.path) && this.marking.levels.has(file.top)) return;
    const isStarted = isExact && !page.code && !page.isDocs && page.role !== 'test';
    if (isStarted && callsOnLoad(file).length > 0) return this.entries.start(file, this.marking);
    if (page.isDocs && !this.units.unimported.has(file)) return;
    page.raise(file.top, page.isDocs ? 'named in docs' : 'its path is in a string, template or config', line);
    // What loads it may use any export, though other code imports it too.
    if (isExact && !page.isDocs && page.role !== 'test')
      for (const unit of this.marking.exportsOf(file.source))
        page.raise(unit, 'its path is in a string, template or config', line);
  }

  /** A loader reaches the folders that it names. If it names none, it may reach any file that its own file hints at. */
  #findLoaders(page: Page): void {
    const { text, lines, code, path } = page;
    const { rules } = code?.source ?? {};
    const loads = rules?.reach?.modules?.loads;
    const filesIn = (some: string): CodeFile[] =>
      (some.match(/["'`][^"'`\n]*["'`]/g) ?? []).flatMap((quoted) => {
        const fixed = quoted.slice(1, -1).split(/[$*{%]/)[0]!;
        const name = fixed.split(/[/.]/).findLast((part) => part && this.#byFolder.has(part));
        return name && !/\s/.test(fixed) ? this.#byFolder.get(name)!.map(([, file]) => file) : [];
      });
    for (const { index } of loads ? text.matchAll(new RegExp(loads, 'g')) : []) {
      const line = lines.lineAt(index);
      if (page.isComment(line)) continue;
      const named = filesIn(
        text.slice(index, lines.startOf(line + (/[(,]\s*$/.test(lineOf(text, lines, line)) ? 2 : 1))),
      );
      const withoutImports = text.replace(/\b(?:from|import|require\() ?["'][^"'\n]*["']/g, '');
      const hinted = (): CodeFile[] => [
        ...filesIn(withoutImports),
        ...this.#modules.filter((file) => isUnder(file.path, parentPath(path))),
      ];
      for (const file of new Set(named.length > 0 ? named : hinted())) {
        const exported = named.length > 0 ? this.marking.exportsOf(file.source) : [];
        for (const unit of file.source.rules === rules ? [file.top, ...exported] : [])
          page.raise(unit, 'modules are loaded by a computed name', line);
      }
    }
  }
}

/** In code and in prose, one plain word is far more often a local variable or English. */
function mayName({ path, text, code, isDocs }: Page, word: string, offset: number): boolean {
  const [before, after] = [
    text.slice(Math.max(0, offset - 2), offset),
    text.slice(offset + word.length, offset + word.length + 2),
  ];
  if (isCompound(word) || (code && code.source.definitionsNamed(word).length > 0)) return true;
  const isInSentence = /[a-z,] $/i.test(before) || /^ [a-z]/i.test(after);
  if (!code && !isDocs) return !/\.(?:ya?ml|json)$/.test(path) || !/[a-z] $/i.test(before) || after[0] === '(';
  return (
    /[.:{<@|#/[]$/.test(before) || after[0] === '(' || (!isInSentence && /["'`]/.test(before.slice(-1) + after[0]))
  );
}

/** Where the words start that the graph accounts for: uses, declarations and the parts of an import's specifier. */
function offsetsKnownIn({ source, text, lines }: CodeFile): Set<number> {
  const spots = [...source.sites(), ...source.definitions()];
  const known = new Set(spots.map(({ line, column, name }) => lines.startOf(line) + column + Number(name[0] === '#')));
  for (const expr of source.expressions(Op.Module)) {
    const [specifier, line] = [source.name(source.a(expr)), source.b(expr)];
    const column = lineOf(text, lines, line).indexOf(specifier);
    for (const { index } of column < 0 ? [] : specifier.matchAll(WORD)) known.add(lines.startOf(line) + column + index);
  }
  return known;
}

const lineOf = (text: string, lines: Lines, line: number): string =>
  text.slice(lines.startOf(line), lines.startOf(line + 1));
