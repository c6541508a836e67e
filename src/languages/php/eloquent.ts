// The members that Laravel's models answer to without declaring them: scopes, relations and accessors.
import { camelised } from '../../frameworks/shared/common.js';
import type { LanguageRules } from '../../graph/model/rules.js';
import type { Definition } from '../../graph/model/source-file.js';
import { firstKnown, holdsProject, isKnown, UNKNOWN, type Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { instanceOf } from '../../graph/resolve/types.js';

/** `active` for `scopeActive`, and `full_name` for `getFullNameAttribute`. */
export function otherNames({ name, isMember }: Definition): string[] {
  const [, scope, attribute] = (isMember && /^(?:scope([A-Z]\w*)|[gs]et(\w+)Attribute)$/.exec(name)) || [];
  const word = (scope ?? attribute)?.replace(/^./, (letter) => letter.toLowerCase());
  return word
    ? [...new Set([word, attribute ? word.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`) : word])]
    : [];
}

/** `name` starts with a dot if a property is read. */
export function modelMember(receiver: Value, name: string, rules: LanguageRules, evaluator: Evaluator): Value {
  const instance = (type: string, held: Value): Value =>
    instanceOf(evaluator, evaluator.builtin(rules, type), [held], evaluator.plain);
  const own = (holder: Value, member: string): Value => {
    const found = evaluator.member(holder, member, rules);
    return holdsProject(found) ? found : UNKNOWN;
  };
  const modelOf = (query: Value): Value =>
    query.kind === 'instance'
      ? evaluator.read(evaluator.member(query, '@model', rules))
      : query.kind === 'intersection'
        ? firstKnown(query.parts, modelOf)
        : UNKNOWN;
  if (!name.startsWith('.')) {
    const model = holdsProject(modelOf(receiver)) ? modelOf(receiver) : receiver;
    const scope = own(model, `scope${camelised(name)}`);
    return scope.kind === 'named' ? { ...scope, isRun: true, holds: instance('Builder', model) } : UNKNOWN;
  }
  const accessor = own(receiver, `get${camelised(name.slice(1))}Attribute`);
  const method = isKnown(accessor) ? accessor : own(receiver, name.slice(1));
  if (method.kind !== 'named') return UNKNOWN;
  const result = evaluator.called(method, rules);
  const related = modelOf(result);
  // Whether a relation has one model or many is not told apart.
  return {
    ...method,
    isRun: true,
    holds: holdsProject(related)
      ? { kind: 'intersection', parts: [related, instance('Array', related)] }
      : isKnown(accessor)
        ? result
        : UNKNOWN,
  };
}
