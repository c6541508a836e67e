// The history of a `github:` source, as far as GitHub's list and search of commits tell it.
import { connectToGitHub } from '../../github/client.js';
import { findCommits } from '../../github/commits.js';
import { repositoryOf } from '../../github/names.js';
import type { CallContext } from '../../platform/call-context.js';
import { day } from '../../platform/wording.js';
import type { SourceSpec } from '../../sources/remote/spec.js';
import type { History, Page } from './history.js';
import { referencesIn } from '../versions/messages.js';

const MAX_PER_REQUEST = 100;
const MESSAGE_CHARS = 2000;

/** GitHub searches messages or lists a path's commits, never both. */
export async function gitHubHistory(
  { name, version }: SourceSpec,
  { path, query }: { path: string; query?: string },
  { offset }: Page,
  context: CallContext,
): Promise<History> {
  const { commits, pagination } = await findCommits(await connectToGitHub(context), {
    ...repositoryOf({ repo: name }),
    ...(query ? { query } : { path: path || undefined, branch: version }),
    order: 'desc',
    messageChars: MESSAGE_CHARS,
    limit: MAX_PER_REQUEST,
    page: Math.floor(offset / MAX_PER_REQUEST) + 1,
  });
  return {
    commits: commits.slice(offset % MAX_PER_REQUEST).map(({ sha, date, author, message }) => {
      const [subject = '', ...body] = message.split(/\r?\n/);
      const files = path && !query ? [path] : [];
      const age = -Date.parse(date ?? '') || 0;
      return {
        sha,
        date: day(date),
        author,
        subject,
        body: body.join('\n'),
        references: referencesIn(message),
        files,
        added: [],
        age,
      };
    }),
    total: pagination.totalMatches,
    passedOver: 0,
  };
}
