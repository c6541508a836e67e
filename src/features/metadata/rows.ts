// What one file adds to each table.
import { posix } from 'node:path';
import { sumOf } from '../../platform/collections.js';
import type { Graph } from '../../graph/graph.js';
import type { FileRef } from '../../model/tree.js';
import type { Snapshot } from '../../model/snapshot.js';
import { qualifiedName, type SymbolFacts } from '../../syntax/facts.js';
import { isInTestBlock } from '../../syntax/tests.js';
import { Op } from '../../syntax/uses/facts.js';
import type { SizeOf } from '../../snapshot/shown-sizes.js';
import { formatIdentifier } from '../../files/identifiers.js';
import type { Root } from '../../files/location.js';
import { nameOf, parentPath } from '../../files/paths.js';
import { roleWithin } from '../map/roles.js';
import type { Cell, Row } from './schema.js';

type Place = Record<'repository' | 'path' | 'language' | 'role' | 'is_test', Cell>;

export function placeOf({ path, language }: FileRef, root: Root, index: Snapshot): Place {
  const role = roleWithin('', path, index);
  return { repository: root.name, path, language: language ?? null, role, is_test: Number(role === 'test') };
}

/** The headings of a document and the keys of a data file are no definitions. */
const isCode = ({ kind }: SymbolFacts): boolean => kind !== 'section' && kind !== 'key';

function withAncestors(symbols: SymbolFacts[], symbol: SymbolFacts): SymbolFacts[] {
  const parent = symbols[symbol.parent];
  return parent ? [symbol, ...withAncestors(symbols, parent)] : [symbol];
}

export function fileRows(file: FileRef, root: Root, index: Snapshot, sizeOf: SizeOf): Row<'files'>[] {
  const { lineCount = null, symbols = [] } = index.facts(file) ?? {};
  return [
    {
      ...placeOf(file, root, index),
      identifier: formatIdentifier(root, file.path),
      name: nameOf(file.path),
      folder: parentPath(file.path),
      extension: posix.extname(file.path),
      bytes: sizeOf({ path: file.path, size: file.size, type: 'file' }),
      lines: lineCount,
      symbol_count: symbols.filter(isCode).length,
      complexity: sumOf(symbols, ({ complexity = 0 }) => complexity) || null,
      problem: file.problem ? `${file.problem.kind}: ${file.problem.reason}` : null,
    },
  ];
}

export function symbolRows(file: FileRef, root: Root, index: Snapshot): Row<'symbols'>[] {
  const symbols = (file.symbols > 0 && index.facts(file)?.symbols) || [];
  const { repository, path, language, role } = placeOf(file, root, index);
  // These only group their members, which say for themselves who can use them.
  const isOpen = ({ exported, kind }: SymbolFacts, depth: number): boolean =>
    exported || (depth > 0 && (kind === 'impl' || (kind === 'namespace' && language !== 'cpp')));
  return symbols.flatMap((symbol, at) => {
    if (!isCode(symbol)) return [];
    const chain = withAncestors(symbols, symbol);
    const name = qualifiedName(symbols, at);
    return {
      repository,
      path,
      language,
      role,
      is_test: Number(role === 'test' || isInTestBlock(symbol, symbols)),
      identifier: formatIdentifier(root, file.path, name),
      name: symbol.name,
      qualified_name: name,
      parent: name.slice(0, -symbol.name.length - 1) || null,
      kind: symbol.kind,
      start_line: symbol.startLine,
      end_line: symbol.endLine,
      lines: symbol.endLine - symbol.startLine + 1,
      complexity: symbol.complexity ?? null,
      is_public: Number(chain.every(isOpen)),
      signature: symbol.signature,
      doc: symbol.doc ?? null,
    };
  });
}

export function importRows(indexed: FileRef, root: Root, { project, imports, index }: Graph): Row<'imports'>[] {
  const file = project.load(indexed);
  if (!file) return [];
  const place = placeOf(indexed, root, index);
  const { files, external, unresolved } = imports.imports(file);
  const lines = new Map(
    file
      .expressions(Op.Module)
      .toReversed()
      .map((expr) => [file.name(file.a(expr)), file.b(expr)]),
  );
  const written =
    (kind: string) =>
    (target: string): Row<'imports'> => ({
      ...place,
      kind,
      target,
      target_identifier: null,
      line: lines.get(target) || null,
    });
  return [
    ...files.map(({ file: { path, localPath, tree }, line }) => ({
      ...place,
      kind: tree === file.tree ? 'internal' : 'workspace',
      target: localPath,
      target_identifier: index.identifierAt(root, path),
      line,
    })),
    ...external.map(written('external')),
    ...unresolved.map(written('unresolved')),
  ];
}
