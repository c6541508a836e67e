import { z } from 'zod';
import { listingToParse, parseListed } from '../../snapshot/parse-file.js';
import { defineTool, type Hint } from '../../registry/define-tool.js';
import { Sizes } from '../../registry/sizes.js';
import { locate } from '../../sources/locate.js';
import type { ParsedFile } from '../../store/workers/tasks.js';
import { scanMarkdown } from '../../languages/markdown/outline.js';
import { formatIdentifier } from '../../files/identifiers.js';
import type { Location } from '../../files/location.js';
import { counted } from '../../platform/wording.js';
import { type FolderPage, outlineFolder } from './folder-outline.js';
import { nest, outlineOf } from './outline.js';
import { type Detail, DETAILS, renderOutlines } from './outline-text.js';

const MAX_IGNORED_NAMED = 5;

const input = z.object({
  file_path: z.string().optional().describe('A file or folder.'),
  path: z.string().optional().describe('Where file_path starts.'),
  offset: z.int().min(0).default(0).describe("A folder's files, or a file's symbols, to skip."),
});

type Input = z.output<typeof input>;
type Data = Partial<FolderPage> &
  Pick<FolderPage, 'files' | 'detail' | 'total'> & { isFolder: boolean; identifier?: string };

async function outlineFile(location: Location, parsed: ParsedFile, offset: number): Promise<Sizes<Data>> {
  const symbols = parsed.facts?.symbols ?? [];
  // Only a skipped file has no facts to say its language.
  const language = parsed.facts
    ? undefined
    : (await import('../../languages/all.js')).languageOf(location.relativePath);
  const whole = { ...outlineOf(location.relativePath, parsed, language), imports: [...new Set(parsed.facts?.imports)] };
  const total = symbols.length;
  const upTo = (end: number, detail: Detail): Data => ({
    isFolder: false,
    files: [{ ...whole, symbols: nest(symbols, offset, end) }],
    detail,
    total,
    nextOffset: end < total ? end : undefined,
  });
  const inPart = new Sizes(Math.max(0, total - offset - 1), (count) => upTo(offset + count, 'names'));
  const sizes = inPart.followedBy(new Sizes(DETAILS.length, (size) => upTo(total, DETAILS[size - 1]!)));
  if (whole.language !== 'markdown' || offset > 0 || !parsed.facts || !parsed.text) return sizes;
  const all = scanMarkdown(parsed.text, { withBlocks: true });
  const files = [{ ...whole, symbols: nest(all) }];
  return sizes.followedBy(Sizes.of<Data>({ isFolder: false, files, detail: 'docs', total: all.length }));
}

function render({ files, detail, total, isFolder }: Data, { offset }: Input): string {
  if (total > 0 && offset >= total)
    return `There are only ${total} ${isFolder ? 'files' : 'symbols'}, so offset ${offset} is past the end.`;
  const [file] = files;
  if (!file) return 'No file here is in a language that has an outline.';
  const text = renderOutlines(files, detail);
  if (total > 0 || file.problem?.startsWith('skipped')) return text;
  return `${text}\n${file.language === 'text' ? 'This kind of file has no outline.' : 'No symbols found.'}`;
}

function hints(data: Data, { file_path, path, offset }: Input): Hint[] {
  const { detail, total, nextOffset, isFolder, withoutOutline, ignored = [] } = data;
  const found: Hint[] = [];
  if (nextOffset !== undefined) {
    const text = `${isFolder ? 'Files' : 'Symbols'} ${offset + 1}-${nextOffset} of ${total}. Next`;
    found.push({ text, tool: 'smart_outline', query: { file_path, path, offset: nextOffset } });
  }
  if (detail === 'members' || detail === 'names') {
    found.push(
      `Shortened to names with their lines. For signatures, ${isFolder ? 'outline one file or ' : ''}raise max_tokens.`,
    );
  }
  const left = [
    withoutOutline ? `${counted(withoutOutline, 'file')} of other kinds` : '',
    ignored.length > 0
      ? `ignored ${ignored.slice(0, MAX_IGNORED_NAMED).join(', ')}${ignored.length > MAX_IGNORED_NAMED ? ', ...' : ''}`
      : '',
  ].filter(Boolean);
  if (left.length > 0) found.push(`Not shown: ${left.join('; ')}.`);
  const [file] = data.files;
  const hasText = file?.lineCount !== 0 && file?.problem !== 'skipped: binary';
  if (!isFolder && total === 0 && hasText)
    found.push({ text: 'Read it', tool: 'read_file', query: { path: data.identifier } });
  return found;
}

export const smartOutline = defineTool({
  name: 'smart_outline',
  description: 'List the symbols of a file or folder with their signatures and lines. Far cheaper than reading it.',
  input,
  aliases: { file: 'file_path', identifier: 'file_path' },
  readsFilesAlone: true,
  example: { file_path: 'src/cart.ts' },
  defaultTokens: 5000,
  async run({ file_path, path, offset }, context): Promise<Sizes<Data>> {
    const location = await locate(file_path, context, path ? await locate(path, context) : undefined);
    const listing = await listingToParse(location, context);
    for (const problem of listing.projectConfig.problems) context.warn(problem);
    const identifier = formatIdentifier(location.root, location.relativePath);
    if (!location.isFolder) {
      const [parsed] = await parseListed(listing, [location.relativePath], context);
      return (await outlineFile(location, parsed!, offset)).map((file) => ({ identifier, ...file }));
    }
    const pages = await outlineFolder(listing, location.relativePath, offset, context);
    return pages.map((page) => ({ isFolder: true, ...page }));
  },
  isEmpty: ({ files, total }) => total === 0 || files.length === 0,
  render,
  hints,
});
