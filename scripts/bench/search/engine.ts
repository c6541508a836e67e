import { indexOf } from '../../../src/index/indexes.js';
import type { ProjectIndex } from '../../../src/index/project-index.js';
import type { CallContext } from '../../../src/platform/call-context.js';
import { readEnvironment } from '../../../src/platform/environment.js';
import { Services } from '../../../src/platform/services.js';
import { locate } from '../../../src/sources/locate.js';
import { roots } from '../../../src/sources/roots.js';

export interface Engine {
  index: ProjectIndex;
  context: CallContext;
}

/** The index of one folder, in this process, where the signals behind each score can be read. */
export async function openEngine(folder: string, home: string, model = 'off'): Promise<Engine> {
  const services = new Services(
    readEnvironment({ ...process.env, CODE_RESEARCH_HOME: home, CODE_RESEARCH_EMBEDDINGS: model }),
  );
  services.get(roots).serve(folder);
  const context: CallContext = {
    services,
    caller: { isOwner: true },
    signal: new AbortController().signal,
    reportProgress: () => undefined,
    warn: () => undefined,
  };
  return { index: await indexOf(await locate(folder, context), context, { seconds: 3600 }), context };
}
