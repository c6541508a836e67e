import { nameOf } from '../../files/paths.js';
import { byPathEnding, rulesFor } from '../shared/file-rules.js';

export const haskell = rulesFor('haskell', (project) => ({
  stemsOf: ({ path }) => [nameOf(path).replace(/\.hs$/, '')],
  resolve: byPathEnding(project, (name) => [`${name.replaceAll('.', '/')}.hs`]),
  // Every import is written, so a name that none brings is a library's.
  unboundName: undefined,
}));
