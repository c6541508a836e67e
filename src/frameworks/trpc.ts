import type { Form } from '../syntax/keys/form.js';
import type { Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { Router } from '../syntax/keys/router.js';
import { JAVASCRIPT } from './shared/common.js';

const METHODS: Record<string, string> = { query: 'GET', mutation: 'POST', subscription: 'GET' };

const isProcedure = ({ isCall, name }: Form): boolean => isCall && Object.hasOwn(METHODS, name);

function routerOf(procedures: Form, file: KeyReader): Router {
  const router = file.routers.create(procedures);
  for (const [key, value] of procedures.entries) {
    if (isProcedure(value)) {
      const middleware = [value.root.name];
      router.add({ methods: [METHODS[value.name]!], path: key.word, at: value, handler: value.args[0], middleware });
    } else if (value.shape === 'map') router.mount(routerOf(value, file), key, { prefix: key.word });
    else if (value.isName || value.isCall) router.mount(file.routers.mounted(value), key, { prefix: key.word });
  }
  return router;
}

export const trpc: Framework = {
  id: 'trpc',
  languages: JAVASCRIPT,
  calls: {
    'router createTRPCRouter createRouter': ({ args: [procedures] }, file) =>
      procedures?.shape === 'map' &&
      procedures.entries.some(([, value]) => isProcedure(value) || /Router$/.test(value.name)) &&
      routerOf(procedures, file),
  },
  place: (route) => [{ ...route, parts: [route.parts.filter(Boolean).join('.')] }],
};

export const trpcClient: Framework = {
  id: 'trpc-client',
  languages: JAVASCRIPT,
  imports: /trpc|\/api$/im,
  calls: {
    'useQuery useSuspenseQuery useInfiniteQuery useMutation query mutate queryOptions mutationOptions': (
      call,
      file,
    ) => {
      const links = call.chain.slice(1);
      if (links.length < 2 || !/^(?:trpc|api|client)/i.test(call.root.name) || links.some(({ isCall }) => isCall))
        return false;
      const names = links.slice(0, -1).map(({ name }) => name);
      return file.consume('http', `/${names.reverse().join('.')}`, call, {
        method: /mutat/i.test(call.name) ? 'POST' : 'GET',
      });
    },
  },
};
