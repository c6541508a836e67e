import { childPath, parentPath } from '../../files/paths.js';
import { manifestAt } from '../../manifests/all.js';
import { EXTERNAL } from '../../graph/model/values.js';
import { beside, fileName, rulesFor } from '../shared/file-rules.js';

export const dart = rulesFor(
  'dart',
  (project) => {
    const nameIn = (path: string): string | undefined => manifestAt(path, project.text(path))?.name;
    const packages = new Map(project.pathsNamed(/^pubspec\.yaml$/).map((path) => [nameIn(path), parentPath(path)]));
    return {
      stemsOf: fileName,
      resolve(uri, from) {
        if (!uri.includes(':')) return project.moduleAt(beside(from, uri));
        const [, name, path] = /^package:(\w+)\/(.*)/.exec(uri) ?? [];
        const folder = name && packages.get(name);
        return folder === undefined ? EXTERNAL : project.moduleAt(childPath(folder, `lib/${path}`));
      },
    };
  },
  { memberScope: 'methods', extensions: 'project' },
);
