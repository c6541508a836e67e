// Which files a file depends on, and which depend on it.
import { extname } from 'node:path';
import { remembered } from '../platform/collections.js';
import { roleOfPath, subjectOfTest } from '../files/roles.js';
import type { Pace } from '../platform/pace.js';
import type { FileRef } from '../model/tree.js';
import { type Expr, Kind, Op, Use } from '../syntax/uses/facts.js';
import { escapeRegex } from '../files/bounded-regex.js';
import { nameOf, parentPath } from '../files/paths.js';
import { type Definition, inPathOrder, type Site, type SourceFile } from './model/source-file.js';
import type { Evaluator } from './resolve/evaluator.js';
import { subjectOf } from './resolve/sites.js';
import type { Usages } from './usages.js';

export interface FileImports {
  /** Project files, each with the first line that brings it in. */
  files: { file: SourceFile; line: number }[];
  /** Specifiers of the standard library and of dependencies. */
  external: string[];
  /** Specifiers that lead to no file that the index has parsed. */
  unresolved: string[];
}

/** What a file adds to its package. */
function sharedBy(file: SourceFile): Definition[] {
  const isScope = (kind: Kind): boolean => kind === Kind.File || kind === Kind.Namespace;
  return file
    .definitions()
    .filter(
      ({ name, kind, parent, isMember }) =>
        name && isScope(parent.kind) && !isScope(kind) && kind !== Kind.Alias && !isMember,
    );
}

export interface RelatedTest {
  path: string;
  isNamedAfter: boolean;
  /** Whether its name holds the file's. */
  holdsName: boolean;
  isImporter: boolean;
}

export class Imports {
  readonly #imports = new Map<SourceFile, FileImports>();
  readonly #importers = new Map<SourceFile, SourceFile[]>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly usages: Usages,
  ) {}

  /** Where a package spans files, these are the files whose names it uses, in its own package too. */
  imports(file: SourceFile): FileImports {
    return remembered(this.#imports, file, () => {
      const lines = new Map<SourceFile, number>();
      const add = (target: SourceFile | undefined, line: number): void => {
        if (target && target !== file && !lines.has(target)) lines.set(target, line);
      };
      const [external, unresolved] = [new Set<string>(), new Set<string>()];
      for (const expr of file.expressions(Op.Module)) {
        const module = this.evaluator.evaluate(file, expr);
        const specifier = file.name(file.a(expr));
        if (module.kind === 'external' || (module.kind === 'module' && module.file?.isLibrary)) external.add(specifier);
        else if (module.kind === 'module') add(module.file, file.b(expr));
        else if (module.kind === 'unknown') unresolved.add(specifier);
      }
      const sharesNames = this.#sharesNames(file);
      for (const site of sharesNames ? file.sites() : file.importSites()) {
        if (site.use === Use.Import) add(this.#submoduleAt(site), site.line);
        if (sharesNames) for (const target of this.#filesNamedAt(site)) add(target, site.line);
      }
      const files = [...lines].map(([target, line]) => ({ file: target, line })).sort((a, b) => a.line - b.line);
      return { files, external: [...external], unresolved: [...unresolved] };
    });
  }

  /** Does the long part of `imports` in slices. */
  async prepareImports(file: SourceFile, pace: Pace): Promise<void> {
    if (this.#sharesNames(file)) await pace.map(file.sites(), (site) => this.#filesNamedAt(site));
  }

  /** Does the long part of `importers` in slices, between which other calls are served. */
  async prepare(file: SourceFile, pace: Pace): Promise<void> {
    if (this.#importers.has(file)) return;
    const { project } = this.evaluator;
    const sharesNames = this.#sharesNames(file);
    for (const shared of sharesNames ? sharedBy(file) : []) await this.usages.prepareFor(shared, pace);
    const stems = project.modulesOf(file).stemsOf(file);
    for (const indexed of this.#mentioning(stems)) {
      const importer = project.load(indexed);
      if (importer && !sharesNames) this.#bringsIn(importer, file, stems);
      if (pace.isDue) await pace.rest();
    }
  }

  /** In path order. */
  importers(file: SourceFile): SourceFile[] {
    return remembered(this.#importers, file, () => {
      const { project } = this.evaluator;
      const stems = project.modulesOf(file).stemsOf(file);
      const candidates = project.loadAll(this.#mentioning(stems), file.rules);
      const importers = this.#sharesNames(file)
        ? [...this.#usersOf(file), ...candidates.filter((each) => this.#includes(each, file))]
        : candidates.filter((each) => this.#bringsIn(each, file, stems));
      return [...new Set(importers)].filter((each) => each !== file).sort(inPathOrder);
    });
  }

  /** Test files that are named after a file or import it, the likeliest first. */
  tests(path: string): RelatedTest[] {
    const { project } = this.evaluator;
    const file = project.file(path);
    const importers = new Set(file ? this.importers(file).map((each) => each.path) : []);
    const [stem, extension] = [subjectOfTest(path), extname(path)];
    const isNamed = (other: string): boolean =>
      other.toLowerCase().includes(stem) && subjectOfTest(other) === stem && other !== path;
    const holdsName = (other: string): boolean =>
      stem.length > 2 && nameOf(other).toLowerCase().includes(stem) && other !== path;
    const isRelated = (other: string): boolean =>
      file ? project.file(other)?.rules === file.rules : other.endsWith(extension);
    // Far quicker than the tests above, on every file of a large project.
    const mayBeNamed = new RegExp(escapeRegex(stem), 'i');
    const named = project.tree
      .files()
      .filter((each) => mayBeNamed.test(each.path))
      .flatMap((each) => (isNamed(each.path) || holdsName(each.path) ? [each.path] : []));
    const tests = [...new Set([...named, ...importers])].filter(
      (each) => roleOfPath(each) === 'test' && isRelated(each),
    );
    const rank = (test: string): number =>
      2 * Number(isNamed(test)) +
      Number(importers.has(test) || (isNamed(test) && parentPath(test) === parentPath(path)));
    // A test of that name which imports the file leaves its namesakes elsewhere no claim.
    const isSettled = tests.some((test) => rank(test) === 3);
    return tests
      .filter((test) => !isSettled || rank(test) % 2 === 1)
      .sort((a, b) => rank(b) - rank(a))
      .map((test) => ({
        path: test,
        isNamedAfter: isNamed(test),
        holdsName: holdsName(test),
        isImporter: importers.has(test),
      }));
  }

  #mentioning(stems: string[]): FileRef[] {
    return [...new Set(stems.flatMap((stem) => this.evaluator.project.indexedMentioning(stem)))];
  }

  /** It follows only the imports that spell one of the file's stems, or no name at all: each decodes a file. */
  #bringsIn(importer: SourceFile, file: SourceFile, stems: string[]): boolean {
    const isFile = (expr: Expr): boolean => {
      const specifier = importer.name(importer.a(expr));
      const mayBe = /^[./]+$/.test(specifier) || stems.some((stem) => specifier.includes(stem));
      const module = mayBe && this.evaluator.evaluate(importer, expr);
      return module && module.kind === 'module' && module.file === file;
    };
    const isSubmodule = (site: Site): boolean => {
      const start = importer.op(site.expr) === Op.Member ? importer.b(site.expr) : site.expr;
      // A longer path may pass through a module that gives the file another name.
      return (importer.op(start) !== Op.Module || stems.includes(site.name)) && this.#submoduleAt(site) === file;
    };
    return importer.expressions(Op.Module).some(isFile) || importer.importSites().some(isSubmodule);
  }

  #sharesNames(file: SourceFile): boolean {
    return this.evaluator.project.modulesOf(file).packageOf !== undefined;
  }

  #includes(importer: SourceFile, file: SourceFile): boolean {
    const modules = importer.expressions(Op.Module).map((expr) => this.evaluator.evaluate(importer, expr));
    return modules.some((module) => module.kind === 'module' && module.file === file);
  }

  #usersOf(file: SourceFile): SourceFile[] {
    return sharedBy(file).flatMap((each) => this.usages.references(each).map((site) => site.file));
  }

  /** `from package import module`. */
  #submoduleAt({ file, expr }: Site): SourceFile | undefined {
    const value = this.evaluator.evaluate(file, expr);
    return value.kind === 'module' && !value.file?.isLibrary ? value.file : undefined;
  }

  #filesNamedAt(site: Site): SourceFile[] {
    const { file } = site;
    const subject = subjectOf(site);
    const qualifier = file.op(subject) === Op.Member ? file.op(file.b(subject)) : Op.Name;
    if (![Op.Name, Op.TypeName, Op.Module, Op.Member].includes(qualifier)) return [];
    const targets = this.usages.resolve(site).targets.filter((each) => !each.isMember && each.kind !== Kind.Namespace);
    return targets.map((target) => target.file);
  }
}
