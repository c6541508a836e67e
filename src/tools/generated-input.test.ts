// For a longer search: GENERATED_RUNS=2000 GENERATED_SEED=7 npm test -- src/tools/generated-input
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHARS_PER_TOKEN, MAX_TOKENS } from '../registry/budget.js';
import { queriesFor, type Vocabulary } from '../testing/generated-queries.js';
import { gitIn } from '../testing/git.js';
import { localServer, quickRetries } from '../testing/local-server.js';
import { temporaryFolder, writeFiles } from '../testing/project.js';
import { npmPages, registryVariables, serveRegistry } from '../testing/registries.js';
import { serveProject } from '../testing/server.js';
import { allTools } from './catalog.js';

const numRuns = Number(process.env.GENERATED_RUNS ?? 40);
const seed = Number(process.env.GENERATED_SEED ?? 1);

/** An answer, or a refusal of the caller's mistake. */
const FITTING_STATUSES = [200, 400, 403, 404, 413];
const ENVELOPE_CHARS = 1000;

// The tools' own examples work on these.
const CART = `import { Store } from './store';\n${'\n'.repeat(8)}/** A retry delay. */
export class Cart {
  total() { return new Store().save(); }
}
export function checkout(retryDelayMs: number) { return new Cart().total() + retryDelayMs; }
`;
const FILES = {
  'README.md': `# Shop\n\nHow a failed request is retried.\n${'a'.repeat(3000)}!\n`,
  'package.json': '{ "name": "shop" }',
  'src/cart.ts': CART,
  'src/cart.test.ts': "import { checkout } from './cart';\ncheckout(1);\n",
  'src/store.ts':
    'export class Store { save() { return 1; } }\nexport class Disk extends Store { save() { return 2; } }',
  'src/server.ts': `import express from 'express';
import { checkout } from './cart';
express().post('/carts/:id', () => checkout(Number(process.env.DELAY)));
function forgotten() {}
`,
  'src/empty.ts': '',
  [`src/${'a'.repeat(200)} [é].txt`]: 'total',
  'logo.png': Uint8Array.of(137, 0, 0, 0, 1),
};

function vocabularyOf(github: string): Vocabulary {
  const identifiers = ['src/cart.ts::Cart.total', 'src/cart.ts', 'src'].map((place) => `app::${place}`);
  return [
    [/path|uri|prefix|dir/i, [...Object.keys(FILES), '', '.', 'src', 'gone.ts', 'app', 'npm:express', ...identifiers]],
    [/source/i, ['app', 'gone', 'npm:express', 'github:expressjs/express']],
    [/identifier/i, identifiers],
    [/symbol|query|question|pattern|string|keyword|also/i, ['total', 'Cart.total', 'Store', 'save', 'retry delay']],
    [/pattern|clude|name|paths|regex/i, ['*.ts', 'src/**', '!*.md', 'ca.t']],
    [/^pattern$/, ['$A', 'new $CLASS($$$)', '$A.$B($$$ARGS)', 'function $F($$$) { $$$ }', 'return $A + $A']],
    [/^language$/, ['ts', 'python', 'markdown']],
    [/symbol|question/i, ['POST /carts/:id', 'POST /carts/7', 'DELAY']],
    [
      /^(query|sql|statement)$/,
      ['files', 'symbols', 'imports', 'routes', 'keys'].map((table) => `SELECT * FROM ${table}`),
    ],
    [/diff/, ['working', 'staged', 'HEAD', 'HEAD..main', `${github}/expressjs/express/pull/1`]],
    [/url/i, [`${github}/expressjs/express/pull/1`, `${github}/expressjs/express/issues/1`]],
    [/^(owner|repo|name)$/, ['express', 'express@5.1.0']],
    [/^(type|extensions?)$/, ['ts', 'md']],
    [/encoding/, ['utf-16le', 'latin1']],
    [/within|before$/i, ['7d', '2h']],
    [/size|stars|comments|reactions/i, ['10k', '>5', '1..9']],
    [/created|updated|closed|since|until|-at/, ['2024-01-01', '>2024-01-01']],
  ];
}

/** Every outside service is a stand-in on this machine. */
async function serveShop() {
  const registry = await serveRegistry((url) => npmPages(url, 'express', { '5.1.0': {} }));
  const github = await localServer(({ path }) =>
    path.includes('/search/')
      ? { body: { total_count: 0, incomplete_results: false, items: [] } }
      : { status: 404, body: { message: 'Not Found' } },
  );
  const model = await localServer(() => ({
    body: { choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content: 'In the cart.' } }] },
  }));
  const root = join(temporaryFolder(), 'app');
  writeFiles(root, FILES);
  const server = await serveProject(
    {},
    {
      folders: [root],
      config: { ...quickRetries, chat: { baseUrl: model.url, model: 'stand-in' } },
      variables: {
        ...registryVariables({}),
        NPM_CONFIG_REGISTRY: registry.url,
        PIP_INDEX_URL: `${registry.url}/simple`,
        GITHUB_API_URL: `${github.url}/api/v3`,
        GITHUB_TOKEN: 'token',
      },
    },
  );
  const { git, commit } = gitIn(root);
  git('init', '--quiet', '--initial-branch=main');
  commit();
  writeFiles(root, { 'src/cart.ts': CART.replace('A retry', 'The retry') });
  commit();
  writeFiles(root, { 'src/cart.ts': CART.replace('+', '-') });
  return { ...server, vocabulary: vocabularyOf(github.url) };
}

const shortened = (_key: string, value: unknown) =>
  (typeof value === 'string' || Array.isArray(value)) && value.length > 60
    ? `${value.slice(0, 30)}...${value.slice(-20)} (${value.length})`
    : value;

test.each(allTools)(
  '$name answers or refuses any generated query',
  async (tool) => {
    const { send, vocabulary } = await serveShop();
    const queries = fc.sample(fc.tuple(queriesFor(tool, vocabulary), fc.constantFrom('json', 'text')), {
      numRuns,
      seed,
    });
    const faults: string[] = [];
    let answered = 0;
    for (const [body, format] of queries) {
      const { status = 0, text } = await send(`/tools/call/${tool.name}?format=${format}`, { body });
      if (status === 200) answered++;
      if (FITTING_STATUSES.includes(status) && text.length <= MAX_TOKENS * CHARS_PER_TOKEN + ENVELOPE_CHARS) continue;
      faults.push(`${status} for ${JSON.stringify(body, shortened)}: ${text.slice(0, 200)} (${text.length})`);
    }
    expect(faults).toEqual([]);
    // Or the queries never get past validation. GitHub's stand-in has no repository.
    if (!/github/i.test(tool.name)) expect(answered).toBeGreaterThan(0);
  },
  60_000 + numRuns * 200,
);
