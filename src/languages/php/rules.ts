import { EXTERNAL, holdsProject, isKnown, UNKNOWN } from '../../graph/model/values.js';
import { rulesFor } from '../shared/file-rules.js';
import { closest, packageFinder, packageOf, qualified } from '../shared/package-rules.js';
import { modelMember, otherNames } from './eloquent.js';
import { phpLibrary } from './library.js';

const DESCRIBED_NAMESPACE = /^Illuminate\.(?:Database\.Eloquent|Support)$/;

export const php = rulesFor(
  'php',
  (project, rules) => {
    const findNamespace = packageFinder(project);
    const library = { kind: 'module', path: '', file: project.library(rules) } as const;
    return {
      packageOf,
      otherNames,
      prefer: closest,
      resolve: (path) => findNamespace(path) ?? (DESCRIBED_NAMESPACE.test(path) ? library : EXTERNAL),
      missingMember: ({ path }, name) => findNamespace(qualified(path, name)) ?? EXTERNAL,
      // A function that its namespace lacks is the global one.
      unboundName(name, { uses }, evaluator) {
        const found =
          findNamespace(qualified(uses.package ?? '', name)) ??
          evaluator.member({ kind: 'namespace', path: '' }, name, rules);
        return found.kind === 'external' && /^[a-z]/.test(name) ? undefined : found;
      },
      member(found, { file, subject, env }, evaluator) {
        if (found.kind === 'named') return found;
        const receiver = evaluator.value(file, file.b(subject), env);
        const made = holdsProject(receiver)
          ? modelMember(receiver, file.name(file.a(subject)), rules, evaluator)
          : found;
        // A dependency's object may hold one of the project's in a property.
        return isKnown(made) ? made : file.name(file.a(subject)).startsWith('.') ? UNKNOWN : found;
      },
    };
  },
  {
    library: phpLibrary,
    fieldsApart: true,
    openLibraries: true,
    forwardsCalls: true,
    operators: { '@call': ['__invoke'], '@index': ['offsetGet()'], '@each': ['getIterator() @each', 'current()'] },
  },
);
