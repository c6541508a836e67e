// The first pass: what the postings alone say about every file in scope.
import { IN_NAME, IN_SIGNATURE } from '../syntax/terms/marks.js';
import type { Clue, Evidence } from './evidence.js';
import type { Corpus } from './scope.js';
import { FILE, type Signal } from './weights.js';

/** A value for each slot, for each signal that this pass gives. */
export type SignalColumns = Record<
  Exclude<Signal, 'wholeFileName' | 'bestUnit' | 'bestName' | 'size' | 'unitMeaning' | 'fileMeaning'>,
  Float32Array
>;

/** BM25's curve: from 0 towards 1 as a count grows, more slowly in a longer text. */
export function saturate(count: number, half: number, lengthBias = 0, relativeLength = 1): number {
  return count / (count + half * (1 - lengthBias + lengthBias * relativeLength));
}

/** How one clue occurs in each file, over all its forms. */
class Tally {
  readonly slots: number[] = [];
  readonly code: Float32Array;
  readonly comments: Float32Array;
  readonly names: Float32Array;
  readonly fileName: Float32Array;
  readonly folder: Float32Array;
  /** The weight of the best form that the file holds. Loose forms cannot add up to more. */
  readonly ceiling: Float32Array;

  constructor(private readonly corpus: Corpus) {
    const column = (): Float32Array => new Float32Array(corpus.files.length);
    [this.code, this.comments, this.names] = [column(), column(), column()];
    [this.fileName, this.folder, this.ceiling] = [column(), column(), column()];
  }

  count({ forms }: Clue): number[] {
    const { slots, code, comments, names, fileName, folder, ceiling } = this;
    for (const slot of slots)
      code[slot] = comments[slot] = names[slot] = fileName[slot] = folder[slot] = ceiling[slot] = 0;
    slots.length = 0;
    for (const { weight, postings } of forms) {
      for (let row = 0; row < postings.slots.length; row++) {
        const slot = postings.slots[row]!;
        if (!this.corpus.relativeLengths[slot]) continue;
        if (ceiling[slot] === 0) slots.push(slot);
        ceiling[slot] = Math.max(ceiling[slot]!, weight);
        code[slot]! += weight * postings.codeCounts[row]!;
        comments[slot]! += weight * postings.commentCounts[row]!;
        names[slot]! += weight * postings.nameCounts[row]!;
        if (postings.pathMarks[row]! & IN_NAME) fileName[slot] = Math.max(fileName[slot]!, weight);
        if (postings.pathMarks[row]! & IN_SIGNATURE) folder[slot] = Math.max(folder[slot]!, weight);
      }
    }
    return slots;
  }
}

export function fileSignals(evidence: Evidence, corpus: Corpus): SignalColumns {
  const column = (): Float32Array => new Float32Array(corpus.files.length);
  const signals: SignalColumns = {
    content: column(),
    comments: column(),
    symbolNames: column(),
    fileName: column(),
    folder: column(),
    pairs: column(),
    pairsInNames: column(),
    pairsInFileName: column(),
    definition: column(),
    fileDefinition: column(),
    message: column(),
  };
  const tally = new Tally(corpus);
  const inText = (count: number, slot: number): number =>
    saturate(count, FILE.saturation, FILE.lengthBias, corpus.relativeLengths[slot]);
  const inNames = (slot: number): number =>
    saturate(tally.names[slot]!, FILE.nameSaturation, FILE.nameLengthBias, corpus.relativeLengths[slot]);

  for (const word of evidence.words) {
    for (const slot of tally.count(word)) {
      const share = word.share * Math.sqrt(tally.ceiling[slot]!);
      signals.content[slot]! += share * inText(tally.code[slot]! + tally.comments[slot]!, slot);
      signals.comments[slot]! += share * inText(tally.comments[slot]!, slot);
      signals.symbolNames[slot]! += share * inNames(slot);
      signals.fileName[slot]! += word.share * tally.fileName[slot]!;
      signals.folder[slot]! += word.share * tally.folder[slot]!;
    }
  }
  for (const pair of evidence.pairs) {
    for (const slot of tally.count(pair)) {
      signals.pairs[slot]! += pair.share * inText(tally.code[slot]! + tally.comments[slot]!, slot);
      signals.pairsInNames[slot]! += pair.share * inNames(slot);
      signals.pairsInFileName[slot]! += pair.share * tally.fileName[slot]!;
    }
  }
  for (const name of evidence.names) {
    for (const slot of tally.count(name)) {
      if (tally.names[slot]) signals.definition[slot]! += name.share;
      signals.fileDefinition[slot]! += name.share * tally.fileName[slot]!;
    }
  }
  for (const phrase of evidence.phrases) {
    for (const slot of tally.count(phrase)) signals.message[slot]! += phrase.share;
  }
  return signals;
}
