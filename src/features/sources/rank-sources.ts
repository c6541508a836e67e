// Which repositories bear on a task. Import it with `await import()`: it loads the ranker.
import { sumOf } from '../../platform/collections.js';
import type { CallContext } from '../../platform/call-context.js';
import { analyseQuery, type QueryWord } from '../../search/query.js';
import { searchJoined } from '../../search/search-sources.js';
import { isFiller } from '../../search/weights.js';
import { topOf } from '../../sources/data-sources.js';
import { stemsOf } from '../../syntax/terms/words.js';
import type { Root } from '../../files/location.js';
import { Pace } from '../../platform/pace.js';
import { descriptionOf } from './descriptions.js';

/** Choosing a source comes before the work, so it does not wait long for indexes. */
const WAIT_SECONDS = 3;
const RANKED_FILES = 100;
/** Each signal runs from 0 to 1. What a repository says of itself counts for more than one file in it. */
const WEIGHTS = { name: 1, description: 1.5, code: 1 };
/** A repository with less than this share of the best one's score is left out. */
const FLOOR = 0.55;

export interface RankedSource {
  name: string;
  score: number;
  reasons: string[];
}

interface Match {
  score: number;
  words: string[];
}

/** For each text, the share of the query that it holds. A word that few of the texts hold counts for more. */
function matchesOf(words: QueryWord[], texts: string[]): Match[] {
  const stems = texts.map((text) => new Set(stemsOf(text)));
  const rarities = words.map(({ stem }) =>
    Math.log(1 + texts.length / (1 + stems.filter((held) => held.has(stem)).length)),
  );
  const total = sumOf(rarities, (rarity) => rarity) || 1;
  return stems.map((held) => ({
    score: words.reduce((sum, { stem }, at) => sum + (held.has(stem) ? rarities[at]! : 0), 0) / total,
    words: words.filter(({ stem }) => held.has(stem)).map(({ text }) => text),
  }));
}

/** Best first. `unread` names those whose code could not be looked at, and which only name and description rank. */
export async function rankSources(
  text: string,
  roots: Root[],
  context: CallContext,
): Promise<{ ranked: RankedSource[]; unread: string[] }> {
  const query = analyseQuery(text);
  const options = { limit: RANKED_FILES, waitSeconds: WAIT_SECONDS };
  const found = await searchJoined({ sources: roots.map(topOf), patterns: [] }, query, options, context);
  const bestFiles = new Map(
    found.files.toReversed().map((ranked) => [found.locationOf(ranked.file).root.name, ranked]),
  );
  const descriptions: string[] = [];
  const pace = new Pace(context.signal);
  for (const { path } of roots) {
    descriptions.push(descriptionOf(path, context.services) ?? '');
    if (pace.isDue) await pace.rest();
  }
  const words = query.words.filter(({ worth }) => !isFiller(worth));
  const inNames = matchesOf(
    words,
    roots.map(({ name }) => name),
  );
  const inDescriptions = matchesOf(words, descriptions);

  // The best code among a few that are ready says little.
  const codeWeight = (WEIGHTS.code * found.searchedCount) / roots.length;
  const scored = roots.map(({ name }, at): RankedSource => {
    const [inName, inDescription, best] = [inNames[at]!, inDescriptions[at]!, bestFiles.get(name)];
    const score =
      WEIGHTS.name * inName.score +
      WEIGHTS.description * inDescription.score +
      codeWeight * (best ? best.score / found.files[0]!.score : 0);
    const reasons = [
      inName.score > 0 && `its name has ${inName.words.join(', ')}`,
      inDescription.score > 0 && `its description has ${inDescription.words.join(', ')}`,
      best !== undefined && `${best.file.path} matches`,
    ];
    return { name, score, reasons: reasons.filter((reason) => reason !== false) };
  });
  scored.sort((a, b) => b.score - a.score);
  return {
    ranked: scored.filter(({ score }) => score > 0 && score >= scored[0]!.score * FLOOR),
    unread: [...found.notReady, ...found.failed.map(({ name }) => name)],
  };
}
