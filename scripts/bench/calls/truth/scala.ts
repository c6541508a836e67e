// Scala 3's view, from its SemanticDB files. Set CLASSPATH to scala3-compiler with what it needs, and to the corpus's
// dependencies: the corpus must type-check.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { groupBy } from '../../../../src/platform/collections.js';
import { sourceFiles, type TrueCall, type Truth } from '../truth.js';
import { writtenCalls } from '../written-calls.js';

type Fields = (number | Buffer)[][];

/** A Protocol Buffers message, by field number. SemanticDB has only varints and runs of bytes. */
function decode(bytes: number | Buffer | undefined): Fields {
  const fields: Fields = [];
  if (typeof bytes !== 'object') return fields;
  let at = 0;
  const varint = (): number => (bytes[at]! < 128 ? bytes[at++]! : (bytes[at++]! & 127) + 128 * varint());
  while (at < bytes.length) {
    const [tag, value] = [varint(), varint()];
    (fields[tag >> 3] ??= []).push((tag & 7) === 2 ? bytes.subarray(at, (at += value)) : value);
  }
  return fields;
}

function occurrencesIn(
  file: string,
  folder: string,
): {
  path: string;
  line: number;
  symbol: string;
  isDefinition: boolean;
  before: string;
  name: string;
  after: string;
}[] {
  const document = decode(decode(readFileSync(file))[1]?.[0]);
  const path = String(document[2]?.[0]);
  const lines = readFileSync(join(folder, path), 'utf8').split('\n');
  return (document[6] ?? []).map(decode).map((occurrence) => {
    const range = decode(occurrence[1]?.[0]);
    const [row = 0, start = 0, , end = 0] = [1, 2, 3, 4].map((field) => Number(range[field]?.[0] ?? 0));
    const [text, symbol] = [lines[row] ?? '', String(occurrence[2]?.[0])];
    const [before, name, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
    return {
      path,
      line: row + 1,
      symbol: /^local/.test(symbol) ? `${path} ${symbol}` : symbol,
      isDefinition: occurrence[3]?.[0] === 2,
      before,
      name,
      after,
    };
  });
}

export default function scalaTruth(folder: string): Truth {
  const out = mkdtempSync(join(tmpdir(), 'semanticdb-'));
  const options = ['-usejavacp', '-nowarn', '-Xsemanticdb', '-Ystop-after:inlining', '-sourceroot', folder, '-d', out];
  execFileSync('java', [
    '-XX:TieredStopAtLevel=1',
    'dotty.tools.dotc.Main',
    ...options,
    ...sourceFiles(folder, /\.(?:scala|java)$/),
  ]);
  const all = sourceFiles(out, /\.semanticdb$/).flatMap((file) => occurrencesIn(file, folder));
  rmSync(out, { recursive: true });
  // `Cart(1)` names the object, and runs its `apply` or makes one of the class. The files do not say which.
  const keyOf = (symbol: string): string =>
    symbol.replace(/(?:#|\.|[#.](?:apply|`<init>`)\(\+?\d*\)\.)$/, (end) =>
      symbol.endsWith(').') && end === '.' ? end : '',
    );
  const definitions = groupBy(
    all.filter((each) => each.isDefinition),
    ({ symbol }) => keyOf(symbol),
  );
  const calls = all.flatMap(({ path, line, symbol, isDefinition, before, name, after }): TrueCall[] => {
    const found = definitions.get(keyOf(symbol));
    if (isDefinition || !found || !name) return [];
    const isCallable = found.some((each) => /\b(?:def|class|object|case) +$/.test(each.before));
    const isWritten = /^\w+$/.test(name) && /^(?:\[.*?\])?\(/.test(after) && !/\bcase\b(?!.*=>)|@$/.test(before);
    const site = {
      path,
      line,
      name: /^\w+/.exec(name)?.[0] ?? name,
      targets: found.map((each) => `${each.path}:${each.line}`),
    };
    return [isCallable && isWritten ? site : { ...site, targets: [], undecided: 'variable' }];
  });
  // SemanticDB leaves out `this(...)`, and a class whose type arguments are inferred.
  const files = [...new Set(all.map(({ path }) => path))];
  const seen = new Set(
    all.flatMap(({ path, line, name, isDefinition }) => (isDefinition ? [] : `${path}:${line} ${name}`)),
  );
  const unseen = files.flatMap((path) =>
    writtenCalls(join(folder, path), 'utf8', /\b\w+(?=\()/g).flatMap(({ name, line }): TrueCall[] =>
      seen.has(`${path}:${line} ${name}`) ? [] : [{ path, line, name, targets: [], undecided: 'untyped' }],
    ),
  );
  return { files, calls: [...calls, ...unseen] };
}
