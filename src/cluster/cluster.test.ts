import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { bundledFile } from '../platform/package-info.js';
import { indexes } from '../snapshot/indexes.js';
import { locate } from '../sources/locate.js';
import { tarball } from '../testing/archives.js';
import { listenForTest, openCli } from '../testing/cli.js';
import { checkout, describeWithNodes, openWithCluster } from '../testing/cluster.js';
import { serveGitHub } from '../testing/github.js';
import { temporaryFolder } from '../testing/project.js';
import type { Cluster } from './client.js';
import { type Content, unsqueezed } from './contents.js';
import { MAX_FILE_BYTES } from './file-records.js';
import { allHeads } from './heads.js';
import { removeRepository } from './sweep.js';

const ALL = { data_sources: ['cluster:*'] };

const money = {
  'package.json': '{"name":"@acme/money","main":"src/index.ts"}',
  'src/index.ts': [
    '/** Turns cents into a price for people. */',
    'export function formatPrice(cents: number) {',
    '  return roundCents(cents) / 100;',
    '}',
    'function roundCents(cents: number) { return Math.round(cents); }',
    '',
  ].join('\n'),
  'src/index.test.ts': "import { formatPrice } from './index';\ntest('formats', () => formatPrice(1));\n",
};
const shop = {
  'package.json': '{"name":"shop","dependencies":{"@acme/money":"1"}}',
  'src/cart.ts':
    "import { formatPrice } from '@acme/money';\nexport function showTotal() {\n  return formatPrice(250);\n}\n",
  'src/orders.ts':
    "export function placeOrder() {\n  return fetch('/api/invoices/7/refunds', { method: 'POST' });\n}\n",
};
const billing = {
  'app.py': [
    'from fastapi import APIRouter, FastAPI',
    'app = FastAPI()',
    'router = APIRouter(prefix="/api/invoices")',
    '@router.post("/{invoice_id}/refunds")',
    'def refund_invoice(invoice_id: int):',
    '    """Pays a customer back after a failed delivery."""',
    '    return invoice_id',
    'app.include_router(router)',
    '',
  ].join('\n'),
};
const decoy = { 'a.ts': 'function formatPrice() {}\nexport function draw() { formatPrice(); }\n' };

/** Many batches, so that a push can be stopped between two. */
const generation = (word: string) =>
  Object.fromEntries(Array.from({ length: 1600 }, (_, at) => [`notes/${at}.txt`, `${word} ${at}\n`]));

async function countOf(cluster: Cluster, index: 'files' | 'contents') {
  await cluster.refresh(index);
  return (await cluster.search(index, [{ size: 0, track_total_hits: true }]))[0]!.hits.total!.value;
}

describeWithNodes('a cluster', 1, (nodes) => {
  const open = (...more: Parameters<typeof openWithCluster> extends [unknown, ...infer Rest] ? Rest : never) =>
    openWithCluster(nodes().urls, ...more);

  describe('one repository', () => {
    test('answers every kind of tool as its checkout does, names its commit, and is not parsed again', async () => {
      const files = { ...money, ...billing, 'wide.txt': Buffer.from('\ufeffformatPrice é\r\n', 'utf16le') };
      const { add, text, services, context } = open(files);
      const { source } = await add('acme/money', files);
      const calls: [string, object, string?][] = [
        ['smart_search', { query: 'price for people' }],
        ['explore', { question: 'How are cents rounded?' }],
        ['smart_callers', { symbol_name: 'roundCents' }],
        ['smart_callees', { symbol_name: 'formatPrice' }],
        ['smart_unfold', { symbol_name: 'POST /api/invoices/{id}/refunds' }],
        ['impact', { symbol_name: 'formatPrice' }],
        ['smart_outline', {}],
        ['grep_search', { query: 'format\\w+|é', regex: true }, 'data_source'],
        ['query_artifact_metadata', { sql: 'SELECT method, pattern, handler FROM routes' }, 'data_source'],
      ];
      // A hint names the source that it leads to.
      const answerOf = (reply: string) => reply.replace(/^.*: \w+ \{.*\}$/gm, '').trim();
      for (const [tool, query, field = 'path'] of calls) {
        const remote = answerOf(await text(tool, { ...query, [field]: 'cluster:acme/money' }));
        expect(remote).toBe(`This is ${source}.\n${answerOf(await text(tool, query))}`);
        expect(remote).not.toContain('Error');
      }
      const { root } = await locate(source, context());
      expect(services.get(indexes).watch(root.path)!.report).toMatchObject({ parsed: 0, reused: 5 });
    });

    test('gives one file without the rest, by either spelling, and keeps nothing of it', async () => {
      const { add, text, call, services } = open();
      const { source } = await add('acme/money', { ...money, 'logo.png': Buffer.alloc(20) });
      expect(await text('read_file', { path: 'cluster:Acme/money/src/index.ts:3-3' })).toContain(
        `${source}::src/index.ts (lines 3-3 of 5)`,
      );
      expect(await text('smart_outline', { file_path: `${source}::src/index.ts` })).toContain('roundCents');
      const fetched = await call('fetch_artifacts', { identifiers: [`${source}::src/index.ts::roundCents`] });
      expect(fetched.data.artifacts[0].content).toContain('Math.round');
      expect(await text('read_file', { path: `${source}::logo.png` })).toBe(
        'Error: The cluster does not hold logo.png, which is binary.',
      );
      expect(await text('read_file', { path: `${source}::src/indx.ts` })).toContain('does not exist');
      const entries = join(services.environment.cacheFolder, 'entries');
      const kept = () => readdirSync(entries, { recursive: true }).filter((path) => String(path).endsWith('index.ts'));
      await vi.waitFor(() => expect(kept()).toEqual([]));
      expect(await text('smart_outline', { path: 'cluster:acme/money/src/' })).toContain('roundCents');
    });

    test('follows a push at once, and says what became of an older commit', async () => {
      const { add, push, text, restart } = open();
      const { folder, write, commit, source } = await add('money', money);
      expect(await text('smart_search', { query: 'roundCents', path: 'cluster:money' })).toContain(
        'function roundCents',
      );
      write({ 'src/tax.ts': 'export function addTax() {}\n' });
      const next = `cluster:money@${commit().slice(0, 12)}`;
      await push('money', folder);
      const reply = await text('smart_outline', { path: 'cluster:money' });
      for (const part of [`This is ${next}.`, 'addTax', 'roundCents']) expect(reply).toContain(part);
      expect(await text('smart_outline', { path: source })).toMatch(
        new RegExp(`^(?![^]*addTax)[^]*moved on to ${next}`),
      );
      await restart();
      expect(await text('smart_outline', { path: source })).toContain(`This is ${next}; the cluster no longer has`);
    });

    test('a mistake is told how to mend it', async () => {
      const { add, text, push } = open();
      expect(await text('semantic_search', { question: 'price', ...ALL })).toContain('It has none yet');
      const { folder } = await add('acme/money', money);
      expect(await text('explore', { question: 'x', path: 'cluster:money' })).toContain(
        'The nearest name is cluster:acme/money.',
      );
      expect(await text('grep_search', { query: 'price', data_sources: ['cluster:pay*'] })).toContain(
        'No repository of the cluster fits',
      );
      expect(await text('smart_outline', { path: 'cluster:*' })).toContain('Name one, as cluster:name');
      expect(await text('read_file', { path: 'cluster:acme/money::../x' })).toContain(
        'leads out of cluster:acme/money',
      );
      expect(await text('history', { path: 'cluster:acme/money', query: 'x' })).toContain('no history');
      expect(await text('grep_search', { query: 'nothing(like', regex: true, ...ALL })).toContain('unclosed group');
      await expect(push('x', temporaryFolder())).rejects.toThrow('not in a git repository');
      await expect(push('x', folder, {}, 'nowhere')).rejects.toThrow('has no commit nowhere');
    });
  });

  describe('all repositories', () => {
    async function openOrganisation(local = {}) {
      const project = open(local);
      const sources: Record<string, string> = {};
      // At once, so that each finds no index.
      const pushes = Object.entries({ money, shop, billing, decoy }).map(async ([name, files]) => {
        sources[name] = (await project.add(name, files)).source;
      });
      await Promise.all(pushes);
      return { ...project, sources };
    }

    test('are ranked, explored and listed together, and with a local source', async () => {
      const { call, text, sources } = await openOrganisation({ 'ship.ts': 'export function failedDelivery() {}\n' });
      const question = 'paying a customer back after a failed delivery';
      const found = await call('semantic_search', { question, data_sources: ['cluster:*', 'app'] });
      expect(found.data).toMatchObject({ filesSearched: 9, repositoriesSearched: 5, absentWords: [] });
      expect(found.data.results.slice(0, 2).map(({ identifier }: any) => identifier)).toEqual([
        `${sources.billing}::app.py::refund_invoice`,
        'app::ship.ts::failedDelivery',
      ]);
      const filtered = await call('semantic_search', {
        question: 'formatPrice',
        paths: ['cluster:shop::src/'],
        extensions: ['ts'],
        ...ALL,
      });
      expect(filtered.data).toMatchObject({
        filesSearched: 2,
        results: [{ identifier: `${sources.shop}::src/cart.ts::showTotal` }, ...filtered.data.results.slice(1)],
      });
      expect(await text('smart_search', { query: 'roundCents', path: 'cluster:mon*' })).toContain(
        `${sources.money}::src/index.ts:5 function roundCents`,
      );
      const explored = await text('explore', { question, path: 'cluster:*' });
      for (const part of [sources.billing!, 'return invoice_id']) expect(explored).toContain(part);
      expect(await text('query_artifact_metadata', { sql: 'SELECT pattern FROM routes', ...ALL })).toContain(
        '/api/invoices/{invoice_id}/refunds',
      );
      expect(await text('get_data_sources')).toMatch(
        /^cluster:\* - 4 repositories\ncluster:billing - 1 file at \w{12}$/m,
      );
      expect(await text('get_data_sources', { query: question })).toMatch(
        /^cluster:billing .*\n {2}\(app.py matches\)/m,
      );
    });

    test('tell who calls a function or a route, and leave namesakes out', async () => {
      const { text, sources } = await openOrganisation(money);
      const use = `${sources.shop}::src/cart.ts:3 showTotal`;
      const callers = await text('smart_callers', { symbol_name: 'formatPrice', path: 'cluster:*' });
      for (const part of [`formatPrice of ${sources.money}`, use, `Also in ${sources.decoy}`])
        expect(callers).toContain(part);
      expect(callers).not.toContain('draw');
      expect(
        await text('smart_callers', { symbol_name: 'formatPrice', file_path: 'src/index.ts', path: 'cluster:*' }),
      ).toContain(use);
      expect(
        await text('impact', { symbol_name: `${sources.money}::src/index.ts::formatPrice`, path: 'cluster:*' }),
      ).toContain(`${sources.shop}::src/cart.ts`);
      for (const symbol_name of ['POST /api/invoices/{id}/refunds', 'refund_invoice'])
        expect(await text('smart_callers', { symbol_name, path: 'cluster:*' })).toContain(
          `${sources.shop}::src/orders.ts:2 placeOrder`,
        );
      expect(await text('smart_callers', { symbol_name: 'nowhere', path: 'cluster:*' })).toContain(
        'No repository of cluster:* defines nowhere',
      );
    });

    test('a text search finds what a local one does', async () => {
      const word = fc.constantFrom(
        'retryDelay',
        'RETRY_DELAY_MS',
        'delayed',
        'ſtate',
        'state',
        'a.b',
        '重试',
        'id',
        'é',
        '(',
        '\n',
        '\r\n',
        ' ',
      );
      const line = fc.array(word, { maxLength: 6 }).map((words) => words.join(''));
      const paths = [
        'a.ts',
        'lib/b.py',
        'lib/retryDelay.md',
        'libs/c.txt',
        '.github/d.yml',
        'odd [1] ü.ts',
        'yarn.lock',
        'x.ts/e.go',
      ];
      const texts = fc.sample(fc.array(line, { minLength: 1, maxLength: 5 }), { seed: 3, numRuns: paths.length });
      const files = {
        ...Object.fromEntries(paths.map((path, at) => [path, texts[at]!.join('\n')])),
        '.ignore': 'hidden/\n',
        'hidden/f.ts': 'retryDelay',
        'latin.txt': Buffer.from('é retryDelay', 'latin1'),
      };
      const { add, call } = open(files);
      await add('all', files);
      const regex = fc.tuple(
        fc.constantFrom('', '(?i)'),
        fc.constantFrom('retry_?delay', '\\bstate', 'delay(ed|_MS)', 'DELAY|重试', '^id', 'a\\.b.*retryDelay'),
      );
      const query = fc.oneof(
        fc.record({
          query: fc
            .array(word, { minLength: 1, maxLength: 2 })
            .map((words) => words.join(''))
            .filter((each) => !!each.trim()),
        }),
        fc.record({ query: regex.map((parts) => parts.join('')), regex: fc.constant(true) }),
      );
      const filter = fc.constantFrom(
        {},
        { paths: ['lib'] },
        { paths: ['lib/'] },
        { paths: ['**/*.ts'] },
        { extensions: ['py', 'md'] },
        { exclude_markdown: true },
      );
      const matches = async (fields: object) =>
        (await call('grep_search', fields)).data.results
          .map(({ path, matchCount, matches }: any) => ({
            path,
            matchCount,
            lines: matches.map((each: any) => [each.lineNumber, each.lineText, each.symbol]),
          }))
          .sort((a: any, b: any) => (a.path < b.path ? -1 : 1));
      await fc.assert(
        fc.asyncProperty(query, filter, async (asked, more) => {
          expect(await matches({ ...asked, ...more, ...ALL })).toEqual(await matches({ ...asked, ...more }));
        }),
        { seed: 5, numRuns: 80 },
      );
    });

    test('replaced files take no place of a live one, and are not counted', async () => {
      const { add, push, call } = open();
      const versionOf = (text: string) =>
        Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`${at}.ts`, `${text} // ${at}\n`]));
      const { folder, write, commit } = await add('notes', versionOf('function refund() { refund(); refund(); }'));
      write({ ...versionOf('function other() {}'), 'last.ts': 'function payBack() {\n  log(1, 2, 3, "refund");\n}\n' });
      commit();
      await push('notes', folder);
      const { data } = await call('semantic_search', { question: 'refund', ...ALL });
      expect(data).toMatchObject({ filesSearched: 151, results: [{ path: 'last.ts' }] });
    });

    test('explore gives leads in a repository that it cannot fetch', async () => {
      const { add, text } = open({}, { config: { remoteSources: { maxFiles: 2 } } });
      const { source } = await add('money', money);
      const reply = await text('explore', { question: 'How are cents rounded?', path: 'cluster:*' });
      for (const part of [`${source}::src/index.ts:5`, `Only leads are given for ${source}`])
        expect(reply).toContain(part);
    });

    test('any question gets an answer, or a refusal that is no fault of the cluster', async () => {
      const { call } = await openOrganisation();
      const long = (part: string) => Array.from({ length: 900 }, (_, at) => `${part}${at.toString(26)}`);
      const text = fc.oneof(
        fc.string({ unit: 'binary' }),
        fc.string(),
        fc.constantFrom(long('word').join('|'), long('price').join(' '), 'price'),
      );
      const list = fc.oneof(
        fc.array(text, { maxLength: 2 }),
        fc.constant(long('*.e')),
        fc.constant(long('a/*.e').slice(0, 100)),
      );
      const query = fc.oneof(
        fc.tuple(
          fc.constant('grep_search'),
          fc.record({ query: text, regex: fc.boolean(), paths: list, data_sources: fc.constant(['cluster:*']) }),
        ),
        fc.tuple(
          fc.constant('semantic_search'),
          fc.record({ question: text, extensions: list, data_sources: fc.constant(['cluster:*']) }),
        ),
        fc.tuple(
          fc.constantFrom('smart_search'),
          fc.record({ query: text, file_pattern: text, path: fc.constant('cluster:*') }),
        ),
        fc.tuple(fc.constant('smart_callers'), fc.record({ symbol_name: text, path: fc.constant('cluster:*') })),
        fc.tuple(
          fc.constant('read_file'),
          fc.record({
            path: fc
              .tuple(fc.constantFrom('cluster:', 'cluster:shop::', 'cluster:shop/'), text)
              .map((parts) => parts.join('')),
          }),
        ),
      );
      await fc.assert(
        fc.asyncProperty(query, async ([tool, fields]) => {
          const { errorKind, message } = await call(tool, fields);
          expect([undefined, 'invalid', 'not_found', 'too_large', 'forbidden'], message).toContain(errorKind);
        }),
        { seed: 2, numRuns: 200, endOnFailure: true },
      );
    });

    test('a search that could not read every candidate says so, and is never "no matches"', async () => {
      const { add, text } = open();
      await add('one', { ...generation('first'), 'huge.txt': 'x\n'.repeat(MAX_FILE_BYTES / 2 + 1) });
      await add('two', generation('first'));
      expect(await text('grep_search', { query: 'first', ...ALL })).toContain(
        'Cut short: 1200 more files of cluster:* may match',
      );
      expect(await text('grep_search', { query: '#', ...ALL })).toMatch(
        /^Error: .*the answer is unknown.*a word of 4 or more/,
      );
      expect(await text('grep_search', { query: 'second', ...ALL })).toMatch(
        /^No matches in 2 repositories[^]*Not searched: 1 file over 8 MiB/,
      );
    });
  });

  describe('a push', () => {
    test('sends only the texts that the cluster lacks', async () => {
      const { push, holders } = open();
      const { folder, write, commit, git } = checkout({ ...money, 'copy.ts': money['src/index.ts'] });
      expect(await push('money', folder)).toMatchObject({ changedFiles: 4, sentFiles: 3 });
      expect(await push('money', folder)).toMatchObject({ changedFiles: 0, sentFiles: 0 });
      expect(await push('fork', folder)).toMatchObject({ changedFiles: 4, sentFiles: 0 });
      git('mv', 'copy.ts', 'moved.ts');
      git('rm', 'src/index.ts');
      write({ 'new.ts': 'roundCents(1);\n' });
      const source = `cluster:money@${commit().slice(0, 12)}`;
      expect(await push('money', folder)).toMatchObject({
        changedFiles: 2,
        sentFiles: 1,
        sentBytes: 15,
        commit: { files: 4 },
      });
      expect(await holders('roundCents', { data_sources: ['cluster:m*'] })).toEqual([
        `${source}::moved.ts`,
        `${source}::new.ts`,
      ]);
      expect(await push('part', join(folder, 'src'), {}, 'HEAD~1')).toMatchObject({
        sentFiles: 0,
        commit: { files: 2 },
      });
    });

    test('takes a repository from GitHub', async () => {
      const sha = 'a'.repeat(40);
      const github = await serveGitHub({
        '/repos/{owner}/{repo}/commits/{ref}': { body: sha, headers: { 'content-type': 'application/vnd.github.sha' } },
        '/repos/{owner}/{repo}/git/trees/{tree_sha}': { body: { sha, truncated: false, tree: [] } },
        '/repos/{owner}/{repo}/tarball/{ref}': {
          status: 302,
          headers: { location: '/api/v3/repos/acme/pump/contents/archive' },
        },
        '/repos/{owner}/{repo}/contents/{path}': {
          body: tarball({ 'pump/a.ts': 'primePump();', 'pump/.env': 'KEY=k9x' }),
        },
      });
      const { push, holders } = open({}, { variables: github.variables });
      expect(await push('pump', 'github:acme/pump', { warn() {} })).toMatchObject({ withheld: ['.env'], sentFiles: 1 });
      expect(await holders('primePump')).toEqual(['cluster:pump@aaaaaaaaaaaa::a.ts']);
    });

    test('lets no secret, withheld file or uncommitted text leave the machine', async () => {
      const token = `ghp_${'Zq81xW4vNc'.repeat(3)}Zq81xW`;
      const secrets = [
        token,
        'hT7pQ2vLx9Rb',
        'nB4kW8sYd2Mz',
        'uF6gJ3cXa5Ve',
        'wD9mK1rZt7Hy',
        'eP5nC8qLs4Gu',
        'yR2bV6jTf9Ko',
        'iM3xS7wNh1Ca',
      ];
      const [, password, inCell, wide, withheld, untracked, edited, linked] = secrets;
      const cells = [{ cell_type: 'code', source: [`password = "${inCell}"\n`, 'visibleWord = 1'] }];
      const { folder, write, commit, git } = checkout({
        'a.ts': `export function visibleWord(key = '${token}') {\n  const password = '${password}';\n}\n`,
        'b.ipynb': JSON.stringify({ cells, metadata: {}, nbformat: 4 }, null, 1),
        'c.ini': Buffer.from(`\ufeffpassword=${wide}\r\n`, 'utf16le'),
        '.env': withheld!,
        [`${token}.txt`]: 'named for a token',
      });
      symlinkSync(join(temporaryFolder({ outside: linked! }), 'outside'), join(folder, 'link.txt'));
      commit();
      write({ 'untracked.txt': untracked!, 'a.ts': edited! });

      let sent = '';
      const front = await relay(nodes().urls[0]!, (bytes) => (sent += bytes));
      const { push, cluster } = openWithCluster(
        [front.url],
        {},
        { variables: { CODE_RESEARCH_CLUSTER_CA: front.caFile } },
      );
      expect((await push('app', folder)).withheld).toHaveLength(2);
      await cluster().refresh('contents');
      const contents = (await cluster().search('contents', [{}]))[0]!.hits.hits.map(
        ({ _source }) => _source as Content,
      );
      const facts = JSON.stringify(
        contents.flatMap(({ outline, uses }) => [outline, uses].flatMap((each) => (each ? unsqueezed(each) : []))),
      );
      for (const held of [sent, facts]) expect(held).toContain('visibleWord');
      for (const secret of [...secrets, git('rev-parse', 'HEAD:a.ts')]) expect(sent + facts).not.toContain(secret);

      // Terms and grams are hashes, so they are shown clean by being the same for other secrets.
      const twin = checkout({
        'a.ts': git('show', 'HEAD:a.ts').replace(password!, edited!).replace('Zq81', 'Ab12') + '\n',
      });
      const fieldsIn = (text: string) => /"path":"a\.ts","content".*/.exec(text)![0];
      const before = fieldsIn(sent);
      sent = '';
      await push('twin', twin.folder);
      expect(fieldsIn(sent)).toBe(before);
    });

    test('that is killed changes nothing for readers, and the next one sends only the rest', async () => {
      const { add, push, text, variables, cluster } = open();
      const { folder, write, commit } = await add('notes', generation('first'));
      write(generation('second'));
      commit();
      const { variables: own } = await openCli({}, { variables });
      // The push's connection stalls once it has written some contents.
      let writes = 0;
      const front = await relay(
        nodes().urls[0]!,
        () => {},
        (path) => path.includes('-contents/_bulk') && ++writes > 5,
      );
      const env = { ...own, CODE_RESEARCH_CLUSTER_URL: front.url, CODE_RESEARCH_CLUSTER_CA: front.caFile };
      const child = spawn(
        process.execPath,
        [bundledFile('code-research.js'), 'cluster', 'push', folder, '--name', 'notes'],
        { env },
      );
      onTestFinished(() => void child.kill());
      await vi.waitFor(async () => expect(await countOf(cluster(), 'contents')).toBeGreaterThan(1600), {
        timeout: 120_000,
        interval: 200,
      });
      child.kill('SIGKILL');
      await once(child, 'exit');

      expect(await countOf(cluster(), 'files')).toBeGreaterThan(1600);
      const totalOf = async (query: string, data_source = 'cluster:*') =>
        /^\d+(?= matching)|^No matches/m.exec(await text('grep_search', { query, data_source }))?.[0];
      expect([await totalOf('first'), await totalOf('second'), await totalOf('second', 'cluster:notes')]).toEqual([
        '1600',
        'No matches',
        'No matches',
      ]);
      expect((await push('notes', folder)).sentFiles).toBeLessThan(1600);
      expect([await totalOf('first'), await totalOf('second')]).toEqual(['No matches', '1600']);
      expect([await countOf(cluster(), 'files'), await countOf(cluster(), 'contents')]).toEqual([3200, 3200]);
    });

    test('beside others and beside readers never shows a mix of commits', async () => {
      const { add, push, call, cluster } = open();
      const paths = Array.from({ length: 12 }, (_, at) => `${at}.txt`);
      const versionOf = (round: number) =>
        Object.fromEntries(paths.map((path, at) => [path, `marker ${at % (round + 2) ? 0 : round}\n`]));
      const { folder, write, commit, first } = await add('notes', versionOf(0));
      const versions = new Map([[first.slice(0, 12), versionOf(0)]]);
      for (let round = 1; round <= 6; round++) {
        write(versionOf(round));
        versions.set(commit().slice(0, 12), versionOf(round));
      }
      const expectOneCommit = async (data_source: string) => {
        const { results } = (await call('grep_search', { query: 'marker', data_source })).data;
        const sha = /@(\w+)::/.exec(results[0].identifier)![1]!;
        expect(Object.fromEntries(results.map(({ path, matches }: any) => [path, `${matches[0].lineText}\n`]))).toEqual(
          versions.get(sha),
        );
        return sha;
      };
      let isPushing = true;
      const readers = ['cluster:*', 'cluster:notes'].map(async (source) => {
        while (isPushing) await expectOneCommit(source);
      });
      const pushes = async () => {
        for (let round = 0; round < 3; round++)
          await Promise.all([...versions.keys()].map((sha) => push('notes', folder, {}, sha)));
      };
      await Promise.all([pushes().finally(() => (isPushing = false)), ...readers]);
      const [head] = await allHeads(cluster());
      expect(head!.current).toMatchObject({
        push: head!.lastPush,
        sha: expect.stringContaining(await expectOneCommit('cluster:*')),
      });
    });

    test('deletes replaced files after a while, and a removal deletes all that no other repository has', async () => {
      const { add, push, cluster, holders } = open();
      const { folder, write, commit } = await add('one', { 'shared.txt': 'common', 'own.txt': 'before' });
      const { source } = await add('two', { 'shared.txt': 'common' });
      write({ 'own.txt': 'after' });
      commit();
      await push('one', folder);
      const counts = async () => [await countOf(cluster(), 'files'), await countOf(cluster(), 'contents')];
      expect(await counts()).toEqual([4, 3]);
      vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 11 * 60_000 });
      onTestFinished(() => void vi.useRealTimers());
      await push('one', folder);
      expect(await counts()).toEqual([3, 2]);
      expect(await removeRepository(cluster(), 'one')).toBe(true);
      expect(await counts()).toEqual([1, 1]);
      expect(await holders('common')).toEqual([`${source}::shared.txt`]);
    });
  });

  test('the commands work from a client whose server was started without a cluster', async () => {
    const { run } = await openCli({ 'a.ts': 'export const local = 1;\n' });
    expect((await run(['call', 'grep_search', JSON.stringify({ query: 'x', ...ALL })])).stderr).toContain(
      'No cluster is set up',
    );
    const { variables } = open();
    const { folder, first } = checkout({ ...money, '.env': 'KEY=k9x' });
    const source = `cluster:acme/money@${first.slice(0, 12)}`;
    const output = async (...args: string[]) => {
      const { stdout, stderr } = await run(args, { variables });
      return stdout + stderr;
    };
    expect(await output('cluster', 'push', folder, '--name', 'a b')).toContain('cannot name a repository');
    expect(await output('cluster', 'push', folder, '--name', 'acme/money')).toBe(
      `Pushed ${source}: 3 files, 0.0 MB.\n3 new or changed. Sent 3 texts that the cluster lacked, 0.0 MB.\nNot sent, as they may hold credentials: .env.\n`,
    );
    expect(await output('cluster', 'list')).toContain(source);
    expect(await output('cluster', 'status')).toMatch(
      /is green, with 1 data node and mapping 1\.\nIt holds 1 repository: 3 files/,
    );
    expect(await output('grep', 'roundCents', 'cluster:*')).toContain(`${source}::src/index.ts`);
    expect(await output('cluster', 'remove', 'acme/money')).toBe('Removed cluster:acme/money.\n');
    expect(await run(['cluster', 'remove', 'acme/money'], { variables })).toMatchObject({ code: 1 });
  });

  test('is reached over TLS with its own CA, and with a password or a token', async () => {
    const { add, variables } = open();
    await add('money', money);
    const accepted = [`Basic ${btoa('reader:p@ss')}`, 'Bearer plainwordtoken'];
    const { url, caFile } = await relay(nodes().urls[0]!, () => {}, undefined, accepted);
    const reply = (more: object, config?: object) =>
      openWithCluster(
        [],
        {},
        {
          config,
          variables: { ...variables, CODE_RESEARCH_CLUSTER_URL: url, CODE_RESEARCH_CLUSTER_CA: caFile, ...more },
        },
      ).text('grep_search', { query: 'roundCents', ...ALL });
    const saved = { cluster: { url, caFile, token: 'plainwordtoken' } };
    expect(await reply({ CODE_RESEARCH_CLUSTER_TOKEN: 'plainwordtoken' })).toContain('2 matching lines');
    expect(await reply({ CODE_RESEARCH_CLUSTER_USERNAME: 'reader', CODE_RESEARCH_CLUSTER_PASSWORD: 'p@ss' })).toContain(
      '2 matching lines',
    );
    expect(await reply({ CODE_RESEARCH_CLUSTER_URL: url.replace('//', '//reader:p%40ss@') })).toContain(
      '2 matching lines',
    );
    expect(await reply({ CODE_RESEARCH_CLUSTER_URL: '', CODE_RESEARCH_CLUSTER_CA: '' }, saved)).toContain(
      '2 matching lines',
    );
    expect(await reply({ CODE_RESEARCH_CLUSTER_TOKEN: 'wrong' })).toContain('refused the request (401)');
    expect(await reply({ CODE_RESEARCH_CLUSTER_CA: '' })).toContain('Name its CA in CODE_RESEARCH_CLUSTER_CA');
  });

  test('of another mapping is neither read nor written', async () => {
    const { add, push, text, cluster, restart } = open();
    const { folder } = await add('money', money);
    await cluster().send({
      method: 'PUT',
      path: `/${cluster().index('files')}/_mapping`,
      body: { _meta: { version: 99 } },
    });
    await restart();
    expect(await text('grep_search', { query: 'price', ...ALL })).toMatch(
      /has mapping 99, and this version uses 1\. Upgrade/,
    );
    await expect(push('money', folder)).rejects.toThrow('has mapping 99');
  });
});

/** TLS and a login in front of a node, as a proxy gives them to a build without the security plugin. */
async function relay(
  node: string,
  onSent: (bytes: string) => void,
  stalls?: (path: string) => boolean,
  logins?: string[],
) {
  const folder = temporaryFolder();
  const [keyFile, caFile] = [join(folder, 'key'), join(folder, 'ca')];
  const subject = ['-subj', '/CN=relay', '-addext', 'subjectAltName=IP:127.0.0.1'];
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', keyFile, '-out', caFile, ...subject],
    { stdio: 'pipe' },
  );
  const server = createServer({ key: readFileSync(keyFile), cert: readFileSync(caFile) }, (incoming, outgoing) => {
    const { method, headers, url = '' } = incoming;
    if (logins && !logins.includes(headers.authorization ?? ''))
      return void outgoing.writeHead(401).end('Unauthorized');
    if (stalls?.(url)) return;
    onSent(url);
    incoming.on('data', (chunk) => onSent(String(chunk)));
    const passed = request(node + url, { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
    );
    incoming.pipe(passed.on('error', () => outgoing.destroy()));
  });
  onTestFinished(() => server.closeAllConnections());
  return { url: `https://127.0.0.1:${await listenForTest(server)}`, caFile };
}
