// For a longer search: GENERATED_RUNS=300 GENERATED_SEED=7 npm test -- src/tools/masked-values
import { mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ownerToken } from '../app/owner-token.js';
import { readEnvironment } from '../platform/environment.js';
import { calls, chatEndpoint, says } from '../testing/chat-endpoint.js';
import { soundQueriesFor, type Vocabulary } from '../testing/generated-queries.js';
import { gitIn } from '../testing/git.js';
import { otherServices } from '../testing/indexed-project.js';
import { localServer, quickRetries } from '../testing/local-server.js';
import { type Files, isolatedVariables, openProject, temporaryFolder, writeFiles } from '../testing/project.js';
import { registryVariables } from '../testing/registries.js';
import { dispatch } from '../registry/dispatch.js';
import { allTools, findTool } from './catalog.js';
import { FEW_PLACES } from './tool-api/search/grep-result.js';

const numRuns = Number(process.env.GENERATED_RUNS ?? 20);
const seed = Number(process.env.GENERATED_SEED ?? 1);

/** They differ in length, in their first character's class, and in whether they are an identifier. */
const SECRETS = ['Zq7Lm2Xw9Rt4', `+Vb3${'Hn8Kd5'.repeat(4)}`];

// The tools' own examples work on these.
const filesWith = (secret: string): Files => ({
  'package.json': '{ "name": "shop" }',
  'README.md': `# Shop\n\ncurl -u ann:${secret} localhost # total\n`,
  'src/keys.ts': `export const apiKey =\n  "${secret}"; export function total() { return apiKey.length; }\n`,
  'src/cart.ts': `import { apiKey, total } from './keys';
export const tenants = { [apiKey]: 'acme' };
export const copy = apiKey;
${'\n'.repeat(6)}/** Signs in with password="${secret}". */
export class Cart {
  total() { return total(); }
}
export function checkout() { const password = '${secret}'; return new Cart().total() + password; }
`,
  'src/settings.py': `PASSWORD = "${secret}"; total = 1\r\ndef save(token="${secret}"): return total\r\n`,
  'src/wide.py': Buffer.from(`\ufeffPASSWORD = "${secret}" # total\n`, 'utf16le'),
  'src/plain.py': 'PASSWORD = read()\ntotal = 2 # as long as others\n',
  'config.yml': `db:\n  password: ${secret}\n  total: 1\n`,
  'package-lock.json': `{ "password": "${secret}", "total": 1 }`,
  '.hidden/run.sh': `mysql -p${secret} total\n`,
  'ignored.ts': `export const secret = "${secret}"; total();\n`,
  '.gitignore': 'ignored.ts\n',
  // A binary file's size is the disk's.
  'dump.bin': `\0\0\0\npassword="${secret.slice(0, 12)}" total\n`,
});

const escaped = (text: string) => text.replace('+', '\\+');
const PREFIXES = SECRETS.flatMap((secret) => [1, 4, 8, 99].map((length) => secret.slice(0, length)));
const PATTERNS = [
  ...PREFIXES.flatMap((prefix) => [prefix, `PASSWORD = "${escaped(prefix)}`]),
  ...['PASSWORD = "[^Z]', '= "\\w', '"\\b', '-p\\b', '-p', '".{12}"', '^.{27,40}$', '(?<=")(?!Z).', '=\\s+"[^+]', '.'],
  ...['total', 'password.*total', 'REDACTED'],
];
const PATHS = [...Object.keys(filesWith('')), '.', 'src'];
const SYMBOLS = ['apiKey', 'tenants', 'copy', 'total', 'Cart', 'checkout', 'PASSWORD', 'save'];
const VOCABULARY: Vocabulary = [
  [/^(?!.*pattern).*(path|uri)/i, PATHS],
  [/source/i, ['app']],
  [/identifier/i, ['app::src/keys.ts', 'app::src/keys.ts::apiKey', 'app::src/cart.ts::checkout', 'app::config.yml']],
  [/^pattern|query|question|string|keyword/i, PATTERNS],
  [/symbol|^name/i, [...SYMBOLS, SECRETS[0]]],
  [/file_?pattern|clude|paths/i, ['*.ts', 'src/**']],
  [/^(query|sql|statement)$/, ['SELECT * FROM files ORDER BY bytes', 'SELECT * FROM symbols']],
  [/diff/, ['working', 'HEAD']],
  [/^(type|extensions?)$/, ['ts', 'py']],
  [/encoding/, ['utf-16le', 'latin1']],
  [/size/i, ['35', '40', '50', '60']],
];

/** What one generated query in many would hit. */
const POINTED: Record<string, object[]> = {
  localSearchCode: PATTERNS.flatMap((pattern, at) => [
    { pattern },
    {
      pattern,
      ...[{ wholeWord: true }, { invertMatch: true }, { multiline: true }, { filesWithoutMatch: true }][at % 4],
    },
    { pattern, hidden: true, noIgnore: true, binaryFiles: 'text', countMatches: at % 2 === 0 },
  ]),
  grep_search: PATTERNS.flatMap((query) => [{ query }, { query, regex: true }]),
  localGetFileContent: PATTERNS.map((matchString) => ({
    path: 'src/settings.py',
    matchString,
    matchStringIsRegex: true,
  })),
  find_pattern: [
    ...SECRETS.map((secret) => ({ pattern: `"${secret}"` })),
    ...['PASSWORD = $A', 'const $A = $B', '"$A"', 'def $F($$$): $$$'].map((pattern) => ({ pattern })),
  ],
  lspHover: ['tenants', 'copy', 'Cart'].map((symbolName, at) => ({
    uri: 'src/cart.ts',
    symbolName,
    lineHint: [2, 3, 11][at],
  })),
  lspGotoDefinition: [{ uri: 'src/cart.ts', symbolName: 'total', lineHint: 1 }],
  query_artifact_metadata: [{ query: 'SELECT path, bytes FROM files' }],
};

/** Clocks, and the ids of commits. */
const INCIDENTAL = /\d{4}-\d\d-\d\dT[\d:.]+Z|"\w*(?:Ms|At|econds)":[\d.]+|\b[\d.]+ ?m?s\b|(?<=\b|\\n)[\da-f]{7,40}\b/g;

async function openTwins() {
  const outside = await localServer(() => ({ status: 404, body: { message: 'Not Found' } }));
  // Its answer is all that the tools told it.
  const { baseUrl } = await chatEndpoint(({ messages }) =>
    messages.at(-1).role === 'tool' ? says(messages.at(-1).content) : calls('grep_search', { query: PREFIXES[1] }),
  );
  const variables = {
    ...registryVariables({}),
    NPM_CONFIG_REGISTRY: outside.url,
    PIP_INDEX_URL: `${outside.url}/simple`,
    GITHUB_API_URL: `${outside.url}/api/v3`,
    GITHUB_TOKEN: 'token',
  };
  const config = { ...quickRetries, chat: { baseUrl, model: 'stand-in' } };
  return SECRETS.map((secret) => {
    const project = openProject(filesWith(secret), { config, variables });
    const { git, commit } = gitIn(project.root);
    git('init', '--quiet', '--initial-branch=main');
    commit();
    project.write({
      'src/keys.ts': readFileSync(join(project.root, 'src/keys.ts'), 'utf8').replace('length', 'at(0)'),
    });
    for (const path of readdirSync(project.root, { recursive: true }) as string[])
      if (!path.startsWith('.git/')) utimesSync(join(project.root, path), 1e9, 1e9);
    const { environment } = project.services;
    const reply = async (name: string, query: object) => {
      const { data, hints } = await project.call(name, query);
      return JSON.stringify([data, hints, await project.text(name, query)])
        .replaceAll(dirname(project.root), '')
        .replaceAll(environment.configFolder, '')
        .replace(INCIDENTAL, '');
    };
    return { ...project, reply };
  });
}

test.each(allTools)(
  '$name gives the same reply on two trees that differ only in masked values',
  async (tool) => {
    const [one, other] = await openTwins();
    const generated = fc.sample(soundQueriesFor(tool, VOCABULARY), { numRuns, seed });
    // The first searches run without an index, and the rest with one.
    const queries = [...(POINTED[tool.name] ?? []), ...generated];
    for (const [at, query] of queries.entries()) {
      if (at === (POINTED[tool.name] ? 1 : 0)) for (const twin of [one!, other!]) await twin.call('smart_index');
      expect(await one!.reply(tool.name, query), JSON.stringify(query)).toBe(await other!.reply(tool.name, query));
    }
  },
  120_000 + numRuns * 1000,
);

test('with no index, a search still finds what matches only once it is masked', async () => {
  for (const pattern of ['PASSWORD = "[^Z]', '^.{32}; total', '(?<=D = ")(?!Z).']) {
    const { call } = openProject(filesWith(SECRETS[0]!));
    const { data } = await call('localSearchCode', { pattern, caseSensitive: true, include: ['settings.py'] });
    expect(data.files.map(({ matches }: any) => matches[0].value)).toEqual([
      'PASSWORD = "[REDACTED-PASSWORD]"; total = 1',
    ]);
  }
});

test('a match in a lock file is shown alike before and after indexing', async () => {
  const { call, text } = openProject({ 'package-lock.json': '{ "total": 1 }' });
  const before = await text('grep_search', { query: 'total' });
  await call('smart_index');
  expect(await text('grep_search', { query: 'total' })).toBe(before);
  expect(before).not.toContain('in total');
});

test('a right guess finds nothing, the mark is not searched, and a column counts the text as it is shown', async () => {
  const { call } = openProject(filesWith(SECRETS[0]!));
  for (const pattern of ['^PASSWORD = "Zq7L', 'REDACTED'])
    expect((await call('localSearchCode', { pattern })).data.totalMatches).toBe(0);
  expect((await call('localGetFileContent', { path: 'src/settings.py', matchString: 'Zq7L' })).data.errorCode).toBe(
    'noMatches',
  );
  const [{ value, column }] = (await call('localSearchCode', { pattern: 'total', path: 'src/settings.py' })).data
    .files[0].matches;
  expect(value.slice(column)).toBe('total = 1');
});

test('a search over many places counts masked text too', async () => {
  const paths = Array.from({ length: FEW_PLACES + 1 }, (_, at) => `part${at}`);
  const { call } = openProject(Object.fromEntries(paths.map((path) => [`${path}/a.py`, `PASSWORD = "${SECRETS[0]}"`])));
  const linesOf = async (query: string) =>
    (await call('grep_search', { query, paths, regex: true })).data.results.map(
      ({ matches }: any) => matches[0].lineText,
    );
  expect(await linesOf('= "Zq7')).toEqual([]);
  expect(await linesOf('= "[^Z]')).toEqual(paths.map(() => 'PASSWORD = "[REDACTED-PASSWORD]"'));
});

test('a hover shows a secret neither as a key nor as a type', async () => {
  const { text } = openProject(filesWith(SECRETS[0]!));
  const hover = await text('lspHover', { uri: 'src/cart.ts', symbolName: 'tenants', lineHint: 2 });
  expect(hover).toMatch(/const tenants: \{\s+"\[REDACTED-SECRET\]": string/);
});

test("the owner's token is refused where the config folder is behind a link, and a root holds the real one", async () => {
  const root = temporaryFolder({ 'a.txt': 'text' });
  const link = join(temporaryFolder(), 'config');
  mkdirSync(join(root, 'real'));
  symlinkSync(join(root, 'real'), link, 'junction');
  const variables = isolatedVariables({ variables: { CODE_RESEARCH_HOME: link } });
  const token = ownerToken(readEnvironment(variables));
  writeFiles(link, { 'server.json': `{ "note": "${token}" }` });
  const context = { services: otherServices(root, variables), caller: { isOwner: false }, form: 'data' as const };
  for (const path of ['real/owner-token', 'real/server.json'])
    expect((await dispatch(findTool('localGetFileContent')!, { path }, context)).data).toMatchObject({
      error: expect.stringContaining('may hold credentials'),
    });
  const search = await dispatch(findTool('localSearchCode')!, { pattern: token, noIgnore: true }, context);
  expect(search.data).toMatchObject({ totalMatches: 0 });
});

test('a folder that is named like a file of credentials is searched, listed and indexed', async () => {
  const folders = ['app/api/secrets/rotate-key', 'Acme.Key'];
  const { text } = openProject({
    'lib.ts': 'export function rotate() {}',
    [`${folders[0]}/route.ts`]: "import { rotate } from '../../../../lib';\nrotate();",
    [`${folders[1]}/main.ts`]: "import { rotate } from '../lib';\nrotate();",
  });
  for (const folder of folders) {
    expect(await text('grep_search', { query: 'rotate()' })).toContain(folder);
    expect(await text('smart_callers', { symbol_name: 'rotate' })).toContain(folder);
    expect(await text('localViewStructure', { path: folder })).toContain('.ts');
  }
});
