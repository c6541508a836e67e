// Reasons to doubt that a unit is unused which lie in how it is written and where it stands.
import { nameOf, parentPath, pathBelow } from '../../files/paths.js';
import type { Graph } from '../../graph/graph.js';
import { type Definition, nameIn } from '../../graph/model/source-file.js';
import { optionsOf } from '../../graph/model/values.js';
import { subjectOf } from '../../graph/resolve/sites.js';
import { groupBy, remembered } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { Field, Flag, Kind, Use } from '../../syntax/uses/facts.js';
import { callsOnLoad, type Entries } from './entries.js';
import { escapedTypes } from './escapes.js';
import type { Doubt, Marking } from './marking.js';
import { type CodeFile, isFolderFile, type Unit, type Units } from './units.js';

/** A decorator, an attribute or a compiler's directive, at the start of a line or after modifiers. */
const DECORATOR = /^[ \t]*(?:(?:[a-z]+ )*@|#\[|\/\/(?=export |go:))([\w.:]+)/gm;
/** So many files that nothing imports, side by side or with one name, are more likely a convention than an accident. */
const MANY_ALIKE = 3;
const BY_PLACE = 'a tool may load it by its place or name';

export class Conventions {
  readonly #foreignBases = new Map<Unit, string>();
  #escaped = new Map<Definition, Doubt>();

  constructor(
    private readonly graph: Graph,
    private readonly units: Units,
    private readonly marking: Marking,
    private readonly entries: Entries,
  ) {}

  /** `namedFolders` are those that some text names, with where. */
  async raise(namedFolders: Map<string, string>, pace: Pace): Promise<void> {
    const { marking, units } = this;
    const all = units.all().filter(({ file, isTest }) => file.standing === 'judged' && !isTest);
    const open = all.filter((unit) => !marking.levels.has(unit));
    for (const { source } of units.files.values()) {
      for (const type of source.definitions(Kind.Type)) if (type.get(Field.Bases)) this.#noteForeignBase(type);
      if (pace.isDue) await pace.rest();
    }
    if (open.some(({ holder }) => holder)) this.#escaped = await escapedTypes(this.graph, units, pace);
    const lone = new Set(
      [...units.unimported].filter(({ standing, top }) => standing === 'judged' && !marking.levels.has(top)),
    );
    const [byFolder, byName] = [
      groupBy(lone, ({ path }) => parentPath(path)),
      groupBy(lone, ({ path }) => nameOf(path)),
    ];
    const filesIn = groupBy(units.files.values(), ({ path }) => parentPath(path));
    for (const unit of open) {
      const { file } = unit;
      const folder = parentPath(file.path);
      const crowd = (): Crowd => ({
        isLone: lone.has(file),
        beside: byFolder.get(folder)?.length ?? 0,
        namesakes: byName.get(nameOf(file.path))?.length ?? 0,
        isFolderIdle: !filesIn
          .get(folder)!
          .some((each) => !lone.has(each) && marking.levels.has(each.top) && !isFolderFile(each)),
        folderNamedAt: namedFolders.get(nameOf(folder)),
      });
      const doubt = unit === file.top ? this.#ofFile(file, crowd()) : this.#ofSymbol(unit);
      if (doubt) marking.doubt(unit, typeof doubt === 'string' ? { reason: doubt } : doubt);
      if (pace.isDue) await pace.rest();
    }
  }

  /** With `byFramework`, only the places that a dependency gives a meaning. */
  #isLoadedByPlace(file: CodeFile, byFramework = false): boolean {
    const manifest = this.entries.manifestOf(file);
    const dependencies = [...(manifest?.dependencies ?? []), ...(manifest?.devDependencies ?? [])];
    return (file.source.rules.reach?.modules?.loadedByPlace ?? []).some(
      ({ path, dependency }) =>
        path.test(pathBelow(manifest?.folder ?? '', file.path)) &&
        (dependency ? dependencies.some((name) => dependency.test(name)) : !byFramework),
    );
  }

  #ofFile(
    file: CodeFile,
    { isLone, beside, namesakes, isFolderIdle, folderNamedAt }: Crowd,
  ): Doubt | string | undefined {
    const { source, path } = file;
    const manifest = this.entries.manifestOf(file);
    if (this.#isLoadedByPlace(file)) return BY_PLACE;
    if (this.entries.exposureOf(file) !== 'closed' && file.units.some(({ isPublic }) => isPublic))
      return 'other projects can import it';
    if (!isLone) return undefined;
    if (callsOnLoad(file).length > 0 || path.startsWith('scripts/')) return 'it may be run as a script';
    if (source.uses.package !== undefined) return 'a page or a compiler may take it in without an import';
    if (!this.entries.started.has(manifest) || (manifest && this.entries.lost.has(manifest)))
      return 'no entry point of its package was found';
    if (isFolderIdle && folderNamedAt)
      return { reason: 'its folder is named in a string or config', at: folderNamedAt };
    const hasDefault = source.definitionsNamed('default').length + source.definitionsNamed('@exports').length > 0;
    const isAlike =
      (isFolderIdle && (beside >= MANY_ALIKE || hasDefault)) || (namesakes >= MANY_ALIKE && !isFolderFile(file));
    return isAlike ? BY_PLACE : undefined;
  }

  #ofSymbol(unit: Unit): Doubt | string | undefined {
    const { file, holder, isPublic } = unit;
    const { reach } = file.source.rules;
    const decorator = [unit, ...unit.members].map((each) => this.#decoratorOf(each)).find(Boolean);
    if (decorator) return `marked with ${decorator}`;
    if (!reach || reach.languages?.includes(file.source.uses.language) === false)
      return `how ${file.source.uses.language} reaches code by convention is not known`;
    if (isPublic && !holder && this.#isLoadedByPlace(file, true)) return BY_PLACE;
    if (reach.introspects?.test(file.text)) return 'its file looks up names while it runs';
    if (isPublic && (holder?.isPublic ?? true) && this.entries.exposureOf(file) !== 'closed')
      return 'other projects can import it';
    return holder ? this.#ofMember(unit, holder) : this.#ofTopLevel(unit);
  }

  #ofMember({ file, isPublic }: Unit, holder: Unit): Doubt | string | undefined {
    const { reach, forwardsCalls } = file.source.rules;
    const base = this.#foreignBases.get(holder);
    if (base && (isPublic || forwardsCalls)) return `${base} or its users may call it`;
    const escape = holder.definitions.map((each) => this.#escaped.get(each)).find(Boolean);
    if (escape) return escape;
    if (!isPublic) return undefined;
    const decorator = this.#decoratorOf(holder);
    if (decorator) return `its class is marked with ${decorator}`;
    if (reach!.implicitInterfaces) return "it may serve a library's interface, or reflection";
    return this.entries.libraries.has(this.entries.manifestOf(file))
      ? 'other projects may be handed its object'
      : undefined;
  }

  #ofTopLevel(unit: Unit): string | undefined {
    const { file, definitions, sites } = unit;
    const { evaluator, hierarchy } = this.graph;
    const { findsSubclasses, inertDecorators } = file.source.rules.reach!;
    if (findsSubclasses && definitions[0]!.kind === Kind.Type) {
      const lineage = [definitions[0]!, ...hierarchy.ancestors(definitions[0]!)].flatMap(
        (each) => this.units.of(each) ?? [],
      );
      const base = lineage.map((each) => this.#foreignBases.get(each)).find(Boolean);
      if (base) return `${base} may register its subclasses`;
      const isAsked = ({ name }: Unit): boolean =>
        this.graph.project.filesMentioning('__subclasses__').some((each) => each.mentions(name));
      if (lineage.some((each) => findsSubclasses.test(textOf(each)) || (each !== unit && isAsked(each))))
        return 'its base may register its subclasses';
    }
    const runs = sites.some((site) => {
      let scope = site.container;
      while (scope.kind !== Kind.File && scope.kind !== Kind.Function) scope = scope.parent;
      const { container } = site;
      const isPerObject = container.isMember && container.parent.name !== '' && !container.has(Flag.Static);
      if (site.use !== Use.Call || scope.kind === Kind.Function || isPerObject || inertDecorators?.test(site.name))
        return false;
      const callee = evaluator.evaluate(site.file, subjectOf(site));
      return callee.kind !== 'named' || callee.definitions.some((each) => !each.file.isLibrary);
    });
    return runs ? 'nothing reads it, but its initialiser runs code' : undefined;
  }

  #decoratorOf({ file, definitions }: Unit): string | undefined {
    const { text, lines, source } = file;
    const heads = definitions.flatMap((each) => {
      const facts = this.graph.symbols.factsOf(each);
      return facts ? text.slice(lines.startOf(facts.leadLine), lines.startOf(facts.nameLine) + facts.nameColumn) : [];
    });
    const names = heads.flatMap((head) =>
      [...head.replace(/\/\*[^]*?\*\//g, '').matchAll(DECORATOR)].map(([, name]) => name!),
    );
    return names.find(
      (name) => name !== 'interface' && !source.rules.reach?.inertDecorators?.test(name.split('.').at(-1)!),
    );
  }

  /** A base that we cannot see may call the methods of a type, of its subtypes and of the mixins beside it. */
  #noteForeignBase(type: Definition): void {
    const { evaluator, hierarchy } = this.graph;
    const lineage = [type, ...hierarchy.ancestors(type)];
    const foreignOf = ({ file }: Definition, expr: number): string[] => {
      const isOwn = optionsOf(evaluator.value(file, expr)).every(
        (each) => each.kind === 'instance' && !each.definition.file.isLibrary,
      );
      const name = nameIn(file, expr) ?? 'a computed base';
      return isOwn || file.rules.reach?.inertBases?.test(name) ? [] : [name];
    };
    const [base] = lineage.flatMap((each) => each.list(Field.Bases).flatMap((expr) => foreignOf(each, expr)));
    for (const each of base && !type.has(Flag.Interface) ? lineage : []) {
      const unit = this.units.of(each);
      if (unit?.definitions.includes(each)) remembered(this.#foreignBases, unit, () => base!);
    }
  }
}

/** How a file stands among those that nothing imports. */
interface Crowd {
  isLone: boolean;
  beside: number;
  namesakes: number;
  /** No file of its folder is imported by code that is kept. */
  isFolderIdle: boolean;
  folderNamedAt?: string;
}

const textOf = ({ file: { text, lines }, startLine, endLine }: Unit): string =>
  text.slice(lines.startOf(startLine), lines.startOf(endLine + 1));
