import { readdirSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import type { BenchInput, Row, Suite } from './suite.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    corpus: { type: 'string', multiple: true, default: [] },
    corpora: { type: 'string' },
    peers: { type: 'string' },
    'peer-node': { type: 'string', default: process.execPath },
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

function formatRow({ measure, corpus = '', unit, ours, peer }: Row): string {
  const figure = (value: number): string => `${Number(value.toPrecision(4))} ${unit}`.trim();
  const beside = peer ? [`${figure(peer.value)} (${peer.name})`, (peer.value / ours).toFixed(2)] : ['', ''];
  return `| ${[measure, corpus, figure(ours), ...beside].join(' | ')} |`;
}

const suiteNames = readdirSync(new URL('suites', import.meta.url)).map((file) => basename(file, '.ts'));
if (positionals.length === 0 || positionals.some((name) => !suiteNames.includes(name))) {
  console.error(
    'Usage: npm run bench -- <suite>... [--corpus name=folder]... [--corpora folder] [--peers folder]\n' +
      `       [--peer-node path] [--set name=value]...\nSuites: ${suiteNames.join(', ')}`,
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

console.log('| Measure | Corpus | Ours | Peer | Peer / ours |\n|---|---|---|---|---|');
for (const name of positionals) {
  const { default: suite } = (await import(`./suites/${name}.ts`)) as { default: Suite };
  for await (const row of suite(input)) console.log(formatRow(row));
}
