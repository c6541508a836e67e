// Local variables never reach the index. Each use of one is replaced by the expression that it holds at that point,
// which gives block scope, shadowing, reassignment and narrowing at no cost to the resolver.
import { type Expr, NOTHING } from './facts.js';

export interface Variable {
  value: Expr;
  /** Its declared type, where assignments cannot change that. */
  fixed?: Expr;
  /** `declared` ends with its frame. The others refine an outer variable, or a path such as `self.x`. */
  origin: 'declared' | 'assigned' | 'narrowed';
  /** Whether the name is a local variable, rather than a global or a path with a refined value. */
  isLocal: boolean;
}

export class Frame {
  variables: Map<string, Variable> | undefined;

  constructor(readonly parent: Frame | undefined) {}

  find(name: string): Variable | undefined {
    let variable = this.variables?.get(name);
    for (let frame = this.parent; frame && !variable; frame = frame.parent) variable = frame.variables?.get(name);
    return variable;
  }

  set(name: string, variable: Variable): void {
    (this.variables ??= new Map()).set(name, variable);
  }
}

/** One way through a conditional. It returns true if it never reaches the end, as after `return`. */
export type Branch = () => boolean | void;

export class Locals {
  frame = new Frame(undefined);
  /** The last names of the paths that have been refined; few members are, so most need no look-up. */
  readonly refinedMembers = new Set<string>();

  constructor(private readonly union: (options: Expr[]) => Expr) {}

  find(name: string): Variable | undefined {
    return this.frame.find(name);
  }

  /** A variable whose type is settled here. */
  declare(name: string, value: Expr): void {
    this.frame.set(name, { value, fixed: value, origin: 'declared', isLocal: true });
  }

  /** A variable that takes the type of whatever is assigned to it. */
  declareOpen(name: string, value: Expr): void {
    this.frame.set(name, { value, origin: 'declared', isLocal: true });
  }

  /** Gives a variable a new value, and makes it if there is none. */
  assign(name: string, value: Expr): void {
    const fixed = this.find(name)?.fixed;
    this.#update(name, { value: fixed ?? value, fixed, origin: 'assigned', isLocal: !name.includes('.') });
  }

  /** Refines a variable, global or path until the current frame ends. */
  narrow(name: string, value: Expr): void {
    const known = this.find(name);
    this.#update(name, { value, fixed: known?.fixed, origin: 'narrowed', isLocal: known?.isLocal ?? false });
  }

  #update(name: string, variable: Variable): void {
    const origin = this.frame.variables?.get(name)?.origin;
    if (origin && origin !== 'narrowed') variable.origin = origin;
    if (name.includes('.')) this.refinedMembers.add(name.slice(name.lastIndexOf('.') + 1));
    this.frame.set(name, variable);
  }

  /** Runs `visit` in a frame that leaves no trace, such as a function's. */
  isolated<Result>(visit: () => Result): Result {
    const outer = this.frame;
    this.frame = new Frame(outer);
    const result = visit();
    this.frame = outer;
    return result;
  }

  /** Runs alternatives, and keeps what those that reach their end leave behind. True if none does. */
  branch(...branches: Branch[]): boolean {
    const outer = this.frame;
    const survivors: Frame[] = [];
    for (const branch of branches) {
      const frame = (this.frame = new Frame(outer));
      if (!branch()) survivors.push(frame);
    }
    this.frame = outer;
    if (survivors.some(({ variables }) => variables)) this.#merge(survivors);
    return survivors.length === 0;
  }

  #merge(survivors: Frame[]): void {
    const changed = new Map<string, Variable>();
    for (const { variables } of survivors) {
      variables?.forEach((variable, name) => {
        const lasts = variable.origin === 'assigned' || (variable.origin === 'narrowed' && survivors.length === 1);
        if (lasts) changed.set(name, variable);
      });
    }
    for (const [name, variable] of changed) {
      const values = survivors.map((frame) => frame.find(name)?.value);
      // A path that one branch leaves alone has its declared type again, which only a fresh look-up gives.
      const isPartial = !variable.isLocal && values.includes(undefined);
      if (!isPartial) this.#update(name, { ...variable, value: this.union(values.map((value) => value ?? NOTHING)) });
    }
  }
}
