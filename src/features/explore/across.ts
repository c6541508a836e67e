// Answers a question about several repositories: one ranking over all picks those worth exploring.
import type { Location } from '../../files/location.js';
import type { CallContext } from '../../platform/call-context.js';
import { groupBy, sumOf, uniqueBy } from '../../platform/collections.js';
import { ToolError } from '../../platform/errors.js';
import type { RankedFile } from '../../search/rank-files.js';
import { topHits } from '../../search/hits.js';
import { searchJoined } from '../../search/search-sources.js';
import type { LeftOut } from '../../snapshot/held-trees.js';
import { locate } from '../../sources/locate.js';
import type { Searched } from '../../sources/searched.js';
import type { Answer, Lead } from './answer.js';
import { type Draft, explore } from './explore.js';
import { placeOf } from './excerpts.js';
import { queryOf } from './question.js';

/** A repository is explored if it has this chance of holding the answer. Those that come next get a lead each. */
const EXPLORED = { chance: 0.15, most: 3 };
const MENTIONED = { chance: 0.02, most: 5 };
const EVIDENCE: Answer['evidence'][] = ['found', 'likely', 'weak', 'none'];

export interface DraftAcross extends LeftOut {
  draft: Draft;
  searchedCount: number;
}

function named(answer: Answer, dataSource: string): Answer {
  const each = <Item extends { dataSource?: string }>(items: Item[]): Item[] =>
    items.map((item) => ({ ...item, dataSource: item.dataSource ?? dataSource }));
  return { ...answer, flow: each(answer.flow), spans: each(answer.spans), leads: each(answer.leads) };
}

/** An excerpt is explored in its whole repository. Until that is at hand, the ranking's places are the answer. */
async function exploreWhole(
  text: string,
  location: Location,
  leads: () => Lead[],
  context: CallContext,
): Promise<Draft> {
  const { name, isExcerpt } = location.root;
  if (!isExcerpt) return explore(text, location, context);
  try {
    return await explore(text, await locate(name, { ...context, noteOtherRoot: undefined }), context);
  } catch (error) {
    if (!(error instanceof ToolError) || !['not_ready', 'too_large'].includes(error.kind)) throw error;
    context.warn(`Only leads are given for ${name}. ${error.message}`);
    return () => ({
      evidence: 'weak',
      focus: [],
      flow: [],
      spans: [],
      leads: leads(),
      absentWords: [],
      undefinedNames: [],
    });
  }
}

export async function exploreAcross(text: string, searched: Searched, context: CallContext): Promise<DraftAcross> {
  const found = await searchJoined(searched, queryOf(text), { limit: 1 }, context);
  const candidates = [...groupBy(found.files, ({ file }) => found.locationOf(file))]
    .map(([location, files]) => ({ location, files, chance: sumOf(files, ({ chance }) => chance) }))
    .sort((a, b) => b.chance - a.chance);
  const explored = candidates.filter(({ chance }, at) => at === 0 || chance >= EXPLORED.chance).slice(0, EXPLORED.most);
  const total = sumOf(explored, ({ chance }) => chance);
  const { index } = found.findings.corpus;
  const leadsIn = (files: RankedFile[], count: number): Lead[] =>
    topHits(index, files, count).map((hit) => placeOf(hit, index));
  const drafts = await Promise.all(
    explored.map(({ location, files }) => exploreWhole(text, location, () => leadsIn(files, MENTIONED.most), context)),
  );
  const mentions = candidates
    .filter((each) => !explored.includes(each) && each.chance >= MENTIONED.chance)
    .slice(0, MENTIONED.most)
    .flatMap(({ files }) => leadsIn(files, 1));

  const draft: Draft = (scale) => {
    const answers = explored.map(({ location, chance }, at) =>
      named(drafts[at]!((scale * chance) / total), location.root.name),
    );
    const evidence = EVIDENCE.find((kind) => answers.some((each) => each.evidence === kind)) ?? 'none';
    // Guesses are not shown beside an answer.
    const shown = answers.filter((each) => each.evidence === evidence || each.evidence === 'likely');
    const [best] = shown;
    // A use in one repository is also found from the one that it calls into.
    const leads = uniqueBy(
      [...shown.flatMap((each) => each.leads), ...mentions],
      ({ dataSource, path, startLine, line }) => [dataSource, path, startLine, line].join(),
    );
    const known = [...found.evidence.names, ...found.evidence.identifiers];
    return {
      focus: [],
      flow: [],
      ...best,
      evidence,
      spans: shown.flatMap(({ spans }) => spans),
      leads: evidence === 'none' ? [] : leads,
      absentWords: found.evidence.absentWords,
      undefinedNames: (best?.undefinedNames ?? []).filter((name) => !known.some((clue) => clue.name === name)),
    };
  };
  return { draft, searchedCount: found.searchedCount, notReady: found.notReady, failed: found.failed };
}
