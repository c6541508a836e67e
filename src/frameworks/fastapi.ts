// FastAPI, and the routers that are written like it: Flask, Starlette, Quart, Sanic and Django Ninja.
import type { Declaration } from '../syntax/keys/declarations.js';
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, DecoratorRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { Router } from '../syntax/keys/router.js';
import { mayBeText, sketch, VERB, VERBS } from './shared/common.js';
import { byVerbMethods } from './shared/handler-classes.js';

const PREFIX = ['prefix', 'url_prefix'];
const dependenciesOf = (call: Form): Form[] =>
  call.option('dependencies')?.items.map((each) => each.args[0] ?? each) ?? [];

function methodsOf(call: Form): string[] {
  if (VERB.test(call.name)) return [call.name];
  return call.name.includes('websocket') ? ['WS'] : (call.option('methods')?.words ?? ['get']);
}

/** A router of a subclass or a helper gets its prefix by the same keyword. */
function routerOn(call: Form, file: KeyReader): Router {
  const made = call.receiver && file.variables.find(call.receiver)?.value;
  const router = file.routers.on(call);
  const prefix = made?.isCall ? made.option(...PREFIX) : undefined;
  return prefix ? router.setPrefix(prefix) : router;
}

function addDecorated(router: Router, decorator: Form, view: Declaration, path: Form | undefined): Router {
  const below = view.decorators
    .slice(view.decorators.indexOf(decorator) + 1)
    .filter(({ name }) => name !== decorator.name);
  const middleware = [
    ...dependenciesOf(decorator),
    ...below.filter(({ name, root }) => !VERB.test(name) && name !== 'route' && root.name !== decorator.root.name),
  ];
  if (view.owner !== view) return router.add({ methods: methodsOf(decorator), path, at: view, middleware });
  return router.add({ path, at: view, handler: view.reference, middleware });
}

const decorated: DecoratorRule = (decorator, view, file) => {
  const path = decorator.args[0] ?? decorator.option('path', 'rule');
  // `mock.patch` takes a dotted name.
  const isPath = mayBeText(path) && (/^(?:\/|\{\}|$)/.test(sketch(path, file)) || decorator.name !== 'patch');
  return (
    decorator.receiver &&
    isPath &&
    decorator.receiver.name !== 'mock' &&
    addDecorated(routerOn(decorator, file), decorator, view, path)
  );
};

const added: CallRule = (call, file) => {
  const handler =
    call.option('view_func', 'endpoint', 'handler') ?? call.args.slice(1).find(({ shape }) => shape !== 'text');
  const path = call.args[0] ?? call.option('path', 'rule');
  const methods = handler?.name === 'as_view' && !call.option('methods') ? [] : methodsOf(call);
  return (
    call.receiver &&
    handler &&
    routerOn(call, file).add({ methods, path, at: call, handler, middleware: dependenciesOf(call) })
  );
};

export const fastapi: Framework = {
  id: 'fastapi',
  languages: ['python'],
  routerTypes: 'FastAPI APIRouter Flask Blueprint',
  decorators: { [`${VERBS} route api_route websocket`]: decorated },
  calls: {
    'FastAPI APIRouter Flask Quart Sanic Starlette Blueprint NinjaAPI': (call, file) =>
      file.routers
        .create(call)
        .setPrefix(call.option(...PREFIX))
        .use(dependenciesOf(call)),
    'include_router register_blueprint'(call, file) {
      const child = call.args[0] ?? call.option('router', 'blueprint');
      const prefix = call.option(...PREFIX);
      const replaces = (prefix && call.name === 'register_blueprint') || undefined;
      const options = { prefix, replaces, middleware: dependenciesOf(call) };
      return child && routerOn(call, file).mount(file.routers.of(child), call, options);
    },
    'mount add_router'(call, file) {
      const child = call.option('app', 'router') ?? call.args[1];
      const prefix = call.args[0] ?? call.option('path');
      const isMount = child?.isName && call.receiver && /^(?:\/|\{\}|$)/.test(sketch(prefix, file));
      return isMount && routerOn(call, file).mount(file.routers.of(child), call, { prefix });
    },
    'add_url_rule add_api_route add_route add_api_websocket_route': added,
    // Flask-RESTful and Flask-RESTX.
    Api(call, file) {
      const api = file.routers.create(call).setPrefix(call.option('prefix'));
      if (call.args[0]?.isName) file.routers.of(call.args[0]).mount(api, call);
      return api;
    },
    add_namespace: (call, file) =>
      call.args[0] &&
      routerOn(call, file).mount(file.routers.of(call.args[0]), call, { prefix: call.args[1] ?? call.option('path') }),
    add_resource(call, file) {
      const [handler, ...paths] = call.args;
      for (const path of paths) routerOn(call, file).add({ path, at: call, handler });
    },
    'Depends Security': (call, file) =>
      (call.args[0]?.name &&
        file.consume('inject', call.args[0].name, call, { target: file.texts.referenceTo(call.args[0]) })) ||
      false,
  },
  place: byVerbMethods,
};
