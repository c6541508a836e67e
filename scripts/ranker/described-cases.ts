// Cases from a tree's own comments: what a function's comment says is asked, and the comment is blanked in the tree.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { roleOfPath } from '../../src/files/roles.js';
import { commentsIn } from '../../src/features/explore/fold.js';
import type { Snapshot } from '../../src/model/snapshot.js';
import { isCallable, type SymbolFacts } from '../../src/syntax/facts.js';
import { isInTestBlock } from '../../src/syntax/tests.js';
import { type Case, SPELLED_AS_CODE } from './cases.js';
import { shuffled } from './made-cases.js';

const MOST = 24;
const MIN_LINES = 10;
const MIN_WORDS = 7;

/** Its first sentence, without the names that would give the answer away. */
function sentenceOf({ name }: SymbolFacts, comment: string[]): string {
  const text = comment.map((line) => line.replace(/^[\s/*#!]+|\*\/\s*$|r?"""/g, '')).join(' ');
  const [sentence = ''] = text.trim().split(/\.\s|\s@|\s{3}/);
  return sentence.replace(name, '').replace(SPELLED_AS_CODE, '').replace(/\s+/g, ' ').trim();
}

/** The positions of the comment's lines: above the symbol, or else just inside it. */
function commentOf({ leadLine, startLine, nameLine }: SymbolFacts, isComment: Uint8Array): number[] {
  const above = [...isComment.keys()].slice(leadLine - 1, startLine - 1).filter((at) => isComment[at]);
  const inside: number[] = [];
  for (let at = nameLine; isComment[at]; at++) inside.push(at);
  return above.length > 0 ? above : inside;
}

export function describedIn(index: Snapshot, folder: string, seed: string): Case[] {
  const documented = index
    .files()
    .filter(({ path }) => roleOfPath(path) === 'source')
    .flatMap((file) => {
      const symbols = index.facts(file)?.symbols ?? [];
      const isFit = (symbol: SymbolFacts): boolean =>
        !!symbol.doc &&
        isCallable(symbol.kind) &&
        symbol.endLine - symbol.startLine >= MIN_LINES &&
        !isInTestBlock(symbol, symbols);
      return symbols.filter(isFit).map((symbol) => ({ path: file.path, symbol }));
    });
  const cases: Case[] = [];
  for (const { path, symbol } of shuffled(documented, seed, (each) => each.path + each.symbol.name)) {
    const lines = readFileSync(join(folder, path), 'utf8').split('\n');
    const comment = commentOf(symbol, commentsIn(lines));
    const question = sentenceOf(
      symbol,
      comment.map((at) => lines[at]!),
    );
    if (question.split(' ').length < MIN_WORDS) continue;
    for (const at of comment) lines[at] = lines[at]!.replace(/\w/g, ' ');
    writeFileSync(join(folder, path), lines.join('\n'));
    const gold = [{ path, lines: [symbol.nameLine] }];
    if (cases.push({ id: `${seed} ${symbol.name}`, kind: 'described', question, gold }) === MOST) break;
  }
  return cases;
}
