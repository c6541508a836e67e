// The actions of Redux and Zustand.
import type { Form } from '../syntax/keys/form.js';
import type { Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import { JAVASCRIPT } from './shared/common.js';

const IS_STORE = /^use[A-Z]|[sS]tore$/;

/** The object that a store's function returns, through any middleware around that function. */
function stateIn(form: Form | undefined, file: KeyReader): Form | undefined {
  if (form?.isCall) return stateIn(form.args[0], file);
  const body = form?.shape === 'function' ? form.node.field('body') : undefined;
  const result = body?.child('return_statement')?.firstChild ?? body;
  return result && file.forms.of(result);
}

function use(store: Form | undefined, action: Form, file: KeyReader): void {
  if (store && IS_STORE.test(store.name)) file.consume('action', `${store.name}.${action.name}`, action);
}

export const zustand: Framework = {
  id: 'zustand',
  languages: JAVASCRIPT,
  calls: {
    'create createStore createWithEqualityFn'(call, file) {
      const store = file.declarations.around(call.node);
      // With types it is written `create<State>()(...)`.
      const state = !call.receiver && store && stateIn((call.args.length > 0 ? call : call.holder)?.args[0], file);
      for (const [key, value] of state ? state.entries : []) {
        if (value.shape === 'function') file.provide('action', `${store!.name}.${key.word}`, key);
      }
    },
    getState: (call, file) => call.holder?.shape === 'member' && use(call.receiver, call.holder, file),
  },
  otherCall(node, name, file) {
    if (!name.startsWith('use')) return;
    const call = file.forms.of(node);
    const selected = stateIn(call.args[0], file);
    if (selected?.shape === 'member') use(call, selected, file);
    const pattern =
      call.args.length === 0 && name.endsWith('Store') && call.holder?.shape === 'binding'
        ? call.holder.node.field('name')
        : undefined;
    for (const picked of pattern?.children ?? [])
      file.consume('action', `${name}.${picked.firstChild?.text ?? picked.text}`, picked);
  },
};

export const redux: Framework = {
  id: 'redux',
  languages: JAVASCRIPT,
  calls: {
    createSlice(call, file) {
      for (const [key] of call.option('reducers')?.entries ?? []) file.provide('action', key.word, key);
    },
    'dispatch put'(call, file) {
      const [action] = call.args;
      if (action?.shape === 'map') return file.consume('literal', action.option('type'), call);
      return action?.isCall && file.keyOf('consumes', 'action', action, call);
    },
  },
};
