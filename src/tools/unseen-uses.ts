// `warnOfGaps` as each kind of tool needs it.
import { listingOf } from '../files/listing/listings.js';
import type { Location } from '../files/location.js';
import type { Graph } from '../graph/graph.js';
import type { Site } from '../graph/model/source-file.js';
import { builtInLanguage } from '../languages/all.js';
import type { CallContext } from '../platform/call-context.js';
import { type GapFindings, type GapQuery, indexOrListing, warnOfGaps } from '../snapshot/gap-search.js';

const MAX_WORDS = 8;
/** Past this many repositories, looking would take longer than the search. */
const MAX_PLACES = 4;

const isSpelledIn = (key: string, name: string): boolean => key.toLowerCase().split(/\W+/).includes(name.toLowerCase());

/** What a notebook holds beside its cells is blank in its source. */
function isOutput({ project }: Graph, path: string, line: number): boolean {
  const source = builtInLanguage(path)?.sourceIn && project.text(path);
  if (!source) return false;
  const lines = project.linesOf(path, source);
  return line > lines.count || source[lines.startOf(line)] === '\n';
}

/** For an answer from the graph, which does account for some lines of a partly parsed file. */
export function warnOfUnseenUses(graph: Graph, query: GapQuery, context: CallContext): Promise<GapFindings> {
  // The part that was not parsed may hold the import that an unresolved use lacks.
  const isSettled = (site: Site): boolean => !query.isNone || graph.usages.resolve(site).status === 'resolved';
  const isKnown = (path: string, line: number, name: string): boolean => {
    const file = graph.project.file(path);
    return (
      query.isKnown?.(path, line, name) === true ||
      isOutput(graph, path, line) ||
      graph.keys.inFile(path).some((key) => key.fact.line === line && isSpelledIn(key.name, name)) ||
      file?.definitionsNamed(name).some((each) => each.line === line) === true ||
      file?.sitesNamed(name).some((site) => site.line === line && isSettled(site)) === true
    );
  };
  return warnOfGaps(graph.index, { ...query, isKnown }, context);
}

interface Searched {
  question: string;
  isNone: boolean;
  /** The question's words that no indexed file holds. */
  absentWords: string[];
  /** The names that it is about to call undefined. */
  undefinedNames?: string[];
  /** The names of which it is about to say that it shows every line. */
  complete?: string[];
}

/** For a ranked search. Where it has results, only the question's identifiers are looked for. */
export async function warnOfUnseenWords(places: Location[], searched: Searched, context: CallContext): Promise<void> {
  const { question, isNone, absentWords, undefinedNames = [], complete = [] } = searched;
  const isAbsent = (word: string): boolean =>
    absentWords.some((each) => word.toLowerCase().includes(each.toLowerCase()));
  const words = [...new Set(question.match(/[\p{L}\p{N}_]+/gu))].filter(
    (word) => isAbsent(word) && (isNone || /[\p{L}\p{N}]_|\p{Ll}\p{Lu}/u.test(word)) && !undefinedNames.includes(word),
  );
  if (words.length + undefinedNames.length + complete.length === 0) return;
  if (places.length > MAX_PLACES) {
    if (isNone)
      context.warn('Ignored and skipped files were not searched. A search of one repository tries those too.');
    return;
  }
  for (const place of places) {
    const listing = await listingOf(place, context);
    const [tree, under] = [indexOrListing(listing, context), place.relativePath];
    await warnOfGaps(tree, { names: words.slice(0, MAX_WORDS), isNone: true, reads: 'words', under }, context);
    await warnOfGaps(tree, { names: undefinedNames.slice(0, MAX_WORDS), isNone: true, under }, context);
    await warnOfGaps(tree, { names: complete, isNone: false, reads: 'words', under }, context);
  }
}
