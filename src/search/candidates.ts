// The files that get a close look: those whose words match best, and those that something points at.
import type { Pace } from '../platform/pace.js';
import type { Corpus } from './corpus.js';
import type { Evidence } from './evidence.js';
import type { Findings } from './features/file-features.js';
import { matchFiles } from './features/file-matches.js';
import { pointFromMatches, pointFromQuery } from './features/pointers.js';
import { type MatchedFile, matchUnits } from './features/unit-matches.js';
import type { PlacedFrame } from './frames.js';
import { type Meaning, nearestSlots } from './meaning.js';
import { askedFor } from './asked-for.js';
import type { Query } from './query.js';

/** How many files each way of finding them may add. More changes the first ten too seldom to be worth the time. */
const MOST = { source: 44, aside: 10, named: 10, pointed: 6 };

/** The rare names and messages of a query may lie in a file that has few of its other words. */
function namedScores({ names, phrases, identifiers }: Evidence, corpus: Corpus): Float32Array {
  const scores = new Float32Array(corpus.files.length);
  const add = (slots: number[], score: number): void => {
    for (const slot of slots) if (corpus.files[slot]) scores[slot]! += score;
  };
  for (const { definitions, namesakes, spelling, isInTitle } of names)
    if (spelling !== 'plain') add(definitions.slots, (isInTitle ? 3 : 1) / namesakes);
  for (const { postings, files } of phrases) add(postings.slots, 0.5 / files);
  for (const { forms, files } of identifiers) add(forms[0]!.postings.slots, 0.5 / files);
  return scores;
}

export async function findCandidates(
  known: Pick<Findings, 'query' | 'evidence' | 'corpus' | 'linesOf'> & { frames: PlacedFrame[] },
  limit: number,
  pace: Pace,
  meaning?: Meaning,
): Promise<Findings> {
  const { query, evidence, corpus, frames, linesOf } = known;
  const matches = await pace.step(() => matchFiles(evidence, corpus));
  const pointers = await pace.step(() => pointFromQuery(query.paths, frames, corpus));
  const bonusOf = askedFor(query, corpus);
  const best = (scores: Float32Array, count: number, isWanted: (slot: number) => boolean): number[] =>
    corpus.bestSlots(
      scores.map((score, slot) => score && (isWanted(slot) ? score * Math.exp(bonusOf(slot) / 4) : 0)),
      count,
    );
  const isSource = (slot: number): boolean => isInFront(slot, query, corpus);
  const source = await pace.step(() => best(matches.rough, Math.max(limit, MOST.source), isSource));
  const named = namedScores(evidence, corpus).map((score, slot) => score && score * (isSource(slot) ? 1 : 0.3));
  const slots = new Set([
    ...source,
    ...best(matches.rough, Math.max(limit - source.length, MOST.aside), (slot) => !isSource(slot)),
    ...corpus.bestSlots(named, MOST.named),
    ...pointers.keys(),
    ...(meaning ? nearestSlots(meaning, corpus) : []),
  ]);
  const match = (slot: number): MatchedFile => matchUnits(slot, evidence, query.phrases.length, corpus);
  const candidates = await pace.map(slots, match);

  await pointFromMatches(candidates, corpus, (slot) => linesOf(corpus.files[slot]!) ?? [], pointers, pace);
  const pointed = new Float32Array(corpus.files.length);
  for (const slot of pointers.keys())
    if (!slots.has(slot)) pointed[slot] = (0.1 + matches.rough[slot]!) * pointers.totalAt(slot);
  candidates.push(...(await pace.map(best(pointed, MOST.pointed, isSource), match)));
  // Each is a read of the store, which the features would else do in one step.
  await pace.map(candidates, ({ slot }) => corpus.centrality(slot));
  return { query, evidence, corpus, linesOf, matches, pointers, candidates };
}

function isInFront(slot: number, { roles }: Query, corpus: Corpus): boolean {
  const role = corpus.roleAt(slot);
  return role === 'source' || roles.includes(role);
}
