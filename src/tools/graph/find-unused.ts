import { z } from 'zod';
import type { Finding, Unused } from '../../features/unused/find-unused.js';
import { childPath, nameOf, parentPath } from '../../files/paths.js';
import { groupBy } from '../../platform/collections.js';
import { counted, someOf } from '../../platform/wording.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { Sizes } from '../../registry/sizes.js';
import { graphOf } from '../../snapshot/graphs.js';
import { locate } from '../../sources/locate.js';

const LISTS = ['unused', 'testOnly', 'uncertain'] as const;
/** When not all fits, the other lists get one entry for so many that are unused. */
const UNUSED_PER_OTHER = 3;
/** Unless one of them is asked for by name. */
const MAX_OTHERS = 20;

type List = (typeof LISTS)[number];

const input = z.object({
  path: z.string().optional().describe('The folder or file to report on. Uses are looked for in the whole project.'),
  list: z.enum(LISTS).optional().describe('Give only this list.'),
  offset: z.int().min(0).default(0).describe('How many entries of that list to skip.'),
});

type Input = z.output<typeof input>;

interface Data extends Pick<Unused, List | 'judgedFiles'> {
  totals: Record<List, number>;
}

const TITLES: Record<List, string> = { unused: 'Unused', testOnly: 'Reached only by tests', uncertain: 'Uncertain' };

/** One of each reason in turn, so that a short list shows them all. */
function mixed(findings: Finding[]): Finding[] {
  const groups = [...groupBy(findings, ({ reason }) => reason).values()];
  const turns = groups.flatMap((group) => group.map((finding, turn) => ({ finding, turn })));
  return turns.sort((a, b) => a.turn - b.turn).map(({ finding }) => finding);
}

function sizesOf(found: Unused, { list, offset }: Input): Sizes<Data> {
  const all = { ...found, uncertain: mixed(found.uncertain) };
  const totals = { unused: all.unused.length, testOnly: all.testOnly.length, uncertain: all.uncertain.length };
  const pace = (name: List): number => (list ? Number(name === list) : name === 'unused' ? UNUSED_PER_OTHER : 1);
  const start = list ? offset : 0;
  return new Sizes(Math.max(1, ...Object.values(totals)), (size) => {
    const cut = (name: List): Finding[] =>
      all[name].slice(start, start + Math.min(size * pace(name), list || name === 'unused' ? Infinity : MAX_OTHERS));
    return {
      unused: cut('unused'),
      testOnly: cut('testOnly'),
      uncertain: cut('uncertain'),
      totals,
      judgedFiles: found.judgedFiles,
    };
  });
}

function entryOf({ name, kind, line, importedAt, at, path }: Finding): string {
  const places = (importedAt ?? (at ? [at] : [])).map((place) => place.replace(`${path}:`, ':'));
  const note = places.length > 0 ? ` (${importedAt ? 'imported at' : 'see'} ${someOf(places)})` : '';
  return (kind === 'file' ? 'whole file' : `${name}:${line}`) + note;
}

function fileLines(findings: Finding[]): string[] {
  const inOrder = findings.toSorted((a, b) =>
    a.path === b.path
      ? Number(b.kind === 'file') - Number(a.kind === 'file') || a.line - b.line
      : a.path < b.path
        ? -1
        : 1,
  );
  // Files that are in doubt for one cause, side by side, share a line.
  const keyOf = ({ kind, reason, path, at }: Finding): string =>
    kind === 'file' && reason ? `${parentPath(path)}/ ${at}` : path;
  return [...groupBy(inOrder, keyOf).values()].map((own) => {
    const [{ path, at }] = own as [Finding];
    if (own.every((each) => each.path === path)) return `  ${path}: ${own.map(entryOf).join(', ')}`;
    return `  ${childPath(parentPath(path), `{${own.map((each) => nameOf(each.path)).join(', ')}}`)}: whole files${at ? ` (see ${at})` : ''}`;
  });
}

function render(data: Data, { list }: Input): string {
  if (data.judgedFiles === 0)
    return 'Unknown: there is no source file here in a language with a call graph. Tests, examples and generated code are not judged.';
  return LISTS.filter((name) => (list ? name === list : name === 'unused' || data.totals[name] > 0))
    .flatMap((name) => {
      const [shown, total] = [data[name], data.totals[name]];
      if (total === 0) return `${TITLES[name]}: none in ${counted(data.judgedFiles, 'file')}.`;
      const groups = [...groupBy(shown, ({ reason }) => reason)];
      return [
        `${TITLES[name]} (${shown.length < total ? `${shown.length} of ` : ''}${total}):`,
        ...groups.flatMap(([reason, some]) => [...(reason ? [` ${reason}:`] : []), ...fileLines(some)]),
      ];
    })
    .join('\n');
}

function hints(data: Data, { path, list, offset }: Input): Hint[] {
  const start = list ? offset : 0;
  const cut = (list ? [list] : LISTS).find((name) => start + data[name].length < data.totals[name]);
  return cut
    ? [{ text: 'More', tool: 'find_unused', query: { path, list: cut, offset: start + data[cut].length } }]
    : [];
}

export const findUnusedTool = defineTool({
  name: 'find_unused',
  description:
    'Find dead code: symbols and files that no entry point reaches, those only tests reach, and those in doubt.',
  input,
  example: { path: 'src' },
  async run(query, context): Promise<Sizes<Data>> {
    const location = await locate(query.path, context);
    const { findUnused } = await import('../../features/unused/find-unused.js');
    const found = await findUnused(await graphOf(location, context), location, context);
    const places = found.unsearched.map(({ path, reason }) => `${path} (${reason})`);
    if (places.length > 0 && found.unused.length > 0) context.warn(`Not searched for uses: ${someOf(places)}.`);
    return sizesOf(found, query);
  },
  isEmpty: ({ totals }) => LISTS.every((name) => totals[name] === 0),
  render,
  hints,
});
