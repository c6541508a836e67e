import { isClusterTarget } from '../../cluster/names.js';
import { fullName, repositoryOf } from '../../github/names.js';
import { requirePackageRequest } from '../../packages/names.js';
import type { Ecosystem } from '../../packages/release.js';
import { ToolError } from '../../platform/errors.js';
import { splitIdentifier } from '../../files/identifiers.js';

// Every identifier repeats it, so it is no longer than it must be to stay unique.
const SHORT_SHA_CHARS = 12;

export interface SourceSpec {
  kind: Ecosystem | 'github';
  /** A package, or `owner/repo`. */
  name: string;
  /** A version, range or tag; for GitHub, a ref. */
  version?: string;
}

const PREFIX = /^(github|npm|pypi):(?!:)/;
// The source, and a path joined to it with a slash. A ref may itself hold slashes, so only a SHA ends at one.
const SLASH_FORMS = {
  npm: /^(@[^/]+\/[^/]+|[^@/][^/]*)\/(.*)$/,
  pypi: /^([^/]+)\/(.*)$/,
  github: /^([^/]+\/[^/@]+(?:@[\da-f]{12,40})?)\/(.*)$/,
};

export const isRemoteTarget = (target: string): boolean => PREFIX.test(target) || isClusterTarget(target);

/** `npm:name@1::lib/x.js::f` or `npm:name@1/lib/x.js` as a source and a path in it; undefined for any other. */
export function parseRemoteTarget(target: string): { spec: SourceSpec; path: string } | undefined {
  const kind = PREFIX.exec(target)?.[1] as SourceSpec['kind'] | undefined;
  if (!kind) return undefined;
  const [head = ''] = target.slice(kind.length + 1).split('::');
  const inner = splitIdentifier(target)?.path;
  const [, source = head, folder = ''] = SLASH_FORMS[kind].exec(head) ?? [];
  const spec = { kind, ...(kind === 'github' ? parseRepository(source) : requirePackageRequest(kind, source)) };
  return { spec, path: [folder, inner].filter(Boolean).join('/') };
}

function parseRepository(text: string): Omit<SourceSpec, 'kind'> {
  const [, repo, ref] = /^([^@/]+\/[^@/]+)(?:@(.+))?$/.exec(text) ?? [];
  if (!repo) throw new ToolError('invalid', `"github:${text}" names no repository. Write github:owner/repo[@ref].`);
  return { name: fullName(repositoryOf({ repo })).toLowerCase(), version: ref };
}

/** With an exact version or a full SHA, this is the name of the source's root. */
export function formatSpec({ kind, name, version }: SourceSpec): string {
  const isSha = kind === 'github' && /^[\da-f]{40,64}$/.test(version ?? '');
  return `${kind}:${name}${version ? `@${isSha ? version.slice(0, SHORT_SHA_CHARS) : version}` : ''}`;
}
