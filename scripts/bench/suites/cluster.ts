// Searches over every repository of a cluster, the size of its indices, and a push of one changed file.
//   --corpora <checkouts> [--set pushed=yes], with CODE_RESEARCH_CLUSTER_URL and a CODE_RESEARCH_CLUSTER_PREFIX of its own
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ClusterStatus } from '../../../src/cluster/status.js';
import { roleOfPath } from '../../../src/files/roles.js';
import { splitWords } from '../../../src/syntax/terms/words.js';
import { type Product, startProduct } from '../product.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';

const ALL = { data_sources: ['cluster:*'] };
const CALLS = 30;
/** The nodes compile their code on the first calls. */
const WARM_UPS = 30;
const DECLARED = /\b(?:def|func|function|fn|fun|void|class) +(\w{14,})/;
const RARE_FILES = 20;

const git = (cwd: string, ...args: string[]): string =>
  execFileSync('git', args, { cwd, encoding: 'utf8', maxBuffer: Infinity });
const sourcesIn = (folder: string): string[] =>
  git(folder, 'ls-files', '-z')
    .split('\0')
    .filter((path) => /\.(ts|py|go|rs|java|kt|cs|rb|php|cpp|scala)$/.test(path) && roleOfPath(path) === 'source');

/** Long names that files declare, picked at random from each repository in turn, so that none is asked twice. */
function* declaredNames(folders: string[]): Generator<string, never> {
  const files = folders
    .map((folder) => sourcesIn(folder).map((path) => join(folder, path)))
    .filter(({ length }) => length > 0);
  const seen = new Set<string>();
  for (let turn = 0; ; turn++) {
    const own = files[turn % files.length]!;
    const name = DECLARED.exec(readFileSync(own[Math.floor(Math.random() * own.length)]!, 'utf8'))?.[1];
    if (name && seen.size < seen.add(name).size) yield name;
  }
}

async function pushTimes(product: Product, name: string, folder: string): Promise<number[]> {
  const copy = mkdtempSync(join(tmpdir(), 'bench-push-'));
  try {
    git(copy, 'clone', '--quiet', '--shared', folder, '.');
    product.cli('cluster', 'push', copy, '--name', name);
    const times: number[] = [];
    for (const path of sourcesIn(copy).slice(0, 5)) {
      appendFileSync(join(copy, path), '\n'.repeat(1 + Math.floor(Math.random() * 1000)));
      git(
        copy,
        '-c',
        'user.name=bench',
        '-c',
        'user.email=bench@example.test',
        'commit',
        '--quiet',
        '--all',
        '-m',
        'Edit',
      );
      times.push(await timeMs(() => product.cli('cluster', 'push', copy, '--name', name)));
    }
    return times;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}

export default async function* cluster({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  if (!process.env.CODE_RESEARCH_CLUSTER_URL || corpora.size === 0) return;
  const product = await startProduct([...corpora.values()][0]!);
  try {
    for (const [name, folder] of settings.has('pushed') ? [] : corpora)
      product.cli('cluster', 'push', folder, '--name', name);
    const { files, sourceBytes, storedBytes }: ClusterStatus = JSON.parse(product.cli('cluster', 'status', '--json'));
    const corpus = `${files} files`;
    yield { measure: 'bytes stored for each byte of text', corpus, unit: '', ours: storedBytes! / sourceBytes! };

    const names = declaredNames([...corpora.values()]);
    const mcp = await product.mcp();
    const question = (name: string): string => `where do we ${splitWords(name).join(' ')}`;
    const channels: [string, (tool: string, query: Record<string, unknown>) => Promise<string> | string][] = [
      ['HTTP', product.text],
      ['MCP', mcp.call],
      ['CLI', (tool, query) => product.cli('call', tool, JSON.stringify(query))],
    ];
    const searches: [string, string, (name: string) => Record<string, unknown>][] = [
      ['ranked search', 'semantic_search', (name) => ({ question: question(name), ...ALL })],
      ['search for a rare name', 'grep_search', (query) => ({ query, ...ALL })],
    ];
    for (const [measure, tool, queryOf] of searches) {
      for (const [channel, call] of channels) {
        const times: number[] = [];
        const warmUps = channel === 'HTTP' ? WARM_UPS : 0;
        while (times.length < warmUps + CALLS) {
          const query = queryOf(names.next().value);
          let reply = '';
          const ms = await timeMs(async () => (reply = await call(tool, query)));
          if (tool !== 'grep_search' || Number(/in (\d+) files?/.exec(reply)?.[1]) <= RARE_FILES) times.push(ms);
        }
        for (const [label, share] of [
          ['median', 0.5],
          ['9 in 10', 0.9],
        ] as const)
          yield {
            measure: `${measure}, ${channel}, ${label}`,
            corpus,
            unit: 'ms',
            ours: percentile(times.slice(warmUps), share),
          };
      }
    }
    await mcp.close();
    const peak = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${product.pid}/status`, 'utf8'))![1];
    yield { measure: "the server's peak memory", corpus, unit: 'MB', ours: Number(peak) / 1024 };

    const bySize = [...corpora]
      .map(([name, folder]) => ({ name, folder, size: git(folder, 'ls-files').split('\n').length }))
      .sort((a, b) => a.size - b.size);
    for (const { name, folder, size } of new Set([bySize[bySize.length >> 1]!, bySize.at(-1)!]))
      yield {
        measure: `push of one file, among ${size}`,
        corpus,
        unit: 'ms',
        ours: percentile(await pushTimes(product, name, folder), 0.5),
      };
  } finally {
    await product.stop();
  }
}
