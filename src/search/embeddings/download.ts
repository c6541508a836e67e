import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ToolError } from '../../platform/errors.js';
import { httpClient, type HttpReply, type HttpRequest } from '../../platform/http-client.js';
import { log } from '../../platform/log.js';
import type { Services } from '../../platform/services.js';
import { renameWhenFree } from '../../platform/rename.js';
import { LAYOUT_HELP, LAYOUTS, type ModelLayout } from './model-files.js';

const DEFAULT_HUB = 'https://huggingface.co';
const TIMEOUT_MS = 60_000;

/** The folder of a model from Hugging Face. It is fetched once, and appears whole or not at all. */
export async function downloadedModel(
  name: string,
  revision: string,
  services: Services,
  signal: AbortSignal,
): Promise<string> {
  const { cacheFolder, variables } = services.environment;
  const folder = join(cacheFolder, 'models', encodeURIComponent(`${name}@${revision}`));
  if (existsSync(folder)) return folder;

  const hub = (variables.HF_ENDPOINT || DEFAULT_HUB).replace(/\/+$/, '');
  const headers = variables.HF_TOKEN ? { authorization: `Bearer ${variables.HF_TOKEN.trim()}` } : undefined;
  const request = (at: string, path: string, options?: Partial<HttpRequest>): Promise<HttpReply> => {
    const url = `${hub}/${name}/resolve/${encodeURIComponent(at)}/${path}`;
    return services.get(httpClient).send({ url, headers, upstream: hub, timeoutMs: TIMEOUT_MS, signal, ...options });
  };

  const { layout, commit = revision } = await findLayout(name, (path) =>
    request(revision, path, { method: 'HEAD', redirect: 'manual' }),
  );
  services.get(log).write('info', `Downloading the embedding model ${name} at ${commit} from ${hub} to ${folder}`);
  await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
  const draft = await mkdtemp(`${folder}.part-`);
  try {
    for (const path of [layout.tokenizer, layout.weights]) {
      let response = await request(commit, path);
      // A mirror may name the commit and still serve only the branch.
      if (response.status === 404) response = await request(revision, path);
      if (response.status !== 200)
        throw new ToolError('upstream', `${hub} answered ${response.status} for ${path} of ${name}.`);
      await mkdir(dirname(join(draft, path)), { recursive: true });
      await pipeline(response.chunks, createWriteStream(join(draft, path)));
    }
    if (!existsSync(folder)) await renameWhenFree(draft, folder);
    return folder;
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function findLayout(
  name: string,
  probe: (path: string) => Promise<HttpReply>,
): Promise<{ layout: ModelLayout; commit?: string }> {
  for (const layout of LAYOUTS) {
    const { status, headers } = await probe(layout.weights);
    if (status < 400) return { layout, commit: headers.get('x-repo-commit') ?? undefined };
    // The hub does not tell a model that is missing from one that is private.
    if (status === 401) {
      throw new ToolError('not_found', `The model hub has no public model ${name}. Check its name, or set HF_TOKEN.`);
    }
    if (status !== 404) throw new ToolError('upstream', `The model hub answered ${status} for ${name}.`);
  }
  throw new ToolError('not_found', `The model hub has no model ${name} that holds ${LAYOUT_HELP}.`);
}
