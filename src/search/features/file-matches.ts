// What the postings alone say about every file in scope. The best of them become the candidates.
import { IN_NAME, IN_SIGNATURE } from '../../syntax/terms/marks.js';
import type { Corpus } from '../corpus.js';
import type { Clue, Evidence } from '../evidence.js';
import { type Table, tableOf } from '../scorer.js';

export const FILE_MATCHES = {
  text: ['allText', 'allTopic', 'allComments'],
  title: ['titleText', 'titleTopic', 'titleComments', 'proseText', 'codeText'],
  terms: ['termsText', 'termsTopic', 'termsInNames', 'termsInPath', 'rareText', 'rareTopic'],
  path: [
    'rareInFolder',
    'titleInPath',
    'allInPath',
    'labelInPath',
    'rareInPath',
    'titleInFolder',
    'allInFolder',
    'labelInFolder',
  ],
  names: ['titleInNames', 'allInNames', 'rareInNames'],
  identifiers: ['titlePairs', 'allPairs', 'titleIdentifiers', 'allIdentifiers', 'rareIdentifiers'],
} as const;

const NAMES = [...Object.values(FILE_MATCHES).flat(), 'rough'] as const;

/** Added up without weights, these need only keep the answer among the candidates. */
const ROUGH = [
  'titleText',
  'titleInPath',
  'titlePairs',
  'allText',
  'termsText',
  'termsTopic',
  'termsInNames',
  'termsInPath',
] as const;

/** A row for each slot. */
export type FileMatches = Table<(typeof NAMES)[number]>;

/** The counts at which a word is worth half. A file that is about a word, and does not just use it, has dozens. */
const HALF = { text: 1.5, comments: 6, topic: 12, names: 1 };
const LENGTH_BIAS = 0.5;

/** BM25's curve: from 0 towards 1 as a count grows, more slowly in a longer text. */
export function saturate(count: number, half: number, lengthBias: number, relativeLength: number): number {
  return count / (count + half * (1 - lengthBias + lengthBias * relativeLength));
}

const TALLIED = ['text', 'comments', 'names', 'fileName', 'folder', 'bestForm'] as const;

/** How one clue occurs in each file, over all its forms. `bestForm` keeps loose forms from adding up to an exact one. */
class Tally {
  readonly of: Table<(typeof TALLIED)[number]>;
  #slots: number[] = [];

  constructor(private readonly corpus: Corpus) {
    this.of = tableOf(TALLIED, corpus.files.length);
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

  curve(counts: Float32Array, slot: number, half: number): number {
    const strength = saturate(counts[slot]!, half, LENGTH_BIAS, this.corpus.relativeLengths[slot]!);
    return strength * Math.sqrt(this.of.bestForm[slot]!);
  }
}

function addWord(word: Clue, tally: Tally, to: FileMatches): void {
  const { of } = tally;
  const { title, area, all, prose, code, terms, rare } = word;
  const slots = tally.count(word);
  let [inPaths, inFolders, inNames] = [0, 0, 0];
  for (const slot of slots) {
    inPaths += of.fileName[slot]!;
    inFolders += of.folder[slot]!;
    inNames += Math.min(1, of.names[slot]!);
  }
  const rareInPath = (title + all) / Math.sqrt(Math.max(1, inPaths));
  const rareInFolder = (title + all) / Math.sqrt(Math.max(1, inFolders / 8));
  const rareInNames = (title + all) / Math.sqrt(Math.max(1, inNames));
  for (const slot of slots) {
    const text = tally.curve(of.text, slot, HALF.text);
    const topic = tally.curve(of.text, slot, HALF.topic);
    const comments = tally.curve(of.comments, slot, HALF.comments);
    const names = tally.curve(of.names, slot, HALF.names);
    const fileName = of.fileName[slot]!;
    const folder = of.folder[slot]!;
    to.allText[slot]! += all * text;
    to.allTopic[slot]! += all * topic;
    to.allComments[slot]! += all * comments;
    to.allInNames[slot]! += all * names;
    to.allInPath[slot]! += all * fileName;
    to.allInFolder[slot]! += all * folder;
    to.proseText[slot]! += prose * text;
    to.codeText[slot]! += code * text;
    to.rareInPath[slot]! += rareInPath * fileName;
    to.rareInNames[slot]! += rareInNames * names;
    to.rareInFolder[slot]! += rareInFolder * folder;
    to.termsText[slot]! += terms * text;
    to.termsTopic[slot]! += terms * topic;
    to.termsInNames[slot]! += terms * names;
    to.termsInPath[slot]! += terms * Math.max(fileName, folder);
    to.rareText[slot]! += rare * text;
    to.rareTopic[slot]! += rare * topic;
    if (title === 0) continue;
    to.titleText[slot]! += title * text;
    to.titleTopic[slot]! += title * topic;
    to.titleComments[slot]! += title * comments;
    to.titleInNames[slot]! += title * names;
    to.titleInPath[slot]! += title * fileName;
    to.titleInFolder[slot]! += title * folder;
    to.labelInPath[slot]! += area * fileName;
    to.labelInFolder[slot]! += area * folder;
  }
}

export function matchFiles(evidence: Evidence, corpus: Corpus): FileMatches {
  const to = tableOf(NAMES, corpus.files.length);
  const tally = new Tally(corpus);
  for (const word of evidence.words) addWord(word, tally, to);
  for (const pair of evidence.pairs) {
    for (const slot of tally.count(pair)) {
      const text = tally.curve(tally.of.text, slot, HALF.text);
      to.titlePairs[slot]! += pair.title * text;
      to.allPairs[slot]! += pair.all * text;
    }
  }
  for (const identifier of evidence.identifiers) {
    for (const slot of tally.count(identifier)) {
      const text = tally.curve(tally.of.text, slot, HALF.text);
      to.titleIdentifiers[slot]! += identifier.title * text;
      to.allIdentifiers[slot]! += identifier.all * text;
      to.rareIdentifiers[slot] = Math.max(to.rareIdentifiers[slot]!, identifier.files ** -0.5);
    }
  }
  for (const column of ROUGH.map((name) => to[name]))
    for (let slot = 0; slot < column.length; slot++) to.rough[slot]! += column[slot]!;
  return to;
}
