// Which router an expression stands for, through variables, parameters, chains and blocks.
import { remembered } from '../../platform/collections.js';
import type { SyntaxNode } from '../syntax-node.js';
import type { Declaration, Declarations } from './declarations.js';
import type { RouterFact } from './facts.js';
import type { Form } from './form.js';
import { type Draft, Router } from './router.js';
import { isOwnMember, type Variable, type Variables } from './variables.js';

/** How many variables a router is followed through at once. Those further back have been read by then. */
const MAX_ALIASES = 30;

export class Routers {
  readonly #ofVariable = new Map<Variable, Router>();
  readonly #made = new Map<Form | Declaration | string, Router>();
  /** By function: the router of the routes in it, and the one that they would otherwise belong to. */
  readonly #blocks = new Map<SyntaxNode, { inner: Router; outer: Router | undefined }>();
  readonly #resolving = new Set<Variable>();

  constructor(
    private readonly draft: Draft,
    private readonly root: SyntaxNode,
    private readonly variables: Variables,
    private readonly declarations: Declarations,
    /** The router that the frameworks' rules make of a call. */
    private readonly evaluate: (call: Form) => Router | undefined,
    private readonly types: ReadonlySet<string>,
  ) {}

  create(at: Form, fact?: RouterFact): Router {
    return new Router(this.draft, at.node, fact);
  }

  /** The file itself, for routes that name no router. */
  get top(): Router {
    return remembered(this.#made, '', () => new Router(this.draft, this.root));
  }

  /** A class, or a function that is mounted by its name. */
  declaredBy(declaration: Declaration): Router {
    return remembered(this.#made, declaration, () => {
      const bases = declaration.owner === declaration ? declaration.bases : [];
      return new Router(this.draft, declaration.node, {
        symbol: declaration.index,
        bases: bases.length > 0 ? bases.map((base) => this.draft.texts.referenceTo(base)) : undefined,
        isAbstract: (declaration.owner === declaration && declaration.isAbstract) || undefined,
      });
    });
  }

  /** The router that a method is called on. */
  on(call: Form): Router {
    return call.receiver ? this.of(call.receiver) : this.around(call);
  }

  /** The router of the block that a form is in, for a framework that keeps its current group itself. */
  around(form: Form): Router {
    return this.#inBlock(form, undefined) ?? this.top;
  }

  /** Takes the form to be a router, whatever is known of it. */
  of(written: Form): Router {
    const form = this.draft.texts.inRound(written);
    if (!form.isName) return this.known(form) ?? remembered(this.#made, form, () => this.#resultOf(form));
    const variable = this.variables.find(form);
    const router = variable ? this.ofVariable(variable) : this.#foreign(form);
    return this.#inBlock(form, router) ?? router;
  }

  /** Like `of`, for what is given to a mount. */
  mounted(form: Form): Router {
    const before = this.draft.routers.length;
    const router = this.of(form);
    for (const { fact } of [router, ...this.draft.routers.slice(before)]) if (fact.reference) fact.isMounted = true;
    return router;
  }

  /** Undefined unless a rule made the form a router, or it has a router's type. */
  known(form: Form): Router | undefined {
    if (form.isCall) return this.evaluate(form);
    const variable = form.isName ? this.variables.find(form) : undefined;
    if (!variable || !this.#canResolve(variable)) return undefined;
    this.#resolving.add(variable);
    const isKnown =
      this.#ofVariable.has(variable) ||
      this.types.has(variable.type?.name ?? '') ||
      (variable.position === 0 && this.#blocks.has(variable.scope!)) ||
      (variable.value !== undefined && this.known(variable.value) !== undefined);
    this.#resolving.delete(variable);
    return isKnown ? this.of(form) : undefined;
  }

  /** Makes `inner` the router of what `body` declares: a function in place, or one that takes it as a parameter. */
  enter(body: Form | undefined, inner: Router, call: Form): Router {
    if (body?.shape === 'function') {
      const isImplied = this.variables.parametersOf(body.node).length === 0 && this.known(call.root);
      this.#blocks.set(body.node, { inner, outer: isImplied ? this.ofName(call.root) : undefined });
    } else if (body?.isName) this.pass(inner, body, 0, true);
    return inner;
  }

  /** Hands a router to a function that may be in another file. */
  pass(router: Router, callee: Form, parameter: number, isMounted?: true): void {
    router.mount(
      this.create(callee, { reference: this.draft.texts.referenceTo(callee), parameter, isMounted }),
      callee,
    );
  }

  ofName(form: Form): Router | undefined {
    const variable = this.variables.find(form);
    return variable && this.ofVariable(variable);
  }

  ofVariable(variable: Variable): Router {
    const known = this.#ofVariable.get(variable);
    if (known) return known;
    const { target, value, scope, position, node } = variable;
    let router: Router | undefined;
    if (position !== undefined) router = this.#ofParameter(target, scope!, position);
    else if (this.#canResolve(variable)) {
      this.#resolving.add(variable);
      router = node.child('+=') ? this.ofName(target) : value && this.of(value);
      this.#resolving.delete(variable);
    }
    router ??= this.create(target);
    this.#ofVariable.set(variable, router);
    if (position !== undefined || scope || router.fact.reference) return router;
    if (target.shape === 'member') router.fact.field ??= this.draft.texts.referenceTo(target);
    else router.fact.symbol ??= this.declarations.around(target.node)?.index;
    return router;
  }

  #canResolve(variable: Variable): boolean {
    return !this.#resolving.has(variable) && this.#resolving.size < MAX_ALIASES;
  }

  #ofParameter(target: Form, scope: SyntaxNode, position: number): Router {
    const given = position === 0 ? this.#blocks.get(scope)?.inner : undefined;
    return given ?? this.create(target, { parameter: position, symbol: this.declarations.around(scope)?.index });
  }

  #foreign(form: Form): Router {
    const isLocal = form.shape === 'member' && !isOwnMember(form) && this.variables.find(form.root)?.scope;
    return remembered(this.#made, isLocal ? form : form.path, () =>
      this.create(form, { reference: this.draft.texts.referenceTo(form) }),
    );
  }

  /** Each call of a helper makes a router of its own, which holds the routes that the helper declares. */
  #resultOf(form: Form): Router {
    const module = /^(?:require|import)$/.test(form.name) ? form.args[0]?.literal : undefined;
    const router = this.create(form, { module });
    if (module || !form.isCall) return router;
    return router.mount(this.create(form, { reference: this.draft.texts.referenceTo(form) }), form);
  }

  #inBlock(form: Form, outer: Router | undefined): Router | undefined {
    if (this.#blocks.size === 0) return undefined;
    for (let scope = this.variables.scopeOf(form.node); scope; scope = this.variables.scopeOf(scope)) {
      const block = this.#blocks.get(scope);
      if (block && block.outer === outer) return block.inner;
    }
    return undefined;
  }
}
