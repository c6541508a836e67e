// Cases from SWE-bench. Issues that lie close in time share a snapshot, which is never later than their fixes.
import { readFileSync } from 'node:fs';
import { groupBy } from '../../src/platform/collections.js';
import type { Case } from './cases.js';
import { locatePatch, readPatch } from './patches.js';
import type { Repository } from './repository.js';

const SNAPSHOT_SECONDS = 365 * 86_400;

interface Issue {
  instance_id: string;
  repo: string;
  base_commit: string;
  problem_statement: string;
  golden_patch: string;
}

/** A repository without the issues' commits holds releases as tags. Each issue gets the last that its patch fits. */
export function mineIssues(repository: Repository, file: string): void {
  const issues = (JSON.parse(readFileSync(file, 'utf8')) as Issue[])
    .filter(({ repo }) => repo.endsWith(`/${repository.name}`))
    .map((issue) => ({ ...issue, time: Number(repository.tryGit('log', '-1', '--format=%ct', issue.base_commit)) }))
    .sort((a, b) => a.time - b.time);
  const releases = repository.git('tag', '--sort=-version:refname').split('\n');
  const snapshots: typeof issues = [];
  const placed = issues.flatMap((issue): { revision: string; found: Case }[] => {
    const recent = snapshots.filter(({ time }) => issue.time - time < SNAPSHOT_SECONDS).reverse();
    const files = readPatch(issue.golden_patch).filter(({ isNew }) => !isNew);
    for (const revision of issue.time ? [...recent, issue].map((each) => each.base_commit) : releases) {
      const gold = locatePatch(files, repository.readerAt(revision));
      if (!gold) continue;
      if (revision === issue.base_commit) snapshots.push(issue);
      return [{ revision, found: { id: issue.instance_id, kind: 'issue', question: issue.problem_statement, gold } }];
    }
    return [];
  });
  for (const [revision, group] of groupBy(placed, (each) => each.revision)) {
    repository.save(
      'issues',
      revision,
      group.map(({ found }) => found),
    );
  }
}
