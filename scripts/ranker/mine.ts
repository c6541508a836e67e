// Draws cases from a git repository into a work folder, with a checkout for each set of them.
//   tsx scripts/ranker/mine.ts <work> <name> <repository> commits <snapshots>
//   tsx scripts/ranker/mine.ts <work> <name> <repository> issues <SWE-bench file>
//   tsx scripts/ranker/mine.ts <work> <name> <repository> search <queries.jsonl>
//   tsx scripts/ranker/mine.ts <work> <name> <repository> questions
import { posix, resolve } from 'node:path';
import { readQuestions } from '../bench/explore/questions.js';
import { readPracticeSet, targetsOf } from '../bench/search/practice-set.js';
import type { Case } from './cases.js';
import { mineCommits } from './mine-commits.js';
import { mineIssues } from './mine-issues.js';
import { Repository } from './repository.js';

const linesFrom = (first: number, last: number): number[] =>
  last === Infinity ? [] : Array.from({ length: last - first + 1 }, (_, at) => first + at);

function mineSearches(repository: Repository, file: string): void {
  const { revision, root, queries } = readPracticeSet(file).find(({ name }) => name === repository.name)!;
  const cases = queries.map((query, at): Case => ({
    id: `${repository.name}-${at}`,
    kind: 'search',
    question: query.query,
    gold: targetsOf(query).map(({ path, startLine, endLine }) => ({
      path: path.startsWith(`${root}/`) ? posix.relative(root, path) : path,
      lines: linesFrom(startLine, endLine),
    })),
  }));
  repository.save('search', revision, cases, root);
}

function mineQuestions(repository: Repository): void {
  const { revision, questions } = readQuestions('tuning').find(({ name }) => name === repository.name)!;
  const cases = questions.map(({ id, question, gold }): Case => ({
    id,
    kind: 'question',
    question,
    gold: gold.map(({ path, startLine, endLine }) => ({ path, lines: linesFrom(startLine, endLine) })),
  }));
  repository.save('questions', revision, cases);
}

const [work = '', name = '', path = '', source, argument = ''] = process.argv.slice(2);
const repository = new Repository(name, path, resolve(work));
if (source === 'commits') mineCommits(repository, Number(argument || 1));
else if (source === 'issues') mineIssues(repository, argument);
else if (source === 'search') mineSearches(repository, argument);
else if (source === 'questions') mineQuestions(repository);
else throw new Error('Give <work> <name> <repository>, then commits, issues, search or questions.');
