// The first pass: what the postings alone say about every file in scope.
import { IN_NAME, IN_SIGNATURE } from '../syntax/terms/marks.js';
import type { Clue, Evidence } from './evidence.js';
import type { Corpus } from './corpus.js';
import { FILE, FIRST_PASS } from './weights.js';

/** A value for each slot. */
export type FileColumns = Record<
  'rough' | 'content' | 'comments' | 'fileName' | 'rareFileName' | 'folder' | 'pairs',
  Float32Array
>;

/** BM25's curve: from 0 towards 1 as a count grows, more slowly in a longer text. */
export function saturate(count: number, half: number, lengthBias: number, relativeLength: number): number {
  return count / (count + half * (1 - lengthBias + lengthBias * relativeLength));
}

/** Columns of zeros, cut from one allocation. */
function columnsOf<Name extends string>(names: Name[], length: number): Record<Name, Float32Array> {
  const all = new Float32Array(names.length * length);
  const columns = names.map((name, at) => [name, all.subarray(at * length, (at + 1) * length)]);
  return Object.fromEntries(columns) as Record<Name, Float32Array>;
}

/** How one clue occurs in each file, over all its forms. `bestForm` keeps loose forms from adding up to an exact one. */
class Tally {
  readonly of: Record<'text' | 'comments' | 'names' | 'fileName' | 'folder' | 'bestForm', Float32Array>;
  #slots: number[] = [];

  constructor(private readonly corpus: Corpus) {
    this.of = columnsOf(['text', 'comments', 'names', 'fileName', 'folder', 'bestForm'], corpus.files.length);
  }

  /** Returns the slots of the files that hold the clue. */
  count({ forms }: Clue): number[] {
    const { text, comments, names, fileName, folder, bestForm } = this.of;
    for (const slot of this.#slots)
      text[slot] = comments[slot] = names[slot] = fileName[slot] = folder[slot] = bestForm[slot] = 0;
    this.#slots = [];
    for (const { weight, postings } of forms) {
      for (let row = 0; row < postings.slots.length; row++) {
        const slot = postings.slots[row]!;
        if (!this.corpus.relativeLengths[slot]) continue;
        if (bestForm[slot] === 0) this.#slots.push(slot);
        bestForm[slot] = Math.max(bestForm[slot]!, weight);
        text[slot]! += weight * postings.textCount(row);
        comments[slot]! += weight * postings.commentCount(row);
        names[slot]! += weight * postings.nameCount(row);
        if (postings.pathMark(row) & IN_NAME) fileName[slot] = Math.max(fileName[slot]!, weight);
        if (postings.pathMark(row) & IN_SIGNATURE) folder[slot] = Math.max(folder[slot]!, weight);
      }
    }
    return this.#slots;
  }
}

/** `rough` picks the candidates; the other columns go into their signals. */
export function fileColumns(evidence: Evidence, corpus: Corpus): FileColumns {
  const columns = columnsOf(
    ['rough', 'content', 'comments', 'fileName', 'rareFileName', 'folder', 'pairs'],
    corpus.files.length,
  );
  const { rough, content, comments, fileName, rareFileName, folder, pairs } = columns;
  const tally = new Tally(corpus);
  const { of } = tally;
  const curve = (counts: Float32Array, slot: number, half: number): number =>
    saturate(counts[slot]!, half, FILE.lengthBias, corpus.relativeLengths[slot]!);

  for (const word of evidence.words) {
    const slots = tally.count(word);
    const namesakes = Math.max(
      1,
      slots.reduce((sum, slot) => sum + of.fileName[slot]!, 0),
    );
    const rareShare = 1 / (evidence.words.length * Math.sqrt(namesakes));
    for (const slot of slots) {
      const share = word.share * Math.sqrt(of.bestForm[slot]!);
      content[slot]! += share * curve(of.text, slot, FILE.saturation);
      comments[slot]! += share * curve(of.comments, slot, FILE.commentSaturation);
      fileName[slot]! += word.share * of.fileName[slot]!;
      rareFileName[slot]! += rareShare * of.fileName[slot]!;
      folder[slot]! += word.share * of.folder[slot]!;
      rough[slot]! +=
        share *
        (FIRST_PASS.topic * curve(of.text, slot, FILE.topicSaturation) +
          FIRST_PASS.symbolNames * curve(of.names, slot, 1));
    }
  }
  for (const pair of evidence.pairs) {
    for (const slot of tally.count(pair)) pairs[slot]! += pair.share * curve(of.text, slot, FILE.saturation);
  }
  for (const name of evidence.names) {
    for (const slot of tally.count(name)) rough[slot]! += FIRST_PASS.definition * name.certainty * name.share;
  }
  for (const phrase of evidence.phrases) {
    for (const slot of tally.count(phrase)) rough[slot]! += FIRST_PASS.message * phrase.share;
  }
  for (let slot = 0; slot < rough.length; slot++) {
    rough[slot]! +=
      content[slot]! +
      FIRST_PASS.fileName * fileName[slot]! +
      FIRST_PASS.folder * folder[slot]! +
      FIRST_PASS.pairs * pairs[slot]!;
  }
  return columns;
}
