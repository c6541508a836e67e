// The templates that code renders, and the tags, filters and functions that it gives to templates. A template's key
// is the end of its path.
import type { Declaration } from '../syntax/keys/declarations.js';
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, DecoratorRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';

export const bladeView = (name: string): string => `views/${name.replace(/.*::/, '').replaceAll('.', '/')}.blade.php`;
export const razorView = (name: string): string => `${name.replace(/^[~./]+|\.cshtml$/g, '')}.cshtml`;

const registers =
  (keyOf: (name: string) => string): DecoratorRule =>
  (decorator, handler, file) => {
    const name = decorator.option('name') ?? (decorator.name === 'inclusion_tag' ? undefined : decorator.args[0]);
    if (decorator.receiver) file.provide('view', keyOf(name?.literal ?? handler.name), handler);
  };
const [filterKey, functionKey] = [(name: string) => `|${name}`, (name: string) => `${name}()`];

/** `env.filters['money'] = money`, `env.globals.update(now=now)` and `register.filter('money', money)`. */
function register(
  table: string | undefined,
  name: string | undefined,
  handler: Form | undefined,
  file: KeyReader,
): void {
  const keyOf = /^filters?$/.test(table ?? '') ? filterKey : /^(?:globals|tests|tag)$/.test(table ?? '') && functionKey;
  if (keyOf && name && handler?.isName) file.provide('view', keyOf(name), handler, { target: file.handlerIn(handler) });
}

export const pythonViews: Framework = {
  id: 'python-views',
  languages: ['python'],
  text: {
    like: /^["'][\w./-]+\.(?:html?|txt|xml|j2|jinja2?)["']$/,
    rule: (text, file) => file.consume('view', text, text),
  },
  assignments: {
    // The target of `env.filters['money'] = money` has no name.
    ''({ receiver, args }, value, file) {
      register(receiver?.name, args[0]?.literal, value, file);
    },
  },
  decorators: {
    'filter template_filter app_template_filter': registers(filterKey),
    'simple_tag simple_block_tag inclusion_tag tag template_global app_template_global template_test':
      registers(functionKey),
    'route get post': (decorator, view, file) =>
      void (
        decorator.receiver && file.provide('view', `url ${decorator.option('endpoint')?.literal ?? view.name}`, view)
      ),
  },
  calls: {
    'filter tag': ({ name, receiver, args }, file) =>
      receiver?.name === 'register' && register(name, args[0]?.literal ?? args[0]?.name, args.at(-1), file),
    update({ receiver, entries, args }, file) {
      for (const [key, value] of [...entries, ...(args[0]?.entries ?? [])])
        register(receiver?.name, key.word, value, file);
    },
    'path re_path'(call, file) {
      const [name, view] = [call.option('name')?.literal, call.args[1]];
      const handler = view?.name === 'as_view' ? view.receiver : view;
      if (name && handler?.isName) file.provide('view', `url ${name}`, call, { target: file.handlerIn(handler) });
    },
  },
};

/** `admin/user_notes` for `Admin::UserNotesController`. */
function folderOf(owner: Declaration | undefined): string | undefined {
  if (!owner || !/(?:Controller|Mailer)$/.test(owner.name)) return undefined;
  const names: string[] = [];
  for (let each: Declaration | undefined = owner; each; each = each.parent)
    names.unshift(each.symbol.owner ?? '', each.name);
  const path = names
    .filter(Boolean)
    .join('/')
    .replaceAll('::', '/')
    .replace(/Controller$/, '');
  return path.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase();
}

/** In a view a plain name is a partial's, and in a controller an action's. */
const rendersErb: CallRule = (call, file) => {
  const folder = folderOf(file.declarations.around(call.node)?.owner);
  const plain = call.args[0]?.literal;
  const partial = call.option('partial')?.literal ?? (folder ? undefined : (plain ?? call.option('layout')?.literal));
  const name = (partial?.replace(/[^/]+$/, '_$&') ?? call.option('template', 'action')?.literal ?? plain)?.replace(
    /^\/|\.[^/]*$/g,
    '',
  );
  if (name)
    file.consume(
      'view',
      name.includes('/') ? `views/${name}.erb` : folder ? `views/${folder}/${name}.erb` : `${name}.erb`,
      call,
    );
};

export const railsViews: Framework = {
  id: 'rails-views',
  languages: ['ruby'],
  calls: {
    'render render_to_string': rendersErb,
    layout: ({ args: [name] }, file) =>
      void (name?.literal && file.consume('view', `layouts/${name.literal}.erb`, name)),
  },
  declaration(method, file) {
    const folder = method.symbol.kind === 'method' && method.symbol.exported && folderOf(method.owner);
    if (folder) file.consume('view', `views/${folder}/${method.name}.erb`, method);
  },
};

const rendersBlade =
  (position: number): CallRule =>
  ({ args }, file) =>
    void (args[position]?.literal && file.consume('view', bladeView(args[position].literal), args[position]));

export const laravelViews: Framework = {
  id: 'laravel-views',
  languages: ['php'],
  calls: {
    view: (call, file) => rendersBlade(Number(call.receiver?.name === 'Route'))(call, file),
    'markdown loadView': rendersBlade(0),
    make: (call, file) => /^view$/i.test(call.receiver?.name ?? '') && rendersBlade(0)(call, file),
  },
};

export const razorViews: Framework = {
  id: 'razor-views',
  languages: ['csharp'],
  calls: {
    'View PartialView'(call, file) {
      const action = file.declarations.around(call.node);
      const name = call.args[0]?.literal ?? action?.name.replace(/Async$/, '');
      const folder = /^(\w+)Controller$/.exec(action?.owner?.name ?? '')?.[1];
      for (const each of !name ? [] : name.includes('/') || !folder ? [name] : [`${folder}/${name}`, `Shared/${name}`])
        file.consume('view', razorView(each), call);
    },
    'Partial PartialAsync RenderPartial RenderPartialAsync': ({ args: [name] }, file) =>
      void (name?.literal && file.consume('view', razorView(name.literal), name)),
  },
  assignments: {
    Layout: (_, name, file) => void (name.literal && file.consume('view', razorView(name.literal), name)),
  },
};
