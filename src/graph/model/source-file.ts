// Readers over the integer tables of one file's uses. Objects are made only for the records that are asked for.
import { groupBy, remembered } from '../../platform/collections.js';
import { type Expr, Field, type FileUses, Flag, hasLabel, Kind, Op, SiteField, Use } from '../../syntax/uses/facts.js';
import { Column, SCANS_BEFORE_INDEXING } from './column.js';
import type { LanguageRules } from './rules.js';
import type { FileRef, Tree } from '../../model/tree.js';

const FEW_NAMESAKES = 16;

export class SourceFile {
  readonly #definitions: Definition[] = [];
  readonly #sites = new Map<number, Site>();
  readonly #declarationColumns: Column[] = [];
  readonly #siteColumns: Column[] = [];
  readonly #expressions: (readonly Expr[])[] = [];
  #importSites?: Site[];
  #nameScans = 0;
  #nameIds?: Map<string, number>;
  #declaredIds?: Map<string, number[]>;
  #namesakesByParent?: Map<string, Map<Definition, Definition[]>>;

  /** Whether it describes the language's standard library, and is no file of the project. */
  readonly isLibrary: boolean;
  readonly tree?: Tree;
  /** From the root of its own repository. */
  readonly localPath: string;

  constructor(
    /** Its address in the snapshot; empty for a library. */
    readonly path: string,
    readonly uses: FileUses,
    readonly rules: LanguageRules,
    ref?: FileRef,
  ) {
    this.isLibrary = path === '';
    this.tree = ref?.source;
    this.localPath = ref?.path ?? path;
  }

  op(expr: Expr): Op {
    return this.uses.expressions[expr * 3] ?? Op.Unknown;
  }

  a(expr: Expr): number {
    return this.uses.expressions[expr * 3 + 1] ?? 0;
  }

  b(expr: Expr): number {
    return this.uses.expressions[expr * 3 + 2] ?? 0;
  }

  name(id: number): string {
    return this.uses.names[id] ?? '';
  }

  list(id: number): Expr[] {
    const { lists } = this.uses;
    const items: Expr[] = [];
    for (let at = 1; at <= (lists[id] ?? 0); at++) items.push(lists[id + at]!);
    return items;
  }

  mentions(name: string): boolean {
    return this.#idOf(name) >= 0;
  }

  #idOf(name: string): number {
    if (++this.#nameScans > SCANS_BEFORE_INDEXING)
      this.#nameIds ??= new Map(this.uses.names.map((each, id) => [each, id] as const).reverse());
    return this.#nameIds ? (this.#nameIds.get(name) ?? -1) : this.uses.names.indexOf(name);
  }

  /** Declaration 0, which holds the top-level ones. */
  get top(): Definition {
    return this.definition(0);
  }

  definition(id: number): Definition {
    return (this.#definitions[id] ??= new Definition(this, id));
  }

  definitions(kind?: Kind): Definition[] {
    return this.definitionsWhere(Field.Kind, kind);
  }

  /** The declaration of the outline's symbol at an index; the top for -1. */
  symbol(index: number): Definition {
    return (index >= 0 && this.definitionsWhere(Field.Symbol, index + 1)[0]) || this.top;
  }

  definitionsWhere(field: Field, value: number | undefined): Definition[] {
    const column = (this.#declarationColumns[field] ??= new Column(this.uses.declarations, Field.Count, field));
    return column.rowsWith(value).map((id) => this.definition(id));
  }

  /** Those of a name directly in `parent`. Generated code has thousands of classes with the same members. */
  declaredIn(parent: Definition, name: string): Definition[] {
    const many = this.#namesakesByParent?.get(name);
    if (many) return many.get(parent) ?? [];
    const all = this.definitionsNamed(name);
    if (all.length > FEW_NAMESAKES)
      (this.#namesakesByParent ??= new Map()).set(
        name,
        groupBy(all, (each) => each.parent),
      );
    return all.filter((each) => each.parent === parent);
  }

  /** At any depth, in source order. */
  definitionsNamed(name: string): Definition[] {
    if (!this.#declaredIds) {
      this.#declaredIds = new Map();
      const { declarations } = this.uses;
      for (let id = 1; id * Field.Count < declarations.length; id++) {
        const each = this.name(declarations[id * Field.Count + Field.Name] ?? 0);
        if (!this.#declaredIds.get(each)?.push(id)) this.#declaredIds.set(each, [id]);
      }
    }
    return this.#declaredIds.get(name)?.map((id) => this.definition(id)) ?? [];
  }

  get siteCount(): number {
    return this.uses.sites.length / SiteField.Count;
  }

  sites(): Site[] {
    return this.#sitesWhere(SiteField.Name, undefined);
  }

  sitesNamed(name: string): Site[] {
    return this.#sitesWhere(SiteField.Name, this.#idOf(name));
  }

  sitesAt(line: number): Site[] {
    return this.#sitesWhere(SiteField.Line, line);
  }

  sitesBetween(firstLine: number, lastLine: number): Site[] {
    const lineOf = (id: number): number => this.uses.sites[id * SiteField.Count + SiteField.Line] ?? 0;
    const ids = this.#siteIds(SiteField.Line);
    return ids.filter((id) => lineOf(id) >= firstLine && lineOf(id) <= lastLine).map((id) => this.#site(id));
  }

  /** Its imports as they are written. */
  specifiers(): string[] {
    return this.expressions(Op.Module).map((expr) => this.name(this.a(expr)));
  }

  /** The sites that name what an import brings in. */
  importSites(): readonly Site[] {
    return (this.#importSites ??= this.#sitesWhere(SiteField.Use, Use.Import));
  }

  expressions(op: Op): readonly Expr[] {
    return (this.#expressions[op] ??= new Column(this.uses.expressions, 3).rowsWith(op));
  }

  #sitesWhere(field: SiteField, value: number | undefined): Site[] {
    return this.#siteIds(field, value).map((id) => this.#site(id));
  }

  #siteIds(field: SiteField, value?: number): readonly number[] {
    return (this.#siteColumns[field] ??= new Column(this.uses.sites, SiteField.Count, field)).rowsWith(value);
  }

  #site(id: number): Site {
    return remembered(this.#sites, id, () => new Site(this, id));
  }
}

/** One declaration. There is one object for each, so identity compares them. */
export class Definition {
  readonly name: string;
  readonly kind: Kind;

  constructor(
    readonly file: SourceFile,
    readonly id: number,
  ) {
    this.name = file.name(this.get(Field.Name));
    this.kind = this.get(Field.Kind);
  }

  get(field: Field): number {
    return this.file.uses.declarations[this.id * Field.Count + field] ?? 0;
  }

  list(field: Field): Expr[] {
    return this.file.list(this.get(field));
  }

  /** Whether it has any of the flags. */
  has(flags: number): boolean {
    return (this.get(Field.Flags) & flags) !== 0;
  }

  get path(): string {
    return this.file.path;
  }

  /** The line of its name. */
  get line(): number {
    return this.get(Field.Line);
  }

  get column(): number {
    return this.get(Field.Column);
  }

  get endLine(): number {
    return this.get(Field.EndLine);
  }

  /** Its position in the file's outline; -1 for the file itself, and for what outlines leave out. */
  get index(): number {
    return this.get(Field.Symbol) - 1;
  }

  /** What it is written in; the file is its own parent. */
  get parent(): Definition {
    return this.file.definition(this.get(Field.Parent));
  }

  /** The expression of the type that it is attached to from outside, directly or by an extension block. */
  get ownerExpr(): Expr {
    return this.get(Field.Owner) || (this.parent.kind === Kind.Extension ? this.parent.get(Field.Owner) : 0);
  }

  /** Whether it is reached through a value or a type, rather than by its name alone. */
  get isMember(): boolean {
    return !this.has(Flag.Local) && (this.parent.kind === Kind.Type || this.ownerExpr !== 0);
  }

  /** A field or variable, which is seldom what a name that functions share is meant to find. */
  get isPlainData(): boolean {
    return this.kind === Kind.Value;
  }

  /** `Class.method`. Namespaces do not qualify what they hold. */
  get qualifiedName(): string {
    if (this.kind === Kind.File) return '';
    const owner = this.ownerExpr && this.kind !== Kind.Extension ? nameIn(this.file, this.ownerExpr) : undefined;
    const [extended] = this.has(Flag.Extension) && this.parent.kind === Kind.File ? this.list(Field.Parameters) : [];
    const outer =
      owner ??
      (extended ? typeNameIn(this.file, extended) : undefined) ??
      (this.parent.kind === Kind.Namespace ? '' : this.parent.qualifiedName);
    return [outer, this.name.startsWith('@') ? '' : this.name].filter(Boolean).join('.');
  }

  /** What is declared directly in it under a name. */
  children(name: string): Definition[] {
    return this.file.declaredIn(this, name).filter((each) => !each.has(Flag.Local));
  }

  allChildren(): Definition[] {
    return this.file.definitionsWhere(Field.Parent, this.id).filter((each) => each !== this && !each.has(Flag.Local));
  }

  /** Whether two functions take the same parameters, going by the names of their types. A type variable fits any. */
  hasParametersOf(other: Definition): boolean {
    const [own = [], others = []] = [this, other].map((each) =>
      each.list(Field.Parameters).map((type) => typeNameIn(each.file, type)),
    );
    const labels = (each: Definition): string =>
      each
        .list(Field.Parameters)
        .map((type) => each.file.name(each.file.a(type)))
        .join();
    if (
      this.file.rules.orderedLabels &&
      !this.file.isLibrary &&
      !other.file.isLibrary &&
      labels(this) !== labels(other)
    )
      return false;
    return own.length === others.length && own.every((name, at) => !name || !others[at] || name === others[at]);
  }

  /** The functions that make one property with this getter, itself first. Anything else stands alone. */
  get accessors(): Definition[] {
    const twins = this.has(Flag.Getter) ? this.parent.children(this.name) : [];
    return [this, ...twins.filter((each) => each !== this && each.kind === Kind.Function)];
  }

  /** The uses of names in it, its closures and members included; for the top, those in no symbol. In source order. */
  sites(): Site[] {
    const { file, kind } = this;
    if (kind === Kind.File)
      return file
        .sites()
        .filter(({ owner }) => owner === this)
        .sort(inSourceOrder);
    // A value's own line holds its initialiser, which some languages record in the scope around it.
    const isByLine = kind === Kind.Value || kind === Kind.Block;
    const sitesOf = (part: Definition): Site[] =>
      file.sitesBetween(part.line, part.endLine).filter(({ container }) => isByLine || container.isWithin(part));
    return this.accessors.flatMap(sitesOf).sort(inSourceOrder);
  }

  /** Whether it is `outer` or lies in it. */
  isWithin(outer: Definition): boolean {
    return this === outer || (this.kind !== Kind.File && this.parent.isWithin(outer));
  }
}

/** The last name in an expression: `Queue` for `*pkg.Queue[T]`. */
export function nameIn(file: SourceFile, expr: Expr): string | undefined {
  const op = file.op(expr);
  if (hasLabel(op)) return nameIn(file, file.b(expr));
  if (op === Op.Name || op === Op.TypeName || op === Op.Member || op === Op.Builtin) return file.name(file.a(expr));
  if (op === Op.Declared) return file.definition(file.a(expr)).name;
  return op === Op.Instance || op === Op.Apply || op === Op.Expecting || op === Op.Call
    ? nameIn(file, file.a(expr))
    : undefined;
}

function typeNameIn(file: SourceFile, type: Expr): string | undefined {
  if (hasLabel(file.op(type))) return typeNameIn(file, file.b(type));
  return file.op(type) === Op.Instance && file.op(file.a(type)) === Op.Declared ? undefined : nameIn(file, type);
}

/** One use of a name. */
export class Site {
  constructor(
    readonly file: SourceFile,
    readonly id: number,
  ) {}

  get path(): string {
    return this.file.path;
  }

  get name(): string {
    return this.file.name(this.#get(SiteField.Name));
  }

  get use(): Use {
    return this.#get(SiteField.Use);
  }

  get isWrittenAsCall(): boolean {
    return this.use === Use.Call;
  }

  get expr(): Expr {
    return this.#get(SiteField.Expr);
  }

  get line(): number {
    return this.#get(SiteField.Line);
  }

  get column(): number {
    return this.#get(SiteField.Column);
  }

  /** The innermost declaration around it, which may be anonymous or the file. */
  get container(): Definition {
    return this.file.definition(this.#get(SiteField.Container));
  }

  /** The named function, type or top-level value that it is in; undefined at the top of a file. */
  get enclosing(): Definition | undefined {
    let each = this.container;
    const isInLiteral = (): boolean => each.kind === Kind.Value && each.parent.has(Flag.Local);
    while (each.kind !== Kind.File && (!/^[^@]/.test(each.name) || isInLiteral())) each = each.parent;
    return each.kind === Kind.File ? undefined : each;
  }

  /** Where its edges start: what encloses it, or else the test block or the file that it is in. */
  get owner(): Definition {
    const { enclosing } = this;
    let block = this.container;
    while (block.kind !== Kind.File && block.index < 0) block = block.parent;
    // The outline names some callbacks, such as a route's handler.
    if (block.kind !== Kind.File && !block.name && (!enclosing || block.isWithin(enclosing))) return block;
    // Uses of a property resolve to its getter.
    if (enclosing?.isMember)
      return enclosing.parent.children(enclosing.name).find((each) => each.has(Flag.Getter)) ?? enclosing;
    return enclosing ?? block;
  }

  #get(field: SiteField): number {
    return this.file.uses.sites[this.id * SiteField.Count + field] ?? 0;
  }
}

export interface Spot {
  path: string;
  line: number;
  /** In UTF-16 units, from 0. */
  column: number;
}

/** By path, then position. */
export function inSourceOrder(a: Spot, b: Spot): number {
  return a.path === b.path ? a.line - b.line || a.column - b.column : inPathOrder(a, b);
}

/** The home repository's files come first. */
export function inPathOrder(a: { path: string }, b: { path: string }): number {
  return Number(a.path.includes('::')) - Number(b.path.includes('::')) || (a.path < b.path ? -1 : 1);
}
