// What the names of one file are bound to, as far as strings and routers need to know.
import { countWhile, groupBy, remembered } from '../../platform/collections.js';
import type { SyntaxNode } from '../syntax-node.js';
import type { Form, Forms } from './form.js';

export interface Variable {
  /** As written on the left, or in the list of parameters. */
  target: Form;
  value?: Form;
  /** The function that it lives in; none at the top of a file, and for a field. */
  scope?: SyntaxNode;
  /** Which of that function's parameters it is. */
  position?: number;
  type?: Form;
  /** The parameter's node, or the whole assignment. */
  node: SyntaxNode;
}

const SELF = /^(?:this|self|\$this|static|cls)$/;

/** Whether it is `this.name`, in any language's spelling. */
export const isOwnMember = (form: Form): boolean =>
  form.shape === 'member' && SELF.test(form.receiver?.node.text ?? '');

export class Variables {
  readonly #parameters = new Map<SyntaxNode, Variable[]>();
  readonly #bound = new Map<SyntaxNode, Variable>();
  readonly #byScope = new Map<string, Map<SyntaxNode | undefined, Variable[]>>();
  #entries?: Map<string | undefined, Variable[]>;
  #byName?: Map<string, SyntaxNode[]>;

  constructor(
    readonly forms: Forms,
    readonly bindings: SyntaxNode[],
  ) {}

  /** The innermost function around a node. */
  scopeOf(node: SyntaxNode): SyntaxNode | undefined {
    let scope = node.parent;
    while (scope && this.forms.shapeOf(scope) !== 'function') scope = scope.parent;
    return scope;
  }

  /** The latest binding before a use, in the nearest scope that has the name. */
  find(use: Form): Variable | undefined {
    if (use.shape !== 'name' && use.shape !== 'member' && !entryName(use)) return undefined;
    const byScope = this.#named(use);
    for (let scope = use.shape === 'name' ? this.scopeOf(use.node) : undefined; ; scope = this.scopeOf(scope)) {
      const own = byScope.get(scope) ?? [];
      const before = countWhile(own.length, (at) => own[at]!.node.end <= use.node.start);
      const found =
        own[before - 1] ??
        (scope && this.parametersOf(scope).find(({ target }) => target.name === use.name)) ??
        own.slice(0, 2).find(({ node }) => node.start > use.node.end);
      if (found || !scope) return found;
    }
  }

  /** How many places in the file give this variable a value. */
  countBindings({ target, scope }: Variable): number {
    return this.#named(target).get(scope)?.length ?? 0;
  }

  /** The bindings of what a name or member stands for. `this.name` is also a field that is declared by its bare name. */
  #named(use: Form): Map<SyntaxNode | undefined, Variable[]> {
    const entry = entryName(use);
    if (entry) {
      this.#entries ??= groupBy(
        this.bindings
          .filter((node) => this.forms.shapeOf(targetOf(node)) === 'index')
          .map((node) => this.boundBy(node)),
        ({ target }) => entryName(target),
      );
      return new Map([[undefined, this.#entries.get(entry) ?? []]]);
    }
    const isField = isOwnMember(use);
    return remembered(this.#byScope, isField ? `.${use.name}` : use.shape === 'name' ? use.name : use.path, () => {
      this.#byName ??= groupBy(this.bindings, (node) => bareName(this.forms.nameNodeOf(targetOf(node))?.text ?? ''));
      const { path } = use;
      const fits = ({ target, scope }: Variable): boolean =>
        isField ? isOwnMember(target) || (target.shape === 'name' && !scope) : target.path === path;
      const all = (this.#byName.get(bareName(use.name)) ?? []).map((node) => this.boundBy(node));
      return groupBy(all.filter(fits), ({ scope }) => scope);
    });
  }

  boundBy(node: SyntaxNode): Variable {
    return remembered(this.#bound, node, () => {
      const target = this.forms.of(targetOf(node) ?? node);
      const written = node.field('value') ?? node.field('right') ?? node.child('=')?.nextChild;
      const isField = target.shape === 'member' || target.shape === 'index' || target.name.startsWith('@');
      return {
        target,
        node,
        value: written && this.forms.of(written),
        scope: isField ? undefined : this.scopeOf(node),
      };
    });
  }

  /** Of a function, or of a class that declares its constructor's parameters itself. */
  parametersOf(scope: SyntaxNode): Variable[] {
    return remembered(this.#parameters, scope, () => {
      const { forms } = this;
      let list = scope.field('parameters') ?? scope.field('parameter') ?? forms.childOf(scope, 'parameters');
      while (list && forms.shapeOf(list.firstChild) === 'parameters') list = list.firstChild;
      const nodes = !list ? [] : forms.shapeOf(list) === 'name' ? [list] : list.children;
      const found = nodes.flatMap((node) => {
        if (forms.shapeOf(node) === 'name') return [{ target: forms.of(node), node }];
        if (forms.shapeOf(node) !== 'parameter') return [];
        const named = [...node.fields('name'), ...node.fields('pattern')];
        const names = named.length > 0 ? named : [forms.childOf(node, 'name') ?? node];
        const [type, value] = [node.field('type') ?? forms.childOf(node, 'generic'), node.field('value')];
        const shared = { node, type: type && forms.of(type), value: value && forms.of(value) };
        return names.map((name) => ({ target: forms.of(name), ...shared }));
      });
      return found.map((each, position) => ({ ...each, scope, position }));
    });
  }
}

/** `config['HOST']` is a variable too. */
function entryName(form: Form): string | undefined {
  const key = form.shape === 'index' ? form.args[0]?.literal : undefined;
  return key && `${form.receiver?.path}[${key}]`;
}

/** PHP writes a field with `$` where it is declared, and without where it is used. */
const bareName = (name: string): string => (name.startsWith('$') ? name.slice(1) : name);

function targetOf(binding: SyntaxNode): SyntaxNode | undefined {
  const target =
    binding.field('name') ?? binding.field('left') ?? binding.field('pattern') ?? binding.field('property');
  return target ?? binding.child('variable_declaration')?.firstChild ?? binding.firstChild;
}
