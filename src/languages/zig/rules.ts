import { EXTERNAL } from '../../graph/model/values.js';
import { beside, fileName, rulesFor } from '../shared/file-rules.js';
import { fileFinder } from '../shared/package-rules.js';

export const zig = rulesFor(
  'zig',
  (project) => {
    const findFile = fileFinder(project);
    return {
      stemsOf: fileName,
      resolve(path, from) {
        if (!path || path.endsWith('.zig')) return project.moduleAt(path ? beside(from, path) : from.path);
        // The build script names modules, mostly after their root files.
        const root = path === 'std' ? undefined : findFile(`${path}.zig`, from);
        return root ? project.moduleAt(root) : EXTERNAL;
      },
    };
  },
  { memberScope: 'methods' },
);
