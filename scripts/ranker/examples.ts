// A case as the fit sees it: the features of its candidates, and which of them are right.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize } from 'node:v8';
import { askedFor } from '../../src/search/asked-for.js';
import { fileFeatures, type Findings } from '../../src/search/features/file-features.js';
import { unitFeatures } from '../../src/search/features/unit-features.js';
import type { MatchedFile } from '../../src/search/features/unit-matches.js';
import { lackOf } from '../../src/search/features/verdict-features.js';
import type { Table } from '../../src/search/scorer.js';
import { PATH_UNIT, IN_NAME } from '../../src/syntax/terms/marks.js';
import { isMember, unitOfSymbol, unitsOfLines } from '../../src/syntax/terms/units.js';
import type { Case, Gold } from './cases.js';

/** Candidates, of which each target wants one of its rows. A target with none was not among them. */
export interface Choice {
  table: Table;
  rows: number;
  targets: number[][];
  /** What the rules add to each row's score. */
  bonuses?: number[];
}

export interface WordUse {
  stem: string;
  isInTitle: boolean;
  /** The share of the files that hold it. */
  commonness: number;
  isInAnswer: boolean;
}

export interface Example extends Case {
  repository: string;
  paths: string[];
  files: Choice;
  /** One for each file of the answer whose lines are known. */
  units: Choice[];
  lack: Record<string, number>;
  words: WordUse[];
}

/** Changed imports are no target beside a changed symbol. A span of lines is one target, whichever unit gives it. */
function targetUnits({ symbols }: MatchedFile, { lines }: Gold, isSpan: boolean): number[][] {
  if (lines.length === 0) return [];
  const unitOfLine = unitsOfLines(symbols, Math.max(...lines));
  const all = [...new Set(lines.map((line) => unitOfLine[line - 1]!))];
  const units = all.some((unit) => unit <= symbols.length) ? all.filter((unit) => unit <= symbols.length) : all;
  const withMembers = (unit: number): number[] => [
    unit,
    ...symbols.flatMap((each, index) =>
      isMember(each) && unitOfSymbol(each.parent) === unit && lines.includes(each.nameLine) ? unitOfSymbol(index) : [],
    ),
  ];
  return isSpan ? [units] : units.map(withMembers);
}

function wordUses({ evidence, corpus }: Findings, answers: { file: MatchedFile; units: number[] }[]): WordUse[] {
  return evidence.words
    .filter(({ files }) => files > 0 && answers.length > 0)
    .map(({ word, files, forms }) => {
      let isInAnswer = false;
      for (const { file, units } of answers) {
        for (const { postings } of forms.filter(({ weight }) => weight === 1)) {
          postings.forEachUnit(file.slot, (unit, mark) => {
            isInAnswer ||= unit === PATH_UNIT || (units.length > 0 ? units.includes(unit) : (mark & IN_NAME) > 0);
          });
        }
      }
      return { stem: word.stem, isInTitle: word.counts.title > 0, commonness: files / corpus.count, isInAnswer };
    });
}

export function exampleOf(asked: Case, repository: string, findings: Findings): Example {
  const { query, corpus, candidates, pointers } = findings;
  const paths = candidates.map(({ slot }) => corpus.files[slot]!.path);
  const rowOf = (path: string): number =>
    paths.findIndex((each) => each === path || (asked.kind === 'search' && each.endsWith(`/${path}`)));
  const answers = asked.gold.flatMap((gold) => {
    const file = candidates[rowOf(gold.path)];
    const targets = file ? targetUnits(file, gold, ['question', 'newcomer', 'search'].includes(asked.kind)) : [];
    return file ? { file, targets, units: targets.flat() } : [];
  });
  const bonusOf = askedFor(query, corpus);
  return {
    ...asked,
    repository,
    paths,
    files: {
      table: fileFeatures(findings),
      rows: paths.length,
      targets: [...new Set(asked.gold.map(({ path }) => path))].map((path) => (rowOf(path) < 0 ? [] : [rowOf(path)])),
      bonuses: candidates.map(({ slot }) => bonusOf(slot)),
    },
    units: answers
      .filter(({ targets }) => targets.length > 0)
      .map(({ file, targets }) => {
        const { table, units } = unitFeatures(file, query, pointers, corpus);
        const rowsOf = (target: number[]): number[] =>
          target.map((unit) => units.indexOf(unit)).filter((row) => row >= 0);
        return { table, rows: units.length, targets: targets.map(rowsOf) };
      }),
    lack: lackOf(findings),
    words: wordUses(findings, answers),
  };
}

export function readExamples(work: string): Example[] {
  const folder = join(work, 'examples');
  return readdirSync(folder).flatMap((file) => deserialize(readFileSync(join(folder, file))) as Example[]);
}
