/** The outlines of a folder's files, a page at a time. */
import { parseListed } from '../../snapshot/parse-file.js';
import type { ToolContext } from '../../registry/define-tool.js';
import { Sizes } from '../../registry/sizes.js';
import type { Listing } from '../../files/listing/listing.js';
import { isHidden } from '../../files/paths.js';
import { type FileOutline, outlineOf, topLevel } from './outline.js';
import { type Detail, DETAILS, renderOutline } from './outline-text.js';

const MAX_FILES = 200;
const FILES_AT_ONCE = 8;
/** So that one generated file cannot take a whole page. */
const MAX_NAMES_A_FILE = 80;

export interface FolderPage {
  files: FileOutline[];
  detail: Detail;
  total: number;
  nextOffset?: number;
  /** Files of no known language. */
  withoutOutline: number;
  /** Files and folders that ignore rules leave out. */
  ignored: string[];
}

function brief(file: FileOutline): FileOutline {
  const symbols = topLevel(file.symbols);
  if (symbols.length <= MAX_NAMES_A_FILE) return { ...file, symbols };
  const cut = `first ${MAX_NAMES_A_FILE} of ${symbols.length} names`;
  return {
    ...file,
    problem: [file.problem, cut].filter(Boolean).join('; '),
    symbols: symbols.slice(0, MAX_NAMES_A_FILE),
  };
}

export async function outlineFolder(
  listing: Listing,
  folder: string,
  offset: number,
  context: ToolContext,
): Promise<Sizes<FolderPage>> {
  const { languageOf } = await import('../../languages/all.js');
  const project = listing.languages;
  const listed = listing.files(folder).map(({ path }) => path);
  const known = listed.filter((path) => languageOf(path, project)).sort();
  const paths = [...known.filter((path) => !isHidden(path, folder)), ...known.filter((path) => isHidden(path, folder))];

  const files: FileOutline[] = [];
  const wanted = paths.slice(offset, offset + MAX_FILES);
  let room = context.maxChars;
  while (room > 0 && files.length < wanted.length) {
    context.signal.throwIfAborted();
    const batch = wanted.slice(files.length, files.length + FILES_AT_ONCE);
    const parsed = await parseListed(listing, batch, context);
    for (const [position, path] of batch.entries()) {
      const file = outlineOf(path, parsed[position]!, languageOf(path, project));
      room -= renderOutline(brief(file), 'names').length + 1;
      files.push(file);
    }
  }

  const ignored = listing.omissions(folder).flatMap(({ path, reason }) => (reason === 'ignored' ? [path] : []));
  const pageWith = (shown: FileOutline[], detail: Detail): FolderPage => ({
    files: shown,
    detail,
    total: paths.length,
    nextOffset: offset + shown.length < paths.length ? offset + shown.length : undefined,
    withoutOutline: listed.length - paths.length,
    ignored,
  });
  const briefly = new Sizes(files.length, (count) => pageWith(files.slice(0, count).map(brief), 'names'));
  return briefly.followedBy(Sizes.of(...DETAILS.map((detail) => pageWith(files, detail))));
}
