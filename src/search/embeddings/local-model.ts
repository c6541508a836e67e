import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { ToolError } from '../../platform/errors.js';
import type { Services } from '../../platform/services.js';
import { workerThread } from '../../platform/worker-thread.js';
import type { EmbeddingSettings } from '../settings.js';
import { downloadedModel } from './download.js';
import type { EmbedTask } from './embed.worker.js';
import { LAYOUT_HELP, LAYOUTS } from './model-files.js';
import type { EmbeddingModel } from './model.js';

const RUNTIME = 'onnxruntime-node';
/** Small, because a query waits for the batch that is running. */
const BATCH_SIZE = { static: 256, onnx: 16 };

/** A model that runs in a worker thread of this process. */
export async function localModel(
  { model, revision }: EmbeddingSettings,
  services: Services,
  signal: AbortSignal,
): Promise<EmbeddingModel> {
  if (!isAbsolute(model) && !/^\w[\w.-]*\/\w[\w.-]*$/.test(model)) {
    throw new ToolError(
      'invalid',
      `The embedding model "${model}" must be an absolute folder, or owner/name on Hugging Face.`,
    );
  }
  const folder = isAbsolute(model) ? model : await downloadedModel(model, revision, services, signal);
  const layout = LAYOUTS.find(
    ({ weights, tokenizer }) => existsSync(join(folder, weights)) && existsSync(join(folder, tokenizer)),
  );
  if (!layout) throw new ToolError('invalid', `The model folder ${folder} must hold ${LAYOUT_HELP}.`);

  const files = {
    weights: join(folder, layout.weights),
    tokenizer: join(folder, layout.tokenizer),
    runtime: layout.kind === 'onnx' ? runtimePath(services) : undefined,
  };
  const thread = workerThread<EmbedTask, Float32Array[]>('embed.worker.js');
  const { size, mtimeMs } = statSync(files.weights);
  return {
    id: `${files.weights} ${size} ${mtimeMs}`,
    batchSize: BATCH_SIZE[layout.kind],
    concurrency: 1,
    embed: (texts) => thread.run({ ...files, texts }),
    // Native code cannot be stopped halfway, so the running batch ends first.
    close: () => thread.close({ force: true }),
  };
}

/** The runtime is 300 MB, so it is installed by those who want it, beside their config. */
function runtimePath({ environment }: Services): string {
  const prefix = join(environment.configFolder, 'runtime');
  try {
    return createRequire(join(prefix, 'package.json')).resolve(RUNTIME);
  } catch {
    throw new ToolError(
      'unavailable',
      `This embedding model needs a runtime: npm install --ignore-scripts --prefix "${prefix}" ${RUNTIME}`,
    );
  }
}
