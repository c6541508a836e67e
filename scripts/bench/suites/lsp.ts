import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type McpSession, openMcpSession } from '../mcp-session.js';
import { peerLaunch } from '../peers.js';
import { startProduct } from '../product.js';
import { type BenchInput, percentile, type Row, timeMs } from '../suite.js';

type Query = { uri: string; symbolName: string; lineHint: number };
type Find = (query: Query) => Promise<string>;

const at = (uri: string, symbolName: string, lineHint: number): Query => ({ uri, symbolName, lineHint });

const CORE = 'packages/server/src/unstable-core-do-not-import';
const timedQuery = at(`${CORE}/error/TRPCError.ts`, 'getTRPCErrorFromUnknown', 43);
const laterQueries = [
  at(`${CORE}/error/TRPCError.ts`, 'getCauseFromUnknown', 19),
  at(`${CORE}/error/getErrorShape.ts`, 'getErrorShape', 11),
  at(`${CORE}/transformer.ts`, 'getDataTransformer', 70),
  at(`${CORE}/transformer.ts`, 'transformTRPCResponse', 113),
  at(`${CORE}/utils.ts`, 'mergeWithoutOverrides', 10),
  at(`${CORE}/utils.ts`, 'isObject', 31),
  at(`${CORE}/utils.ts`, 'isAsyncIterable', 51),
];

/** One widely used function in a repository of each language, by corpus name. */
const repeatedQueries: Record<string, Query> = {
  zod: at('packages/zod/src/v4/core/util.ts', 'normalizeParams', 509),
  flask: at('src/flask/helpers.py', 'url_for', 200),
  chi: at('context.go', 'URLParam', 10),
  cJSON: at('cJSON.c', 'cJSON_Delete', 253),
  semver: at('src/lib.rs', 'parse', 422),
  gson: at('gson/src/main/java/com/google/gson/internal/GsonTypes.java', 'getRawType', 129),
};

interface Run {
  cold: number;
  later: number;
  found: number;
}

async function measure(find: Find, total: RegExp): Promise<Run> {
  let reply = '';
  const cold = await timeMs(async () => (reply = await find(timedQuery)));
  const later: number[] = [];
  for (const query of laterQueries) later.push(await timeMs(() => find(query)));
  return { cold, later: percentile(later, 0.5), found: Number(total.exec(reply)?.[1]) };
}

async function measureOurs(folder: string): Promise<Run> {
  const product = await startProduct(folder);
  const session = await product.mcp();
  const find: Find = (query) => session.call('lspFindReferences', query);
  return measure(find, /(\d+) references .*\(TypeScript\)/).finally(async () => {
    await session.close();
    await product.stop();
  });
}

function measurePeer(session: McpSession, folder: string): Promise<Run> {
  const find: Find = ({ uri, ...query }) =>
    session.call('lspGetSemantics', { queries: [{ ...query, uri: join(folder, uri), type: 'references' }] });
  return measure(find, /totalReferences"?: ?(\d+)/).finally(session.close);
}

async function* speed(input: BenchInput, folder: string): AsyncIterable<Row> {
  const launch = peerLaunch(input, 'octocode-mcp', [], folder);
  const ours: Run[] = [];
  const peers: Run[] = [];
  for (let run = 0; run < Number(input.settings.get('launches') ?? 5); run++) {
    ours.push(await measureOurs(folder));
    if (launch) peers.push(await measurePeer(await openMcpSession(launch), folder));
  }
  const rows = [
    ['cold', 'References, first call', 'ms'],
    ['later', 'References, warm, a symbol not asked for before', 'ms'],
    ['found', 'References found by the first call', ''],
  ] as const;
  for (const [field, name, unit] of rows) {
    const median = (runs: Run[]): number =>
      percentile(
        runs.map((run) => run[field]),
        0.5,
      );
    yield {
      measure: name,
      corpus: 'trpc',
      unit,
      ours: median(ours),
      peer: launch && { name: 'octocode-mcp', value: median(peers) },
    };
  }
}

interface References {
  engine: string;
  totalReferences: number;
}

/** On a trusted copy, since a server may write into a project and runs its build. */
async function* firstAgainstTenth(corpus: string, folder: string, query: Query): AsyncIterable<Row> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'bench-lsp-')));
  const [copy, home] = [join(scratch, corpus), join(scratch, 'home')];
  mkdirSync(home);
  cpSync(folder, copy, { recursive: true, verbatimSymlinks: true });
  writeFileSync(join(home, 'config.json'), JSON.stringify({ trusted: [copy], lsp: { waitSeconds: 55 } }));
  const product = await startProduct(copy, { home });
  try {
    const answers: References[] = [];
    while (answers.length < 10) {
      // Any change on disk makes the product ask the server again.
      writeFileSync(join(copy, 'asked.txt'), String(answers.length));
      answers.push(await product.data('lspFindReferences', { ...query, referencesPerPage: 500, contextLines: 0 }));
    }
    const [first] = answers as [References];
    yield {
      measure: `References in the first answer of ${first.engine}`,
      corpus,
      unit: '',
      ours: first.totalReferences,
    };
    yield {
      measure: 'Answers equal to the first',
      corpus,
      unit: 'of 10',
      ours: answers.filter((answer) => isDeepStrictEqual(answer, first)).length,
    };
  } finally {
    await product.stop();
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Speed on the corpus `trpc`; repeatability on each corpus of `repeatedQueries`, whose rows name the engine. */
export default async function* lsp(input: BenchInput): AsyncIterable<Row> {
  for (const [corpus, folder] of input.corpora) {
    const query = repeatedQueries[corpus];
    if (corpus === 'trpc') yield* speed(input, folder);
    if (query) yield* firstAgainstTenth(corpus, folder, query);
  }
}
