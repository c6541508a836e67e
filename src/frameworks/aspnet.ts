// ASP.NET Core's controllers, minimal APIs and container, and MediatR's messages.
import type { Declaration } from '../syntax/keys/declarations.js';
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import { controllerOf, guardsOf, valueOf } from './shared/annotated.js';
import { capitalised, mayBeText, receiverName, sketch, spelled, VERBS } from './shared/common.js';
import { askFor, askForDependencies } from './shared/injection.js';

const VERB_ATTRIBUTE = /^Http(?:Get|Post|Put|Patch|Delete|Head|Options)$/;

/** A verb with no template of its own takes those of the method's `Route` attributes. */
function addAction(method: Declaration, file: KeyReader): void {
  const verbs = method.decorators.filter(({ name }) => VERB_ATTRIBUTE.test(name));
  const routes = method.decorators.filter(({ name }) => name === 'Route').map((each) => valueOf(each, 'template'));
  const middleware = guardsOf(method, /^(?:Authorize|AllowAnonymous|ServiceFilter)/);
  const bare = verbs.filter((verb) => !valueOf(verb, 'template')).map(({ name }) => name);
  const all = [
    ...verbs.flatMap((verb) =>
      valueOf(verb, 'template') ? [{ methods: [verb.name], path: valueOf(verb, 'template') }] : [],
    ),
    ...(routes.length > 0 || bare.length === 0 ? routes : [undefined]).map((path) => ({ methods: bare, path })),
  ];
  for (const route of all)
    controllerOf(method, file).add({
      ...route,
      at: method,
      middleware,
      note: /^~?\//.test(sketch(route.path, file)) ? 'absolute' : undefined,
    });
}

const mapped: CallRule = (call, file) => {
  const path = call.args.find((each) => each.shape === 'text') ?? call.args[0];
  const handler = call.args.findLast((each) => each !== path);
  const methods = call.name === 'MapMethods' ? call.args[1]?.words : [call.name.slice('Map'.length)];
  const middleware = call.following
    .filter(({ name }) => /^(?:Require|AllowAnonymous)/.test(name))
    .map(({ name }) => name);
  return (
    call.receiver &&
    handler &&
    mayBeText(path) &&
    file.routers.on(call).add({ methods, path, at: call, handler, middleware })
  );
};

export const aspnet: Framework = {
  id: 'aspnet',
  languages: ['csharp'],
  routerTypes: 'WebApplication IEndpointRouteBuilder RouteGroupBuilder',
  decorators: {
    'Route RoutePrefix': (decorator, type, file) =>
      type.owner === type && controllerOf(type, file).setPrefix(valueOf(decorator, 'template')),
  },
  declaration(declaration, file) {
    if (declaration.owner !== declaration) return declaration.decorators.length > 0 && addAction(declaration, file);
    if (declaration.name.endsWith('Controller') && declaration.bases.length > 0) controllerOf(declaration, file);
    askForDependencies(declaration, file);
    for (const { name, typeArguments } of declaration.bases) {
      if (!/^I(?=[A-Z])(?:\w*Handler|Consumer|Handle\w*)$/.test(name) || !typeArguments[0]) continue;
      const handlers = declaration.members.filter((member) => /^(?:Handle|Consume|Execute)/.test(member.name));
      const own = handlers.find(({ parameters }) => parameters[0]?.type?.name === typeArguments[0]!.name);
      file.keyOf('provides', 'event', typeArguments[0], own ?? handlers[0] ?? declaration);
    }
  },
  calls: {
    [`${spelled(capitalised(VERBS), (verb) => `Map${verb}`)} MapMethods`]: mapped,
    MapGroup: (call, file) => file.routers.on(call).group(call, call.args[0]),
    RequireAuthorization: ({ receiver, chain }, file) =>
      receiver &&
      !chain.some(({ name }) => /^Map(?!Group)/.test(name)) &&
      file.routers.known(receiver)?.use(['RequireAuthorization']),
    'WithTags WithOpenApi WithGroupName WithMetadata HasApiVersion AddEndpointFilter RequireCors RequireRateLimiting': (
      { receiver },
      file,
    ) => receiver && file.routers.known(receiver),
    [spelled('Scoped Transient Singleton', (life) => `Add${life} TryAdd${life} AddKeyed${life}`)](call, file) {
      const [service, implementation] = call.typeArguments.length > 0 ? call.typeArguments : call.args;
      // A class that is registered as itself is found through a plain reference.
      if (!implementation && !call.block) return false;
      return file.keyOf('provides', 'inject', service, call, {
        target: implementation?.isName ? file.handlerIn(implementation) : undefined,
      });
    },
    'GetRequiredService GetService': (call, file) => askFor(call.typeArguments[0], file),
    'Send SendAsync Publish PublishAsync PublishEvent AddDomainEvent': (call, file) =>
      file.keyOf('consumes', 'event', file.classOf(call.args[0]), call),
    'GetValue GetSection': (call, file) =>
      /config/i.test(receiverName(call)) && file.consume('config', call.args[0]?.literal?.replaceAll(':', '.'), call),
  },
  reads: {
    'Configuration configuration _configuration config _config': (read, file) =>
      read.shape === 'index' && file.consume('config', read.args[0]?.literal?.replaceAll(':', '.'), read),
  },
  place({ parts, ...route }) {
    const named = (part: string): string =>
      part
        .replace(/\[controller\]/gi, route.className?.replace(/Controller$/, '') ?? '')
        .replace(/\[action\]/gi, route.name.replace(/Async$/, ''))
        .replace(/^~/, '');
    const isConventional = route.className?.endsWith('Controller') && parts.every((part) => !part);
    const own = isConventional ? ['[controller]/[action]'] : route.note === 'absolute' ? parts.slice(-1) : parts;
    return [{ ...route, parts: own.map(named) }];
  },
};
