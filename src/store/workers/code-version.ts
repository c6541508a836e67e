import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { bundledFile, packageVersion } from '../../platform/package-info.js';
import { defineService } from '../../platform/services.js';
import { WORKER_FILE } from './pool.js';

/** The bundle names its chunks by their content, so this changes with any code or grammar that a worker runs. */
export const codeVersion = defineService({
  create: () =>
    `${packageVersion} ${createHash('sha1')
      .update(readFileSync(bundledFile(WORKER_FILE)))
      .update(readFileSync(bundledFile('extractors.json')))
      .digest('hex')}`,
});
