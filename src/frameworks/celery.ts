// Celery, and the queues that are written like it: Dramatiq, Huey and RQ.
import type { Framework } from '../syntax/keys/framework.js';

export const celery: Framework = {
  id: 'celery',
  languages: ['python'],
  decorators: {
    'task shared_task periodic_task actor job db_task'(decorator, task, file) {
      file.provide('task', decorator.option('name'), task);
      return file.keyOf('provides', 'task', task, task);
    },
  },
  calls: {
    // These names say that the receiver is a task, whichever decorator made it one.
    'delay apply_async delay_on_commit apply_async_on_commit send_with_options s si': ({ receiver, line }, file) =>
      receiver?.isName &&
      receiver.name !== 'self' &&
      file.consume('task', receiver.name, { line }, { target: file.texts.referenceTo(receiver) }),
    send_task: (call, file) => file.consume('task', call.args[0], call),
    'enqueue enqueue_job add_task async_task': (call, file) => {
      const [task] = call.args;
      if (task?.shape === 'text') return file.consume('task', task, call);
      return task?.isName && file.consume('task', task.name, call, { target: file.texts.referenceTo(task) });
    },
  },
};
