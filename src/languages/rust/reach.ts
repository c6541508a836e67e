import { childPath } from '../../files/paths.js';
import type { ReachRules } from '../../graph/model/reach.js';

export const rustReach: ReachRules = {
  implicit: /^(?:main|_)$/,
  inertDecorators: /^(?:derive|inline|allow|expect|doc|must_use|cfg|repr|deprecated|non_exhaustive|cold|track_caller)$/,
  exposure(_, manifest, project) {
    const isProgram = manifest?.commands?.length && !manifest.exports?.length;
    return isProgram && !project.has(childPath(manifest.folder, 'src/lib.rs')) ? 'closed' : 'importable';
  },
};
