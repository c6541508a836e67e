import { EXTERNAL } from '../../graph/model/values.js';
import { rulesFor } from '../shared/file-rules.js';
import { closest, packageFinder, packageOf, qualified } from '../shared/package-rules.js';

export const php = rulesFor('php', (project, rules) => {
  const findNamespace = packageFinder(project);
  return {
    packageOf,
    prefer: closest,
    resolve: (path) => findNamespace(path) ?? EXTERNAL,
    missingMember: ({ path }, name) => findNamespace(qualified(path, name)) ?? EXTERNAL,
    // A function that its namespace lacks is the global one.
    unboundName: (name, { uses }, evaluator) =>
      findNamespace(qualified(uses.package ?? '', name)) ??
      evaluator.member({ kind: 'namespace', path: '' }, name, rules),
  };
});
