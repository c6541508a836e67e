// The project as units that are kept or deleted whole: files, top-level symbols and methods.
import { roleOfFile, roleOfPath } from '../../files/roles.js';
import { DEFINING_KINDS } from '../../graph/declared.js';
import type { Graph } from '../../graph/graph.js';
import type { Definition, Site, SourceFile } from '../../graph/model/source-file.js';
import { isUnder } from '../../files/paths.js';
import type { FileRef } from '../../model/tree.js';
import { groupBy, remembered, tally } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { isTestBlock } from '../../syntax/tests.js';
import { Flag, Field, Kind } from '../../syntax/uses/facts.js';
import type { Lines } from '../../syntax/lines.js';

export interface Unit {
  file: CodeFile;
  /** Its declarations, such as overloads. For a file's own unit, the top level. */
  definitions: Definition[];
  name: string;
  /** From its comments to its end. */
  startLine: number;
  endLine: number;
  isPublic: boolean;
  /** A test beside the code. */
  isTest?: boolean;
  holder?: Unit;
  members: Unit[];
  sites: Site[];
  /** The names of the members that it declares for others to have, as an interface does. */
  requires: string[];
}

export interface CodeFile {
  source: SourceFile;
  path: string;
  text: string;
  lines: Lines;
  /** Only a `judged` file is split into units and reported. */
  standing: 'judged' | 'test' | 'kept';
  top: Unit;
  /** Without `top`. */
  units: Unit[];
}

/** Whether its names are private to it until they are imported. Elsewhere, uses are matched by name. */
export const isModule = ({ source }: CodeFile): boolean =>
  source.rules.reach?.modules !== undefined && source.uses.package === undefined;

/** Whether other files can reach a top-level unit, though a convention may ask them not to. */
export const isVisible = ({ file, isPublic, definitions }: Unit): boolean =>
  isPublic || !isModule(file) || definitions.some((each) => !each.has(Flag.Private));

export const isFolderFile = ({ source, path }: CodeFile): boolean =>
  source.rules.reach?.modules?.folderFile.test(path) === true;

export const memberKey = ({ rules }: SourceFile, name: string): string => `${rules.languages[0]} ${name}`;

export class Units {
  readonly files = new Map<SourceFile, CodeFile>();
  /** By `memberKey`. */
  readonly members = new Map<string, Unit[]>();
  readonly topLevel = new Map<string, Unit[]>();
  /** The modules that no file imports, tests aside. */
  readonly unimported = new Set<CodeFile>();
  readonly #units = new Map<Definition, Unit>();

  constructor(private readonly graph: Graph) {}

  /** What lies outside `under` is kept, so that all that is reported can go without it. */
  async read(under: string, pace: Pace): Promise<void> {
    const { index, project } = this.graph;
    for (const indexed of index.files()) {
      const source = project.load(indexed);
      if (source) this.#addFile(source, indexed, under);
      if (pace.isDue) await pace.rest();
    }
    for (const file of this.files.values()) {
      if (file.standing === 'judged') this.#addMembers(file);
      this.#addSites(file);
      if (file.source.rules.reach?.modules) this.unimported.add(file);
      if (pace.isDue) await pace.rest();
    }
    for (const { source, standing } of [...this.unimported]) {
      for (const { file } of standing === 'test' ? [] : this.graph.imports.imports(source).files)
        this.unimported.delete(this.files.get(file)!);
      if (pace.isDue) await pace.rest();
    }
  }

  all(): Unit[] {
    return [...this.files.values()].flatMap(({ top, units }) => [top, ...units]);
  }

  /** The unit that a declaration is or lies in; undefined in a library. */
  of(definition: Definition): Unit | undefined {
    const own = this.#units.get(definition);
    return own ?? (definition.kind === Kind.File ? undefined : this.of(definition.parent));
  }

  /** The innermost unit around a line. */
  around({ units, top }: CodeFile, line: number): Unit {
    return units.findLast(({ startLine, endLine }) => startLine <= line && line <= endLine) ?? top;
  }

  #addFile(source: SourceFile, indexed: FileRef, under: string): void {
    const { project } = this.graph;
    const { path } = source;
    const text = project.text(path) ?? '';
    const role = roleOfPath(path, (each) => project.has(each));
    const isOwn = ['source', 'legacy'].includes(role) || (role === 'tooling' && !/(?:^|\/)\./.test(path));
    // A component's markup uses the names of its script.
    const isWhole =
      indexed.problem !== undefined || indexed.language !== source.uses.language || source.rules.isSchema === true;
    const isJudged = isOwn && isUnder(path, under) && text && !isWhole && roleOfFile('code', text) !== 'generated';
    const standing = role === 'test' ? 'test' : isJudged ? 'judged' : 'kept';
    const file = { source, path, text, lines: project.linesOf(path, text), standing, units: [] as Unit[] } as CodeFile;
    file.top = { ...emptyUnit(file, source.top), name: path, startLine: 1, endLine: file.lines.count };
    this.files.set(source, file);
    this.#units.set(source.top, file.top);
    if (standing === 'judged') this.#addTopLevel(file, source.top);
  }

  #addTopLevel(file: CodeFile, scope: Definition): void {
    const { symbols } = this.graph;
    const { reach } = file.source.rules;
    const children = scope.allChildren().filter((each) => !each.isMember && each.kind !== Kind.Alias);
    // One statement may declare several values, and goes only as a whole.
    const valuesOn = tally(children.flatMap(({ kind, line }) => (kind === Kind.Value ? line : [])));
    const standsAlone = ({ kind, line }: Definition): boolean => kind !== Kind.Value || valuesOn.get(line) === 1;
    for (const [name, twins] of groupBy(children, (each) => each.name)) {
      const facts = twins.flatMap((each) => symbols.factsOf(each) ?? []);
      const isUnit =
        twins.every((each) => DEFINING_KINDS.includes(each.kind) && standsAlone(each)) &&
        /^[^@]/.test(name) &&
        this.#areTogether(file, twins);
      if (facts.some(isTestBlock)) this.#add(file, twins).isTest = true;
      else if (
        isUnit &&
        facts.length > 0 &&
        !reach?.implicit?.test(name) &&
        !facts.some((each) => reach?.isPositional?.(each))
      )
        remembered(this.topLevel, memberKey(file.source, name), () => []).push(this.#add(file, twins));
      else if (!reach?.modules)
        for (const each of twins) if (each.kind === Kind.Namespace) this.#addTopLevel(file, each);
    }
  }

  /** Fields, constructors and what a type must have are part of the type. */
  #addMembers(file: CodeFile): void {
    const { hierarchy, symbols } = this.graph;
    const { source } = file;
    const attached = [...source.definitions(Kind.Extension), ...source.definitions(Kind.Function)].filter(
      (each) => (each.isMember || each.kind === Kind.Extension) && !this.of(each)?.isTest,
    );
    for (const [type, all] of groupBy(attached, (each) => hierarchy.holderOf(each))) {
      const holder = type?.kind === Kind.Type ? this.#units.get(type) : undefined;
      if (!holder) continue;
      for (const [name, twins] of groupBy(all, (each) => each.name)) {
        const isFixed = (each: Definition): boolean =>
          each.has(Flag.Constructor) || (each.parent.kind === Kind.Extension && each.parent.get(Field.Bases) !== 0);
        const isPart =
          type!.has(Flag.Interface) ||
          twins.some(isFixed) ||
          !this.#areTogether(file, twins) ||
          twins.every((each) => each.has(Flag.Signature));
        if (
          isPart ||
          !/^[^@]/.test(name) ||
          source.rules.reach?.implicit?.test(name) ||
          !twins.some((each) => symbols.factsOf(each))
        ) {
          for (const each of twins) this.#units.set(each, holder);
          continue;
        }
        const member = Object.assign(this.#add(file, twins), { holder });
        holder.members.push(member);
        remembered(this.members, memberKey(source, name), () => []).push(member);
      }
    }
    file.units.sort((a, b) => a.startLine - b.startLine);
  }

  /** Whether nothing but blank lines lies between declarations of one name, so that they can go as one stretch. */
  #areTogether({ text, lines }: CodeFile, twins: Definition[]): boolean {
    return twins.slice(1).every((each, at) => {
      const start = this.graph.symbols.factsOf(each)?.leadLine;
      return (
        start !== undefined && text.slice(lines.startOf(twins[at]!.endLine + 1), lines.startOf(start)).trim() === ''
      );
    });
  }

  #add(file: CodeFile, definitions: Definition[]): Unit {
    const facts = definitions.flatMap((each) => this.graph.symbols.factsOf(each) ?? []);
    const [first] = definitions as [Definition];
    const unit: Unit = {
      ...emptyUnit(file, first),
      definitions,
      startLine: facts[0]!.leadLine,
      endLine: Math.max(...facts.map(({ endLine }) => endLine)),
      isPublic: facts.some(({ exported }) => exported),
    };
    for (const each of definitions) this.#units.set(each, unit);
    file.units.push(unit);
    return unit;
  }

  #addSites(file: CodeFile): void {
    const { source } = file;
    for (const site of source.sites()) this.#ownerOf(file, site).sites.push(site);
    for (const each of source.definitions()) {
      const unit = each.parent.kind === Kind.Type || each.isMember ? this.of(each)! : undefined;
      if (unit && each.name && !unit.definitions.includes(each)) unit.requires.push(memberKey(source, each.name));
    }
  }

  /** Some languages record an initialiser or a list of bases in the scope around its declaration. */
  #ownerOf(file: CodeFile, site: Site): Unit {
    const owner = this.of(site.container)!;
    if (owner !== file.top || file.units.length === 0) return owner;
    const unit = this.around(file, site.line);
    const start = file.lines.startOf(site.line);
    const holds = ({ kind, line, column, endLine }: Definition): boolean => {
      const isValue = kind === Kind.Value || kind === Kind.TypeAlias;
      if (site.line !== line) return isValue && line < site.line && site.line <= endLine;
      return column < site.column && (isValue || endLine > line);
    };
    return unit.definitions.some(holds) && !file.text.slice(start, start + site.column).includes(';') ? unit : owner;
  }
}

function emptyUnit(file: CodeFile, definition: Definition): Unit {
  const { name } = definition;
  return {
    file,
    definitions: [definition],
    name,
    startLine: 0,
    endLine: 0,
    isPublic: false,
    members: [],
    sites: [],
    requires: [],
  };
}
