// The features that rank the candidate files.
import { nameOf, parentPath } from '../../files/paths.js';
import type { FileRef } from '../../model/tree.js';
import { groupBy } from '../../platform/collections.js';
import { isCallable, isType } from '../../syntax/facts.js';
import { isInTestBlock } from '../../syntax/tests.js';
import { subjectOfPath } from '../../syntax/terms/subject.js';
import { isMember, symbolOfUnit } from '../../syntax/terms/units.js';
import type { Corpus } from '../corpus.js';
import { type Evidence, nameCoverage } from '../evidence.js';
import type { Query } from '../query.js';
import { copyRows, type Table, tableOf } from '../scorer.js';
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
const BEST_OF_EACH = Object.entries(BEST_OF_UNITS).map(([name, ofUnit]) => ({ name, ofUnit }));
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

/** Sets the features of one candidate. */
type Describe = (file: MatchedFile, row: number, to: Table, findings: Findings) => void;

const raise = (column: Float32Array | undefined, row: number, value: number): void =>
  void (value > column![row]! && (column![row] = value));

const ofUnits: Describe = ({ symbols, units, matches }, row, to, { query }) => {
  const wantsTests = query.roles.includes('test');
  const matched: number[] = [];
  let [good, defined] = [0, 0];
  for (let unit = 1; unit < units; unit++) {
    if (matches.allText[unit]! + matches.allInName[unit]! + matches.definesCode[unit]! + matches.phrases[unit]! === 0)
      continue;
    const symbol = symbolOfUnit(unit, symbols);
    if (symbol && !wantsTests && symbol.kind !== 'test' && isInTestBlock(symbol, symbols)) continue;
    matched.push(unit);
    const text = matches.titleText[unit]! + matches.allText[unit]!;
    good += text * text * text;
    if (!symbol || isMember(symbol)) continue;
    const named = matches.definesCode[unit]! + matches.definesTitle[unit]! + matches.definesCapitalised[unit]!;
    const wholeName = matches.nameInTitle[unit]! * matches.titleInName[unit]!;
    defined += named;
    raise(to.wholeNameInTitle, row, wholeName);
    raise(to.wholeNameInAll, row, matches.nameInAll[unit]! * matches.allInName[unit]!);
    if (isType(symbol.kind)) {
      raise(to.definesType, row, named);
      raise(to.bestTypeTitle, row, matches.titleText[unit]!);
      raise(to.wholeTypeInTitle, row, wholeName);
    } else if (isCallable(symbol.kind) && symbol.form !== 'signature') {
      raise(to.bestFunctionTitle, row, matches.titleText[unit]!);
      raise(to.bestFunctionAll, row, matches.allText[unit]!);
    }
  }
  for (const { name, ofUnit } of BEST_OF_EACH) to[name]![row] = highestAt(matches[ofUnit], matched);
  to.goodUnits![row] = Math.cbrt(good);
  to.headTitle![row] = matches.titleText[symbols.length + 1] ?? 0;
  to.definesMany![row] = Math.log(1 + defined);
};

function highestAt(column: Float32Array, rows: readonly number[]): number {
  let most = 0;
  for (let at = 0; at < rows.length; at++) if (column[rows[at]!]! > most) most = column[rows[at]!]!;
  return most;
}

const ofShape: Describe = ({ slot, symbols }, row, to, { corpus }) => {
  const { path } = corpus.files[slot]!;
  let [functions, branches, bodiless, exported] = [0, 0, 0, 0];
  for (const symbol of symbols) {
    if (!isCallable(symbol.kind)) continue;
    functions++;
    branches += (symbol.complexity ?? 1) - 1;
    if (symbol.form === 'signature') bodiless++;
    if (symbol.exported) exported++;
  }
  to.length![row] = Math.log(1 + corpus.terms.documents[slot]!.length) / 8;
  to.functions![row] = Math.log(1 + functions) / 5;
  to.complexity![row] = Math.log(1 + branches) / 6;
  to.centrality![row] = corpus.centrality(slot);
  to.depth![row] = Math.log(path.split('/').length) / 2;
  to.isIndex![row] = Number(!nameOf(path).startsWith(subjectOfPath(path)));
  to.hasTests![row] = Number(corpus.testsOf(slot).length > 0);
  to.hasNoSymbols![row] = Number(symbols.length === 0);
  to.bodilessShare![row] = bodiless / (functions || 1);
  to.exportedShare![row] = exported / (functions || 1);
};

/** A kind of file that the query asks for counts as source. */
const ofRole: Describe = ({ slot }, row, to, { query, corpus }) => {
  const role = corpus.roleAt(slot);
  if (role === 'source' || query.roles.includes(role)) return;
  to.isAside![row] = 1;
  to.isTest![row] = Number(role === 'test');
  to.isProse![row] = Number(role === 'docs');
  to.isData![row] = Number(role === 'data' || role === 'translation' || role === 'generated');
};

const ofPlace: Describe = ({ slot }, row, to, { evidence, corpus, matches }) => {
  const { path } = corpus.files[slot]!;
  const inPath = nameCoverage(subjectOfPath(path), evidence);
  const inFolder = nameCoverage(nameOf(parentPath(path)), evidence);
  to.pathInTitle![row] = inPath.title ** 2;
  to.pathInAll![row] = inPath.all ** 2;
  to.folderInTitle![row] = inFolder.title ** 2;
  to.folderInAll![row] = inFolder.all ** 2;
  to.ownTestsMatch![row] = highestAt(matches.rough, corpus.testsOf(slot));
};

/** How well the best files that mention this one's name match, and the best whose names it mentions. */
const ofMentions: Describe = ({ slot }, row, to, { corpus, matches, candidates }) => {
  const best = candidates.slice(0, BEST_FILES);
  let [namedByBest, namesBest] = [0, 0];
  for (const { slot: other } of best) {
    if (other === slot) continue;
    namedByBest += (corpus.mention(other, slot) * matches.rough[other]!) / best.length;
    namesBest += (corpus.mention(slot, other) * matches.rough[other]!) / best.length;
  }
  to.namedByBest![row] = namedByBest;
  to.namesBest![row] = namesBest;
};

const ofPointers: Describe = ({ slot }, row, to, { pointers }) => {
  for (const { name, strength } of pointers.get(slot) ?? []) raise(to[name], row, strength);
  to.usedInAll![row] = Math.log(1 + pointers.totalAt(slot));
};

/** A row for each candidate. */
export function fileFeatures(findings: Findings): Table {
  const { query, corpus, matches, candidates } = findings;
  const table = tableOf(NAMES, candidates.length);
  const slots = candidates.map(({ slot }) => slot);
  for (const [name, column] of Object.entries(matches)) copyRows(column, slots, table[name]!);
  for (const [name, value] of Object.entries(queryFeatures(query))) table[name]!.fill(value);
  for (const describe of [ofUnits, ofShape, ofRole, ofPlace, ofMentions, ofPointers])
    candidates.forEach((file, row) => describe(file, row, table, findings));
  for (const rows of groupBy(slots.keys(), (row) => parentPath(corpus.files[slots[row]!]!.path)).values()) {
    for (const row of rows)
      for (const other of rows) if (other !== row) raise(table.folderMatches, row, matches.rough[slots[other]!]!);
  }
  return table;
}
