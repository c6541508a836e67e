import { EXTERNAL } from '../../graph/model/values.js';
import type { Definition } from '../../graph/model/source-file.js';
import { Kind } from '../../syntax/uses/facts.js';
import { rulesFor } from '../shared/file-rules.js';
import { closest } from '../shared/package-rules.js';

/** All the documents of a project share their names, and `extend type` adds to a type from any of them. */
export const graphql = rulesFor(
  'graphql',
  (project, rules) => {
    const topLevel = (name: string): Definition[] =>
      project.filesMentioning(name, rules).flatMap(({ top }) => top.children(name));
    return {
      partsOf: ({ name }) => topLevel(name).filter(({ kind }) => kind === Kind.Type),
      unboundName(name, from, evaluator) {
        const found = topLevel(name);
        return found.length > 0 ? evaluator.named(closest(found, from)) : EXTERNAL;
      },
    };
  },
  { isSchema: true },
);
