import { EXTERNAL } from '../../graph/model/values.js';
import { rulesFor } from '../shared/file-rules.js';
import { packageFinder, packageOf } from '../shared/package-rules.js';

export const elixir = rulesFor('elixir', (project) => {
  const findModule = packageFinder(project);
  return { packageOf, resolve: (path) => findModule(path) ?? EXTERNAL };
});
