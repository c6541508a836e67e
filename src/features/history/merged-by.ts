// Which pull request brought a commit in, where a project merges branches and only the merge names it.
import { LRUCache } from 'lru-cache';
import { defineService } from '../../platform/services.js';
import { referencesIn } from '../versions/messages.js';
import type { Repository } from './repository.js';

const MERGE_OF_A_REQUEST = '^(Merge pull request|Merged? .*[(#][0-9]+|See merge request|(Auto|Rollup) merge of)';

const byHead = defineService({ create: () => new LRUCache<string, Promise<Map<string, string>>>({ max: 8 }) });

/** By commit, the number of its pull request, as `#12`. */
export function pullRequestsOf(repository: Repository): Promise<Map<string, string>> {
  const known = repository.context.services.get(byHead);
  const { head } = repository;
  const found = known.get(head) ?? read(repository);
  known.set(head, found);
  found.catch(() => known.delete(head));
  return found;
}

async function read(repository: Repository): Promise<Map<string, string>> {
  const { head, git, maxCommits } = repository;
  const flags = ['--merges', '--extended-regexp', `--grep=${MERGE_OF_A_REQUEST}`, '-z', '--format=%H %B'];
  const merges = (await repository.walk([...flags, head, '--'])).output.toString().split('\0').slice(0, -1);
  const numbers = new Map(merges.map((text) => [text.slice(0, text.indexOf(' ')), referencesIn(text)[0]]));
  const requests = new Map<string, string>();
  if (numbers.size === 0) return requests;
  const lines = (await git.ask(['rev-list', '--parents', `--max-count=${maxCommits}`, head, '--']))?.split('\n') ?? [];
  const unseen = new Map(lines.map((line) => line.split(' ')).map(([sha, ...parents]) => [sha!, parents]));
  // First parents go first, so that a branch is left with only the commits that its merge brought.
  const waiting: [sha: string, request?: string][] = [[head]];
  while (waiting.length > 0) {
    const [sha, request] = waiting.pop()!;
    const [first, ...merged] = unseen.get(sha) ?? [];
    if (!unseen.delete(sha)) continue;
    if (request) requests.set(sha, request);
    for (const parent of merged) waiting.push([parent, numbers.get(sha) ?? request]);
    if (first) waiting.push([first, request]);
  }
  return requests;
}
