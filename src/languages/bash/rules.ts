import { byPathEnding, fileName, onlyGlobal, rulesFor } from '../shared/file-rules.js';

export const bash = rulesFor('bash', (project) => ({
  unboundName: onlyGlobal,
  stemsOf: fileName,
  resolve: byPathEnding(project, (path) => [path.replace(/^(?:.*\.\.?\/)/, '')]),
}));
