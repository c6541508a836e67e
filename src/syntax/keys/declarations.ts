// A file's symbols as a framework's rules see them: with their decorators, bases, parameters and types.
import { countWhile } from '../../platform/collections.js';
import { isType, type SymbolFacts } from '../facts.js';
import type { Lines } from '../lines.js';
import type { TreeSymbols } from '../symbols.js';
import type { SyntaxNode } from '../syntax-node.js';
import type { Reference } from './facts.js';
import type { Form } from './form.js';
import type { Variable, Variables } from './variables.js';

export class Declaration {
  readonly decorators: Form[] = [];
  readonly members: Declaration[] = [];
  nameNode?: SyntaxNode;

  constructor(
    readonly index: number,
    readonly symbol: SymbolFacts,
    readonly node: SyntaxNode,
    readonly parent: Declaration | undefined,
    private readonly variables: Variables,
  ) {}

  get name(): string {
    return this.symbol.name;
  }

  get line(): number {
    return this.symbol.nameLine;
  }

  get reference(): Reference {
    return { name: this.name, line: this.line, column: this.symbol.nameColumn };
  }

  /** The nearest type around it, itself included. */
  get owner(): Declaration | undefined {
    return isType(this.symbol.kind) ? this : this.parent?.owner;
  }

  get isAbstract(): boolean {
    return this.symbol.kind === 'interface' || /\babstract\b/.test(this.symbol.signature);
  }

  get parameters(): Variable[] {
    return this.variables.parametersOf(this.node);
  }

  /** What a class takes to be made. */
  get dependencies(): Variable[] {
    const constructors = this.members.filter(({ symbol }) => symbol.kind === 'constructor');
    return [this, ...constructors].flatMap(({ parameters }) => parameters);
  }

  /** A field's type or a function's result. */
  get type(): Form | undefined {
    const { node, variables } = this;
    const written =
      node.field('type') ?? node.field('returns') ?? node.field('return_type') ?? node.parent?.field('type');
    const type = written ?? variables.forms.childOf(node.child('variable_declaration') ?? node, 'generic');
    return type && variables.forms.of(type);
  }

  /** What a field or constant is set to. */
  get value(): Form | undefined {
    const near = [this.node, this.nameNode?.parent, this.nameNode?.parent?.parent];
    const binding = near.find((node) => this.variables.forms.shapeOf(node) === 'binding');
    return binding && this.variables.boundBy(binding).value;
  }

  get bases(): Form[] {
    const { forms } = this.variables;
    const within = (node: SyntaxNode): Form[] =>
      node.children.flatMap((child) => (forms.shapeOf(child) === 'bases' ? within(child) : forms.of(child)));
    const lists = this.node.children.filter(
      (child) => forms.shapeOf(child) === 'bases' || child.role === 'superclasses',
    );
    return lists.flatMap(within).filter(({ name }) => name);
  }

  decorator(...names: string[]): Form | undefined {
    return this.decorators.find(({ name }) => names.includes(name));
  }

  member(...names: string[]): Declaration | undefined {
    return this.members.find(({ name }) => names.includes(name));
  }
}

export class Declarations {
  readonly all: Declaration[] = [];

  constructor(
    private readonly parsed: TreeSymbols,
    private readonly variables: Variables,
    private readonly lines: Lines,
  ) {
    for (const [node, index] of parsed.symbolOfNode) {
      if (!this.all[index]) {
        const symbol = parsed.symbols[index]!;
        const parent = symbol.parent < 0 ? undefined : this.all[symbol.parent];
        this.all[index] = new Declaration(index, symbol, node, parent, variables);
        parent?.members.push(this.all[index]);
      }
      // A symbol's name comes after the node that defines it.
      this.all[index].nameNode = node;
    }
  }

  /** The innermost one that is or holds a node. */
  around(start: SyntaxNode): Declaration | undefined {
    for (let node: SyntaxNode | undefined = start; node; node = node.parent) {
      const index = this.parsed.symbolOfNode.get(node);
      if (index !== undefined) return this.all[index];
    }
    return undefined;
  }

  /** Gives a decorator to what it decorates, and returns that. A parameter's is not given to its function. */
  attach(decorator: Form): Declaration | undefined {
    const { node } = decorator;
    const { forms } = this.variables;
    for (let holder = node.parent; holder && !this.parsed.symbolOfNode.has(holder); holder = holder.parent) {
      if (forms.shapeOf(holder) === 'parameter') return this.around(holder);
    }
    const { symbols } = this.parsed;
    const offsetOf = ({ nameLine, nameColumn }: SymbolFacts): number => this.lines.startOf(nameLine) + nameColumn;
    const next = this.all[countWhile(symbols.length, (at) => offsetOf(symbols[at]!) < node.end)];
    if (!next || next.symbol.leadLine > node.line) return undefined;
    next.decorators.push(decorator);
    return next;
  }
}
