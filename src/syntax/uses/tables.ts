import { type Expr, Field, type Flag, Kind, NOTHING, Op, type Operator, UNKNOWN, type WrittenUses } from './facts.js';

export interface Position {
  line: number;
  column: number;
  endLine: number;
}

const NOWHERE: Position = { line: 0, column: 0, endLine: 0 };

/** Writes the names, expressions and declarations of `FileUses`. */
export class Tables {
  readonly uses: WrittenUses;
  /** The declaration that is being filled. */
  container = 0;
  readonly #nameIds = new Map<string, number>();
  readonly #builtins = new Map<string, Expr>();

  constructor(language: string) {
    const expressions = [Op.Unknown, 0, 0, Op.Nothing, 0, 0];
    this.uses = { language, names: [], expressions, lists: [0], declarations: [], sites: [] };
    this.addDeclaration(Kind.File, '');
  }

  nameId(name: string): number {
    let id = this.#nameIds.get(name);
    if (id === undefined) this.#nameIds.set(name, (id = this.uses.names.push(name) - 1));
    return id;
  }

  add(op: Op, a = 0, b = 0): Expr {
    return this.uses.expressions.push(op, a, b) / 3 - 1;
  }

  list(items: readonly Expr[]): number {
    if (items.length === 0) return 0;
    const { lists } = this.uses;
    const id = lists.push(items.length) - 1;
    for (const item of items) lists.push(item);
    return id;
  }

  opOf(expr: Expr): Op {
    return this.uses.expressions[expr * 3] ?? Op.Unknown;
  }

  /** The `a` of an expression. */
  operandOf(expr: Expr): number {
    return this.uses.expressions[expr * 3 + 1] ?? 0;
  }

  /** The `b` of an expression: what a member is looked up in. */
  targetOf(expr: Expr): number {
    return this.uses.expressions[expr * 3 + 2] ?? 0;
  }

  itemsOf(list: number): Expr[] {
    return this.uses.lists.slice(list + 1, list + 1 + (this.uses.lists[list] ?? 0));
  }

  /** The name that a name, a member or a declaration ends in; empty for any other expression. */
  lastNameOf(expr: Expr): string {
    const [op, operand] = [this.opOf(expr), this.operandOf(expr)];
    const isNamed = op === Op.Name || op === Op.TypeName || op === Op.Member || op === Op.Builtin;
    return this.uses.names[op === Op.Declared ? this.get(operand, Field.Name) : isNamed ? operand : -1] ?? '';
  }

  firstArgumentOf(call: Expr): Expr {
    const list = this.targetOf(call);
    return list && (this.uses.lists[list + 1] ?? UNKNOWN);
  }

  /** Notes the type that a call's context asks of it, from which its callbacks may take theirs. */
  expectResult(call: Expr, expected: Expr): void {
    if (call) this.uses.expressions[call * 3 + 1] = this.add(Op.Expecting, this.operandOf(call), expected);
  }

  /** A name that is not written here, so no site is recorded. */
  named(name: string): Expr {
    return this.add(Op.Name, this.nameId(name), this.container);
  }

  /** A member that is not written here, so no site is recorded. */
  memberOf(target: Expr, name: Operator | (string & {})): Expr {
    return this.add(Op.Member, this.nameId(name), target);
  }

  /** What calling `callee` gives; no site is recorded. */
  resultOf(callee: Expr, args: Expr[] = []): Expr {
    return callee && this.add(Op.Call, callee, this.list(args));
  }

  instance(type: Expr, typeArguments: Expr[] = []): Expr {
    return type && this.add(Op.Instance, type, this.list(typeArguments));
  }

  /** An instance of a type of the language's library. */
  builtin(name: string, ...typeArguments: Expr[]): Expr {
    const isPlain = typeArguments.every((argument) => argument === UNKNOWN);
    let expr = isPlain ? this.#builtins.get(name) : undefined;
    expr ??= this.instance(this.add(Op.Builtin, this.nameId(name)), typeArguments);
    if (isPlain) this.#builtins.set(name, expr);
    return expr;
  }

  union(options: Expr[]): Expr {
    const distinct = options.length === 1 ? options : [...new Set(options)].filter((option) => option !== NOTHING);
    return distinct.length > 1 ? this.add(Op.Union, this.list(distinct)) : (distinct[0] ?? NOTHING);
  }

  firstKnown(...choices: Expr[]): Expr {
    const known = choices.filter((choice) => choice > NOTHING);
    return known.length > 1 ? this.add(Op.FirstKnown, this.list(known)) : (known[0] ?? UNKNOWN);
  }

  /** The same value, for a variable that may later hold another: a call of the variable is not a call of `expr`. */
  copyOf(expr: Expr): Expr {
    const op = this.opOf(expr);
    return op === Op.Name || op === Op.Member ? this.add(Op.FirstKnown, this.list([expr])) : expr;
  }

  /** A string that may name a member or tell alternatives apart. Any other is just a string. */
  literal(text: string): Expr {
    return /^[\w$:-]{1,40}$/.test(text) ? this.add(Op.Literal, this.nameId(text)) : this.builtin('string');
  }

  tuple(items: Expr[]): Expr {
    return this.add(Op.Tuple, this.list(items));
  }

  item(sequence: Expr, position: number): Expr {
    return sequence && this.add(Op.Item, sequence, position);
  }

  declared(declaration: number): Expr {
    return this.add(Op.Declared, declaration);
  }

  addDeclaration(kind: Kind, name: string, flags: number = 0, at = NOWHERE, parent = this.container): number {
    const { declarations } = this.uses;
    declarations.push(this.nameId(name), kind, flags, parent, at.line, at.column, at.endLine);
    for (let field = Field.Type; field < Field.Count; field++) declarations.push(0);
    return this.declarationCount - 1;
  }

  get declarationCount(): number {
    return this.uses.declarations.length / Field.Count;
  }

  get(declaration: number, field: Field): number {
    return this.uses.declarations[declaration * Field.Count + field] ?? 0;
  }

  set(declaration: number, field: Field, value: number): void {
    this.uses.declarations[declaration * Field.Count + field] = value;
  }

  setList(declaration: number, field: Field, items: readonly Expr[]): void {
    this.set(declaration, field, this.list(items));
  }

  has(declaration: number, flag: Flag): boolean {
    return (this.get(declaration, Field.Flags) & flag) !== 0;
  }

  flag(declaration: number, flags: number): void {
    this.set(declaration, Field.Flags, this.get(declaration, Field.Flags) | flags);
  }
}
