import { childPath, parentPath } from '../../files/paths.js';
import { firstKnown, EXTERNAL, isKnown, type Value } from '../../graph/model/values.js';
import type { SourceFile } from '../../graph/model/source-file.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { declaredIn, lookUp } from '../../graph/resolve/scopes.js';
import { groupBy } from '../../platform/collections.js';
import { Field, Flag, Kind, Op } from '../../syntax/uses/facts.js';
import { beside, fileName, rulesFor } from '../shared/file-rules.js';
import { foreignTypes } from '../shared/managed-rules.js';
import { closest, unknownIfDefined } from '../shared/package-rules.js';
import { definitionsOf, Extensions } from '../shared/typed/extensions.js';
import { dartLibrary } from './library.js';
import { IMPORT, LIBRARY } from './uses/directives.js';

const modulesOf = (file: SourceFile, alias: string, evaluator: Evaluator): Value[] =>
  file.top.children(alias).map((each) => evaluator.evaluate(file, each.get(Field.Type)));

/** A part sees all that its library does. */
function unboundName(name: string, from: SourceFile, evaluator: Evaluator): Value | undefined {
  const [library] = modulesOf(from, LIBRARY, evaluator);
  if (library?.kind === 'module' && library.file) return lookUp(evaluator, library.file.top, name);
  const imports = name.startsWith('_') ? [] : modulesOf(from, IMPORT, evaluator);
  const found = firstKnown(
    imports.filter((each) => each.kind === 'module'),
    (each) => declaredIn(evaluator, each, name),
  );
  return isKnown(found) ? found : unknownIfDefined(name, from, evaluator);
}

export const dart = rulesFor(
  'dart',
  (project, rules) => {
    const nameIn = (path: string): string | undefined => /^name:\s*["']?(\w+)/m.exec(project.text(path) ?? '')?.[1];
    const packages = groupBy(
      project.pathsNamed(/^pubspec\.yaml$/).map((path) => ({ path })),
      ({ path }) => nameIn(path),
    );
    // Code that uses an extension which it does not import does not compile, so only privacy rules one out.
    const extensions = new Extensions(project, rules, {
      isVisible: ({ name, file }, scope) => !name.startsWith('_') || parentPath(file.path) === parentPath(scope.path),
      isTrusted: () => true,
    });
    return {
      stemsOf: fileName,
      unboundName,
      prefer: closest,
      foreignType: foreignTypes(rules),
      member: (found, written, evaluator) => extensions.member(found, written, evaluator),
      callee(found, written, evaluator) {
        const { file, subject } = written;
        if (file.op(subject) !== Op.Name) return found;
        // What is written around a name comes before what is inherited.
        const top = file.top.children(file.name(file.a(subject)));
        const scope = file.definition(file.b(subject));
        if (top.length > 0 && !definitionsOf(found).some(({ parent }) => scope.isWithin(parent)))
          return evaluator.named(top);
        const extension = found.kind === 'named' ? found : extensions.onImplicitReceiver(written, evaluator);
        return isKnown(extension) ? extension : found;
      },
      otherNames: (type) =>
        type.kind === Kind.Type
          ? type
              .allChildren()
              .flatMap((each) => (each.has(Flag.Constructor) && each.name !== type.name ? each.name : []))
          : [],
      resolve(uri, from) {
        if (!uri.includes(':')) return project.moduleAt(beside(from, uri));
        const [, name, path] = /^package:(\w+)\/(.*)/.exec(uri) ?? [];
        const [manifest] = closest((name && packages.get(name)) || [], from);
        return manifest ? project.moduleAt(childPath(parentPath(manifest.path), `lib/${path}`)) : EXTERNAL;
      },
    };
  },
  { memberScope: 'methods', namedConstructors: true, library: dartLibrary, operators: { '@call': ['call'] } },
);
