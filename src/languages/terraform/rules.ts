import { posix } from 'node:path';
import { nameOf, parentPath } from '../../files/paths.js';
import { EXTERNAL, type Value } from '../../graph/model/values.js';
import type { Evaluator } from '../../graph/resolve/evaluator.js';
import { groupBy } from '../../platform/collections.js';
import { rulesFor } from '../shared/file-rules.js';

/** A module is a folder. Its `main.tf`, or else its first file, stands for it in imports. */
export const terraform = rulesFor(
  'terraform',
  (project, rules) => {
    const byFolder = groupBy(project.pathsNamed(/\.(?:tf|tofu)$/), parentPath);
    function inFolder(path: string, address: string, evaluator: Evaluator): Value {
      const name = address.replace(/.*\./, '');
      const files = project
        .filesDefining(name, rules)
        .filter((file) => parentPath(file.localPath) === parentPath(path));
      const found = files.flatMap(({ top }) => top.children(name)).filter((each) => each.qualifiedName === address);
      return found.length > 0 ? evaluator.named(found) : EXTERNAL;
    }
    return {
      resolve(source, { localPath }) {
        const folder = posix.join(parentPath(localPath), source).replace(/\/$|^\.\/?$/, '');
        const paths = source.startsWith('.') ? byFolder.get(folder) : undefined;
        return paths ? project.moduleAt(paths.find((path) => nameOf(path) === 'main.tf') ?? paths[0]) : EXTERNAL;
      },
      stemsOf: ({ localPath }) => [nameOf(parentPath(localPath)), '..'],
      unboundName: (address, from, evaluator) => inFolder(from.localPath, address, evaluator),
      missingMember: ({ path }, address, evaluator) => inFolder(path, address, evaluator),
    };
  },
  { isSchema: true },
);
