// The features that rank the candidate files.
import { parentPath } from '../../files/paths.js';
import type { FileRef } from '../../model/tree.js';
import { isCallable, isType } from '../../syntax/facts.js';
import { isInTestBlock } from '../../syntax/tests.js';
import { subjectOfPath } from '../../syntax/terms/subject.js';
import { isMember } from '../../syntax/terms/units.js';
import type { Corpus } from '../corpus.js';
import { type Evidence, nameCoverage } from '../evidence.js';
import type { Query } from '../query.js';
import { type Table, tableOf } from '../scorer.js';
import { FILE_MATCHES, type FileMatches } from './file-matches.js';
import { type FeatureGroups, namesIn } from './groups.js';
import { POINTERS, type Pointers } from './pointers.js';
import { QUERY_FEATURES, queryFeatures } from './query-features.js';
import type { MatchedFile, UnitMatches } from './unit-matches.js';

/** Features of a file that are the highest of one of its units'. */
const BEST_OF_UNITS = {
  bestAllText: 'allText',
  bestAllHeld: 'allHeld',
  bestTitleText: 'titleText',
  bestTitleHeld: 'titleHeld',
  bestTitleInCode: 'titleInCode',
  bestProseText: 'proseText',
  bestTermsText: 'termsText',
  bestTermsHeld: 'termsHeld',
  bestRareText: 'rareText',
  bestCodeText: 'codeText',
  bestTitleInName: 'titleInName',
  bestOwnerAndText: 'ownerAndText',
  bestTitlePairs: 'titlePairs',
  bestAllIdentifiers: 'allIdentifiers',
  definesTitle: 'definesTitle',
  definesCode: 'definesCode',
  definesCapitalised: 'definesCapitalised',
  definesPlain: 'definesPlain',
  definesQualified: 'definesQualified',
  phrases: 'phrases',
  message: 'message',
} satisfies Record<string, keyof UnitMatches>;

export const FILE_FEATURES: FeatureGroups = {
  matches: {
    text: FILE_MATCHES.text,
    title: [...FILE_MATCHES.title, 'rough'],
    terms: FILE_MATCHES.terms,
    path: [...FILE_MATCHES.path, ...POINTERS.path, 'pathInTitle', 'pathInAll', 'folderInTitle', 'folderInAll'],
    units: [
      ...Object.keys(BEST_OF_UNITS).filter((name) => /Text$|Held$|InCode$/.test(name)),
      'bestFunctionTitle',
      'bestFunctionAll',
      'goodUnits',
      'bestTypeTitle',
      'headTitle',
    ],
    names: [...FILE_MATCHES.names, 'bestTitleInName', 'wholeNameInTitle', 'wholeNameInAll', 'wholeTypeInTitle'],
    identifiers: [...FILE_MATCHES.identifiers, 'bestTitlePairs', 'bestAllIdentifiers'],
    definitions: [
      ...Object.keys(BEST_OF_UNITS).filter((name) => name.startsWith('defines')),
      'definesMany',
      'definesType',
    ],
    messages: ['phrases', 'message'],
    traces: POINTERS.traces,
    neighbours: [...POINTERS.neighbours, 'usedInAll', 'ownTestsMatch', 'folderMatches', 'namedByBest', 'namesBest'],
    shape: ['length', 'functions', 'complexity'],
  },
  facts: {
    shape: ['centrality', 'depth', 'isIndex', 'hasTests', 'hasNoSymbols', 'bodilessShare', 'exportedShare'],
    roles: ['isAside', 'isTest', 'isProse', 'isData'],
    query: QUERY_FEATURES,
  },
};

const BEST_FILES = 5;
const NAMES = namesIn(FILE_FEATURES);

/** All that is known of a query before its candidates are scored. */
export interface Findings {
  query: Query;
  evidence: Evidence;
  corpus: Corpus;
  /** A file's current lines; undefined if it changed this instant. */
  linesOf(file: FileRef): readonly string[] | undefined;
  matches: FileMatches;
  pointers: Pointers;
  /** The source files whose words match best come first. */
  candidates: MatchedFile[];
}

type Row = Record<string, number>;

function ofUnits({ symbols, units, matches }: MatchedFile, wantsTests: boolean): Row {
  const row: Row = {};
  const raise = (name: string, value: number): void => void (row[name] = Math.max(row[name] ?? 0, value));
  const matched: number[] = [];
  let [good, defined] = [0, 0];
  for (let unit = 1; unit < units; unit++) {
    if (matches.allText[unit]! + matches.allInName[unit]! + matches.definesCode[unit]! + matches.phrases[unit]! === 0)
      continue;
    const symbol = symbols[unit - 1];
    if (symbol && !wantsTests && symbol.kind !== 'test' && isInTestBlock(symbol, symbols)) continue;
    matched.push(unit);
    good += (matches.titleText[unit]! + matches.allText[unit]!) ** 3;
    if (!symbol || isMember(symbol)) continue;
    const named = matches.definesCode[unit]! + matches.definesTitle[unit]! + matches.definesCapitalised[unit]!;
    const wholeName = matches.nameInTitle[unit]! * matches.titleInName[unit]!;
    defined += named;
    raise('wholeNameInTitle', wholeName);
    raise('wholeNameInAll', matches.nameInAll[unit]! * matches.allInName[unit]!);
    if (isType(symbol.kind)) {
      raise('definesType', named);
      raise('bestTypeTitle', matches.titleText[unit]!);
      raise('wholeTypeInTitle', wholeName);
    } else if (isCallable(symbol.kind) && symbol.form !== 'signature') {
      raise('bestFunctionTitle', matches.titleText[unit]!);
      raise('bestFunctionAll', matches.allText[unit]!);
    }
  }
  for (const [name, ofUnit] of Object.entries(BEST_OF_UNITS)) {
    const column = matches[ofUnit];
    row[name] = matched.reduce((most, unit) => Math.max(most, column[unit]!), 0);
  }
  return {
    ...row,
    goodUnits: Math.cbrt(good),
    headTitle: matches.titleText[symbols.length + 1] ?? 0,
    definesMany: Math.log(1 + defined),
  };
}

function ofShape({ slot, symbols }: MatchedFile, corpus: Corpus): Row {
  const { path } = corpus.files[slot]!;
  const functions = symbols.filter(({ kind }) => isCallable(kind));
  const shareOf = (count: number): number => count / (functions.length || 1);
  return {
    length: Math.log(1 + corpus.terms.documents[slot]!.length) / 8,
    functions: Math.log(1 + functions.length) / 5,
    complexity: Math.log(1 + functions.reduce((sum, { complexity = 1 }) => sum + complexity - 1, 0)) / 6,
    centrality: corpus.centrality(slot),
    depth: Math.log(path.split('/').length) / 2,
    isIndex: Number(!path.slice(path.lastIndexOf('/') + 1).startsWith(subjectOfPath(path))),
    hasTests: Number(corpus.testsOf(slot).length > 0),
    hasNoSymbols: Number(symbols.length === 0),
    bodilessShare: shareOf(functions.filter(({ form }) => form === 'signature').length),
    exportedShare: shareOf(functions.filter(({ exported }) => exported).length),
  };
}

/** A kind of file that the query asks for counts as source. */
function ofRole(slot: number, { query, corpus }: Findings): Row {
  const role = corpus.roleAt(slot);
  if (role === 'source' || query.roles.includes(role)) return {};
  const isData = role === 'data' || role === 'translation' || role === 'generated';
  return { isAside: 1, isTest: Number(role === 'test'), isProse: Number(role === 'docs'), isData: Number(isData) };
}

function ofPlace(slot: number, { evidence, corpus, matches, candidates }: Findings): Row {
  const { path } = corpus.files[slot]!;
  const folder = parentPath(path);
  const inPath = nameCoverage(subjectOfPath(path), evidence);
  const inFolder = nameCoverage(folder.slice(folder.lastIndexOf('/') + 1), evidence);
  const others = candidates.map((each) => each.slot).filter((each) => each !== slot);
  const bestOf = (slots: number[]): number => slots.reduce((most, each) => Math.max(most, matches.rough[each]!), 0);
  return {
    pathInTitle: inPath.title ** 2,
    pathInAll: inPath.all ** 2,
    folderInTitle: inFolder.title ** 2,
    folderInAll: inFolder.all ** 2,
    ownTestsMatch: bestOf(corpus.testsOf(slot)),
    folderMatches: bestOf(others.filter((each) => parentPath(corpus.files[each]!.path) === folder)),
  };
}

/** How well the best files that mention this one's name match, and the best whose names it mentions. */
function ofMentions(slot: number, best: number[], { corpus, matches }: Findings): Row {
  const tie = (from: number, to: number): number => (from === to ? 0 : corpus.mention(from, to));
  const total = (tieWith: (other: number) => number): number =>
    best.reduce((sum, other) => sum + (tieWith(other) * matches.rough[other]!) / best.length, 0);
  return { namedByBest: total((other) => tie(other, slot)), namesBest: total((other) => tie(slot, other)) };
}

function ofPointers(slot: number, pointers: Pointers): Row {
  const row: Row = {};
  for (const { name, strength } of pointers.get(slot) ?? []) row[name] = Math.max(row[name] ?? 0, strength);
  return { ...row, usedInAll: Math.log(1 + pointers.totalAt(slot)) };
}

/** A row for each candidate. */
export function fileFeatures(findings: Findings): Table {
  const { query, corpus, matches, pointers, candidates } = findings;
  const table = tableOf(NAMES, candidates.length);
  const best = candidates.slice(0, BEST_FILES).map(({ slot }) => slot);
  const ofQuery = queryFeatures(query);
  candidates.forEach((file, at) => {
    const { slot } = file;
    for (const [name, column] of Object.entries(matches)) table[name]![at] = column[slot]!;
    const rows: Row[] = [
      ofUnits(file, query.roles.includes('test')),
      ofShape(file, corpus),
      ofRole(slot, findings),
      ofPlace(slot, findings),
      ofMentions(slot, best, findings),
      ofPointers(slot, pointers),
      ofQuery,
    ];
    for (const row of rows) for (const name in row) table[name]![at] = row[name]!;
  });
  return table;
}
