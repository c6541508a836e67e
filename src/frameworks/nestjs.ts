import type { Form } from '../syntax/keys/form.js';
import type { Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import { joined } from '../syntax/keys/texts.js';
import { controllerOf, guardsOf, valueOf } from './shared/annotated.js';
import { capitalised, JAVASCRIPT, VERBS } from './shared/common.js';

/** A token is a string, or a class or constant that is known by its definition. */
function token(side: 'provides' | 'consumes', form: Form, file: KeyReader, target?: Form): boolean {
  const extras = { target: target && file.handlerIn(target) };
  if (form.shape !== 'text') return file.keyOf(side, 'inject', form, form, extras);
  return side === 'provides' ? file.provide('inject', form, form, extras) : file.consume('inject', form, form);
}

export const nestjs: Framework = {
  id: 'nestjs',
  languages: JAVASCRIPT,
  imports: /@nestjs\/|^@angular\/core$|^routing-controllers$|^tsoa$/m,
  decorators: {
    'Controller JsonController Route': (decorator, type, file) =>
      controllerOf(type, file).setPrefix(valueOf(decorator, 'path') ?? ''),
    [`${capitalised(VERBS)} All Sse`]: (decorator, method, file) =>
      method.owner !== method &&
      controllerOf(method, file).add({
        methods: [decorator.name === 'Sse' ? 'get' : decorator.name],
        path: decorator.args[0],
        at: method,
        middleware: guardsOf(method, /^Use(?:Guards|Interceptors)$|Auth|^Roles$|Permission/),
      }),
    Module(decorator, module, file) {
      for (const controller of decorator.option('controllers')?.items ?? [])
        controllerOf(module, file).mount(file.routers.of(controller), controller);
    },
    Inject: (decorator, _, file) => decorator.args[0] && token('consumes', decorator.args[0], file),
    'OnEvent EventPattern MessagePattern SubscribeMessage': (decorator, method, file) =>
      valueOf(decorator, 'name', 'cmd')?.items.map((name) => file.provide('event', name, method)),
    'Process OnJob': (decorator, method, file) => file.provide('task', valueOf(decorator, 'name'), method),
    Processor: (decorator, type, file) =>
      file.provide('task', valueOf(decorator, 'name'), type.member('process') ?? type),
    InjectQueue: (decorator, _, file) => file.consume('task', decorator.args[0], decorator),
    'CommandHandler QueryHandler EventsHandler': (decorator, type, file) =>
      decorator.args.map((message) =>
        file.keyOf('provides', 'event', message, type.member('execute', 'handle') ?? type),
      ),
  },
  calls: {
    setGlobalPrefix: (call, file) => file.routers.create(call, { rootOf: 'nestjs' }).setPrefix(call.args[0]),
    'execute publish': (call, file) =>
      /bus$/i.test(call.receiver?.name ?? '') && file.keyOf('consumes', 'event', file.classOf(call.args[0]), call),
    inject: (call, file) => !call.receiver && call.args[0] && token('consumes', call.args[0], file),
  },
  entries: {
    // A row of `RouterModule.register`, below the rows that have it among their children.
    module(row, file) {
      const paths: Form[] = [];
      for (let each: Form | undefined = row; each && !each.isCall; each = each.holder)
        paths.unshift(...(each.shape === 'map' ? (each.option('path')?.items ?? []) : []));
      const prefix = joined(paths.flatMap((path) => ['/', file.texts.of(path)]));
      if (row.option('path')) file.routers.top.mount(file.routers.of(row.option('module')!), row, { prefix });
    },
    provide(map, file) {
      const provided = map.option('provide')!;
      token('provides', provided, file, map.option('useClass', 'useExisting', 'useFactory'));
    },
  },
  declaration(declaration, file) {
    if (!declaration.decorator('Injectable', 'Controller', 'Component')) return;
    for (const { type, node } of declaration.dependencies)
      if (type && !node.child('decorator')) token('consumes', type, file);
  },
};
