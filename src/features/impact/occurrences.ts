// Accounts for every line that spells a name, so that nobody need search for it to be sure.
import { join } from 'node:path';
import type { Edge, Spot } from '../../graph/edge.js';
import type { Graph } from '../../graph/graph.js';
import type { Definition, Site } from '../../graph/model/source-file.js';
import type { FileRef } from '../../model/tree.js';
import { searchWithIndex } from '../../snapshot/narrowing/indexed-search.js';
import type { CallContext } from '../../platform/call-context.js';

import { Field, Kind, Use } from '../../syntax/uses/facts.js';
import { offsetsOfWord } from '../../platform/patterns.js';
import { Pace } from '../../platform/pace.js';
import type { Root } from '../../files/location.js';
import type { TextQuery } from '../../files/text-search/query.js';
import type { FileCount } from '../../files/text-search/search.js';
import type { Effects } from './impact.js';
import { isParsedLanguage } from '../versions/parser.js';
import { Surroundings } from './prose-places.js';

/** A line that is several of these counts as the first. */
export const OCCURRENCE_KINDS = [
  'definition',
  'call',
  'use',
  'possible',
  'import',
  'reference',
  'unresolved',
  'namesake',
  'code',
  'string',
  'comment',
  'text',
  'unread',
] as const;

export type OccurrenceKind = (typeof OCCURRENCE_KINDS)[number];

const MAX_READ_FILES = 1000;

interface Occurrence {
  kind: OccurrenceKind;
  path: string;
  line: number;
  column: number;
}

export interface Occurrences {
  lines: Occurrence[];
  /** Lines that were counted but not looked at, in files that are skipped or past the limit. */
  unread: number;
}

export async function filesSpelling(
  { index }: Graph,
  root: Root,
  name: string,
  context: CallContext,
): Promise<FileCount[]> {
  await index.home.signatures?.load();
  const { top } = index.listing;
  const location = { root, absolutePath: join(root.path, top), relativePath: top, isFolder: true };
  const query: TextQuery = { pattern: name, syntax: 'literal', switches: ['--word-regexp'], hidden: true };
  return (await searchWithIndex(location, query, context)).files;
}

export async function occurrencesIn(
  graph: Graph,
  files: FileCount[],
  name: string,
  listed: Effects[],
  context: CallContext,
): Promise<Occurrences> {
  const result: Occurrences = { lines: [], unread: 0 };
  const callers = new Map(
    listed.flatMap((each) => [...each.kinCallers, ...each.callers]).map((caller) => [caller.site, caller]),
  );
  const family = new Set(
    listed.flatMap(({ subject, overrides, kin }) => [
      ...[subject, ...overrides].flatMap(({ definition }) => definition ?? []),
      ...kin,
    ]),
  );
  const pace = new Pace(context.signal);
  const surroundings = new Surroundings(graph.index, context);
  for (const [position, { path, count }] of files.entries()) {
    const file = position < MAX_READ_FILES ? graph.index.file(path) : undefined;
    const text = file && file.problem?.kind !== 'skipped' ? graph.index.text(file) : undefined;
    const lines = graph.project.linesOf(path, text ?? '');
    const spots = offsetsOfWord(name, text ?? '').map((offset) => {
      const line = lines.lineAt(offset);
      return { offset, line, column: offset - lines.startOf(line) };
    });
    const kinds = file ? kindsByLine(graph, file, name, family, callers) : new Map<number, OccurrenceKind>();
    const isCode = isParsedLanguage(graph.index, path);
    const unexplained = spots.filter(({ line }) => !kinds.has(line));
    const hasCode = (line: number): boolean => {
      const source = graph.project.load(file!);
      return !!source && source.sitesAt(line).length + source.definitionsWhere(Field.Line, line).length > 0;
    };
    const around =
      isCode && unexplained.length > 0
        ? await surroundings.of({ file: file!, text: text!, lines, hasCode }, unexplained)
        : [];
    unexplained.forEach(({ line }, at) => keepFirst(kinds, line, around[at] ?? 'text'));
    const found = spots.filter(({ line }, at) => line !== spots[at - 1]?.line).slice(0, count);
    for (const { line, column } of found) result.lines.push({ kind: kinds.get(line)!, path, line, column });
    result.unread += count - found.length;
    if (pace.isDue) await pace.rest();
  }
  return result;
}

function keepFirst(kinds: Map<number, OccurrenceKind>, line: number, kind: OccurrenceKind): void {
  const other = kinds.get(line);
  if (!other || OCCURRENCE_KINDS.indexOf(kind) < OCCURRENCE_KINDS.indexOf(other)) kinds.set(line, kind);
}

/** Whether a use is known to mean another definition: the project's, a library's or a local variable. */
function isNamesake({ usages, guesses }: Graph, site: Site): boolean {
  const { status } = usages.resolve(site);
  if (status === 'external') return !site.file.rules.forwardsCalls || !guesses.hasOpaqueReceiver(site);
  return status !== 'unknown';
}

/** The lines that the index can explain. */
function kindsByLine(
  graph: Graph,
  indexed: FileRef,
  name: string,
  family: Set<Definition>,
  callers: Map<Spot, Edge>,
): Map<number, OccurrenceKind> {
  const kinds = new Map<number, OccurrenceKind>();
  const file = graph.project.load(indexed);
  if (!file) {
    for (const symbol of graph.index.facts(indexed)?.symbols ?? [])
      if (symbol.name === name && !['key', 'section', 'test'].includes(symbol.kind))
        kinds.set(symbol.nameLine, family.size > 0 ? 'namesake' : 'definition');
    return kinds;
  }
  for (const declared of file.definitionsNamed(name)) {
    const { line, column, kind } = declared;
    const isOwn = graph.definitionsAt(file.path, line, column).some((each) => family.has(each));
    const isOther = kind !== Kind.Alias || graph.evaluator.named([declared]).kind !== 'unknown';
    keepFirst(
      kinds,
      line,
      isOwn ? (kind === Kind.Alias ? 'import' : 'definition') : isOther ? 'namesake' : 'unresolved',
    );
  }
  for (const site of file.sitesNamed(name)) {
    const { targets, rivals, isCall } = graph.usages.resolve(site);
    const caller = callers.get(site);
    if (caller) keepFirst(kinds, site.line, caller.why ? 'possible' : isCall ? 'call' : 'use');
    else if ([...targets, ...rivals].some((each) => family.has(each)))
      keepFirst(kinds, site.line, site.use === Use.Import ? 'import' : 'reference');
    else keepFirst(kinds, site.line, isNamesake(graph, site) ? 'namesake' : 'unresolved');
  }
  return kinds;
}
