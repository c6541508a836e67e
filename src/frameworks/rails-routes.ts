// The language of Rails's config/routes.rb, which Sinatra's verbs also fit.
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { Router } from '../syntax/keys/router.js';
import { camelised, singular, sketch, VERB, VERBS } from './shared/common.js';

interface Resource {
  collection: string;
  member: string;
  nested: string;
}

interface Scope {
  router: Router;
  path: string;
  /** The path that shallow members start from. */
  shallowPath: string;
  isShallow?: boolean;
  module: string;
  controller?: string;
  /** Set directly in the block of `resources`. */
  resource?: Resource;
  /** The blocks that `concern` has named. */
  concerns: Map<string, Form>;
}

const ACTIONS: [action: string, verbs: string[], on: 'collection' | 'member', suffix?: string][] = [
  ['index', ['get'], 'collection'],
  ['create', ['post'], 'collection'],
  ['new', ['get'], 'collection', 'new'],
  ['edit', ['get'], 'member', 'edit'],
  ['show', ['get'], 'member'],
  ['update', ['patch', 'put'], 'member'],
  ['destroy', ['delete'], 'member'],
];
const MAX_DEPTH = 20;

const under = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('/');
const plural = (word: string): string =>
  /s$/.test(word) && singular(word) !== word
    ? word
    : word.replace(/(?<![aeiou])y$/, 'ie').replace(/(?<=s|x|[cs]h)$/, 'e') + 's';

class RouteReader {
  constructor(private readonly file: KeyReader) {}

  read(call: Form, scope: Scope, depth = 0): void {
    if (depth > MAX_DEPTH) return;
    const { name, args, block } = call;
    const option = (key: string): string | undefined => call.option(key)?.literal;
    const inside = (changes: Partial<Scope>, body = block): void => {
      for (const each of body?.calls ?? []) this.read(each, { ...scope, ...changes }, depth + 1);
    };
    const here = scope.resource?.nested ?? scope.path;
    if (VERB.test(name) || name === 'match' || name === 'root') this.#route(call, scope);
    else if (name === 'resources' || name === 'resource') {
      for (const each of args.filter(({ literal }) => literal)) {
        const changes = this.#resource(call, each.word, scope);
        inside(changes);
        for (const concern of call.option('concerns')?.words ?? []) inside(changes, scope.concerns.get(concern));
      }
    } else if (name === 'namespace' || name === 'scope') {
      const named = args[0]?.shape === 'text' ? sketch(args[0], this.file) : undefined;
      const path = call.option('path') ? option('path') : named;
      const module = under(scope.module, option('module') ?? (name === 'namespace' ? named : undefined));
      const resource = path ? undefined : scope.resource;
      const isShallow = scope.isShallow || call.option('shallow')?.word === 'true';
      const controller = option('controller') ? under(module, option('controller')) : scope.controller;
      inside({
        path: under(here, path),
        shallowPath: under(scope.shallowPath, path),
        module,
        controller,
        resource,
        isShallow,
      });
    } else if (name === 'member' || name === 'collection')
      inside({ path: scope.resource?.[name] ?? here, resource: undefined });
    else if (name === 'controller') inside({ controller: under(scope.module, args[0]?.word) });
    else if (name === 'concern' && block) scope.concerns.set(args[0]?.word ?? '', block);
    else if (name === 'concerns')
      for (const each of args.flatMap(({ words }) => words)) inside({}, scope.concerns.get(each));
    else if (name === 'draw' && args[0]) {
      scope.router.mount(this.file.routers.create(call, { module: `routes/${args[0].word}` }), call, { prefix: here });
    } else if (/^authenticated?$/.test(name)) inside({ router: scope.router.group(call, undefined, [name]) });
    else if (
      /^(?:draw|constraints|defaults|shallow|with_options|devise_scope|unauthenticated|each|append|prepend)$/.test(name)
    )
      inside(name === 'shallow' ? { isShallow: true } : {});
  }

  #route(call: Form, scope: Scope): void {
    const { name, args, entries, block } = call;
    this.file.take(call);
    const [rocket] = args.length === 0 && /^["']/.test(entries[0]?.[0].node.text ?? '') ? entries : [];
    const written = name === 'root' ? undefined : (rocket?.[0] ?? args[0]);
    if (!written && name !== 'root') return;
    const own = sketch(call.option('path') ?? written, this.file);
    const to = rocket?.[1] ?? call.option('to') ?? (name === 'root' ? args[0] : undefined);
    const [, implied, last] = /^\/?(?:([\w/]+)\/)?([\w-]+)$/.exec(sketch(written, this.file)) ?? [];
    const [named, action = call.option('action')?.literal ?? to?.literal ?? last?.replaceAll('-', '_')] =
      to?.literal?.includes('#') ? to.literal.split('#') : [];
    const given = named || call.option('controller')?.literal;
    const controller = given?.startsWith('/')
      ? given
      : given
        ? under(scope.module, given)
        : (scope.controller ?? (implied && under(scope.module, implied)));
    const on = call.option('on')?.word;
    const base = (on === 'member' || on === 'collection' ? scope.resource?.[on] : scope.resource?.nested) ?? scope.path;
    const isHandled = !block && controller && action && (!to || to.shape === 'text');
    const handler = isHandled ? { name: `${camelised(controller)}Controller`, member: action } : undefined;
    const methods = name === 'match' ? call.option('via')?.words : [name === 'root' ? 'get' : name];
    scope.router.add({ methods, path: under(base, own), at: call, handler });
  }

  /** Adds a resource's routes, and gives the scope of its block. */
  #resource(call: Form, name: string, scope: Scope): Partial<Scope> {
    const isMany = call.name === 'resources';
    const option = (key: string): string | undefined => call.option(key)?.literal;
    const [segment, id] = [option('path') ?? name, option('param') ?? 'id'];
    const module = under(scope.module, option('module'));
    const named = option('controller') ?? (isMany ? name : plural(name));
    const controller = named.startsWith('/') ? named : under(module, named);
    const isShallow = call.option('shallow') ? call.option('shallow')!.word === 'true' : scope.isShallow;
    const collection = under(scope.resource?.nested ?? scope.path, segment);
    const base = isShallow && isMany ? under(scope.shallowPath, segment) : collection;
    const resource = {
      collection,
      member: under(base, isMany ? `:${id}` : ''),
      nested: under(base, isMany ? `:${singular(option('as') ?? name)}_${id}` : ''),
    };
    const [only, except] = [call.option('only')?.words, call.option('except')?.words];
    for (const [action, methods, on, suffix] of ACTIONS) {
      if (only?.includes(action) === false || except?.includes(action) || (action === 'index' && !isMany)) continue;
      const handler = { name: `${camelised(controller)}Controller`, member: action };
      scope.router.add({
        methods,
        path: under(resource[on], suffix),
        at: call,
        handler,
        title: `${call.name} /${collection.replace(/^\/+/, '')}`,
      });
    }
    return { resource, controller, module, isShallow };
  }
}

/** Routes start at the top of a file or of a Sinatra class. A test's `get` stands in a block or method. */
const start: CallRule = (call, file) => {
  if (file.variables.scopeOf(call.node) || (call.receiver && call.receiver.name !== 'routes')) return false;
  const isInClass = file.declarations.around(call.node) !== undefined;
  if (isInClass && !(call.block && call.args[0]?.literal?.startsWith('/'))) return false;
  new RouteReader(file).read(call, {
    router: file.routers.top,
    path: '',
    shallowPath: '',
    module: '',
    concerns: new Map(),
  });
  return true;
};

export const railsRoutes: Framework = {
  id: 'rails',
  languages: ['ruby'],
  calls: {
    [`draw append prepend scope resources resource constraints authenticate match root namespace ${VERBS}`]: start,
  },
};
