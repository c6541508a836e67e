import { nameOf, parentPath } from '../files/paths.js';
import type { Cycle } from '../graph/cycles.js';

/** `src/a.ts:3 -> b.ts:1 (type-only) -> a.ts`. A folder is not repeated from the file before. */
export function cycleText({ files }: Cycle): string {
  const steps = files.map(({ path, line, kind }, at) => {
    const isBeside = at > 0 && parentPath(path) === parentPath(files[at - 1]!.path);
    return `${isBeside && parentPath(path) ? `./${nameOf(path)}` : path}:${line}${kind === 'runtime' ? '' : ` (${kind})`}`;
  });
  return [...steps, nameOf(files[0]!.path)].join(' -> ');
}
