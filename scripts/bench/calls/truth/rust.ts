// rust-analyzer's view, from its LSIF dump. It needs the standard library's source and the crate's dependencies.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { pathIn, type TrueCall, type Truth } from '../truth.js';
import { writtenCalls } from '../written-calls.js';

const CALL = /\b(?:r#)?[A-Za-z_]\w*(?=(?:::<.*?>)?\(|! *[([{])/g;

interface Element {
  id: number;
  label: string;
  uri?: string;
  start?: { line: number; character: number };
  outV?: number;
  inV?: number;
  inVs?: number[];
}

interface Place {
  file: string;
  line: number;
  column: number;
}

/** For each file, the definitions of the name at each `line:column`. */
function readDump(dump: string): Map<string, Map<string, Place[]>> {
  const elements = dump.split('\n').flatMap((line) => (line.startsWith('{') ? [JSON.parse(line) as Element] : []));
  const byId = new Map(elements.map((element) => [element.id, element]));
  const edges = (label: string): Element[] => elements.filter((element) => element.label === label);
  const follow = (label: string): Map<number | undefined, Element> =>
    new Map(edges(label).map((edge) => [edge.outV, edge]));
  const [next, definition, item] = [follow('next'), follow('textDocument/definition'), follow('item')];
  const places = new Map<number, Place>();
  for (const { outV = 0, inVs = [] } of edges('contains')) {
    const uri = byId.get(outV)?.uri;
    for (const id of inVs) {
      const start = byId.get(id)?.start;
      if (uri && start) places.set(id, { file: fileURLToPath(uri), line: start.line + 1, column: start.character });
    }
  }
  const files = new Map<string, Map<string, Place[]>>();
  for (const [id, { file, line, column }] of places) {
    const targets = item.get(definition.get(next.get(id)?.inV)?.inV)?.inVs?.flatMap((each) => places.get(each) ?? []);
    const names = files.get(file) ?? new Map<string, Place[]>();
    const key = `${line}:${column}`;
    files.set(file, names.set(key, [...(names.get(key) ?? []), ...(targets ?? [])]));
  }
  return files;
}

export default function rustTruth(folder: string): Truth {
  const dump = execFileSync('rust-analyzer', ['lsif', folder], { encoding: 'utf8', maxBuffer: 2 ** 29 });
  const own = [...readDump(dump)].filter(([file]) => !/^(?:\.\.|target)\//.test(pathIn(folder, file)));
  const lines = new Map(own.map(([file]) => [file, readFileSync(file, 'utf8').split('\n')]));
  const isCallable = ({ file, line, column }: Place): boolean =>
    /\b(?:fn|macro_rules!) +$/.test(lines.get(file)?.[line - 1]?.slice(0, column) ?? '');

  const calls = own.flatMap(([file, names]) =>
    writtenCalls(file, 'utf8', CALL).flatMap(({ name, line, column }): TrueCall[] => {
      const site = { path: pathIn(folder, file), line, name, targets: [] };
      const found = names.get(`${line}:${column}`);
      if (isCallable({ file, line, column })) return [];
      if (!found) return [{ ...site, undecided: 'untyped' }];
      const inside = found.filter((place) => lines.has(place.file));
      const targets = inside.filter(isCallable).map((place) => `${pathIn(folder, place.file)}:${place.line}`);
      if (targets.length > 0) return [{ ...site, targets }];
      // A closure; or a tuple struct or variant, whose construction the dump does not tell from a pattern.
      return inside.length > 0 ? [{ ...site, undecided: 'variable' }] : [];
    }),
  );
  return { files: own.map(([file]) => pathIn(folder, file)), calls };
}
