import { appendFileSync, readdirSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { BenchInput, Row, Suite } from './suite.js';
import { lineOf, tableOf } from './table.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    corpus: { type: 'string', multiple: true, default: [] },
    corpora: { type: 'string' },
    peers: { type: 'string' },
    'peer-node': { type: 'string', default: process.execPath },
    save: { type: 'string' },
    set: { type: 'string', multiple: true, default: [] },
  },
});

function pairOf(argument: string): [string, string] {
  const at = argument.indexOf('=');
  return at < 0 ? [basename(resolve(argument)), argument] : [argument.slice(0, at), argument.slice(at + 1)];
}

function foldersIn(parent: string): string[] {
  return readdirSync(parent, { withFileTypes: true })
    .filter((entry) => !entry.isFile())
    .map(({ name }) => resolve(parent, name));
}

const suiteNames = readdirSync(new URL('suites', import.meta.url)).map((file) => basename(file, '.ts'));
if (positionals.length === 0 || positionals.some((name) => !suiteNames.includes(name))) {
  console.error(
    'Usage: npm run bench -- <suite>... [--corpus name=folder]... [--corpora folder] [--peers folder]\n' +
      `       [--peer-node path] [--set name=value]... [--save rows.jsonl]\nSuites: ${suiteNames.join(', ')}`,
  );
  process.exit(1);
}

const corpusArguments = [...(values.corpora ? foldersIn(values.corpora) : []), ...values.corpus];
const input: BenchInput = {
  corpora: new Map(corpusArguments.map(pairOf).map(([name, folder]) => [name, resolve(folder)])),
  peersFolder: values.peers && resolve(values.peers),
  peerNode: values['peer-node'],
  settings: new Map(values.set.map(pairOf)),
};

const rows: Row[] = [];
for (const name of positionals) {
  const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite };
  for await (const row of suite(input)) {
    rows.push(row);
    console.error(lineOf(row));
    if (values.save) appendFileSync(values.save, `${JSON.stringify(row)}\n`);
  }
}
console.log(tableOf(rows));
