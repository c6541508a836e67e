// The files of one commit that may be pushed, from a checkout or from GitHub.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_FILE_BYTES } from '../../cluster/file-records.js';
import { credentialFilesIn, isCredentialPath } from '../../files/credential-files.js';
import { findCommit, readBlobs } from '../../files/git.js';
import { fieldsOf, Git } from '../../files/git-process.js';
import { listingOf } from '../../files/listing/listings.js';
import { pathWithin } from '../../files/location.js';
import { childPath } from '../../files/paths.js';
import { findSecrets } from '../../files/secrets.js';
import { decodeText } from '../../files/text.js';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { resolveLinks } from '../../platform/links.js';
import { topOf } from '../../sources/data-sources.js';
import { openRemoteRoot } from '../../sources/remote/remote-roots.js';
import { parseRemoteTarget, type SourceSpec } from '../../sources/remote/spec.js';
import { hiddenByRules, isRuleFile } from './search-rules.js';

/** Neither a link nor a submodule. */
const TREE_ENTRY = /^100\d+ blob (\w+) +(\d+)\t(.*)$/s;

export interface CommitFile {
  path: string;
  /** Git's id of its bytes. */
  blob: string;
  size: number;
}

export interface CommitFiles {
  sha: string;
  files: CommitFile[];
  /** The paths that may hold credentials. They are not among `files`. */
  withheld: string[];
  read(files: CommitFile[]): Promise<Buffer[]>;
}

/** A name that is not UTF-8 cannot be told from its neighbours, nor asked for. */
const isNameable = ({ path }: CommitFile): boolean => !path.includes('\ufffd');

async function ofCheckout(folder: string, revision: string, context: CallContext): Promise<CommitFiles> {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new ToolError('not_found', `${folder} is no folder. Give a checkout, or github:owner/repo.`);
  const git = await Git.open(folder, context);
  if (!git) throw new ToolError('invalid', `${folder} is not in a git repository. Only committed files are pushed.`);
  const sha = revision.startsWith('-') ? undefined : await findCommit(git, revision);
  if (!sha) throw new ToolError('not_found', `${folder} has no commit ${revision}. Only committed files are pushed.`);
  const listed = fieldsOf(await git.run(['ls-tree', '-r', '-z', '--long', sha])).flatMap((line): CommitFile[] => {
    const [, blob, size, path] = TREE_ENTRY.exec(line) ?? [];
    return blob ? [{ path: path!, blob, size: Number(size) }] : [];
  });
  const read = async (files: CommitFile[]): Promise<Buffer[]> => {
    const blobs = await readBlobs(
      git,
      files.map(({ blob }) => blob),
      MAX_FILE_BYTES,
    );
    const lacking = files.find(({ blob }) => !blobs.has(blob));
    if (lacking)
      throw new ToolError('not_found', `This clone lacks ${lacking.path}. Check the commit out in full first.`);
    return files.map(({ blob }) => blobs.get(blob)!);
  };

  const ruleFiles = listed.filter(({ path, size }) => isRuleFile(path) && size <= MAX_FILE_BYTES);
  const rules = (await read(ruleFiles)).map((bytes, at) => [ruleFiles[at]!.path, decodeText(bytes) ?? ''] as const);
  const isHidden = hiddenByRules(new Map(rules));
  const below = pathWithin(git.layout.top, folder) ?? '';
  const isWithheld = ({ path }: CommitFile): boolean =>
    isCredentialPath(childPath(below, path)) || findSecrets(path).length > 0;
  const files: CommitFile[] = [];
  const withheld: string[] = [];
  for (const file of listed.filter(isNameable)) {
    if (isWithheld(file)) withheld.push(file.path);
    else if (!isHidden(file.path)) files.push(file);
  }
  return { sha, files, withheld, read };
}

async function ofDownload(spec: SourceSpec, context: CallContext): Promise<CommitFiles> {
  if (spec.kind !== 'github') throw new ToolError('invalid', 'Push a checkout, or github:owner/repo.');
  const root = await untilReady(() => openRemoteRoot(spec, context));
  const listing = await listingOf(topOf(root), context);
  const bytesOf = ({ path }: { path: string }): Buffer => readFileSync(join(root.path, path));
  const all = listing.files().map(({ path, size }): CommitFile => {
    const hash = createHash('sha1').update(`blob ${size}\0`);
    return { path, size, blob: (size > MAX_FILE_BYTES ? hash : hash.update(bytesOf({ path }))).digest('hex') };
  });
  const secretNames = all.filter(({ path }) => findSecrets(path).length > 0);
  return {
    sha: root.name.slice(root.name.lastIndexOf('@') + 1),
    files: all.filter((file) => !secretNames.includes(file)),
    withheld: [...credentialFilesIn(listing, ''), ...secretNames.map(({ path }) => path)],
    read: async (files) => files.map(bytesOf),
  };
}

/** A call gives a download only so long, but a push has no deadline. */
async function untilReady<Result>(open: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await open();
    } catch (error) {
      if (!(error instanceof ToolError && error.kind === 'not_ready')) throw error;
    }
  }
}

/** `source` is an absolute folder, which may lie within a repository, or `github:owner/repo[@ref]`. */
export function commitFilesOf(
  source: string,
  revision: string | undefined,
  context: CallContext,
): Promise<CommitFiles> {
  const remote = parseRemoteTarget(source);
  if (!remote) return ofCheckout(resolveLinks(source), revision ?? 'HEAD', context);
  if (remote.path) throw new ToolError('invalid', 'Give a whole repository, as github:owner/repo[@ref].');
  return ofDownload({ ...remote.spec, version: revision ?? remote.spec.version }, context);
}
