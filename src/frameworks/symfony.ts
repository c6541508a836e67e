import type { Framework } from '../syntax/keys/framework.js';
import { controllerOf, guardsOf, valueOf } from './shared/annotated.js';

export const symfony: Framework = {
  id: 'symfony',
  languages: ['php'],
  decorators: {
    Route(decorator, declaration, file) {
      const path = valueOf(decorator, 'path');
      const methods = decorator.option('methods')?.words.map((word) => word.replace('METHOD_', ''));
      const invoke = declaration.member('__invoke');
      if (declaration.owner === declaration && (!invoke || invoke.decorator('Route')))
        return controllerOf(declaration, file).setPrefix(path);
      const at = invoke ?? declaration;
      return controllerOf(at, file).add({ methods, path, at, middleware: guardsOf(at, /^(?:IsGranted|Security)$/) });
    },
    'AsMessageHandler AsEventListener'(decorator, declaration, file) {
      const method = declaration.member(decorator.option('method')?.word ?? '__invoke') ?? declaration;
      const event = valueOf(decorator, 'event') ?? method.parameters[0]?.type;
      return event?.shape === 'text'
        ? file.provide('event', event, method)
        : file.keyOf('provides', 'event', event, method);
    },
  },
};
