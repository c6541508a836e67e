import type { Reference } from '../syntax/keys/facts.js';
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { Router } from '../syntax/keys/router.js';
import { singular, sketch, VERBS } from './shared/common.js';
import { askFor, askForDependencies } from './shared/injection.js';

const ACTIONS: [action: string, verbs: string[], isMember: boolean, page?: string][] = [
  ['index', ['get'], false],
  ['create', ['get'], false, 'create'],
  ['store', ['post'], false],
  ['show', ['get'], true],
  ['edit', ['get'], true, 'edit'],
  ['update', ['put', 'patch'], true],
  ['destroy', ['delete'], true],
];

const isOnRouter = ({ root }: Form): boolean => /^(?:Route|\$router)$/.test(root.name) || root.path.endsWith('Facades');
const linksOf = (call: Form): Form[] => [...call.chain.toReversed(), ...call.following];

/** What the chain around a call, or the array given to `group`, sets. */
function attribute(call: Form, name: string): Form[] {
  const own = call.name === 'group' ? call.option(name) : undefined;
  return [
    ...(own ? [own] : []),
    ...linksOf(call).flatMap((link) => (link.isCall && link.name === name ? link.args : [])),
  ];
}

function routerAt(call: Form, file: KeyReader): Router {
  const prefixes = attribute(call, 'prefix');
  const middleware = attribute(call, 'middleware');
  const outer = call.root.name === '$router' ? file.routers.of(call.root) : file.routers.around(call);
  return prefixes.length + middleware.length > 0 || call.name === 'group'
    ? outer.group(call, prefixes[0], middleware)
    : outer;
}

/** `[Notes::class, 'show']`, `'Notes@show'`, a class to invoke, or a method of the group's controller. */
function handlerOf(action: Form | undefined, file: KeyReader): Reference | undefined {
  const written = action && file.texts.inRound(action.option('uses') ?? action);
  if (!written || written.shape === 'function') return undefined;
  const [type, method] = written.items;
  if (type?.isName) return file.texts.referenceTo(type, method?.word ?? '__invoke');
  const [name, member] = written.literal?.replaceAll('\\', '.').split('@') ?? [];
  if (!name || member) return name ? { name, member } : undefined;
  for (let holder = written.holder; holder; holder = holder.holder) {
    const [controller] = holder.isCall ? attribute(holder, 'controller') : [];
    if (controller) return file.texts.referenceTo(controller, name);
  }
  return { name, member: '__invoke' };
}

function addResource(call: Form, name: string, controller: Form, file: KeyReader): void {
  const listed = (key: string): string[] | undefined => {
    const given = [...attribute(call, key), ...(call.args[2]?.option(key)?.items ?? [])];
    return given.length > 0 ? given.flatMap(({ words }) => words) : undefined;
  };
  const [only, except] = [listed('only'), listed('except')];
  const renamed = attribute(call, 'parameters')[0];
  const parameter = (part: string): string =>
    `{${renamed?.option(part)?.word ?? singular(part.replace(/.*\//, '')).replaceAll('-', '_')}}`;
  const parts = name.split('.');
  const last = parts.pop()!;
  const collection = [...parts.flatMap((part) => [part, parameter(part)]), last].join('/');
  const member = `${linksOf(call).some((link) => link.name === 'shallow') ? last : collection}/${parameter(last)}`;
  const router = routerAt(call, file);
  for (const [action, methods, isMember, page] of ACTIONS) {
    if (only?.includes(action) === false || except?.includes(action) || (page && call.name.startsWith('api'))) continue;
    const handler = controller.isName
      ? file.texts.referenceTo(controller, action)
      : { name: controller.word.replaceAll('\\', '.'), member: action };
    const path = [isMember ? member : collection, page].filter(Boolean).join('/');
    router.add({ methods, path, at: call, handler, title: `${call.name} ${name}` });
  }
}

/** A file of routes that a path such as `base_path('routes/api.php')` names. */
function fileAt(path: Form, file: KeyReader): Router {
  const written = sketch(path.isCall ? path.args[0] : path, file);
  return file.routers.create(path, { module: written.replace(/^\{\}\//, './').replace(/\.php$/, '') });
}

const route: CallRule = (call, file) => {
  const listed = call.name === 'match' ? call.args[0] : undefined;
  const [path, action] = call.args.slice(listed ? 1 : 0);
  if (!isOnRouter(call) || !action) return false;
  const isPage = /^(?:view|inertia)$/.test(call.name);
  const isRedirect = /redirect/i.test(call.name);
  const methods = listed?.words ?? [isPage ? 'get' : isRedirect ? 'any' : call.name];
  return routerAt(call, file).add({
    methods,
    path,
    at: call,
    handler: isPage || isRedirect ? undefined : handlerOf(action, file),
  });
};

const dispatches: CallRule = (call, file) => {
  const isStatic =
    call.name.startsWith('dispatch') &&
    call.receiver?.isName &&
    /^(?!Bus$|Event$|Dispatcher$)[A-Z]/.test(call.receiver.name);
  const sent = isStatic ? call.receiver : file.classOf(call.args[0]);
  if (!sent) return call.args[0]?.shape === 'text' && file.consume('event', call.args[0], call);
  // Jobs and events are dispatched alike: a job has a `handle` of its own, and an event has listeners.
  file.consume('task', sent.name, call, { target: file.texts.referenceTo(sent, 'handle') });
  return file.keyOf('consumes', 'event', sent, call);
};

function listen(event: Form, listener: Form | undefined, file: KeyReader): void {
  const [type, method] = listener?.items ?? [];
  const extras = { target: type?.isName ? file.texts.referenceTo(type, method?.word ?? 'handle') : undefined };
  if (event.shape === 'text') file.provide('event', event, event, extras);
  else file.keyOf('provides', 'event', event, event, extras);
}

export const laravel: Framework = {
  id: 'laravel',
  languages: ['php'],
  calls: {
    [`${VERBS} any match view inertia redirect permanentRedirect`]: route,
    group(call, file) {
      const body = call.args.at(-1);
      if (!isOnRouter(call) || !body) return false;
      const router = routerAt(call, file);
      return body.shape === 'function'
        ? file.routers.enter(body, router, call)
        : router.mount(fileAt(body, file), call);
    },
    'resource apiResource': (call, file) =>
      isOnRouter(call) && call.args[1] && void addResource(call, sketch(call.args[0], file), call.args[1], file),
    'resources apiResources'(call, file) {
      for (const [name, controller] of isOnRouter(call) ? (call.args[0]?.entries ?? []) : [])
        addResource(call, name.word, controller, file);
    },
    withRouting(call, file) {
      for (const [group, prefix] of [
        ['web', ''],
        ['api', call.option('apiPrefix') ?? 'api'],
      ] as const) {
        for (const path of call.option(group)?.items ?? [])
          file.routers.top.mount(fileAt(path, file), call, { prefix, middleware: [group] });
      }
    },
    'dispatch dispatchSync dispatch_sync dispatchNow dispatchIf dispatchAfterResponse event': dispatches,
    listen: ({ receiver, args }, file) => receiver?.name === 'Event' && args[0] && listen(args[0], args[1], file),
    'bind singleton scoped': ({ receiver, args: [type, made] }, file) =>
      /app$/i.test(receiver?.name ?? '') &&
      type?.isName &&
      made &&
      file.keyOf('provides', 'inject', type, type, { target: made.isName ? file.handlerIn(made) : undefined }),
    'app resolve make': ({ args: [type] }, file) => type?.isName && askFor(type, file),
    config: (call, file) =>
      !call.receiver && call.args[0]?.shape === 'text' && file.consume('config', call.args[0], call),
  },
  assignments: {
    $listen: (_, table, file) =>
      table.entries.map(([event, listeners]) => listeners.items.map((each) => listen(event, each, file))),
  },
  declaration(declaration, file) {
    if (declaration.owner === declaration) return askForDependencies(declaration, file);
    // Listeners are discovered by the type that they handle.
    const event = declaration.name === 'handle' ? declaration.parameters[0]?.type : undefined;
    if (event && declaration.parameters[0]!.target.name === '$event')
      file.keyOf('provides', 'event', event, declaration);
  },
};
