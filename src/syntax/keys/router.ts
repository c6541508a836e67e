// What a framework's rules call to declare routes.
import type { SyntaxNode } from '../syntax-node.js';
import { Declaration } from './declarations.js';
import type { MountFact, Reference, RouteFact, RouterFact, Text } from './facts.js';
import { Form } from './form.js';
import type { Texts } from './texts.js';

type Written = Form | Text | undefined;
type Middleware = (Form | string)[];

export interface NewRoute {
  /** Verbs in any case. None means any. */
  methods?: string[];
  path: Written;
  /** The call that registers it, or the function that is decorated. */
  at: Form | Declaration;
  /** Not needed where `at` is or holds the handler. */
  handler?: Form | Reference;
  middleware?: Middleware;
  note?: string;
  /** For the route's symbol, where one call declares many. */
  title?: string;
}

export interface DraftRoute extends Pick<NewRoute, 'at' | 'title'> {
  fact: RouteFact;
}

/** The routing of one file while it is being read. */
export class Draft {
  readonly routers: Router[] = [];
  readonly mounts: MountFact[] = [];
  readonly routes: DraftRoute[] = [];
  /** Whose rule is running. */
  framework = '';

  constructor(readonly texts: Texts) {}

  text(written: Written): Text | undefined {
    return written instanceof Form ? this.texts.of(written) : written;
  }
}

export class Router {
  readonly id: number;

  constructor(
    private readonly draft: Draft,
    /** Where it is made. */
    readonly node: SyntaxNode,
    readonly fact: RouterFact = {},
  ) {
    this.id = draft.routers.push(this) - 1;
  }

  setPrefix(prefix: Written): this {
    const all = prefix instanceof Form ? this.draft.texts.valueOf(prefix).items : [prefix];
    if (prefix !== undefined) this.fact.prefixes = all.map((each) => this.draft.text(each) ?? '');
    return this;
  }

  /** A new router inside this one. */
  group(at: Form, prefix?: Written, middleware: Middleware = []): Router {
    const child = new Router(this.draft, at.node).setPrefix(prefix).use(middleware);
    this.mount(child, at);
    return child;
  }

  mount(child: Router, at: Form, options: { prefix?: Written; middleware?: Middleware; replaces?: true } = {}): this {
    if (child === this) return this;
    const [prefix, middleware] = [this.draft.text(options.prefix), namesOf(options.middleware)];
    this.draft.mounts.push({ ...options, parent: this.id, child: child.id, line: at.line, prefix, middleware });
    return this;
  }

  /** Middleware for the routes from a line on; by default for all. */
  use(middleware: Middleware, line = 0, unless?: Router): this {
    for (const name of namesOf(middleware) ?? [])
      (this.fact.middleware ??= []).push({ name, line, unless: unless?.id });
    return this;
  }

  add({ methods = [], path, at, handler, middleware, note, title }: NewRoute): this {
    const { draft } = this;
    const paths = path instanceof Form ? draft.texts.valueOf(path).items : [path];
    const verbs = new Set(methods.map((method) => method.replace(/^(?:Method|Http)/, '').toUpperCase()));
    for (const each of paths.length > 0 ? paths : ['']) {
      for (const verb of verbs.size > 0 ? verbs : ['ANY']) {
        const fact: RouteFact = {
          framework: draft.framework,
          router: this.id,
          method: verb === 'ALL' ? 'ANY' : verb,
          path: draft.text(each) ?? '',
          line: at.line,
          symbol: at instanceof Declaration ? at.index : -1,
          handler: handler instanceof Form ? handlerIn(handler, draft.texts) : handler,
          middleware: namesOf(middleware),
          note,
        };
        draft.routes.push({ fact, at, title });
      }
    }
    return this;
  }
}

/** Looks through wrappers: `auth(view)` stands for the view, and `make()` for itself. Undefined for one written in place. */
export function handlerIn(form: Form, texts: Texts): Reference | undefined {
  if (form.isName) return texts.inRound(form).isName ? texts.referenceTo(texts.inRound(form)) : undefined;
  if (!form.isCall || form.block) return undefined;
  if (form.receiver && /^(?:bind|as_view|as_asgi)$/.test(form.name)) return handlerIn(form.receiver, texts);
  const wrapped = form.args.find((arg) => arg.isName || arg.isCall);
  // `handler.list(store)` makes a handler, and `wrap(handler.list)` wraps one.
  const isFactory = !wrapped || (wrapped.shape === 'name' && form.receiver && !/^Handler?(?:Func)?$/.test(form.name));
  return isFactory ? texts.referenceTo(form) : handlerIn(wrapped, texts);
}

function namesOf(middleware: Middleware = []): string[] | undefined {
  const names = middleware.flatMap((each) =>
    typeof each === 'string'
      ? each
      : each.items.map((item) => item.literal ?? item.path.replace(/^(?:this|self)\.|\.bind$/g, '')),
  );
  return names.some(Boolean) ? names.filter(Boolean) : undefined;
}
