import type { Definition } from '../../graph/model/source-file.js';
import { EXTERNAL } from '../../graph/model/values.js';
import { Kind } from '../../syntax/uses/facts.js';
import { byPathEnding, fileName, rulesFor } from '../shared/file-rules.js';
import { closest } from '../shared/package-rules.js';

const joined = (parts: (string | undefined)[]): string => parts.filter(Boolean).join('.');
const fullNameOf = ({ file, qualifiedName }: Definition): string => joined([file.uses.package, qualifiedName]);

export const protobuf = rulesFor(
  'protobuf',
  (project, rules) => ({
    resolve: byPathEnding(project, (path) => [path]),
    stemsOf: fileName,
    unboundName(scoped, from, evaluator) {
      const [scope = '', written = ''] = scoped.split(':');
      const types = project
        .definitionsNamed(written.replace(/.*\./, ''), rules)
        .filter(({ kind }) => kind === Kind.Type);
      const scopes = written.startsWith('.') ? [] : scope.split('.');
      for (let length = scopes.length; length >= 0; length--) {
        const wanted = joined([...scopes.slice(0, length), ...written.split('.')]);
        const found = types.filter((each) => fullNameOf(each) === wanted);
        // Services often keep copies of one schema.
        const own = found.filter(({ file }) => file === from);
        if (found.length > 0) return evaluator.named(own.length > 0 ? own : closest(found, from));
      }
      return EXTERNAL;
    },
  }),
  { isSchema: true },
);
