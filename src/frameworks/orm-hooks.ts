// The hooks of Sequelize, TypeORM and JPA models, which a write to the model fires.
import type { DecoratorRule, Framework } from '../syntax/keys/framework.js';
import { JAVASCRIPT, JVM, spelled } from './shared/common.js';

const CREATES = ['create', 'findOrCreate', 'save'];
const UPDATES = ['update', 'save'];
const FIRED_BY: Record<string, string[]> = {
  create: CREATES,
  insert: CREATES,
  persist: CREATES,
  update: UPDATES,
  save: [...CREATES, 'update'],
  validate: [...CREATES, 'update'],
  destroy: ['destroy'],
  remove: ['remove', 'delete'],
  restore: ['restore'],
  upsert: ['upsert'],
};
const STEPS = 'Create Insert Persist Update Save Validate Destroy Remove Restore Upsert';

const firedBy = (hook: string): string[] | undefined =>
  FIRED_BY[hook.replace(/^(?:before|after|pre|post)/i, '').toLowerCase()];

const decorated: DecoratorRule = ({ name }, method, file) => {
  const model = method.owner;
  const hook = name.replace(/^./, (letter) => letter.toLowerCase());
  return (
    model && file.provide('hook', `${model.name}.${hook}`, method, { of: model.reference, firedBy: firedBy(name) })
  );
};

export const ormHooks: Framework = {
  id: 'orm-hooks',
  languages: [...JAVASCRIPT, ...JVM],
  decorators: { [spelled(STEPS, (step) => `Before${step} After${step} Pre${step} Post${step}`)]: decorated },
  calls: {
    [`addHook ${spelled(STEPS, (step) => `before${step} after${step}`)}`](call, file) {
      const hook = call.name === 'addHook' ? (call.args[0]?.literal ?? '') : call.name;
      const model = call.receiver;
      if (!model?.isName || !/^[A-Z]/.test(model.name) || !firedBy(hook)) return false;
      const extras = {
        of: file.texts.referenceTo(model),
        firedBy: firedBy(hook),
        target: file.handlerIn(call.args.at(-1)),
      };
      return file.provide('hook', `${model.name}.${hook}`, call, extras);
    },
  },
};
