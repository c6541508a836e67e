import { type ArchiveFiles, fillArchiveGaps } from '../../github/archive-gaps.js';
import { downloadTarball, resolveCommit } from '../../github/archives.js';
import { connectToGitHub, type GitHub } from '../../github/client.js';
import { repositoryOf } from '../../github/names.js';
import { apiUrlOf } from '../../github/settings.js';
import { downloadArchive } from '../../packages/registry-client.js';
import type { Digest } from '../../packages/release.js';
import type { CallContext } from '../../platform/call-context.js';
import type { Environment } from '../../platform/environment.js';
import type { Receiver } from '../../platform/http-client.js';
import { formatSpec, type SourceSpec } from './spec.js';

/** One exact version of a source, ready to download. */
export interface Archive {
  /** The name of its root, such as `npm:express@5.1.0`. */
  source: string;
  /** Its ending tells the format. */
  fileName: string;
  digest?: Digest;
  /** What whoever first reads it should know. */
  caveats: string[];
  download(receive: Receiver, signal: AbortSignal): Promise<void>;
  /** Adds what the archive leaves out. Returns the paths that are still lacking, or undefined if they are unknown. */
  complete?(files: ArchiveFiles, signal: AbortSignal): Promise<string[] | undefined>;
}

/** Where a source comes from: the same name at another registry or host is another source. */
export async function originOf({ kind, name }: SourceSpec, environment: Environment): Promise<string> {
  if (kind === 'github') return `${apiUrlOf(environment)}/repos`;
  if (kind === 'npm') return new (await import('../../packages/npm-settings.js')).NpmRegistry(environment, name).url;
  const { pipIndexes } = await import('../../packages/pip-settings.js');
  return pipIndexes(environment)
    .map(({ url }) => url)
    .join(' ');
}

export function findArchive(spec: SourceSpec, context: CallContext): Promise<Archive> {
  return spec.kind === 'github' ? repositoryArchive(spec, context) : packageArchive(spec, context);
}

async function repositoryArchive(spec: SourceSpec, context: CallContext): Promise<Archive> {
  const repository = repositoryOf({ repo: spec.name });
  const sha = await resolveCommit(await connectToGitHub(context), repository, spec.version);
  const connect = (signal: AbortSignal): Promise<GitHub> =>
    connectToGitHub({ ...context, signal, reportProgress() {} });
  return {
    source: formatSpec({ ...spec, version: sha }),
    fileName: `${sha}.tar.gz`,
    caveats: [],
    download: async (receive, signal) => downloadTarball(await connect(signal), repository, sha, receive),
    complete: async (files, signal) => fillArchiveGaps(await connect(signal), repository, sha, files),
  };
}

async function packageArchive(spec: SourceSpec, context: CallContext): Promise<Archive> {
  const { version, archive, withdrawn } =
    spec.kind === 'npm'
      ? await (await import('../../packages/npm.js')).npmRelease(spec, context)
      : await (await import('../../packages/pypi.js')).pypiRelease(spec, context);
  const source = formatSpec({ ...spec, version });
  return {
    source,
    fileName: archive.fileName,
    digest: archive.digest,
    caveats: [
      ...(withdrawn ? [`${source} is ${spec.kind === 'npm' ? 'deprecated' : 'yanked'}: ${withdrawn}`] : []),
      ...(archive.digest ? [] : [`The registry publishes no digest for ${source}, so the download is unchecked.`]),
    ],
    download: (receive, signal) => downloadArchive(archive, receive, { services: context.services, signal }),
  };
}
