// HTTP routes, as the ways in to the functions that handle them.
import { remembered } from '../platform/collections.js';
import { Field, type Expr, Kind, Op, ROUTE_MARK, type RouteFact } from '../syntax/uses/facts.js';
import { splitLines } from '../files/text.js';
import type { Graph } from './graph.js';
import { type Definition, nameIn, type Site, type SourceFile } from './model/source-file.js';
import { optionsOf } from './model/values.js';
import { distinct } from './resolve/choose.js';
import {
  annotatedRoutes,
  joinPatterns,
  keywordHandler,
  keywordPrefix,
  methodAndPattern,
  requestMatcher,
  verbOf,
} from './route-syntax.js';

/** Calls that put a prefix before the routes of a router that they return or are given. */
const GROUPING = /^(?:Group|group|Route|route|PathPrefix|basePath)$/;
const MOUNTING = /^(?:use|Mount|mount|route|Route)$/;
const MAX_NESTING = 6;
const MAX_CALL_LINES = 12;

export interface EntryPoint {
  /** `GET`, several as `GET|POST`, or `ANY`. */
  method: string;
  /** With the prefixes that could be followed. */
  pattern: string;
  /** Where it is registered. */
  path: string;
  line: number;
}

interface Registration {
  fact: RouteFact;
  method: string;
  pattern: string;
  handlers: Definition[];
}

export class EntryPoints {
  readonly #registrations = new Map<SourceFile, Registration[]>();
  readonly #lines = new Map<string, string[]>();

  constructor(private readonly graph: Graph) {}

  /** The routes that run a function or a class. A method of a routed class has those of the class. */
  of(handler: Definition): EntryPoint[] {
    const own = [...this.#annotated(handler), ...this.#registered(handler)];
    const holder = own.length === 0 && handler.isMember ? this.graph.hierarchy.holderOf(handler) : undefined;
    const inherited = holder ? this.#registered(holder) : [];
    return [...own, ...inherited.map((route) => ({ ...route, method: verbOf(handler.name) ?? route.method }))];
  }

  /** Every route that a file registers. */
  inFile(file: SourceFile): EntryPoint[] {
    return [...file.definitions(Kind.Function).flatMap((each) => this.#annotated(each)), ...this.#routesIn(file)];
  }

  /** The routes whose handler is written in place, around a site. */
  inlineAround({ container, enclosing, file }: Site): EntryPoint[] {
    const around: Definition[] = [];
    for (let each = container; file.uses.routes && each !== enclosing && each.kind !== Kind.File; each = each.parent)
      around.push(each);
    return around.flatMap((each) => this.#routesIn(file, each));
  }

  /** Other files that spell a URL which the route would take. */
  requesters({ method, pattern, path }: EntryPoint): string[] {
    const matches = requestMatcher(pattern);
    const asks = (file: SourceFile, fact: RouteFact): boolean => {
      const verb = verbOf(nameIn(file, fact.call) ?? '');
      return matches(fact.pattern) && (!verb || method === 'ANY' || method.split('|').includes(verb));
    };
    const files = this.graph.project.filesMentioning(ROUTE_MARK).filter((file) => file.path !== path);
    return files.filter((file) => file.uses.routes?.some((fact) => asks(file, fact))).map((file) => file.path);
  }

  #annotated({ file, kind, line, parent }: Definition): EntryPoint[] {
    if (kind !== Kind.Function || parent.kind !== Kind.Type || !/\.(?:java|kt)$/.test(file.path)) return [];
    const { index } = this.graph;
    const symbols = index.facts(index.file(file.path)!)?.symbols ?? [];
    const above = (nameLine: number): string => {
      const leadLine = symbols.find((symbol) => symbol.nameLine === nameLine)?.leadLine ?? nameLine;
      return this.#linesOf(file)
        .slice(leadLine - 1, nameLine)
        .join('\n');
    };
    return annotatedRoutes(above(line), above(parent.line)).map((route) => ({ ...route, path: file.path, line }));
  }

  #registered(handler: Definition): EntryPoint[] {
    if (this.graph.project.indexedMentioning(ROUTE_MARK).length === 0) return [];
    return this.#filesNaming(handler).flatMap((file) => this.#routesIn(file, handler));
  }

  #filesNaming(definition: Definition): SourceFile[] {
    const sites = definition.name ? this.graph.usages.candidates(definition) : [];
    return [...new Set([definition.file, ...sites.map(({ file }) => file)])];
  }

  #routesIn(file: SourceFile, handler?: Definition): EntryPoint[] {
    const all = remembered(this.#registrations, file, () => this.#readRegistrations(file));
    return all
      .filter(({ handlers }) => !handler || handlers.includes(handler))
      .map(({ fact, method, pattern }) => ({
        method,
        pattern: joinPatterns([...this.#prefixes(file, fact.call, fact.line, 0), pattern]),
        path: file.path,
        line: fact.line,
      }));
  }

  #readRegistrations(file: SourceFile): Registration[] {
    const facts = file.uses.routes ?? [];
    const decorated = new Map(
      (facts.length > 0 ? file.definitions() : []).flatMap((each) =>
        each.list(Field.Decorators).map((call) => [call, each] as const),
      ),
    );
    return facts.flatMap((fact) =>
      [fact.call, ...(nameIn(file, fact.call) === 'route' ? chainedTo(file, fact.call) : [])].flatMap((call) => {
        const given = file.list(file.b(call)).slice(call === fact.call ? 1 : 0);
        const handlers = decorated.has(call)
          ? [decorated.get(call)!]
          : [...given.flatMap((arg) => this.#handlers(file, arg)), ...this.#keywordHandlers(file, fact.line)];
        const receiver = nameIn(file, receiverOf(file, call)) ?? '';
        const route =
          handlers.length > 0 &&
          methodAndPattern(nameIn(file, call) ?? '', receiver, fact.pattern, this.#callText(file, fact.line));
        return route ? [{ fact, handlers, ...route }] : [];
      }),
    );
  }

  #keywordHandlers(file: SourceFile, line: number): Definition[] {
    const name = file.path.endsWith('.py') && keywordHandler(this.#callText(file, line));
    const site = name && file.sitesNamed(name).find((each) => each.line >= line);
    return site ? this.graph.usages.resolve(site).targets : [];
  }

  /** Looks through wrappers: `auth(view)` and `View.as_view()` stand for the view, and `make()` for itself. */
  #handlers(file: SourceFile, expr: Expr, depth = 0): Definition[] {
    if (depth > MAX_NESTING) return [];
    if (file.op(expr) === Op.Call) {
      if (nameIn(file, expr) === 'as_view') return this.#handlers(file, receiverOf(file, expr), depth + 1);
      // A client's second argument is made by a call too. In Go, a handler's type is seldom plainly a function.
      const isFactory = file.path.endsWith('.go') || this.#named(file, expr).some(({ kind }) => kind === Kind.Function);
      const parts = [...file.list(file.b(expr)), ...(isFactory ? [file.a(expr)] : [])];
      return parts.flatMap((each) => this.#handlers(file, each, depth + 1));
    }
    return this.#named(file, expr).filter(({ kind, name }) => kind === Kind.Function || (kind === Kind.Type && name));
  }

  #named(file: SourceFile, expr: Expr): Definition[] {
    const values = optionsOf(this.graph.evaluator.evaluate(file, expr));
    const all = values.flatMap((value) => (value.kind === 'named' ? distinct(value.definitions) : []));
    return all.filter((each) => !each.file.isLibrary);
  }

  /** Outermost first, for a call that registers a route or mounts a router. */
  #prefixes(file: SourceFile, call: Expr, line: number, depth: number): string[] {
    if (depth > MAX_NESTING) return [];
    const facts = file.uses.routes ?? [];
    const isGroup = (fact: RouteFact): boolean => fact.call !== call && GROUPING.test(nameIn(file, fact.call) ?? '');
    const chain = receiverChain(file, call);
    const group = chain.flatMap((expr) => facts.filter((fact) => fact.call === expr && isGroup(fact)))[0];
    if (group) return this.#under(file, group, depth);
    const holdsLine = (fact: RouteFact): boolean =>
      fact.line < line &&
      file
        .list(file.b(fact.call))
        .some((arg) => file.op(arg) === Op.Declared && file.definition(file.a(arg)).endLine >= line);
    const block = facts.findLast((fact) => isGroup(fact) && holdsLine(fact));
    if (block) return this.#under(file, block, depth);
    const router = chain.flatMap((expr) => this.#named(file, expr)).find(({ kind }) => kind === Kind.Value);
    // A router in a local variable is mounted by a call of the function that builds it.
    const mounted = router ?? file.sitesAt(line)[0]?.enclosing;
    const mounts = mounted ? this.#mountsOf(mounted) : [];
    if (mounts.length === 1) return this.#under(mounts[0]!.owner, mounts[0]!.fact, depth);
    return router ? this.#includedRouter(router) : this.#included(file, depth);
  }

  #under(file: SourceFile, { call, line, pattern }: RouteFact, depth: number): string[] {
    return [...this.#prefixes(file, call, line, depth + 1), pattern];
  }

  #mountsOf(router: Definition): { owner: SourceFile; fact: RouteFact }[] {
    return this.#filesNaming(router).flatMap((owner) =>
      (owner.uses.routes ?? []).flatMap((fact) => {
        const given = MOUNTING.test(nameIn(owner, fact.call) ?? '') ? owner.list(owner.b(fact.call)) : [];
        const named = given.flatMap((arg) => this.#named(owner, owner.op(arg) === Op.Call ? owner.a(arg) : arg));
        return named.includes(router) ? [{ owner, fact }] : [];
      }),
    );
  }

  /** FastAPI adds the prefix of `include_router` to the router's own; Flask's `register_blueprint` replaces it. */
  #includedRouter(router: Definition): string[] {
    const declared = keywordPrefix(this.#callText(router.file, router.line));
    const texts = this.graph.usages.references(router).map(({ file, line }) => this.#callText(file, line));
    const [text = '', another] = texts.filter((each) => /^[^(]*(?:include_router|register_blueprint)\(/.test(each));
    const given = another ? '' : keywordPrefix(text);
    return text.includes('include_router') ? [given, declared] : [given || declared];
  }

  /** Django's `path('shop/', include('shop.urls'))`. */
  #included(file: SourceFile, depth: number): string[] {
    const module = `.${file.path.replace(/(?:\/__init__)?\.py$/, '').replaceAll('/', '.')}`;
    const owners = file.path.endsWith('.py') ? this.graph.project.filesMentioning('include', file.rules) : [];
    const found = owners.flatMap((owner) =>
      (owner.uses.routes ?? []).flatMap((fact) => {
        const included = /include\(\s*\(?\s*["']([\w.]+)["']/.exec(this.#callText(owner, fact.line))?.[1];
        return included && module.endsWith(`.${included}`) ? [{ owner, fact }] : [];
      }),
    );
    return found.length === 1 ? this.#under(found[0]!.owner, found[0]!.fact, depth) : [];
  }

  /** From a line to where its brackets close. Keyword arguments and strings are not among a file's facts. */
  #callText(file: SourceFile, line: number): string {
    const lines = this.#linesOf(file);
    // The first argument may stand on a line of its own.
    const first = /\(\s*$/.test(lines[line - 2] ?? '') ? line - 2 : line - 1;
    let text = '';
    for (const next of lines.slice(first, first + MAX_CALL_LINES)) {
      text += next;
      if (text.split('(').length <= text.split(')').length) break;
    }
    return text;
  }

  #linesOf({ path }: SourceFile): string[] {
    return remembered(this.#lines, path, () => splitLines(this.graph.project.text(path) ?? ''));
  }
}

/** The `a` of the call `a.b()`, or 0. */
function receiverOf(file: SourceFile, call: Expr): Expr {
  const callee = file.op(file.a(call)) === Op.Apply ? file.a(file.a(call)) : file.a(call);
  return file.op(callee) === Op.Member ? file.b(callee) : 0;
}

/** For `a.b().c().d()`: `a.b().c()`, `a.b()` and `a`. */
function receiverChain(file: SourceFile, call: Expr): Expr[] {
  const chain = [receiverOf(file, call)];
  while (file.op(chain.at(-1)!) === Op.Call && chain.length < MAX_NESTING) chain.push(receiverOf(file, chain.at(-1)!));
  return chain;
}

/** The calls in `app.route('/x').get(show).post(save)`. */
function chainedTo(file: SourceFile, route: Expr): Expr[] {
  return file.expressions(Op.Call).filter((call) => receiverChain(file, call).includes(route));
}
