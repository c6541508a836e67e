import type { Declaration } from '../syntax/keys/declarations.js';
import type { DecoratorRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import { joined } from '../syntax/keys/texts.js';
import { controllerOf, guardsOf, valueOf } from './shared/annotated.js';
import { JVM, receiverName, sketch, spelled } from './shared/common.js';
import { askFor, askForDependencies } from './shared/injection.js';

const VERBS = 'Get Post Put Patch Delete';
const COMPONENTS = [
  'Component',
  'Service',
  'Repository',
  'Controller',
  'RestController',
  'Configuration',
  'Singleton',
  'ApplicationScoped',
];

const mapping: DecoratorRule = (decorator, declaration, file) => {
  const path = valueOf(decorator, 'value', 'path', 'url');
  const { owner } = declaration;
  const client = owner?.decorator('FeignClient');
  if (declaration === owner)
    return !client && !decorator.name.endsWith('Exchange') && controllerOf(owner, file).setPrefix(path ?? '');
  const verb = /^(?!Request|Http)\w+(?=Mapping|Exchange)/.exec(decorator.name);
  const methods = verb ?? decorator.option('method')?.words;
  if (client ?? decorator.name.endsWith('Exchange')) {
    const base =
      client?.option('path') ?? valueOf(owner?.decorator('RequestMapping', 'HttpExchange'), 'value', 'path', 'url');
    const url = joined([base, path].flatMap((each) => (each ? ['/', file.texts.of(each.items[0] ?? each)] : [])));
    return file.consume('http', url, declaration, { method: methods?.[0]?.toUpperCase() });
  }
  const middleware = guardsOf(declaration, /^(?:PreAuthorize|Secured|RolesAllowed)$/);
  const paths = decorator.args.length > 1 ? decorator.args : [path];
  return paths.map((each) => controllerOf(declaration, file).add({ methods, path: each, at: declaration, middleware }));
};

/** A bean is found by its own class through a plain reference, so only its interfaces need a key. */
function component(type: Declaration, file: KeyReader): void {
  for (const base of type.bases) file.keyOf('provides', 'inject', base, type);
  askForDependencies(type, file);
  const fields = type.decorator('RequiredArgsConstructor', 'AllArgsConstructor') ? type.members : [];
  for (const field of fields) if (field.symbol.kind === 'property' && !field.value) askFor(field.type, file);
}

export const spring: Framework = {
  id: 'spring',
  languages: JVM,
  decorators: {
    [spelled(`${VERBS} Request`, (verb) => `${verb}Mapping`)]: mapping,
    [spelled(`${VERBS} Http`, (verb) => `${verb}Exchange`)]: mapping,
    'RestController Controller': (_, type, file) => void controllerOf(type, file),
    Bean(_, method, file) {
      for (const { type } of method.parameters) askFor(type, file);
      return file.keyOf('provides', 'inject', method.type, method);
    },
    'Autowired Inject Resource'(_, member, file) {
      if (member.symbol.kind === 'property') askFor(member.type, file);
      else if (member.symbol.kind === 'method') for (const { type } of member.parameters) askFor(type, file);
    },
    'EventListener TransactionalEventListener ApplicationModuleListener Subscribe': (decorator, method, file) =>
      (valueOf(decorator, 'value', 'classes')?.items ?? [method.parameters[0]?.type]).map((event) =>
        file.keyOf('provides', 'event', event, method),
      ),
    'KafkaListener RabbitListener JmsListener SqsListener': (decorator, method, file) =>
      valueOf(decorator, 'topics', 'queues', 'destination', 'value')?.items.map((topic) =>
        file.provide('event', topic, method),
      ),
    Value(decorator, _, file) {
      const name = /\$\{([\w.-]+)/.exec(decorator.args[0]?.node.text ?? '')?.[1];
      return file.consume('config', name, decorator);
    },
  },
  declaration(declaration, file) {
    if (declaration.decorator(...COMPONENTS)) component(declaration, file);
    const listener =
      declaration.owner === declaration && declaration.bases.find(({ name }) => name === 'ApplicationListener');
    if (listener)
      file.keyOf(
        'provides',
        'event',
        listener.typeArguments[0],
        declaration.member('onApplicationEvent') ?? declaration,
      );
  },
  calls: {
    publishEvent: (call, file) => file.keyOf('consumes', 'event', file.classOf(call.args[0]), call),
    'send convertAndSend': (call, file) =>
      /(?:kafka|rabbit|jms|amqp)\w*$/i.test(receiverName(call)) &&
      call.args.length > 1 &&
      file.consume('event', call.args[0], call),
    'getProperty getRequiredProperty': (call, file) =>
      /^env/i.test(receiverName(call)) &&
      sketch(call.args[0], file) !== '' &&
      file.consume('config', call.args[0], call),
  },
};
