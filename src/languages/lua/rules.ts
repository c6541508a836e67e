import { nameOf, parentPath } from '../../files/paths.js';
import { byPathEnding, onlyGlobal, rulesFor } from '../shared/file-rules.js';

export const lua = rulesFor(
  'lua',
  (project, rules) => ({
    unboundName: onlyGlobal,
    stemsOf: ({ path }) => [
      nameOf(path) === 'init.lua' ? nameOf(parentPath(path)) : nameOf(path).replace(/\.lua$/, ''),
    ],
    resolve: byPathEnding(project, (name) => ['.lua', '/init.lua'].map((end) => name.replaceAll('.', '/') + end)),
    missingMember(module, name, evaluator) {
      const exported = module.kind === 'module' ? (module.file?.top.children('@exports') ?? []) : [];
      return evaluator.member(evaluator.named(exported), name, rules);
    },
  }),
  { hasUnnamedExports: true, openLibraries: true },
);
