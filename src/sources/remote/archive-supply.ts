// Downloads, checks and unpacks an archive.
import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ToolError } from '../../platform/errors.js';
import { type HttpReply, MEGABYTE } from '../../platform/http-client.js';
import { counted, someOf } from '../../platform/wording.js';
import type { Filling, Supply } from './download.js';
import { overLimit } from './limits.js';
import type { Archive } from './origins.js';
import { unpack } from './unpack.js';

function describeLacking(source: string, paths: string[]): string {
  const tops = [...new Set(paths.map((path) => path.replace(/\/.*/s, '/')))];
  const cause = `${source} lacks ${counted(paths.length, 'file')} that GitHub leaves out of its archives`;
  return `${cause} (in ${someOf(tops, 6)}). githubGetFileContent reads them.`;
}

async function save(
  { headers, chunks }: HttpReply,
  file: string,
  archive: Archive,
  { limits, report }: Filling,
): Promise<void> {
  const { source, digest } = archive;
  const total = Number(headers.get('content-length')) || undefined;
  const hash = digest && createHash(digest.algorithm);
  const megabytes = (bytes: number): string => (bytes / MEGABYTE).toFixed(1);
  async function* checked(): AsyncGenerator<Uint8Array> {
    let done = 0;
    for await (const chunk of chunks) {
      done += chunk.length;
      if (Math.max(done, total ?? 0) > limits.maxDownloadMegabytes * MEGABYTE) {
        throw overLimit(source, limits, 'maxDownloadMegabytes');
      }
      hash?.update(chunk);
      report({
        message: `Downloading ${source}: ${megabytes(done)}${total ? ` of ${megabytes(total)}` : ''} MB`,
        done,
        total,
      });
      yield chunk;
    }
  }
  await pipeline(checked, createWriteStream(file));
  if (digest && hash?.digest('hex') !== digest.hex.toLowerCase()) {
    const problem = `does not match its published ${digest.algorithm} digest, so it was discarded`;
    throw new ToolError('upstream', `The download of ${source} ${problem}. Check the registry or proxy.`);
  }
}

export function supplyOf(archive: Archive): Supply {
  const { source, caveats } = archive;
  return {
    source,
    async fill(job) {
      const file = join(job.draft, 'archive');
      await archive.download((reply) => save(reply, file, archive, job), job.signal);
      const { size } = await stat(file);
      job.report({ message: `Unpacking ${source}`, done: size + 1 });
      const lacking = await unpack(file, archive, job.writer, job.signal);
      const unknown = `GitHub did not list the files of ${source}, so those marked export-ignore may be missing.`;
      return {
        gaps: lacking?.length ? describeLacking(source, lacking) : undefined,
        caveats: lacking ? caveats : [...caveats, unknown],
      };
    },
  };
}
