// Answers a question about several repositories: one ranking over all picks those worth exploring.
import type { LeftOut } from '../../snapshot/held-trees.js';
import type { CallContext } from '../../platform/call-context.js';
import { uniqueBy } from '../../platform/collections.js';
import type { Hit } from '../../search/hits.js';
import { searchJoined } from '../../search/search-sources.js';
import type { Location } from '../../files/location.js';
import type { Answer, Lead } from './answer.js';
import { placeOf } from './codebase.js';
import { explore } from './explore.js';
import { queryOf, readQuestion } from './question.js';
import { unknownWords } from './retrieve.js';

const RANKED_FILES = 60;
const TRACED_FRAMES = 8;
/** A repository is explored if its best hit has this share of the best of all, and there is room for it. */
const EXPLORED = { floor: 0.8, most: 3, leastChars: 3000 };
/** Those that come next get a lead each. */
const MENTIONED = { floor: 0.55, most: 5, shareOfRoom: 0.1 };
/** Room goes by score to this power, so that a clear winner gets most of it. */
const ROOM_POWER = 4;
/** What a repository's name adds to an answer, for each character of it: about one heading in 300 characters. */
const NAME_COST = 1 / 300;

export interface AnswerAcross extends LeftOut {
  answer: Answer;
  searchedCount: number;
}

interface Candidate {
  location: Location;
  hit: Hit;
}

function leadsTo(candidates: Candidate[], room: number): Lead[] {
  return candidates
    .slice(0, MENTIONED.most)
    .map(({ location, hit }) => ({ ...placeOf(hit), dataSource: location.root.name }))
    .filter((lead) => (room -= JSON.stringify(Object.values(lead)).length) >= 0);
}

async function exploreOne(text: string, location: Location, room: number, context: CallContext): Promise<Answer> {
  const dataSource = location.root.name;
  const answer = await explore(text, location, room / (1 + (dataSource.length + 2) * NAME_COST), context);
  const named = <Item>(items: Item[]): Item[] => items.map((item) => ({ ...item, dataSource }));
  return { ...answer, flow: named(answer.flow), spans: named(answer.spans), leads: named(answer.leads) };
}

export async function exploreAcross(
  text: string,
  locations: Location[],
  maxChars: number,
  context: CallContext,
): Promise<AnswerAcross> {
  const question = readQuestion(text);
  // A trace's paths and functions tell whose it is.
  const frames = question.frames
    .slice(-TRACED_FRAMES)
    .map(({ path, name = '' }) => `${name} ${path.split('/').slice(-3).join(' ')}`);
  const query = queryOf([question.text, ...frames].join('\n'));
  const found = await searchJoined(locations, query, { limit: RANKED_FILES, nextUnit: 0 }, context);
  const candidates = uniqueBy(
    found.hits.map((hit) => ({ hit, location: found.locationOf(hit.file) })),
    ({ location }) => location,
  );
  const shareOf = ({ hit }: Candidate): number => hit.score / candidates[0]!.hit.score;

  const most = Math.max(1, Math.min(EXPLORED.most, Math.floor(maxChars / EXPLORED.leastChars)));
  const explored = candidates
    .filter((candidate, at) => at === 0 || shareOf(candidate) >= EXPLORED.floor)
    .slice(0, most);
  const weightOf = (candidate: Candidate): number => shareOf(candidate) ** ROOM_POWER;
  const roomForEach =
    (maxChars * (1 - MENTIONED.shareOfRoom)) / explored.reduce((sum, each) => sum + weightOf(each), 0);
  const answers = await Promise.all(
    explored.map((each) => exploreOne(text, each.location, roomForEach * weightOf(each), context)),
  );

  // Guesses are not shown beside an answer.
  const evidence =
    (['found', 'weak'] as const).find((kind) => answers.some((each) => each.evidence === kind)) ?? 'none';
  const shown = answers.filter((each) => each.evidence === evidence);
  const others = candidates.filter((each, at) => !shown.includes(answers[at]!) && shareOf(each) >= MENTIONED.floor);
  const [best] = shown;
  const answer: Answer = {
    evidence,
    focus: best?.focus ?? [],
    trace: best?.trace,
    flow: best?.flow ?? [],
    spans: shown.flatMap(({ spans }) => spans),
    leads: [...shown.flatMap(({ leads }) => leads), ...leadsTo(others, maxChars * MENTIONED.shareOfRoom)],
    absentWords: frames.length > 0 ? [] : unknownWords(found),
    undefinedNames: (best?.undefinedNames ?? []).filter(
      (name) => !found.evidence.names.some((clue) => name.endsWith(clue.name)),
    ),
  };
  return { answer, searchedCount: found.searched.length, notReady: found.notReady, failed: found.failed };
}
