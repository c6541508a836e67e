import { posix } from 'node:path';
import { z } from 'zod';
import { connectToGitHub } from '../../github/client.js';
import { fullName, repositoryOf } from '../../github/names.js';
import { listTree, type TreeEntry } from '../../github/tree.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { pageOf } from '../paging.js';
import { nextQuery } from '../next-query.js';
import { counted } from '../../platform/wording.js';
import { githubTool, requiredRepositoryFields, start, text } from './fields.js';

type Structure = Record<string, { files?: string[]; folders?: string[] }>;

const input = z.object({
  ...requiredRepositoryFields,
  branch: text('Branch, tag or commit; by default the default branch.'),
  path: z.string().default('').describe('The folder to list.'),
  depth: z.int().min(1).max(5).default(1).describe('Levels to list.'),
  entriesPerPage: z.int().min(1).max(1000).default(50).describe('Entries in a page.'),
  entryPageNumber: start('Page of entries.'),
});

/** Shallow entries first, so that the first page shows the whole top level. */
function byLevel(a: TreeEntry, b: TreeEntry): number {
  const [aSteps, bSteps] = [a.path.split('/').length, b.path.split('/').length];
  return aSteps - bSteps || (a.path < b.path ? -1 : 1);
}

function structureOf(entries: TreeEntry[]): Structure {
  const folders = new Map<string, Structure[string]>();
  for (const { path, isFolder } of entries) {
    const parent = folders.get(posix.dirname(path)) ?? {};
    folders.set(posix.dirname(path), parent);
    (parent[isFolder ? 'folders' : 'files'] ??= []).push(posix.basename(path));
  }
  return Object.fromEntries(folders);
}

export const githubViewRepoStructure = defineTool({
  ...githubTool,
  name: 'githubViewRepoStructure',
  description: 'List the files and folders of a repository on GitHub, without downloading it.',
  input,
  aliases: { ref: 'branch' },
  example: { owner: 'expressjs', repo: 'express', path: 'lib' },
  async run(query, context) {
    const { entriesPerPage, entryPageNumber: currentPage } = query;
    const repository = repositoryOf(query);
    const { branch, path, entries, truncated } = await listTree(await connectToGitHub(context), repository, query);
    const totalFolders = entries.filter(({ isFolder }) => isFolder).length;
    const totalPages = Math.ceil(entries.length / entriesPerPage);
    return {
      ...repository,
      branch,
      path: path || '/',
      structure: structureOf(pageOf(entries.sort(byLevel), entriesPerPage, currentPage)),
      summary: { totalFiles: entries.length - totalFolders, totalFolders, truncated },
      pagination: {
        currentPage,
        totalPages,
        hasMore: currentPage < totalPages,
        entriesPerPage,
        totalEntries: entries.length,
      },
    };
  },
  isEmpty: ({ structure }) => Object.keys(structure).length === 0,
  render({ branch, path, structure, summary, pagination: { currentPage, totalPages }, ...repository }) {
    const totals = `${summary.truncated ? 'at least ' : ''}${counted(summary.totalFiles, 'file')}, ${counted(summary.totalFolders, 'folder')}`;
    const page = Math.max(currentPage, totalPages) > 1 ? `, page ${currentPage} of ${totalPages}` : '';
    const rows = Object.entries(structure).map(([folder, { folders = [], files = [] }]) => {
      const names = [...folders.map((name) => `${name}/`), ...files];
      return `${posix.join('.', path, folder, '/')}: ${names.join(', ')}`;
    });
    return [`${fullName(repository)}@${branch}: ${totals}${page}`, ...rows].join('\n');
  },
  hints({ summary, pagination: { hasMore, currentPage } }, query) {
    const hints: Hint[] = summary.truncated
      ? ['Cut short: the tree is too large for GitHub. List a folder in it.']
      : [];
    const next = nextQuery(input, query, { entryPageNumber: currentPage + 1 });
    return hasMore ? [...hints, { text: 'Next page', tool: 'githubViewRepoStructure', query: next }] : hints;
  },
});
