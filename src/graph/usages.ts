// Finds the sites that refer to a definition: the index names the files that mention a name, and each site of that
// name in them is resolved.
import type { FileRef } from '../model/tree.js';
import { remembered } from '../platform/collections.js';
import type { Pace } from '../platform/pace.js';
import { Field, Flag, Kind, Op } from '../syntax/uses/facts.js';
import type { Imports } from './imports.js';
import type { LanguageRules } from './model/rules.js';
import { type Definition, inSourceOrder, nameIn, Site, type SourceFile } from './model/source-file.js';
import { Resolutions } from './resolutions.js';
import type { Evaluator } from './resolve/evaluator.js';
import { type Resolution, resolveSite } from './resolve/sites.js';

/** Importers name these exports as they please. */
const isUnnamedExport = ({ name, isMember, file }: Definition): boolean =>
  !isMember && file.rules.hasUnnamedExports === true && ['default', '@exports'].includes(name);

/** The resolved sites of one name in one file. */
interface Mentions {
  sites: Site[];
  /** Imports and exports that give the name another. */
  renames: Definition[];
}

/** Whether only its own file can use it. */
const isConfined = (named: Definition): boolean =>
  named.has(Flag.Local) || (named.has(Flag.Private) && !named.isMember && named.file.uses.package === undefined);

export class Usages {
  readonly #resolutions = new Resolutions();
  readonly #mentions = new Map<string, Map<SourceFile, Mentions>>();

  constructor(
    private readonly evaluator: Evaluator,
    private readonly imports: () => Imports,
  ) {}

  resolve(site: Site): Resolution {
    return this.#resolutions.get(site) ?? this.#resolutions.set(site, resolveSite(this.evaluator, site));
  }

  /** Resolves a file's sites of some names, and keeps the results alone: the steps take many times their room. */
  async resolveAll(file: SourceFile, names: ReadonlySet<string>, pace: Pace): Promise<void> {
    for (let id = 0; id < file.siteCount; id++) {
      const site = new Site(file, id);
      if (this.#resolutions.get(site) || !names.has(site.name)) continue;
      this.resolve(site);
      if (pace.isDue) await pace.rest();
    }
    this.evaluator.plain.forget(file);
  }

  /** Resolves the sites of a name in some files ahead of a question about it. */
  async prepare(files: readonly FileRef[], name: string, pace: Pace): Promise<void> {
    const { project } = this.evaluator;
    for (const indexed of files) {
      const file = project.load(indexed);
      const unresolved = file ? this.#mentionsIn(file, name).sites.filter((site) => !this.#resolutions.get(site)) : [];
      if (unresolved.length > 0) await project.modulesOf(file!).prepare?.(file!, pace);
      for (const site of unresolved) {
        this.resolve(site);
        if (pace.isDue) await pace.rest();
      }
      if (pace.isDue) await pace.rest();
    }
  }

  /** Does the long part of a question about a definition's uses in slices, between which other calls are served. */
  async prepareFor(definition: Definition, pace: Pace): Promise<void> {
    const { file, name, isMember } = definition;
    const names = [definition, ...(name && !isMember ? this.#mentionsIn(file, name).renames : [])];
    if (names.some(isUnnamedExport)) await this.imports().prepare(file, pace);
    if (isUnnamedExport(definition)) return;
    await this.prepare(this.#filesReaching(definition), name, pace);
    for (const other of this.#otherNamesOf(definition))
      await this.prepare(this.evaluator.project.indexedMentioning(other), other, pace);
  }

  /** Every site that is known to refer to it: calls, reads, types and imports. */
  references(definition: Definition): Site[] {
    return this.candidates(definition).filter((site) => this.resolve(site).targets.includes(definition));
  }

  /** The sites that have its name, or a name that it is imported under, whatever they refer to. In source order. */
  candidates(definition: Definition): Site[] {
    const lists = new Set<Site[]>();
    const names = new Set([definition]);
    for (const named of names) {
      for (const [file, name] of this.#placesOf(named)) {
        const mentions = this.#mentionsIn(file, name);
        lists.add(mentions.sites);
        for (const alias of mentions.renames) if (this.#standsFor(alias, definition)) names.add(alias);
      }
    }
    const { project } = this.evaluator;
    const others = this.#otherNamesOf(definition);
    for (const name of others)
      for (const file of project.filesMentioning(name, definition.file.rules))
        lists.add(this.#mentionsIn(file, name).sites);
    // The lists of one name come in path order already.
    const sites = ([] as Site[]).concat(...lists);
    return names.size + others.length === 1 ? sites : sites.sort(inSourceOrder);
  }

  /** The sites that spell a name, in the files of one language. */
  sitesNamed(name: string, rules: LanguageRules): Site[] {
    return this.evaluator.project.filesMentioning(name, rules).flatMap((file) => this.#mentionsIn(file, name).sites);
  }

  /** The files that can use a definition or an alias, each with the name to look for. */
  #placesOf(named: Definition): [SourceFile, string][] {
    const { file, name } = named;
    if (isConfined(named)) return [[file, name]];
    if (isUnnamedExport(named))
      return this.imports()
        .importers(file)
        .map((importer) => [importer, 'default']);
    return this.evaluator.project.loadAll(this.#filesReaching(named), file.rules).map((each) => [each, name]);
  }

  /** Those that mention its name and can see it. Empty if only its own file can. */
  #filesReaching(named: Definition): FileRef[] {
    if (isConfined(named) || !named.name) return [];
    const { project } = this.evaluator;
    const { canReach } = project.modulesOf(named.file);
    return project.indexedMentioning(named.name).filter(({ path }) => canReach?.(path, named) ?? true);
  }

  #mentionsIn(file: SourceFile, name: string): Mentions {
    const byFile = remembered(this.#mentions, name, () => new Map<SourceFile, Mentions>());
    return remembered(byFile, file, () => {
      const isRename = (alias: Definition): boolean => {
        const target = alias.get(Field.Type);
        return file.op(target) === Op.Module ? name === 'default' : nameIn(file, target) === name;
      };
      // An alias that keeps the name matters only where it takes the name out of its file.
      const renames = file
        .definitions(Kind.Alias)
        .filter((alias) => isRename(alias) && (alias.name !== name || !alias.has(Flag.Private | Flag.Local)));
      return { sites: file.sitesNamed(name).sort(inSourceOrder), renames };
    });
  }

  #otherNamesOf(definition: Definition): string[] {
    return this.evaluator.project.modulesOf(definition.file).otherNames?.(definition) ?? [];
  }

  #standsFor(alias: Definition, definition: Definition): boolean {
    const whole = this.evaluator.exported(this.evaluator.named([alias]));
    return whole.kind === 'named' && whole.definitions.includes(definition);
  }
}
