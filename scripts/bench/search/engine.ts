import { setTimeout as sleep } from 'node:timers/promises';
import { snapshotOf } from '../../../src/snapshot/indexes.js';
import type { Snapshot } from '../../../src/model/snapshot.js';
import type { CallContext } from '../../../src/platform/call-context.js';
import { readEnvironment } from '../../../src/platform/environment.js';
import { Services } from '../../../src/platform/services.js';
import { embeddingState } from '../../../src/search/embeddings/embeddings.js';
import { locate } from '../../../src/sources/locate.js';
import { roots } from '../../../src/sources/roots.js';

export interface Engine {
  index: Snapshot;
  context: CallContext;
}

/** Opens indexes in this process, where the signals behind each score can be read. */
export function openEngines(
  home: string,
  model = 'off',
): { open(folder: string): Promise<Engine>; close(): Promise<void> } {
  const services = new Services(
    readEnvironment({ ...process.env, CODE_RESEARCH_HOME: home, CODE_RESEARCH_EMBEDDINGS: model }),
  );
  const context: CallContext = {
    services,
    caller: { isOwner: true },
    signal: new AbortController().signal,
    reportProgress: () => undefined,
    // A score with a caveat, such as a failed model, would be a wrong one.
    warn(message) {
      throw new Error(message);
    },
  };
  return {
    async open(folder) {
      services.get(roots).serve(folder);
      const index = await snapshotOf(await locate(folder, context), context, { seconds: 3600 });
      while ((await embeddingState(index.home, context)) === 'building') await sleep(200);
      return { index, context };
    },
    close: () => services.close(),
  };
}
