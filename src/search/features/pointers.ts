// What points at a symbol from elsewhere: a stack trace, a path in the query, or the code that matches best.
// Tests and guides use the words of users, and then name the code that does the work.
import { remembered } from '../../platform/collections.js';
import type { Pace } from '../../platform/pace.js';
import { isCallable } from '../../syntax/facts.js';
import { isInTestBlock } from '../../syntax/tests.js';
import { PATH_UNIT } from '../../syntax/terms/marks.js';
import { linesOfUnit, symbolOfUnit, unitOfSymbol } from '../../syntax/terms/units.js';
import { compoundOf, definitionKey, keyOf, splitWords } from '../../syntax/terms/words.js';
import { bestOf } from '../best-of.js';
import type { Corpus } from '../corpus.js';
import { bareName, type PlacedFrame } from '../frames.js';
import type { MatchedFile } from './unit-matches.js';

export const POINTERS = {
  traces: ['inFrame', 'innerFrame'],
  path: ['pathNamed'],
  neighbours: ['usedByTests', 'usedByDocs', 'usedByBest', 'usedByNamed', 'usesBest'],
} as const;

export type Pointer = (typeof POINTERS)[keyof typeof POINTERS][number];

const SEEDS = 4;
const MAX_SEED_LINES = 80;
const MAX_SEED_NAMES = 40;
/** A name that more files define, or use, points nowhere. */
const MAX_NAMESAKES = 8;
const MAX_USERS = 20;
/** Called, or spelled as code. */
const USED_NAME = /\b(?:[A-Za-z_]\w{2,}(?=\()|[A-Z]\w{3,}|\w+[a-z][A-Z_]\w+)/g;

/** For each file's slot, what points at its units. */
export class Pointers extends Map<number, { name: Pointer; unit: number; strength: number }[]> {
  add(name: Pointer, slot: number, unit: number, strength: number): void {
    remembered(this, slot, () => []).push({ name, unit, strength });
  }

  totalAt(slot: number): number {
    return this.get(slot)?.reduce((sum, { strength }) => sum + strength, 0) ?? 0;
  }
}

export function pointFromQuery(paths: string[][], frames: PlacedFrame[], corpus: Corpus): Pointers {
  const pointers = new Pointers();
  frames.toReversed().forEach(({ slot, symbolIndex }, depth) => {
    pointers.add('inFrame', slot, unitOfSymbol(symbolIndex), 1);
    pointers.add('innerFrame', slot, unitOfSymbol(symbolIndex), 1 / (1 + depth));
  });
  for (const parts of paths) {
    // What follows a module is a name in it, or its file's extension.
    for (let length = parts.length; length > 0 && length >= parts.length - 2; length--) {
      const { slots, shared } = corpus.endingLike(parts.slice(0, length));
      const isFileName = slots.some((slot) => corpus.files[slot]!.path.endsWith(`.${parts[length]}`));
      if (shared < 2 && !isFileName) continue;
      for (const slot of slots.slice(0, MAX_NAMESAKES)) pointers.add('pathNamed', slot, PATH_UNIT, 1 / slots.length);
      break;
    }
  }
  return pointers;
}

interface Seed {
  file: MatchedFile;
  unit: number;
  strength: number;
}

function seedsIn(files: MatchedFile[], corpus: Corpus): Partial<Record<Pointer, Seed[]>> {
  const seeds = {
    usedByTests: [] as Seed[],
    usedByDocs: [] as Seed[],
    usedByBest: [] as Seed[],
    usedByNamed: [] as Seed[],
  };
  for (const file of files) {
    const { titleText, allText, titleInName, definesTitle, definesCode } = file.matches;
    const role = corpus.roleAt(file.slot);
    for (let unit = 1; unit < file.units; unit++) {
      if (allText[unit] === 0) continue;
      const symbol = symbolOfUnit(unit, file.symbols);
      const seed = { file, unit, strength: titleText[unit]! + allText[unit]! + titleInName[unit]! / 2 };
      const named = definesTitle[unit]! + definesCode[unit]!;
      if (role === 'docs' || role === 'example') seeds.usedByDocs.push(seed);
      else if (role === 'test' || (symbol && isInTestBlock(symbol, file.symbols))) seeds.usedByTests.push(seed);
      else if (role === 'source' && symbol) {
        if (isCallable(symbol.kind)) seeds.usedByBest.push(seed);
        if (named > 0) seeds.usedByNamed.push({ file, unit, strength: named });
      }
    }
  }
  const best = (all: Seed[]): Seed[] => bestOf(all, SEEDS, (a, b) => a.strength > b.strength);
  return Object.fromEntries(Object.entries(seeds).map(([name, all]) => [name, best(all)]));
}

async function pointAtUsed(
  name: Pointer,
  { file, unit, strength }: Seed,
  lines: readonly string[],
  corpus: Corpus,
  pointers: Pointers,
  pace: Pace,
): Promise<void> {
  const { startLine, endLine } = linesOfUnit(unit, file.symbols, lines.length);
  const text = lines.slice(startLine - 1, Math.min(endLine, startLine + MAX_SEED_LINES)).join('\n');
  for (const used of [...new Set(text.match(USED_NAME))].slice(0, MAX_SEED_NAMES)) {
    if (pace.isDue) await pace.rest();
    const definitions = corpus.terms.postings(definitionKey(used));
    const isOwn = name !== 'usedByDocs' && definitions.has(file.slot);
    const slots = isOwn ? [file.slot] : definitions.slots.filter((slot) => corpus.files[slot]);
    if (slots.length > MAX_NAMESAKES) continue;
    for (const slot of slots) {
      definitions.forEachUnit(slot, (target) => {
        if (slot !== file.slot || target !== unit) pointers.add(name, slot, target, strength / slots.length);
      });
    }
  }
}

function pointAtUsers({ file, unit, strength }: Seed, corpus: Corpus, pointers: Pointers): void {
  const words = splitWords(bareName(file.symbols[unit - 1]!));
  const uses = corpus.terms.postings(keyOf(compoundOf(words)));
  if (words.length < 2 || uses.slots.length > MAX_USERS) return;
  for (const slot of uses.slots.filter((each) => corpus.files[each])) {
    uses.forEachUnit(slot, (user) => {
      if (slot !== file.slot || user !== unit)
        pointers.add('usesBest', slot, user, strength / uses.slots.length ** 0.5);
    });
  }
}

/** By name, which costs a look-up each and serves every language and repository alike. */
export async function pointFromMatches(
  files: MatchedFile[],
  corpus: Corpus,
  linesAt: (slot: number) => readonly string[],
  pointers: Pointers,
  pace: Pace,
): Promise<void> {
  const seeds = seedsIn(files, corpus);
  for (const name of POINTERS.neighbours) {
    for (const seed of seeds[name] ?? [])
      await pointAtUsed(name, seed, linesAt(seed.file.slot), corpus, pointers, pace);
  }
  for (const seed of seeds.usedByBest!) pointAtUsers(seed, corpus, pointers);
}
