// Emitters, message brokers and job queues, which all join a sender to a listener by a name.
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import { EVERY_LANGUAGE, JAVASCRIPT, receiverName, WORKING_METHODS } from './shared/common.js';

/** A string, or a constant or enum member that may hold one. */
const isKey = (form: Form | undefined): form is Form =>
  form?.shape === 'text' ||
  (form?.isName === true && /^[A-Z]/.test(form.receiver?.name ?? '')) ||
  /^[A-Z][A-Z\d_]+$/.test(form?.name ?? '');

const listens: CallRule = (call, file) => {
  const names = (call.option('topic', 'topics') ?? call.args[0])?.items.filter(isKey) ?? [];
  const handler = call.block ?? call.args[1];
  if (!handler && !/subscribe/i.test(call.name)) return false;
  return (
    names.filter((name) =>
      file.provide('event', name, call, { target: file.handlerIn(handler), on: receiverName(call) }),
    ).length > 0
  );
};

const emits: CallRule = (call, file) => {
  const name = call.option('topic') ?? call.args[0];
  return isKey(name) && file.consume('event', name, call, { on: receiverName(call) });
};

export const events: Framework = {
  id: 'events',
  languages: EVERY_LANGUAGE,
  calls: {
    'on once addListener prependListener $on subscribe Subscribe listen add_listener add_action add_filter KafkaConsumer':
      listens,
    addEventListener: (call, file) => /\W/.test(call.args[0]?.literal ?? '') && listens(call, file),
    'emit emitAsync $emit publish Publish trigger fire produce instrument do_action apply_filters CustomEvent ProducerRecord':
      emits,
    send: (call, file) => /producer$/i.test(receiverName(call)) && emits(call, file),
    connect: (call, file) =>
      call.args[0]?.shape === 'text' &&
      call.args[1]?.isName === true &&
      /^[\w.:-]+$/.test(call.args[0].word) &&
      listens(call, file),
  },
  decorators: {
    'on subscriber listens_for': (decorator, handler, file) =>
      isKey(decorator.args[0]) && file.provide('event', decorator.args[0], handler),
  },
};

/** BullMQ and Bull. */
export const bull: Framework = {
  id: 'bull',
  languages: JAVASCRIPT,
  calls: {
    Worker: (call, file) =>
      isKey(call.args[0]) &&
      call.args[1]?.shape !== 'map' &&
      call.args[1] &&
      file.provide('task', call.args[0], call, { target: file.handlerIn(call.args[1]) }),
    'add addBulk process'(call, file) {
      const made = call.receiver && file.texts.valueOf(call.receiver);
      const queue = made?.isCall && /^(?:Queue|Bull)$/.test(made.name) ? made.args[0] : undefined;
      if (!queue && !/queue$/i.test(receiverName(call))) return false;
      // `process` may be given a number of workers first.
      const job = [call.args[0], call.option('name')].find(
        (each) =>
          isKey(each) && (call.name !== 'process' || each.shape === 'text' || /^[A-Z]/.test(each.receiver?.name ?? '')),
      );
      const side = call.name === 'process' ? 'provides' : 'consumes';
      const extras = { target: side === 'provides' ? file.handlerIn(call.args.at(-1)) : undefined };
      for (const name of [queue, job]) file[side === 'provides' ? 'provide' : 'consume']('task', name, call, extras);
      // A job that is named like a class is mostly run by that class.
      const type = side === 'consumes' && /^[A-Z][a-z]\w+$/.exec(job?.literal ?? '')?.[0];
      if (type) file.consume('task', type, call, { target: { name: type, member: WORKING_METHODS }, isGuess: true });
      // A queue that another file makes is known by its variable.
      return (side === 'consumes' || !job) && file.keyOf(side, 'task', call.receiver, call, extras);
    },
  },
};

/** A project's own jobs: an object that is made and at once scheduled runs its one working method. */
export const taskClasses: Framework = {
  id: 'task-classes',
  languages: [...JAVASCRIPT, 'python', 'ruby', 'php'],
  calls: {
    'schedule enqueue defer'(call, file) {
      const task = call.receiver && file.texts.valueOf(call.receiver);
      const made = task?.isCall ? file.classOf(task) : undefined;
      return made && file.consume('task', made.name, call, { target: file.texts.referenceTo(made, WORKING_METHODS) });
    },
  },
};
