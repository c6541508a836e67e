// Express, and the routers that are written like it: Koa, Hono and Fastify.
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { Router } from '../syntax/keys/router.js';
import { isStatement, JAVASCRIPT, receiverName, sketch, VERBS } from './shared/common.js';

const ROUTER_NAME = /^(?:app|server|fastify|routes?)$|(?:[rR]outer|App)$/;

/** A client's `get` looks like a router's, so a router must be made here, be named like one, or take a function. */
function routerOn(call: Form, file: KeyReader): Router | undefined {
  const known = call.receiver && file.routers.known(call.receiver);
  if (known || !call.receiver?.isName || !isStatement(call)) return known;
  const isParameter = file.variables.find(call.receiver)?.position !== undefined;
  const takesHandler = isParameter && call.block && sketch(call.args[0], file).startsWith('/');
  return takesHandler || ROUTER_NAME.test(receiverName(call)) ? file.routers.on(call) : undefined;
}

function isPath(form: Form | undefined, file: KeyReader): boolean {
  const value = form && file.texts.valueOf(form).items[0];
  return (
    value?.shape === 'text' || value?.node.type === 'regex' || (value?.shape === 'operation' && value.operator === '+')
  );
}

const canHandle = (form: Form): boolean =>
  form.shape === 'function' || form.isName || form.isCall || form.shape === 'list';

function addRoute(
  router: Router,
  call: Form,
  methods: string[],
  path: Form | undefined,
  rest: Form[],
): Router | undefined {
  const chain = rest.filter(canHandle).flatMap(({ items }) => items);
  const handler = call.option('handler') ?? chain.pop();
  const hooks = ['onRequest', 'preValidation', 'preHandler'].flatMap((name) => call.option(name) ?? []);
  const written = path?.node.type === 'regex' ? path.node.text : path;
  return handler && router.add({ methods, path: written, at: call, handler, middleware: [...chain, ...hooks] });
}

const route: CallRule = (call, file) => {
  const methods = [call.name === 'del' ? 'delete' : call.name];
  const isChained = call.chain.some((link) => link.isCall && link.name === 'route' && link.args.length === 1);
  const router = (isChained || call.args.length > 1) && routerOn(call, file);
  if (!router) return false;
  const [first, second] = call.args;
  if (isChained && !isPath(first, file)) return addRoute(router, call, methods, undefined, call.args);
  // Koa's routes may have a name before their path.
  const at = isPath(first, file) && second?.shape === 'text' ? 1 : 0;
  const isPlausible = isPath(first, file) || first!.isName || first!.isCall;
  return isPlausible && addRoute(router, call, methods, call.args[at], call.args.slice(at + 1));
};

const use: CallRule = (call, file) => {
  const router = routerOn(call, file);
  if (!router) return false;
  const [first, second] = call.args;
  const isConstant = first?.isName && second && /^[A-Z_]+$|(?:path|prefix|url|root|base)$/i.test(first.name);
  const prefix = isPath(first, file) || isConstant ? first : undefined;
  const given = call.args.slice(prefix ? 1 : 0).flatMap(({ items }) => items);
  const last = given.at(-1);
  for (const each of given) {
    const known = file.routers.known(each);
    const mayBeRouter = known ?? (each === last && (each.isName || each.isCall));
    const child = mayBeRouter ? file.routers.mounted(each) : undefined;
    const middleware = prefix && given.slice(0, given.indexOf(each));
    if (child) router.mount(child, call, { prefix: prefix && file.texts.valueOf(prefix).items[0], middleware });
    if (!known && (!prefix || /^\/?\*?$/.test(sketch(prefix, file)))) router.use([each], call.line, child);
  }
  return router;
};

const sameRouter: CallRule = (call, file) =>
  call.receiver?.isName && call.args.length === 0 && file.routers.mounted(call.receiver);

export const express: Framework = {
  id: 'express',
  languages: JAVASCRIPT,
  routerTypes: 'Express Application FastifyInstance Hono',
  calls: {
    'express Router PromiseRouter KoaRouter Koa Hono OpenAPIHono fastify Fastify': (call, file) =>
      file.routers.create(call).setPrefix(call.option('prefix')),
    [`${VERBS} all del`]: route,
    use,
    // Koa.
    'routes middleware': (call, file) =>
      (call.holder?.name.match(/^(?:use|mount)$/) && sameRouter(call, file)) || false,
    allowedMethods: (call, file) => call.holder?.name === 'use' && file.routers.create(call),
    prefix: (call, file) => routerOn(call, file)?.setPrefix(call.args[0]),
    mount(call, file) {
      const child = call.holder?.name === 'use' ? call.args.at(-1) : undefined;
      const prefix = call.args.length > 1 ? call.args[0] : undefined;
      return child && file.routers.create(call).mount(file.routers.mounted(child), call, { prefix });
    },
    basePath: (call, file) => routerOn(call, file)?.group(call, call.args[0]),
    on: (call, file) => {
      const router = call.args.length > 2 && call.receiver && file.routers.known(call.receiver);
      return router && addRoute(router, call, call.args[0]!.words, call.args[1], call.args.slice(2));
    },
    route(call, file) {
      const [first, second] = call.args;
      const router = first && routerOn(call, file);
      if (!router) return false;
      if (second) return router.mount(file.routers.mounted(second), call, { prefix: first });
      if (first.shape !== 'map') return router.group(call, first);
      return addRoute(router, call, first.option('method')?.words ?? [], first.option('url', 'path'), []);
    },
    // Fastify.
    register(call, file) {
      const router = routerOn(call, file);
      const [plugin] = call.args;
      if (!router || !plugin) return false;
      // Koa's takes a path, its methods and its handlers.
      if (isPath(plugin, file)) return addRoute(router, call, call.args[1]?.words ?? [], plugin, call.args.slice(2));
      const inner = router.group(call, call.option('prefix'));
      if (/^(?:require|import)$/.test(plugin.name)) inner.mount(file.routers.mounted(plugin), call);
      else file.routers.enter(plugin, inner, call);
      return router;
    },
    addHook: (call, file) => routerOn(call, file)?.use(call.args.slice(1)),
  },
};
