// The callbacks of Rails's models and controllers, and the jobs of ActiveJob and Sidekiq.
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import { entryOf } from '../syntax/language.js';
import { spelled } from './shared/common.js';

const CREATES = ['create', 'create!', 'find_or_create_by', 'find_or_create_by!'];
const SAVES = ['save', 'save!'];
const UPDATES = ['update', 'update!', 'update_attribute'];
const DESTROYS = ['destroy', 'destroy!'];
const FIRED_BY: Record<string, string[]> = {
  create: [...CREATES, ...SAVES],
  update: [...UPDATES, ...SAVES],
  save: [...CREATES, ...UPDATES, ...SAVES],
  validation: [...CREATES, ...UPDATES, ...SAVES, 'valid?'],
  destroy: DESTROYS,
  commit: [...CREATES, ...UPDATES, ...SAVES, ...DESTROYS],
};

/** A class names its own methods by symbols. */
const callsBack: CallRule = (call, file) => {
  const holder = file.declarations.around(call.node);
  if (!holder || call.receiver) return false;
  const conditions = ['if', 'unless', 'with'].flatMap((key) => call.option(key)?.items ?? []);
  const step = /^(?:before|after|around)_([a-z]+)/.exec(call.name)?.[1] ?? '';
  const only = call.option('on')?.words.flatMap((each) => entryOf(FIRED_BY, each) ?? []);
  const firedBy = entryOf(FIRED_BY, step) && [...new Set(only ?? FIRED_BY[step])];
  const name = `${holder.name}.${call.name}`;
  for (const each of [...call.args, ...conditions].filter(({ node }) => node.type === 'simple_symbol')) {
    const target = { ...holder.reference, member: each.word };
    file.consume('hook', name, each, { target });
    if (firedBy && !conditions.includes(each))
      file.provide('hook', name, each, { target, of: holder.reference, firedBy });
  }
  return true;
};

export const rails: Framework = {
  id: 'rails',
  languages: ['ruby'],
  calls: {
    [spelled(
      'action validation save create update destroy commit perform enqueue',
      (step) => `before_${step} after_${step} around_${step}`,
    )]: callsBack,
    [`${spelled('create update save destroy', (step) => `after_${step}_commit`)} after_initialize prepend_before_action validate rescue_from`]:
      callsBack,
    'perform_later perform_now perform_async perform_in perform_at perform_bulk push_bulk'(call, file) {
      const job = file.classOf(call.receiver);
      return job && file.consume('task', job.name, call, { target: file.texts.referenceTo(job, 'perform') });
    },
    'deliver_later deliver_now'({ receiver }, file) {
      const mailer = file.classOf(receiver);
      const name = `${mailer?.name}.${receiver?.name}`;
      return (
        mailer &&
        receiver?.isCall &&
        file.consume('task', name, receiver, { target: file.texts.referenceTo(mailer, receiver.name) })
      );
    },
  },
};
