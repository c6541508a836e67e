import { remembered } from '../../platform/collections.js';
import type { SyntaxNode } from '../syntax-node.js';
import {
  type Expr,
  Field,
  type WrittenUses,
  Flag,
  type ImportTiming,
  Kind,
  NOTHING,
  Op,
  SiteField,
  UNKNOWN,
  Use,
} from './facts.js';
import { type Frame, Locals } from './locals.js';
import { type Position, Tables } from './tables.js';

/** Records what a node says and returns its value, if it has one. `expected` is the type that its context asks for. */
export type Handler = (node: SyntaxNode, walker: Walker, expected: Expr) => Expr | void;
export type Handlers = Record<string, Handler>;

/** How one language's syntax maps to facts. A node with no handler has its children visited. */
export interface UsesLanguage {
  values: Handlers;
  /** For nodes in the place of a type. */
  types: Handlers;
  /** Node types that take their type from where they stand, such as lambdas. */
  contextual?: string[];
  /** Members of a function that run it or hand it on, so that it counts as passed as a value. */
  invokers?: string[];
  /** Whether a closure sees the local variables that are declared after it. */
  hoists?: boolean;
  /** For the node of an import's specifier. Where this says nothing, an import in a function is deferred. */
  importTiming?(specifier: SyntaxNode): ImportTiming | undefined;
  /** Runs after the whole file has been visited. */
  finish?(root: SyntaxNode, walker: Walker): void;
}

/** One parameter, as `Walker.setParameters` takes it. */
export interface Parameter {
  type: Expr;
  isOptional?: boolean;
  isVariadic?: boolean;
}

// Only a memo: making the maps anew takes as long as walking a small file.
const handlerMaps = new Map<Handlers, Map<string, Handler>>();
const mapOf = (handlers: Handlers): Map<string, Handler> =>
  remembered(handlerMaps, handlers, () => new Map(Object.entries(handlers)));

/** Walks one file's tree. The languages' handlers say what each node means by calling its methods. */
export class Walker extends Tables {
  readonly locals: Locals = new Locals((options) => this.union(options));
  readonly #values: Map<string, Handler>;
  readonly #types: Map<string, Handler>;
  readonly #opens = new Map<number, Expr[]>();
  /** Names that were no local variable when met, with the frame in which one may yet be declared. */
  readonly #pending: { name: string; expr: Expr; frame: Frame }[] = [];
  /** What the function being visited returns. */
  #returns: Expr[] | undefined;
  #expectedResult = UNKNOWN;
  /** Where the newest site's name ends, to tell whether it is the callee or qualifier that was just visited. */
  #siteEnd = -1;
  #lineStart = { line: 0, offset: 0 };

  constructor(
    languageId: string,
    private readonly language: UsesLanguage,
  ) {
    super(languageId);
    this.#values = mapOf(language.values);
    this.#types = mapOf(language.types);
  }

  walk(root: SyntaxNode): WrittenUses {
    this.visit(root);
    this.language.finish?.(root, this);
    for (const [container, modules] of this.#opens) this.setList(container, Field.Bases, modules);
    this.#bindHoistedNames();
    return this.uses;
  }

  visit(node: SyntaxNode | undefined, expected: Expr = UNKNOWN): Expr {
    if (!node) return UNKNOWN;
    const handler = this.#values.get(node.type);
    return (handler ? handler(node, this, expected) : this.visitChildren(node)) ?? UNKNOWN;
  }

  visitChildren(node: SyntaxNode | undefined): undefined {
    for (let child = node?.first; child; child = child.next) if (child.isNamed) this.visit(child);
  }

  type(node: SyntaxNode | undefined): Expr {
    if (!node) return UNKNOWN;
    const handler = this.#types.get(node.type);
    if (handler) return handler(node, this, UNKNOWN) ?? UNKNOWN;
    for (let child = node.first; child; child = child.next) if (child.isNamed) this.type(child);
    return UNKNOWN;
  }

  types(list: SyntaxNode | SyntaxNode[] | undefined): Expr[] {
    return (Array.isArray(list) ? list : (list?.children ?? [])).map((child) => this.type(child));
  }

  /** Whether `node` would use an expected type, which is only worth building then. */
  takesContext(node: SyntaxNode | undefined): boolean {
    return node !== undefined && this.language.contextual?.includes(node.type) === true;
  }

  /** A use of a bare name. */
  name(node: SyntaxNode, use: Use = Use.Value): Expr {
    const name = node.text;
    const variable = this.locals.find(name);
    if (variable?.isLocal) {
      if (this.opOf(variable.value) === Op.Declared) this.#siteOfDeclared(node, variable.value, use);
      return variable.value;
    }
    const expr = this.named(name);
    this.site(node, name, expr, use);
    if (this.language.hoists && this.locals.frame.parent) this.#pending.push({ name, expr, frame: this.locals.frame });
    return variable?.value ?? expr;
  }

  /** A use of `target.name`, where `target` has just been visited. */
  member(target: Expr, node: SyntaxNode | undefined, use: Use = Use.Value): Expr {
    if (!node) return UNKNOWN;
    const name = node.text;
    const qualifier = node.parent?.firstChild;
    if (
      qualifier?.end === this.#siteEnd &&
      this.#lastSite(SiteField.Use) === Use.Value &&
      !this.language.invokers?.includes(name)
    ) {
      this.#setLastSite(SiteField.Use, Use.Qualifier);
    }
    const expr = this.memberOf(target, name);
    this.site(node, name, expr, use);
    const isRefined = this.locals.refinedMembers.has(name) && node.parent;
    return (isRefined ? this.locals.find(isRefined.text)?.value : undefined) ?? expr;
  }

  site(node: SyntaxNode, name: string, expr: Expr, use: Use): void {
    this.uses.sites.push(this.nameId(name), use, expr, node.line, this.#columnOf(node), this.container);
    this.#siteEnd = node.end;
  }

  /** Changes how the name that ends `node`, which has just been visited, is used. */
  markUse(node: SyntaxNode | undefined, use: Use): void {
    if (node?.end === this.#siteEnd) this.#setLastSite(SiteField.Use, use);
  }

  /** Visits a callee and its arguments. */
  call(
    calleeNode: SyntaxNode | undefined,
    args: SyntaxNode[],
    typeArguments?: SyntaxNode | SyntaxNode[],
    op = Op.Call,
  ): Expr {
    return calleeNode ? this.callVisited(calleeNode, this.visit(calleeNode), args, typeArguments, op) : UNKNOWN;
  }

  /** Like `call`, for a callee that has just been visited and whose name ends `calleeNode`. */
  callVisited(
    calleeNode: SyntaxNode,
    value: Expr,
    args: SyntaxNode[],
    typeArguments?: SyntaxNode | SyntaxNode[],
    op = Op.Call,
  ): Expr {
    if (this.#siteEnd !== calleeNode.end && !calleeNode.first) this.#siteOfVariable(calleeNode, value);
    const isNamed = this.#siteEnd === calleeNode.end && this.#lastSite(SiteField.Use) !== Use.Call;
    const callee = isNamed ? this.#lastSite(SiteField.Expr) : value;
    const call = this.add(op, callee);
    if (isNamed) {
      this.#setLastSite(SiteField.Use, Use.Call);
      this.#setLastSite(SiteField.Expr, call);
    }
    const { expressions } = this.uses;
    if (typeArguments) expressions[call * 3 + 1] = this.add(Op.Apply, callee, this.list(this.types(typeArguments)));
    const values = args.map((arg, position) =>
      this.visit(arg, this.takesContext(arg) ? this.add(Op.Argument, call, position) : UNKNOWN),
    );
    expressions[call * 3 + 2] = this.list(values);
    return call;
  }

  /** An import of `specifier`. `stem` is the name under which the index finds the files that import it. */
  module(specifier: string, node: SyntaxNode, stem: string): Expr {
    this.nameId(stem);
    const module = this.add(Op.Module, this.nameId(specifier), node.line);
    const timing = this.language.importTiming?.(node) ?? (this.isInFunction ? 'deferred' : undefined);
    if (timing) (this.uses.importTimings ??= {})[module] = timing;
    return module;
  }

  /** Makes all the names of a module visible in the current declaration, as `import *` does. */
  open(module: Expr): void {
    const modules = this.#opens.get(this.container);
    if (modules) modules.push(module);
    else this.#opens.set(this.container, [module]);
  }

  /** Declares `name`, which is a node or, for what has none, text at the start of `whole`. */
  declare(
    kind: Kind,
    name: SyntaxNode | string | undefined,
    whole: SyntaxNode,
    flags: number = 0,
    parent?: number,
  ): number {
    const at = typeof name === 'object' ? name : whole;
    const position: Position = { line: at.line, column: this.#columnOf(at), endLine: whole.endLine };
    return this.addDeclaration(kind, typeof name === 'object' ? name.text : (name ?? ''), flags, position, parent);
  }

  /** Declares something that only the code around it can name. */
  declareLocal(kind: Kind, name: SyntaxNode, whole: SyntaxNode, flags: number = 0): number {
    const declaration = this.declare(kind, name, whole, flags | Flag.Local);
    this.locals.declareOpen(name.text, this.declared(declaration));
    return declaration;
  }

  /** Visits the inside of a declaration, in a scope of its own. */
  inside<Result>(declaration: number, visit: () => Result): Result {
    const outer = this.container;
    this.container = declaration;
    const result = this.locals.isolated(visit);
    this.container = outer;
    return result;
  }

  /** Sets a declaration's type to the one written out, or else to the one inferred. */
  setType(declaration: number, annotated: Expr | undefined, inferred: Expr = UNKNOWN): void {
    this.set(declaration, Field.Type, annotated ?? inferred);
    if (annotated !== undefined) this.flag(declaration, Flag.Annotated);
  }

  setParameters(declaration: number, parameters: Parameter[]): void {
    const required = parameters.filter(({ isOptional, isVariadic }) => !isOptional && !isVariadic);
    const types = parameters.map(({ type }) => type);
    this.setList(declaration, Field.Parameters, types);
    this.set(declaration, Field.Required, required.length);
    if (parameters.at(-1)?.isVariadic) this.flag(declaration, Flag.Variadic);
  }

  /** Declares type parameters in the current scope; all names first, since a bound may use any of them. */
  setTypeParameters(
    declaration: number,
    parameters: { name?: SyntaxNode; bound?: SyntaxNode; fallback?: SyntaxNode }[],
  ): void {
    const ids = parameters.map(({ name }) => (name ? this.declareLocal(Kind.TypeParameter, name, name) : 0));
    ids.forEach((id, position) => {
      if (id === 0) return;
      this.set(id, Field.Type, this.type(parameters[position]?.bound));
      this.set(id, Field.Expected, this.type(parameters[position]?.fallback));
    });
    const exprs = ids.map((id) => id && this.declared(id));
    this.setList(declaration, Field.TypeParameters, exprs);
  }

  /** Visits a function's body, and gives the union of what it returns. */
  body(visit: () => void, expectedResult: Expr = UNKNOWN): Expr {
    const outer = [this.#returns, this.#expectedResult] as const;
    const returns: Expr[] = [];
    [this.#returns, this.#expectedResult] = [returns, expectedResult];
    visit();
    [this.#returns, this.#expectedResult] = outer;
    return this.union(returns);
  }

  /** Visits what a function returns. */
  returns(node: SyntaxNode | undefined): void {
    const value = node ? this.visit(node, this.#expectedResult) : NOTHING;
    this.#returns?.push(value);
  }

  get isInFunction(): boolean {
    return this.#returns !== undefined;
  }

  /** The nearest declaration of a kind around the current one, itself included; 0 if there is none. */
  enclosing(kind: Kind): number {
    let declaration = this.container;
    while (declaration && this.get(declaration, Field.Kind) !== kind) declaration = this.get(declaration, Field.Parent);
    return declaration;
  }

  #siteOfDeclared(node: SyntaxNode, expr: Expr, use: Use): void {
    const declaration = this.operandOf(expr);
    const name = this.uses.names[this.get(declaration, Field.Name)];
    if (name && this.get(declaration, Field.Kind) !== Kind.TypeParameter) this.site(node, name, expr, use);
  }

  /** After `const { run } = job`, `run()` is a call of `job.run`. */
  #siteOfVariable(node: SyntaxNode, value: Expr): void {
    const op = this.opOf(value);
    const name = op === Op.Name || op === Op.Member ? this.uses.names[this.operandOf(value)] : undefined;
    if (name && !name.startsWith('@')) this.site(node, name, value, Use.Value);
  }

  #bindHoistedNames(): void {
    const { expressions } = this.uses;
    for (const { name, expr, frame } of this.#pending) {
      const variable = frame.find(name);
      if (!variable?.isLocal) continue;
      const isDeclared = this.opOf(variable.value) === Op.Declared;
      expressions[expr * 3] = isDeclared ? Op.Declared : Op.FirstKnown;
      expressions[expr * 3 + 1] = isDeclared ? this.operandOf(variable.value) : this.list([variable.value]);
    }
  }

  #lastSite(field: SiteField): number {
    return this.uses.sites[this.uses.sites.length - SiteField.Count + field] ?? 0;
  }

  #setLastSite(field: SiteField, value: number): void {
    this.uses.sites[this.uses.sites.length - SiteField.Count + field] = value;
  }

  /** Remembers the line, or a one-line bundle would take quadratic time. */
  #columnOf({ source, start, line }: SyntaxNode): number {
    if (this.#lineStart.line !== line) this.#lineStart = { line, offset: source.lastIndexOf('\n', start) + 1 };
    return start - this.#lineStart.offset;
  }
}
