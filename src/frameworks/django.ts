// Django's URL patterns, signals and settings, and the routers and views of Django REST framework.
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, Framework, PlacedRoute, Surroundings } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { Router } from '../syntax/keys/router.js';
import { mayBeText, sketch, VERB } from './shared/common.js';

const VIEW_SET = 'view set';
/** A view set's methods: the verb, whether it is for one object, and the bases that supply it. */
const ACTIONS: [member: string, verb: string, isDetail: boolean, bases: RegExp][] = [
  ['list', 'GET', false, /^List\w*(?:ModelMixin|APIView)$|ModelViewSet$/],
  ['create', 'POST', false, /^(?:List)?Create(?:ModelMixin|APIView)$|^ModelViewSet$/],
  ['retrieve', 'GET', true, /^Retrieve\w*(?:ModelMixin|APIView)$|ModelViewSet$/],
  ['update', 'PUT', true, /^(?:Retrieve)?Update\w*(?:ModelMixin|APIView)$|^ModelViewSet$/],
  ['partial_update', 'PATCH', true, /^(?:Retrieve)?Update\w*(?:ModelMixin|APIView)$|^ModelViewSet$/],
  ['destroy', 'DELETE', true, /^(?:Retrieve|Update)*Destroy(?:ModelMixin|APIView)$|^ModelViewSet$/],
];
const MODEL_SIGNALS: Record<string, string[]> = {
  save: ['save', 'create', 'get_or_create', 'update_or_create'],
  delete: ['delete'],
};

/** The list that a pattern stands in: that of an `include`, of a variable, or of the function that returns it. */
function listAround(call: Form, file: KeyReader): Router {
  for (let holder = call.holder; holder; holder = holder.holder) {
    if (holder.isCall && holder.name === 'include') return file.routers.of(holder);
    if (holder.receiver?.isName && /^(?:append|extend|insert)$/.test(holder.name)) return file.routers.on(holder);
    if (holder.shape === 'binding') return file.routers.ofVariable(file.variables.boundBy(holder.node));
    if (holder.shape === 'function')
      return file.routers.declaredBy(file.declarations.around(holder.node) ?? file.declarations.all[0]!);
  }
  return file.routers.top;
}

/** Mounts the lists that a value names. The patterns that are written in it find their own list. */
function mountLists(router: Router, value: Form, file: KeyReader): Router {
  if (value.shape === 'text')
    return router.mount(file.routers.create(value, { module: value.word.replaceAll('.', '/') }), value);
  if (value.name === 'urls' && value.receiver && file.routers.known(value.receiver))
    return router.mount(file.routers.on(value), value);
  if (value.isName)
    return router.mount(
      file.routers.mounted(
        value.name === 'urls' && /router$/i.test(value.receiver?.name ?? '') ? value.receiver! : value,
      ),
      value,
    );
  if (value.isCall && !/_patterns$|^list$/.test(value.name)) return router;
  const isTuple = value.node.type === 'tuple' && value.args[1]?.shape === 'text';
  for (const part of isTuple ? value.args.slice(0, 1) : value.args) mountLists(router, part, file);
  return router;
}

const pattern: CallRule = (call, file) => {
  const [written, view = call.option('view')] = call.args;
  if (!mayBeText(written) || !view || view.shape === 'text') return false;
  const path = call.name === 'path' ? written : sketch(written, file).replace(/^\^|\$$|\\(?=[./-])/g, '');
  const router = listAround(call, file);
  if (view.name === 'include') return router.mount(file.routers.of(view), call, { prefix: path });
  if (view.name === 'urls') return Boolean(mountLists(router.group(call, path), view, file));
  const actions = view.name === 'as_view' ? (view.args[0]?.entries ?? []) : [];
  const middleware = view.isCall && view.name !== 'as_view' && view.args.length > 0 ? [view.name] : [];
  for (const [verb, action] of actions)
    router.add({ methods: [verb.word], path, at: call, handler: { ...file.handlerIn(view)!, member: action.word } });
  return actions.length > 0 || Boolean(router.add({ path, at: call, handler: view, middleware }));
};

function listen(signal: Form, sender: Form | undefined, at: { line: number }, file: KeyReader, handler?: Form): void {
  const target = file.handlerIn(handler);
  const [, write = ''] = /^(?:pre|post)_(save|delete)$/.exec(signal.name) ?? [];
  if (!sender || !write) return void file.keyOf('provides', 'event', signal, at, { target });
  const of = sender.literal ? { name: sender.literal.replace(/.*\./, '') } : file.texts.referenceTo(sender);
  file.provide('hook', `${of.name.replace(/.*\./, '')}.${signal.name}`, at, {
    of,
    target,
    firedBy: MODEL_SIGNALS[write],
  });
}

function place(route: PlacedRoute, around: Surroundings): PlacedRoute[] {
  // An extra action is placed by its view set.
  if (route.note === 'list' || route.note === 'detail') return [];
  const view = route.method === 'ANY' ? around.handlerClass() : undefined;
  if (!view) return [route];
  const supplied = ACTIONS.filter(
    ([member, , , bases]) => view.members.includes(member) || view.bases.some((base) => bases.test(base)),
  );
  const allowed = view.words('http_method_names');
  const isAllowed = ({ method }: PlacedRoute): boolean => allowed?.includes(method.toLowerCase()) ?? true;
  if (!route.note?.startsWith(VIEW_SET)) {
    const own = view.members
      .filter((name) => VERB.test(name))
      .map((member) => ({ ...route, method: member.toUpperCase(), member }));
    const generic = view.bases.some((base) => /\wAPIView$/.test(base) && base !== 'GenericAPIView') ? supplied : [];
    const more = generic.filter(([, verb]) => !own.some(({ method }) => method === verb));
    const all = [...own, ...more.map(([member, method]) => ({ ...route, method, member }))];
    return all.length > 0 ? all.filter(isAllowed) : [route];
  }
  const slash = route.note === VIEW_SET ? '/' : '';
  const lookup = `{${(view.words('lookup_url_kwarg') ?? view.words('lookup_field'))?.[0] ?? 'pk'}}`;
  const at = (isDetail: boolean, ...more: string[]): string[] => [
    [...route.parts, isDetail ? lookup : '', ...more].filter(Boolean).join('/') + slash,
  ];
  return [
    ...supplied.map(([member, method, isDetail]) => ({ ...route, method, member, parts: at(isDetail) })),
    ...view.routes.map(({ method, member, note, parts }) => ({
      ...route,
      method,
      member,
      parts: at(note === 'detail', ...parts),
    })),
  ].filter(isAllowed);
}

export const django: Framework = {
  id: 'django',
  languages: ['python'],
  calls: {
    'path re_path url': (call, file) => (!call.receiver || call.receiver.name === 'urls') && pattern(call, file),
    include: (call, file) =>
      !call.receiver && call.args[0] && mountLists(file.routers.create(call), call.args[0], file),
    'DefaultRouter SimpleRouter': (call, file) => file.routers.create(call),
    'NestedSimpleRouter NestedDefaultRouter'(call, file) {
      const [parent, prefix] = call.args;
      return (
        parent &&
        file.routers.of(parent).group(call, `${sketch(prefix, file)}/{${call.option('lookup')?.word ?? 'parent'}_pk}`)
      );
    },
    register(call, file) {
      const [path, handler] = call.args;
      if (path?.shape !== 'text' || !handler?.isName || !/router/i.test(call.receiver?.name ?? '')) return false;
      const made = file.variables.find(call.receiver!)?.value;
      const note = made?.option('trailing_slash')?.node.type === 'false' ? `${VIEW_SET}, no slash` : VIEW_SET;
      return file.routers.on(call).add({ path, at: call, handler, note });
    },
    connect: (call, file) =>
      call.receiver?.isName &&
      call.args[0]?.isName &&
      call.args.length === 1 &&
      isSignal(call.receiver, call, file) &&
      void listen(call.receiver, call.option('sender'), call, file, call.args[0]),
    'send send_robust asend': (call, file) =>
      call.receiver?.isName &&
      isSignal(call.receiver, call, file) &&
      file.keyOf('consumes', 'event', call.receiver, call),
  },
  decorators: {
    action(decorator, method, file) {
      const detail = decorator.option('detail');
      if (!detail || !method.owner) return false;
      const methods = (decorator.option('methods') ?? decorator.args[0])?.words ?? ['get'];
      const route = {
        path: decorator.option('url_path') ?? method.name,
        note: detail.node.type === 'true' ? 'detail' : 'list',
      };
      const router = file.routers.declaredBy(method.owner).add({ ...route, methods, at: method });
      for (const other of method.owner.members) {
        const verbs = other.decorators
          .filter(({ path }) => path.startsWith(`${method.name}.mapping.`))
          .map(({ name }) => name);
        if (verbs.length > 0) router.add({ ...route, methods: verbs, at: other });
      }
      return true;
    },
    receiver: (decorator, handler, file) =>
      decorator.args[0]?.items.map((signal) => listen(signal, decorator.option('sender'), handler, file)),
    'connect connect_via': ({ receiver }, handler, file) => receiver && listen(receiver, undefined, handler, file),
  },
  assignments: {
    urlpatterns: (target, value, file) =>
      mountLists(file.routers.ofVariable(file.variables.boundBy(target.node.parent!)), value, file),
  },
  reads: {
    settings: (read, file) =>
      /^[A-Z][A-Z\d_]+$/.test(read.name) && file.consume('config', `settings.${read.name}`, read),
  },
  place,
};

/** A signal lives at the top of a module, where a socket or a generator seldom does. */
function isSignal(receiver: Form, call: Form, file: KeyReader): boolean {
  if (call.args[0]?.shape === 'text' || /producer$/i.test(receiver.name)) return false;
  return (
    call.option('sender') !== undefined || (receiver.root.name !== 'self' && !file.variables.find(receiver.root)?.scope)
  );
}
