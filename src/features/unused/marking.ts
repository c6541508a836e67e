// Marks what is reached: first from entry points, then from what may be reached in ways that the graph cannot see,
// and last from tests. What is left is unused.
import { isUnder, parentPath, stemOf } from '../../files/paths.js';
import type { Graph } from '../../graph/graph.js';
import { moduleOf } from '../../graph/model/module-of.js';
import { type Definition, nameIn, type Site, type SourceFile } from '../../graph/model/source-file.js';
import { optionsOf, type Value } from '../../graph/model/values.js';
import { subjectOf } from '../../graph/resolve/sites.js';
import { remembered } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { Field, Flag, Kind, Op, Use } from '../../syntax/uses/facts.js';
import { type CodeFile, isFolderFile, isModule, isVisible, memberKey, type Unit, type Units } from './units.js';

export type Level = 'used' | 'uncertain' | 'test';

/** `at` is the place that gives rise to it. */
export interface Doubt {
  reason: string;
  at?: string;
}

export class Marking {
  readonly levels = new Map<Unit, Level>();
  /** What is kept for a doubt alone, and not because something kept refers to it. */
  readonly doubted = new Map<Unit, Doubt>();
  #level: Level = 'used';
  readonly #doubts = new Map<Unit, Doubt>();
  readonly #raisedBy = new Map<Unit, [Unit, Doubt][]>();
  readonly #named = new Set<string>();
  readonly #opened = new Set<SourceFile>();
  readonly #bindings = new Map<SourceFile, Set<number>>();
  readonly #waiting: Unit[] = [];
  /** Names that a member of a module may have without being those of a unit: renamed exports and submodules. */
  readonly #otherNames = new Set<string>();

  constructor(
    private readonly graph: Graph,
    private readonly units: Units,
    private readonly pace: Pace,
  ) {}

  /** Says that `name` may stand for something else in `module.name`. */
  watch(name: string): void {
    this.#otherNames.add(name);
  }

  keep(unit: Unit | undefined): void {
    if (!unit || this.levels.has(unit)) return;
    this.levels.set(unit, this.#level);
    this.#waiting.push(unit);
  }

  /** Keeps it for code that we cannot see, which may use all that it makes public. */
  expose(unit: Unit): void {
    this.keep(unit);
    const parts = unit === unit.file.top ? this.exportsOf(unit.file.source) : unit.members;
    // By reflection, a name that is private by convention alone is as good as any.
    for (const each of parts) if (each.isPublic || (!each.holder && this.#level !== 'used')) this.expose(each);
  }

  /** With `by`, the doubt counts only once that unit is kept. */
  doubt(unit: Unit, doubt: Doubt, by?: Unit): void {
    if (by && !this.levels.has(by)) remembered(this.#raisedBy, by, () => []).push([unit, doubt]);
    else if (!this.levels.has(unit) && !this.#doubts.has(unit)) this.#doubts.set(unit, doubt);
  }

  /** Follows all that has been kept, and past the first level every doubt too. */
  async spread(level: Level, roots: Unit[] = []): Promise<void> {
    this.#level = level;
    for (const root of roots) this.keep(root);
    await this.#drain();
    for (let isDone = level === 'used'; !isDone;) {
      isDone = true;
      for (const [unit, doubt] of [...this.#doubts].sort(([a], [b]) => this.#rank(a) - this.#rank(b))) {
        if (unit.holder && !this.levels.has(unit.holder)) continue;
        this.#doubts.delete(unit);
        const isKept = this.levels.has(unit);
        if (level === 'uncertain' && !isKept) this.doubted.set(unit, doubt);
        // A file that is imported too is in no doubt itself, but what it exports is.
        if (isKept && unit === unit.file.top)
          for (const each of this.exportsOf(unit.file.source)) this.doubt(each, doubt);
        else this.expose(unit);
        await this.#drain();
        isDone = false;
      }
    }
  }

  /** What is likeliest to account for other doubts comes first, so that those need not be listed. */
  #rank(unit: Unit): number {
    const { file } = unit;
    if (unit === file.top) return this.units.unimported.has(file) ? 0 : 2;
    return this.levels.has(file.top) ? 1 : 3;
  }

  /** The units that a file exports, through any chain of re-exports. */
  exportsOf(source: SourceFile, seen = new Set<SourceFile>()): Unit[] {
    const file = this.units.files.get(source);
    if (!file || seen.size === seen.add(source).size) return [];
    const { evaluator } = this.graph;
    const aliases = source.top.allChildren().filter((each) => each.kind === Kind.Alias && !each.has(Flag.Private));
    // Where every import is also an export, only a file that stands for its folder means that.
    const passesOn = source.rules.reach?.modules?.folderFile.test(file.path);
    const values = [
      ...aliases
        .filter((each) => passesOn || each.has(Flag.ExportOnly))
        .map((each) => evaluator.named([each]))
        // A submodule can be imported whether or not its package names it, and is judged by itself.
        .filter(({ kind }) => kind !== 'module' || !source.rules.reach?.modules?.loadsFolderFile),
      ...source.top.list(Field.Bases).map((expr) => evaluator.evaluate(source, expr)),
    ];
    const passed = values.flatMap(optionsOf).flatMap((value) => {
      if (value.kind === 'module') return value.file ? this.exportsOf(value.file, seen) : [];
      return this.#unitsOf(value);
    });
    return [...file.units.filter((unit) => !unit.holder && isVisible(unit)), ...passed].filter(
      (each) => each !== each.file.top,
    );
  }

  /** The units that a unit's code may name, whether or not it is kept. */
  namedBy({ sites, file }: Unit): Unit[] {
    return sites.flatMap((site) => {
      const key = memberKey(site.file, site.name);
      const named = isModule(file)
        ? this.#valuesAt(site).flatMap((value) => this.#unitsOf(value))
        : this.units.topLevel.get(key);
      return [...(named ?? []), ...(this.units.members.get(key) ?? [])];
    });
  }

  async #drain(): Promise<void> {
    for (let unit = this.#waiting.pop(); unit; unit = this.#waiting.pop()) {
      const { file } = unit;
      this.keep(file.top);
      this.keep(unit.holder);
      for (const member of unit.members)
        if (this.#named.has(memberKey(member.file.source, member.name))) this.keep(member);
      // A method's family must stay with it.
      for (const key of unit.holder ? [memberKey(file.source, unit.name), ...unit.requires] : unit.requires)
        this.#name(key);
      for (const [other, doubt] of this.#raisedBy.get(unit) ?? []) this.doubt(other, doubt);
      if (unit === file.top) this.#followImports(file);
      for (const site of unit.sites) {
        this.#follow(site, file);
        if (this.pace.isDue) await this.pace.rest();
      }
    }
  }

  /** Methods go by name alone: an object may be passed wherever its methods fit. */
  #name(key: string): void {
    if (this.#named.size === this.#named.add(key).size) return;
    for (const member of this.units.members.get(key) ?? []) if (this.levels.has(member.holder!)) this.keep(member);
  }

  #follow(site: Site, file: CodeFile): void {
    const { name } = site;
    const use = site.use === Use.Import && !this.#isBinding(site) ? Use.Value : site.use;
    const key = memberKey(site.file, name);
    const namesakes = this.units.topLevel.get(key) ?? [];
    const isMember = site.file.op(subjectOf(site)) === Op.Member;
    if (use !== Use.Import) this.#name(key);
    const mayMean = (each: Unit): boolean =>
      isModule(each.file)
        ? each.file === file && !isMember && use !== Use.Import
        : (site.file.rules.reach?.mayMean?.(site, each.definitions[0]!, this.graph.evaluator) ?? true);
    for (const each of namesakes) if (!this.levels.has(each) && mayMean(each)) this.keep(each);
    if (!file.source.rules.reach?.modules) return;
    const isOpen = (each: Unit): boolean => isVisible(each) && !this.levels.has(each);
    if (isMember && use !== Use.Import && !this.#otherNames.has(name) && !namesakes.some(isOpen)) return;
    const at = `${site.path}:${site.line}`;
    for (const value of this.#valuesAt(site)) {
      if (value.kind === 'module' && value.file) {
        this.keep(this.units.files.get(value.file)?.top);
        if (use === Use.Value || use === Use.Call) this.#open(value.file, at);
      } else if (value.kind === 'named') {
        // To import a name is not yet to use it.
        if (use !== Use.Import || file.standing !== 'judged') for (const each of this.#unitsOf(value)) this.keep(each);
      } else {
        for (const each of namesakes.filter((unit) => isOpen(unit) && mayStandFor(site, value, unit)))
          this.doubt(each, { reason: 'an unresolved name may mean it', at });
      }
    }
  }

  /** Whether it only binds a name of its file. A shorthand property is recorded as an import too, and is a use. */
  #isBinding({ file, expr }: Site): boolean {
    const targets = (): Set<number> =>
      new Set(
        file.top
          .allChildren()
          .flatMap((each) => (each.kind === Kind.Alias && !each.isMember ? each.get(Field.Type) : [])),
      );
    return remembered(this.#bindings, file, targets).has(expr);
  }

  #followImports({ source, lines, text }: CodeFile): void {
    const { evaluator } = this.graph;
    if (!source.rules.reach?.modules) return;
    const aliases = source.definitions(Kind.Alias);
    const bound = new Set(
      [...aliases.map((each) => each.get(Field.Type)), ...source.top.list(Field.Bases)].map((expr) =>
        moduleOf(source, expr),
      ),
    );
    for (const expr of source.expressions(Op.Module)) {
      const module = evaluator.evaluate(source, expr);
      if (module.kind !== 'module' || !module.file) continue;
      this.keep(this.units.files.get(module.file)?.top);
      const line = source.b(expr);
      const isStatement = /^\s*(?:import|from)\s[^(]/.test(text.slice(lines.startOf(line), lines.startOf(line + 1)));
      if (!bound.has(expr) && !isStatement) this.#open(module.file, `${source.path}:${line}`);
    }
    // A name that is changed on the way cannot be looked for in the text, so it counts as used.
    for (const alias of aliases.filter(isRename))
      for (const value of optionsOf(evaluator.named([alias]))) for (const each of this.#unitsOf(value)) this.keep(each);
  }

  #open(source: SourceFile, at: string): void {
    if (!this.units.files.has(source) || this.#opened.size === this.#opened.add(source).size) return;
    // A package has its submodules as members.
    for (const { file } of source.rules.reach?.modules?.loadsFolderFile ? this.graph.imports.imports(source).files : [])
      if (isFolderFile(this.units.files.get(source)!) && isUnder(file.path, parentPath(source.path)))
        this.#open(file, at);
    const isValue = ({ definitions }: Unit): boolean =>
      definitions.some((each) => each.kind !== Kind.TypeAlias && !each.has(Flag.Interface));
    for (const each of this.exportsOf(source).filter(isValue))
      this.doubt(each, { reason: 'its module is used as a whole', at });
  }

  #valuesAt(site: Site): Value[] {
    return optionsOf(this.graph.evaluator.evaluate(site.file, subjectOf(site)));
  }

  #unitsOf(value: Value): Unit[] {
    return value.kind === 'named' ? value.definitions.flatMap((each) => this.units.of(each) ?? []) : [];
  }
}

/** Whether a name that leads to no definition may yet mean a unit: as a global, or through an import that was misread. */
function mayStandFor(site: Site, { kind }: Value, { file: home }: Unit): boolean {
  const { file, name, use } = site;
  const isMember = file.op(subjectOf(site)) === Op.Member;
  if (kind !== 'external')
    return use === Use.Import || !isMember || file.rules.reach!.modules!.loadsFolderFile === true;
  if (!isMember) return file.definitionsNamed(name).length === 0;
  return file !== home.source && file.mentions(stemOf(home.path));
}

function isRename(alias: Definition): boolean {
  const original = nameIn(alias.file, alias.get(Field.Type));
  return original !== undefined && original !== alias.name;
}
