import { z } from 'zod';
import type { Cycle } from '../../graph/cycles.js';
import { graphOf } from '../../snapshot/graphs.js';
import { uniqueBy } from '../../platform/collections.js';
import { Pace } from '../../platform/pace.js';
import { joined } from '../../platform/wording.js';
import { defineTool, type Hint, type ToolContext } from '../../registry/define-tool.js';
import { locate, locateFile } from '../../sources/locate.js';
import { isUnder, stemOf } from '../../files/paths.js';
import { warnOfUnseenUses } from '../unseen-uses.js';
import { cycleText } from '../cycle-text.js';
import { fromRoot } from '../path-filter.js';

const DEFAULT_RESULTS = 40;
const MAX_CYCLES = 3;

const input = z.object({
  file_path: z.string().min(1).describe('The file to start from.'),
  path: z.string().optional().describe('The folder that file_path starts in and that the lists keep to.'),
  prefix: z.string().optional().describe('Keep to paths that start so.'),
  max_results: z.int().min(0).max(1000).default(DEFAULT_RESULTS).describe('The most files in each list.'),
  offset: z.int().min(0).default(0).describe('How many files of each list to skip.'),
});

type Input = z.output<typeof input>;

interface Data {
  path: string;
  /** False if the file was skipped or its language has no call graph: then only tests are looked for. */
  isAnalysed: boolean;
  imports: { path: string; line: number }[];
  importedBy: { path: string }[];
  tests: { path: string; why: string }[];
  totals: Record<'imports' | 'importedBy' | 'tests', number>;
  external: string[];
  unresolved: string[];
  /** The shortest import cycles through it, those that hold at load time first. */
  cycles: Cycle[];
}

async function findRelated(query: Input, context: ToolContext): Promise<Data> {
  const scope = query.path ? await locate(query.path, context) : undefined;
  const location = await locateFile(query.file_path, context, scope);
  const prefix = query.prefix ? fromRoot(query.prefix, scope ?? (await locate(undefined, context))) : '';
  const isShown = ({ path }: { path: string }): boolean =>
    (!scope?.isFolder || isUnder(path, scope.relativePath)) && path.startsWith(prefix);
  const graph = await graphOf(location, context, undefined, { follows: 'imports and users' });
  const path = location.relativePath;
  const file = graph.project.file(path);
  const pace = new Pace(context.signal);
  if (file) await graph.imports.prepareImports(file, pace);
  if (file) await graph.imports.prepare(file, pace);
  const { files, external, unresolved } = file
    ? graph.imports.imports(file)
    : { files: [], external: [], unresolved: [] };
  const tests = graph.imports
    .tests(path)
    .filter(isShown)
    .map(({ path, isNamedAfter, holdsName, isImporter }) => ({
      path,
      why: joined(', ', isNamedAfter ? 'named after it' : holdsName && 'holds its name', isImporter && 'imports it'),
    }));
  const views = await graph.keys.viewsAround(path, pace);
  const imported = [...files.map((each) => ({ path: each.file.path, line: each.line })), ...views.used];
  const imports = uniqueBy(imported, (each) => each.path).filter(isShown);
  const testPaths = new Set(tests.map((test) => test.path));
  const importers = uniqueBy(
    [...(file ? graph.imports.importers(file) : []), ...views.users],
    (each) => each.path,
  ).filter((each) => isShown(each) && !testPaths.has(each.path));
  const isImported = file && graph.imports.importers(file).length > 0;
  const { Cycles } = await import('../../graph/cycles.js');
  const search = isImported ? await new Cycles(graph).through(file, MAX_CYCLES, context.signal) : undefined;
  if (search?.isComplete === false) context.warn('Cut short: the search for import cycles met its limit.');
  if (file && !isImported && views.users.length === 0)
    await warnOfUnseenUses(graph, { names: [stemOf(path)], isNone: true }, context);
  const limit = query.max_results || DEFAULT_RESULTS;
  const listed = <Item>(items: Item[]): Item[] => items.slice(query.offset, query.offset + limit);
  return {
    path,
    isAnalysed: file !== undefined || views.users.length > 0,
    imports: listed(imports),
    importedBy: listed(importers.map((each) => ({ path: each.path }))),
    tests: listed(tests),
    totals: { imports: imports.length, importedBy: importers.length, tests: tests.length },
    external: external.slice(0, limit),
    unresolved: unresolved.slice(0, limit),
    cycles: search?.cycles.slice(0, MAX_CYCLES) ?? [],
  };
}

function section(title: string, lines: string[], total: number): string[] {
  if (total === 0) return [`${title}: none`];
  return [
    `${title} (${total}):`,
    ...lines.map((line) => `  ${line}`),
    ...(total > lines.length ? [`  and ${total - lines.length} more`] : []),
  ];
}

function render({ path, isAnalysed, imports, importedBy, tests, totals, external, unresolved, cycles }: Data): string {
  const analysed = [
    ...section(
      'Imports',
      imports.map((each) => each.path),
      totals.imports,
    ),
    ...(external.length > 0 ? [`External: ${external.join(', ')}`] : []),
    ...(unresolved.length > 0 ? [`Not code, or not found: ${unresolved.join(', ')}`] : []),
    ...section(
      'Imported by, tests aside',
      importedBy.map((each) => each.path),
      totals.importedBy,
    ),
    ...(cycles.length > 0 ? ['Import cycles:', ...cycles.map((cycle) => `  ${cycleText(cycle)}`)] : []),
  ];
  return [
    path,
    ...(isAnalysed ? analysed : ['Imports are unknown: the file was skipped, or its language has no call graph.']),
    ...section(
      'Likely tests',
      tests.map((test) => `${test.path} (${test.why})`),
      totals.tests,
    ),
  ].join('\n');
}

function hints({ imports, importedBy, tests, totals }: Data, query: Input): Hint[] {
  const longest = Math.max(...Object.values(totals));
  const offset = query.offset + Math.max(imports.length, importedBy.length, tests.length);
  const rest = { ...query, offset, max_results: Math.min(1000, longest - offset) };
  return offset < longest ? [{ text: 'For the rest', tool: 'smart_related_files', query: rest }] : [];
}

export const smartRelatedFiles = defineTool({
  name: 'smart_related_files',
  description:
    'List the project files that a file imports, those that import it, its import cycles and its likely tests.',
  input,
  aliases: { file: 'file_path' },
  example: { file_path: 'src/cart.ts' },
  run: findRelated,
  isEmpty: ({ totals }) => totals.imports + totals.importedBy + totals.tests === 0,
  render,
  hints,
});
