// codegraph's call edges, read from its index and judged by the same truth.
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { groupBy } from '../../../src/platform/collections.js';
import type { TrueCall, Truth } from './truth.js';

/** It gives the line on which a chain of calls starts, so the called name may stand this far below. */
const CHAIN_LINES = 15;

const EDGES = `SELECT s.file_path AS path, e.line, t.name, t.file_path AS file, t.start_line AS first, t.end_line AS last,
    json_extract(e.metadata, '$.refName') AS written
  FROM edges e JOIN nodes s ON s.id = e.source JOIN nodes t ON t.id = e.target
  WHERE e.kind IN ('calls', 'instantiates') AND e.line IS NOT NULL`;

type PeerEdge = {
  path: string;
  line: number;
  name: string;
  file: string;
  first: number;
  last: number;
  written: string | null;
};

/** An edge is right if what it leads to holds a true target of a call of that name. */
export function scorePeer(folder: string, truth: Truth): { precision: number; recall: number } {
  const database = new DatabaseSync(join(folder, '.codegraph', 'codegraph.db'), { readOnly: true });
  const edges = (database.prepare(EDGES).all() as PeerEdge[]).filter(({ path }) => truth.files.includes(path));
  database.close();
  const keyOf = ({ path, line, name }: TrueCall): string => `${path}:${line} ${name}`;
  const byName = groupBy(truth.calls, ({ path, name }) => `${path} ${name}`);
  const found = new Set<string>();
  let [right, wrong] = [0, 0];
  for (const { path, line, name, file, first, last, written } of edges) {
    const names = new Set([name, written ?? name].map((each) => /\w+(?=\W*$)/.exec(each)?.[0]));
    const near = [...names]
      .flatMap((each) => byName.get(`${path} ${each}`) ?? [])
      .filter((call) => call.line >= line && call.line <= line + CHAIN_LINES);
    const isHeld = (target: string): boolean => {
      const at = Number(target.slice(file.length + 1));
      return target.startsWith(`${file}:`) && at >= first && at <= last;
    };
    const meant = near.filter(({ targets }) => targets.some(isHeld));
    const call = meant.find((each) => !found.has(keyOf(each))) ?? meant[0];
    if (call) found.add(keyOf(call));
    if (call) right++;
    else if (!near.some(({ undecided }) => undecided)) wrong++;
  }
  const sites = new Set(truth.calls.filter(({ targets }) => targets.length > 0).map(keyOf));
  return { precision: right / (right + wrong), recall: found.size / sites.size };
}
