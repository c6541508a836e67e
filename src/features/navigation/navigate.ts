/** Puts a question to the file's language server, and to the call graph when that cannot answer. */
import type { Navigator, Place, Target } from '../../lsp/navigator.js';
import { pool } from '../../lsp/pool.js';
import { projectOf } from '../../lsp/project.js';
import { ServerNavigator } from '../../lsp/server-navigator.js';
import { MAX_SOURCE_BYTES, SourceLines } from '../../lsp/source-lines.js';
import type { CallContext } from '../../platform/call-context.js';
import { ToolError } from '../../platform/errors.js';
import { listingOf } from '../../files/listing/listings.js';
import { pathWithin } from '../../files/location.js';
import { indexOrListing, warnOfGaps } from '../../snapshot/gap-search.js';
import { locateFile } from '../../sources/locate.js';
import { Excerpts } from './excerpts.js';
import { findTarget, SEARCH_RADIUS, type SymbolQuery } from './target.js';

export interface NavigationQuery extends SymbolQuery {
  uri: string;
}

export interface Answered {
  lspMode: 'semantic' | 'fallback';
  /** The server's name, or "call graph". */
  engine: string;
}

export interface SymbolNotFound {
  errorType: 'symbol_not_found';
  searchRadius: number;
}

export type Navigation<T> = (T & Answered) | SymbolNotFound;

/** Given all the places that an answer lists, it warns of what holds the name and was not analysed. */
type Account = (found: Place[]) => Promise<void>;

export type Question<T> = (navigator: Navigator, target: Target, excerpts: Excerpts, account: Account) => Promise<T>;

const SERVER_FAILURES = new Set(['unavailable', 'upstream']);

export async function navigate<T extends object>(
  query: NavigationQuery,
  context: CallContext,
  question: Question<T>,
): Promise<Navigation<T>> {
  const file = await locateFile(query.uri, context);
  const lines = new SourceLines(file.root.path);
  if (lines.of(file.absolutePath).length === 0) {
    throw new ToolError(
      'invalid',
      `${query.uri} is empty, binary or over ${MAX_SOURCE_BYTES >> 20} MB. Name a source file.`,
    );
  }
  const target = await findTarget(
    file,
    lines.of(file.absolutePath),
    { lineHint: file.lines?.start, ...query },
    context,
  );
  if (!target) return { errorType: 'symbol_not_found', searchRadius: SEARCH_RADIUS };

  const ask = async (navigator: Navigator, lspMode: Answered['lspMode']): Promise<T & Answered> => {
    const account: Account = async (found) => {
      const listing = await listingOf(file, context);
      const listed = new Set(
        found.map(({ path, range }) => `${pathWithin(file.root.path, path)}:${range.start.line + 1}`),
      );
      const isKnown = (path: string, line: number): boolean => listed.has(`${path}:${line}`);
      const isNone = found.every((place) => 'isDefinition' in place && place.isDefinition);
      // A server reads source that the index skips, or parses only in part.
      const tree = lspMode === 'fallback' ? indexOrListing(listing, context) : listing;
      await warnOfGaps(tree, { names: [target.name], isNone, isKnown }, context);
    };
    const answer = await question(navigator, target, new Excerpts(file.root, lines, context), account);
    for (const caveat of navigator.caveats) context.warn(caveat);
    return { ...answer, lspMode, engine: navigator.engine };
  };
  try {
    const project = await projectOf(file, context);
    return await context.services
      .get(pool)
      .use(project, context, (server, signal) =>
        ask(new ServerNavigator(server, project, lines, { ...context, signal }), 'semantic'),
      );
  } catch (error) {
    if (!(error instanceof ToolError && SERVER_FAILURES.has(error.kind))) throw error;
    context.warn(`The call graph answered, because ${error.message.replace(/\.$/, '')}.`);
    const { graphNavigator } = await import('./graph-navigator.js');
    return ask(await graphNavigator(file, target, lines, context), 'fallback');
  }
}
