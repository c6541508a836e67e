import { rulesFor } from '../shared/file-rules.js';
import { foreignTypes, methodsFirst } from '../shared/managed-rules.js';
import { packageOf } from '../shared/package-rules.js';

export const swift = rulesFor(
  'swift',
  (_project, rules) => ({ packageOf, foreignType: foreignTypes(rules), callee: methodsFirst }),
  { memberScope: 'methods', extensions: 'project', overloads: true },
);
