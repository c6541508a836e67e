import type { Form } from '../syntax/keys/form.js';
import type { Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { Router } from '../syntax/keys/router.js';
import { sketch, VERB } from './shared/common.js';

const ACTIONS: [action: string, verbs: string[], isMember: boolean, page?: string][] = [
  ['index', ['get'], false],
  ['edit', ['get'], true, 'edit'],
  ['new', ['get'], false, 'new'],
  ['show', ['get'], true],
  ['create', ['post'], false],
  ['update', ['patch', 'put'], true],
  ['delete', ['delete'], true],
];

const isModule = (form: Form | undefined): form is Form => form?.node.type === 'alias';

function read(block: Form | undefined, router: Router, alias: string, file: KeyReader): void {
  for (const call of block?.calls ?? []) {
    const { name, args } = call;
    const [path, module, action] = name === 'match' ? args.slice(1) : args;
    const handler = (member?: string): { name: string; member?: string } => ({ name: alias + module!.name, member });
    if (name === 'pipe_through') router.use(args, call.line);
    else if (name === 'scope') {
      const inner = args.find(isModule) ?? call.option('alias');
      const prefix = path?.shape === 'text' ? path : call.option('path');
      read(
        call.block,
        router.group(call, prefix),
        isModule(inner) ? `${alias}${inner.name}.` : inner ? '' : alias,
        file,
      );
    } else if (name === 'resources' && isModule(module)) {
      const [only, except] = [call.option('only')?.words, call.option('except')?.words];
      const isOne = call.option('singleton') !== undefined;
      const [base, id] = [sketch(path, file), call.option('param')?.word ?? 'id'];
      for (const [member, methods, isMember, page] of ACTIONS) {
        if (only?.includes(member) === false || except?.includes(member) || (isOne && member === 'index')) continue;
        const whole = [base, isMember && !isOne && `:${id}`, page].filter(Boolean).join('/');
        router.add({ methods, path: whole, at: call, handler: handler(member), title: `resources ${base}` });
      }
      const owner = module.name
        .replace(/.*\.|Controller$/g, '')
        .replace(/(?<=.)[A-Z]/g, '_$&')
        .toLowerCase();
      if (call.block)
        read(
          call.block,
          router.group(call, isOne ? base : `${base}/:${call.option('name')?.word ?? owner}_${id}`),
          alias,
          file,
        );
    } else if ((VERB.test(name) || name === 'live' || name === 'match') && isModule(module)) {
      file.take(call);
      const methods = [name === 'match' ? args[0]!.word.replace('*', 'any') : name === 'live' ? 'get' : name];
      router.add({ methods, path, at: call, handler: handler(name === 'live' ? 'mount' : action?.word) });
    } else if (name !== 'pipeline' && !name.startsWith('def')) read(call.block, router, alias, file);
  }
}

export const phoenix: Framework = {
  id: 'phoenix',
  languages: ['elixir'],
  calls: {
    use(call, file) {
      const isRouter = call.args[0]?.name === 'Phoenix.Router' || call.args[1]?.literal === 'router';
      return isRouter && void read(call.holder, file.routers.create(call), '', file);
    },
  },
};
