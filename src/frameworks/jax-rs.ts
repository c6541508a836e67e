import type { Framework } from '../syntax/keys/framework.js';
import { controllerOf, guardsOf, valueOf } from './shared/annotated.js';
import { JVM, VERBS } from './shared/common.js';

export const jaxRs: Framework = {
  id: 'jax-rs',
  languages: JVM,
  decorators: {
    ApplicationPath: (decorator, _, file) =>
      file.routers.create(decorator, { rootOf: 'jax-rs' }).setPrefix(valueOf(decorator, 'value')),
    Path(decorator, declaration, file) {
      const { owner, type } = declaration;
      const prefix = valueOf(decorator, 'value');
      if (!owner || !declaration.decorators.includes(decorator)) return false;
      if (owner === declaration) return controllerOf(owner, file).setPrefix(prefix);
      // A method with a path and no verb hands the rest of the path to the resource that it returns.
      const isLocator = type && !declaration.decorator(...VERBS.toUpperCase().split(' '));
      return isLocator && controllerOf(owner, file).mount(file.routers.of(type), decorator, { prefix, replaces: true });
    },
    [VERBS.toUpperCase()](decorator, method, file) {
      const methods = [decorator.name];
      // Retrofit's clients give the path to the verb.
      if (decorator.args[0]) return file.consume('http', decorator.args[0], method, { method: decorator.name });
      const middleware = guardsOf(method, /^(?:RolesAllowed|PermitAll|Authenticated)$/);
      return controllerOf(method, file).add({
        methods,
        path: valueOf(method.decorator('Path'), 'value'),
        at: method,
        middleware,
      });
    },
  },
};
