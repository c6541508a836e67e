import { z } from 'zod';
import { ToolError } from '../../../platform/errors.js';
import { defineTool, type Hint, type ToolContext } from '../../../registry/define-tool.js';
import { Sizes } from '../../../registry/sizes.js';
import { selectSource } from '../../../sources/data-sources.js';
import { locate } from '../../../sources/locate.js';
import { roleOfPath } from '../../../files/roles.js';
import { listingOf } from '../../../files/listing/listings.js';
import { nameOf, parentPath } from '../../../files/paths.js';
import { counted, someOf } from '../../../platform/wording.js';
import { chooseEntries, type ChosenEntries, MAX_DEPTH, pruned, type TreeNode, treeOf } from './file-tree.js';
import { dataSourceField, sourceHolding } from './open-artifact.js';
import { shownSizes } from '../../../snapshot/shown-sizes.js';

const MAX_NODES = 300;

const input = z.object({
  data_source: dataSourceField.describe('One repository.'),
  path: z.string().max(4000).optional().describe("A folder, from the repository's top."),
  max_depth: z.int().min(1).max(MAX_DEPTH).optional().describe('Levels to walk. By default 2, and more if they fit.'),
  max_nodes: z.int().min(1).max(MAX_NODES).default(100).describe('The most files and folders.'),
  output_depth: z.int().min(1).max(MAX_DEPTH).optional().describe('Levels to show in the text.'),
});

type Input = z.output<typeof input>;

interface Data {
  tree: TreeNode;
  nodeCount: number;
  /** Whether any folder has entries that are not in the tree. */
  truncated: boolean;
  /** The names in the top folder that ignore rules leave out. */
  ignored: string[];
}

const flatten = (node: TreeNode): TreeNode[] => [node, ...(node.children ?? []).flatMap(flatten)];

function linesOf(node: TreeNode, depth: number, lastDepth: number): string[] {
  const { name, identifier, type, summary, fileCount = 0, omitted } = node;
  const children = depth < lastDepth ? node.children : undefined;
  const indent = '  '.repeat(depth);
  const label = depth === 0 ? identifier : `${name.replaceAll('\n', '\\n')}${type === 'folder' ? '/' : ''}`;
  const note = type === 'folder' ? counted(fileCount, 'file') : type === 'link' && 'link';
  return [
    `${indent}${label}${note ? ` (${note})` : ''}${summary ? ` - ${summary}` : ''}`,
    ...(children ?? []).flatMap((child) => linesOf(child, depth + 1, lastDepth)),
    ...(children && omitted ? [`${indent}  and ${omitted} more`] : []),
  ];
}

function render({ tree, ignored }: Data, { output_depth = MAX_DEPTH }: Input): string {
  return [...linesOf(tree, 0, output_depth), ...(ignored.length > 0 ? [`Ignored: ${someOf(ignored, 8)}`] : [])].join(
    '\n',
  );
}

async function run(query: Input, context: ToolContext): Promise<Sizes<Data>> {
  const path = query.path?.trim().replace(/^\/$/, '');
  const location = await (path
    ? locate(path, context, await sourceHolding(path, query.data_source, context))
    : selectSource(query.data_source, context));
  const { root, relativePath: top, isFolder } = location;
  if (!isFolder) throw new ToolError('invalid', `${top} is a file. Give its folder as "path", or use read_file.`);
  const listing = await listingOf(location, context);
  const ignored = listing
    .omissions(top)
    .flatMap(({ path, reason }) => (reason === 'ignored' && parentPath(path) === top ? nameOf(path) : []));
  const sizeOf = shownSizes(listing, context);
  const entriesWithin = (maxNodes: number): ChosenEntries =>
    chooseEntries(listing, sizeOf, top, maxNodes, query.max_depth);
  const whole = await treeOf(root, listing, top, entriesWithin(query.max_nodes), context);
  const dataOf = (tree: TreeNode): Data => {
    const nodes = flatten(tree);
    return { tree, nodeCount: nodes.length - 1, truncated: nodes.some(({ omitted }) => omitted), ignored };
  };
  // Fewer nodes keep the tree's shape, where a cut of the text would lose its last folders.
  const smaller = new Sizes(query.max_nodes - 1, (maxNodes) => pruned(whole, entriesWithin(maxNodes)));
  return smaller.followedBy(Sizes.of(whole)).map(dataOf);
}

function hints({ tree }: Data, query: Input): Hint[] {
  if (tree.omitted) {
    const text = `${counted(tree.omitted, 'entry', 'entries')} of this folder not shown`;
    return query.max_nodes < MAX_NODES
      ? [{ text, tool: 'get_file_tree', query: { ...query, max_nodes: MAX_NODES } }]
      : [{ text, tool: 'fetch_artifacts', query: { identifiers: [tree.identifier] } }];
  }
  const [largest] = flatten(tree)
    .filter(({ omitted, name }) => omitted && !name.startsWith('.'))
    .sort(
      (a, b) =>
        Number(roleOfPath(`${b.path}/`) === 'source') - Number(roleOfPath(`${a.path}/`) === 'source') ||
        b.fileCount! - a.fileCount!,
    );
  return largest ? [{ text: 'Open a folder', tool: 'get_file_tree', query: { path: largest.identifier } }] : [];
}

export const getFileTree = defineTool({
  name: 'get_file_tree',
  description: "Show a folder's tree, with a line on what each file and folder is for.",
  input,
  example: { path: 'src', max_depth: 2 },
  run,
  isEmpty: ({ nodeCount }) => nodeCount === 0,
  render,
  hints,
});
