import type { Form } from '../syntax/keys/form.js';
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import { VERBS } from './shared/common.js';

const METHOD = new RegExp(`^(${VERBS.replaceAll(' ', '|')}|trace|any)(?:_with|_service)?$`);
const layersOf = (calls: Form[]): Form[] =>
  calls.map(({ args: [layer] }) => (layer?.name.startsWith('from_fn') && layer.args.at(-1)) || layer || []).flat();

const same: CallRule = ({ receiver }, file) => receiver && file.routers.known(receiver);

export const axum: Framework = {
  id: 'axum',
  languages: ['rust'],
  routerTypes: 'Router ApiRouter',
  calls: {
    new: (call, file) => /^(?:Api|OpenApi)?Router$/.test(call.receiver?.name ?? '') && file.routers.create(call),
    'route api_route api_route_with'(call, file) {
      const [path, methods] = call.args;
      const links = methods?.chain.filter(({ isCall }) => isCall).reverse() ?? [];
      const verbs = links.filter(({ name, args }) => METHOD.test(name) && args.length > 0);
      if (!call.receiver || verbs.length === 0) return false;
      const router = file.routers.on(call);
      const middleware = layersOf(links.filter(({ name }) => name.endsWith('layer')));
      for (const verb of verbs)
        router.add({ methods: [METHOD.exec(verb.name)![1]!], path, at: verb, handler: verb.args[0], middleware });
      return router;
    },
    'nest nest_api_service': (call, file) =>
      call.receiver &&
      call.args[1] &&
      file.routers.on(call).mount(file.routers.of(call.args[1]), call, { prefix: call.args[0] }),
    merge(call, file) {
      const isRouter =
        call.args[0] && call.receiver && (file.routers.known(call.receiver) ?? /rout/i.test(call.receiver.path));
      return isRouter && file.routers.on(call).mount(file.routers.of(call.args[0]!), call);
    },
    'layer route_layer': (call, file) => call.receiver && file.routers.known(call.receiver)?.use(layersOf([call])),
    'with_state fallback fallback_service nest_service route_service clone': same,
  },
};
