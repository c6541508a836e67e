// Go's net/http, and the routers built like it: Gin, Echo, chi, Fiber and Gorilla.
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { Router } from '../syntax/keys/router.js';
import { capitalised, isStatement, sketch, VERB, VERBS } from './shared/common.js';

const PACKAGES = /^(?:gin|echo|chi|mux|fiber|httprouter|http|web)$/;
const isPath = (form: Form | undefined, file: KeyReader): boolean =>
  /^(?:[A-Z]+ +)?(?:\/|\{\}|$)/.test(sketch(form, file));
const canHandle = (form: Form): boolean =>
  form.shape === 'function' || (form.isName && form.name !== 'nil') || form.isCall;

/** The default mux of net/http is the file's own router. */
const routerOn = (call: Form, file: KeyReader): Router =>
  call.receiver?.name === 'http' ? file.routers.top : file.routers.on(call);

function addRoute(
  call: Form,
  file: KeyReader,
  methods: string[],
  [path, ...chain]: Form[],
  isHandlerFirst: boolean,
): Router | undefined {
  if (!call.receiver || chain.length === 0 || !chain.every(canHandle)) return undefined;
  const isKnown = file.routers.known(call.receiver) ?? /^[A-Z]+$|^Handle/.test(call.name);
  // Whoever calls a client's `Get` wants its result.
  const isPlain = isStatement(call) && isPath(path, file) && path?.shape === 'text';
  if (!isPlain && !(isKnown && (isStatement(call) || file.routers.known(call.receiver)))) return undefined;
  const handler = isHandlerFirst ? chain.shift() : chain.pop();
  const listed = [...call.chain, ...call.following]
    .find(({ name }) => name === 'Methods')
    ?.args.map(({ word }) => word);
  const [, verb, rest] = /^([A-Z]+) +(.*)/.exec(sketch(path, file)) ?? [];
  return routerOn(call, file).add({
    methods: verb ? [verb] : (listed ?? methods),
    path: rest ?? path,
    at: call,
    handler,
    middleware: chain,
  });
}

const verbs = (isHandlerFirst: boolean): Record<string, CallRule> => ({
  [`${VERBS.toUpperCase()} ${capitalised(VERBS)} Any All`]: (call, file) =>
    call.receiver?.name !== 'http' && addRoute(call, file, [call.name], call.args, isHandlerFirst),
  'Handle HandleFunc Method MethodFunc Methods Add Match'(call, file) {
    const [first, second] = call.args;
    const listed = first?.isCall ? first.args.map(({ word }) => word) : (first?.word.split(/, */) ?? []);
    if (listed.length > 0 && listed.every((word) => VERB.test(word.replace(/^Method/, ''))))
      return call.args.length > 2 && isPath(second, file)
        ? addRoute(call, file, listed, call.args.slice(1), isHandlerFirst)
        : undefined;
    if (!call.name.startsWith('Handle') || !isPath(first, file)) return false;
    const isStripped = second?.name === 'StripPrefix';
    const child = second && file.routers.known((isStripped && second.args[1]) || second);
    if (child) return routerOn(call, file).mount(child, call, { prefix: isStripped ? second.args[0] : undefined });
    return addRoute(call, file, [], call.args, isHandlerFirst);
  },
});

/** Echo takes the handler first, and its middleware after. */
export const echo: Framework = {
  id: 'echo',
  languages: ['go'],
  imports: /labstack\/echo/,
  routerTypes: 'Group',
  calls: verbs(true),
};

export const goHttp: Framework = {
  id: 'go-http',
  languages: ['go'],
  routerTypes: 'Engine RouterGroup IRouter IRoutes Echo Router Mux ServeMux',
  calls: {
    'New Default NewRouter NewMux NewServeMux': (call, file) =>
      PACKAGES.test(call.receiver?.name ?? '') && file.routers.create(call),
    ...verbs(false),
    'Group Route PathPrefix Path'(call, file) {
      const [first] = call.args;
      const prefix = first?.shape === 'function' ? undefined : first;
      const isGroup =
        call.receiver &&
        first &&
        (file.routers.known(call.receiver) ??
          (call.block || /^(?:\/|$)/.test(prefix?.literal ?? 'x') || isRouterField(call)));
      if (!isGroup) return false;
      const middleware = call.args.filter((each) => each !== prefix && each.shape !== 'function');
      const body = call.block ?? (call.name === 'Route' ? middleware.pop() : undefined);
      return file.routers.enter(body, file.routers.on(call).group(call, prefix, middleware), call);
    },
    'Subrouter Methods Name': ({ receiver }, file) => receiver?.isCall && file.routers.known(receiver),
    'Handler HandlerFunc': (call, file) => {
      const router = call.receiver?.isCall && file.routers.known(call.receiver);
      const methods = [...call.chain, ...call.following]
        .find(({ name }) => name === 'Methods')
        ?.args.map(({ word }) => word);
      return router && router.add({ methods, path: '', at: call, handler: call.args[0] });
    },
    With: (call, file) =>
      (VERB.test(call.following[0]?.name ?? '') || (call.receiver && file.routers.known(call.receiver))) &&
      file.routers.on(call).group(call, undefined, call.args),
    Use: (call, file) => call.receiver && file.routers.known(call.receiver)?.use(call.args, call.line),
    Mount: (call, file) =>
      call.receiver &&
      call.args[1] &&
      isPath(call.args[0], file) &&
      file.routers.on(call).mount(file.routers.mounted(call.args[1]), call, { prefix: call.args[0] }),
  },
};

/** A query builder's `Group` has its result used at once; a router's is kept. */
const isRouterField = (call: Form): boolean =>
  call.holder?.shape === 'binding' &&
  call.name === 'Group' &&
  /^(?:r|g|e|v\d|api|app)$|router|group$/i.test(call.receiver!.name);
