// Actix Web, and Rocket, whose attributes are alike.
import type { Form } from '../syntax/keys/form.js';
import type { Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { Router } from '../syntax/keys/router.js';
import { VERB, VERBS } from './shared/common.js';

const routerOn = ({ receiver }: Form, file: KeyReader): Router | undefined => receiver && file.routers.known(receiver);

export const actix: Framework = {
  id: 'actix',
  languages: ['rust'],
  routerTypes: 'ServiceConfig Scope',
  decorators: {
    [`${VERBS} route`](decorator, handler, file) {
      const listed = decorator.entries.flatMap(([key, value]) => (key.name === 'method' ? value.word : []));
      const methods = VERB.test(decorator.name) ? [decorator.name] : listed;
      const middleware = decorator.entries.flatMap(([key, value]) => (key.name === 'wrap' ? value : []));
      const [path] = decorator.args;
      return path?.shape === 'text' && file.routers.declaredBy(handler).add({ methods, path, at: handler, middleware });
    },
  },
  calls: {
    new: (call, file) => call.receiver?.name === 'App' && call.args.length === 0 && file.routers.create(call),
    'scope resource': (call, file) =>
      (call.receiver?.name ?? 'web') === 'web' &&
      call.args.length === 1 &&
      !call.block &&
      file.routers.create(call).setPrefix(call.args[0]),
    service: (call, file) => call.args[0] && routerOn(call, file)?.mount(file.routers.of(call.args[0]), call),
    configure(call, file) {
      const router = routerOn(call, file);
      return router && file.routers.enter(call.args[0], router, call);
    },
    route(call, file) {
      const route = call.args.at(-1);
      const methods = route?.chain.flatMap(({ name }) => (VERB.test(name) ? name : []));
      const path = call.args.length > 1 ? call.args[0] : '';
      return route?.name === 'to' && routerOn(call, file)?.add({ methods, path, at: call, handler: route.args[0] });
    },
    [`to ${VERBS}`]: (call, file) =>
      call.args.length === 1 &&
      routerOn(call, file)?.add({
        methods: call.name === 'to' ? [] : [call.name],
        path: '',
        at: call,
        handler: call.args[0],
      }),
    wrap: (call, file) => routerOn(call, file)?.use(call.args),
    'app_data guard name default_service wrap_fn': routerOn,
    mount(call, file) {
      const [prefix, listed] = call.args;
      if (listed?.name !== 'routes') return false;
      const router = file.routers.create(call).setPrefix(prefix);
      if (!listed.node.child('token_tree')) return router.mount(file.routers.of(listed), call);
      for (const handler of listed.args)
        if (handler.node.next?.type !== '::') router.mount(file.routers.of(handler), call);
      return router;
    },
  },
};
