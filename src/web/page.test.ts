// The page in real Chromium. All its tests are in this file, so that a run starts one browser.
import { exec } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createApplication } from '../app/application.js';
import { Client } from '../app/client.js';
import { chromiumPath, launchBrowser, openTab, seriousFaults } from '../testing/browser.js';
import { freePort } from '../testing/cli.js';
import { describeWithNodes, openWithCluster } from '../testing/cluster.js';
import { gitIn } from '../testing/git.js';
import { localServer, quickRetries } from '../testing/local-server.js';
import { type Files, temporaryFolder, writeFiles } from '../testing/project.js';
import { registryVariables } from '../testing/registries.js';
import { serveProject } from '../testing/server.js';

const shop = {
  'billing/tax.ts': 'export function addTax(price: number) {\n  return price * 1.2;\n}\n',
  'cart/total.ts': `import { addTax } from '../billing/tax.js';

export function cartTotal(prices: number[]) {
  return addTax(prices.reduce((sum, price) => sum + price, 0));
}
`,
  'web/checkout.ts': `import { cartTotal } from '../cart/total.js';\n\nexport function checkout() {\n  return cartTotal([1]);\n}\n`,
  'logo.png': new Uint8Array([137, 80, 0, 0]),
};

const api = {
  'package.json': '{ "name": "shop", "dependencies": { "express": "5" } }',
  'web/package.json': '{ "name": "shop-core" }',
  'web/api.ts': `import express from 'express';
import { checkout } from './checkout.js';

const app = express();
function requireUser() {}
app.post('/orders', requireUser, () => {
  return checkout();
});
app.get('/health', () => 'ok');
`,
};

const times = <Item>(count: number, make: (at: number) => Item) => Array.from({ length: count }, (_, at) => make(at));

let browser: Browser;

/** The test fails on any console error but the failed requests that it names. */
async function visit(address: string, { failing, ...options }: BrowserContextOptions & { failing?: RegExp } = {}) {
  const { page, problems } = await openTab(browser, address, options);
  onTestFinished(async () => {
    await page.context().close();
    expect(problems.filter((problem) => !(problem.startsWith('Failed to load') && failing?.test(problem)))).toEqual([]);
  });
  return page;
}

async function openPage(files: Files, fragment = '', options: Parameters<typeof visit>[1] = {}) {
  const served = await serveProject(files);
  return { ...served, page: await visit(`http://127.0.0.1:${served.state.port}/${fragment}`, options) };
}

const shows = (place: Locator, text: string | RegExp) =>
  soon(async () => (await place.allInnerTexts()).join('\n')).toMatch(text);
/** For what is not text. A view is drawn some time after the step that asks for it. */
const soon = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 });
const focused = (page: Page) => page.locator(':focus');
const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
const link = (within: Page | Locator, name: string | RegExp) => within.getByRole('link', { name }).first();

/** What Cytoscape has drawn, and where on the page. */
async function drawn(page: Page) {
  await page.locator('.canvas canvas').first().waitFor();
  return page.locator('.canvas').evaluate((canvas: any) => ({
    edges: canvas._cyreg.cy
      .edges()
      .map((edge: any) => [edge.source(), edge.target()].map((end) => end.data('label').split('\n')[0])),
    nodes: canvas._cyreg.cy
      .nodes()
      .map((node: any) => ({ label: node.data('label'), position: node.renderedPosition() })),
  }));
}

const search = (page: Page, name: string) => page.getByRole('searchbox', { name, exact: true });
const goTo = (page: Page, fragment: string) => page.goto(page.url().replace(/#.*|$/, fragment));

/** The shop with its routes, in two commits. */
async function openCommitted(fragment: string, options: Parameters<typeof visit>[1] = {}) {
  const served = await serveProject({ ...shop, ...api });
  const { git, commit } = gitIn(served.root);
  git('init', '--quiet');
  commit('Open the shop');
  writeFiles(served.root, { 'billing/tax.ts': shop['billing/tax.ts'].replace('1.2', '1.25') });
  commit('Raise the tax');
  return { ...served, page: await visit(`http://127.0.0.1:${served.state.port}/${fragment}`, options) };
}

async function ask(page: Page, mode: string, question: string) {
  await page.getByRole('radio', { name: mode }).check();
  await page.getByRole('searchbox', { name: 'Question' }).fill(question);
  await page.keyboard.press('Enter');
}

describe.skipIf(!chromiumPath && !process.env.CI)('the page', () => {
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser.close());

  test('shows calls as they come, by caller and goal, and the exact reply by keyboard', async () => {
    const { page, send } = await openPage(shop);
    await shows(page.getByRole('main'), /No calls yet[^]*code-research install[^]*the Ask view[^]*curl -s/);
    const call = (client: string, body: object) =>
      send('/tools/call/smart_outline?format=text', { body, headers: { 'x-code-research-client': client } });
    const research = { mainResearchGoal: 'Audit tax', researchGoal: 'See the rate', reasoning: 'It is in billing' };
    const { text } = await call('ada', { file_path: 'billing/tax.ts', ...research });
    await call('ada', { file_path: 'gone.ts', mainResearchGoal: 'Audit tax' });
    await call('bob', { file_path: 'cart' });

    await shows(region(page, 'HTTP ada'), /Audit tax\s+2 calls[^]*See the rate[^]*It is in billing\s+found[^]*failed/);
    await shows(region(page, 'HTTP bob'), /No goal given\s+1 call/);
    const row = link(page, 'See the rate');
    await shows(row, new RegExp(`\\d m?s\\s+${Math.ceil(text.length / 4)} tok`));
    await row.press('Enter');
    await soon(() => page.locator('pre').textContent()).toBe(text);
    await soon(() => region(page, 'Call').and(page.locator(':focus')).count()).toBe(1);
    await page.keyboard.press('Escape');
    await shows(page.locator('a:focus'), 'See the rate');

    await page.getByRole('searchbox').fill('failed  outline');
    await shows(page.locator('.call'), /^[\d:]+\s+smart_outline gone\.ts[^:]*$/);
  });

  test('builds an index on request, and shows its languages and skipped files', async () => {
    const { page } = await openPage(shop, '#/sources');
    await page.getByRole('button', { name: 'Index now' }).click();
    await shows(region(page, 'Index'), /Ready[^]*Files\s+3\s+Symbols\s+3[^]*typescript 3 files/);
    await page.getByText('binary').click();
    await shows(region(page, 'Index'), 'logo.png');
    await shows(region(page, 'GitHub quota'), 'Unknown until');
  });

  test('answers a question with highlighted source, and clicks through callers and callees', async () => {
    const { page, send } = await openPage(shop, '#/ask');
    await ask(page, 'Explore', 'cartTotal');
    await shows(page.locator('.hljs-keyword'), 'export');
    await link(page.getByRole('article'), 'cartTotal').click();
    const heading = region(page, 'Source code').getByRole('heading', { level: 1 });
    await link(region(page, 'Callers'), 'checkout').click();
    await shows(heading, 'checkout');
    await shows(page.locator('.detail .marked'), 'return cartTotal([1])');
    await link(region(page, 'Callees'), 'cartTotal').click();
    await link(page.locator('.detail code'), 'addTax').click();
    await shows(heading, 'addTax');
    await page.goBack();
    await link(page, 'Whole file').click();
    await shows(page.locator('.detail .code'), 'import { addTax }');
    expect((await send('/trail')).json.calls).toMatchObject([{ tool: 'explore', caller: 'HTTP web page' }]);
  });

  test('searches, and tells nothing found from a failure', async () => {
    const { page } = await openPage(shop, '#/ask', { failing: /404/ });
    await ask(page, 'Search', 'tax');
    await shows(page.getByRole('article'), 'billing/tax.ts:1');
    await ask(page, 'Exact text', '* 1.2');
    await shows(page.getByRole('main'), /1 line in 1 file[^]*billing\/tax\.ts:2/);
    await ask(page, 'Exact text', 'zebra');
    await shows(page.getByRole('main'), 'No file holds that text');
    await page.goto(`${page.url()}&file=gone.ts`);
    await shows(page.getByRole('alert'), 'gone.ts does not exist');
  });

  test("draws modules and a symbol's calls, and follows a click on the picture", async () => {
    const { page } = await openPage(shop, '#/map');
    expect((await drawn(page)).edges.sort()).toEqual([
      ['cart', 'billing'],
      ['web', 'cart'],
    ]);
    await link(region(page, 'Modules'), 'cart').click();
    await shows(region(page, 'Imported by'), 'web');

    await page.getByRole('searchbox', { name: 'Symbol' }).fill('cartTotal');
    await page.keyboard.press('Enter');
    await shows(region(page, 'Callers'), 'checkout');
    await soon(async () => (await drawn(page)).edges).toEqual([
      ['checkout', 'cartTotal'],
      ['cartTotal', 'addTax'],
    ]);
    const { nodes } = await drawn(page);
    await page
      .locator('.canvas')
      .click({ position: nodes.find(({ label }: any) => label.startsWith('addTax')).position });
    await shows(page.getByRole('heading', { level: 1 }), 'addTax');
  });

  test('makes a form for every tool', async () => {
    const { page, send } = await openPage(shop, '#/tools');
    for (const [name, { properties }] of Object.entries<any>((await send('/tools/schemas')).json.data.schemas)) {
      await page.goto(page.url().replace(/#.*/, `#/tools?tool=${name}`));
      const form = page.getByRole('form', { name, exact: true });
      await form.waitFor();
      expect(await form.locator('label').allTextContents()).toEqual(Object.keys(properties));
    }
  });

  test('shows markup in a file, a symbol and a research goal as text', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const code = `export class Form {\n  '${markup}'() {\n    return helper('<script>alert(2)</script>');\n  }\n}\nfunction helper(text: string) {}\n`;
    const { page, call } = await openPage({
      [`${markup}/${markup}.ts`]: code,
      [`${markup}.png`]: new Uint8Array([0, 0]),
    });
    const expectText = async (place: Locator, text = markup) => {
      await shows(place, text);
      expect(await page.locator('main img, main script').count()).toBe(0);
    };
    await call('smart_search', { query: 'helper', mainResearchGoal: markup, researchGoal: markup, reasoning: markup });
    await expectText(page.getByRole('heading', { level: 3 }));
    await link(page, 'smart_search').click();
    await expectText(page.locator('pre'));

    await link(page, 'Sources').click();
    await page.getByText('binary').click();
    await expectText(region(page, 'Index'), `${markup}.png`);
    await link(page, 'Map').click();
    await expectText(region(page, 'Folders and files'));

    await link(page, 'Ask').click();
    await ask(page, 'Exact text', '<script>');
    await link(page.getByRole('article'), `${markup}.ts`).click();
    await expectText(page.locator('.detail h1'));
    await expectText(page.locator('.detail .hljs-string'), '<script>alert(2)</script>');
    await link(page, 'Call graph').click();
    expect((await drawn(page)).edges).toEqual([[expect.stringContaining(markup), 'helper']]);
  });

  test("signs in to a private server, picks an agent's project, runs a tool and copies a curl that works", async () => {
    const { state } = await serveProject({}, { isPublic: false, folders: [] });
    const { environment } = state.services;
    const app = createApplication(environment);
    const page = await visit(`http://127.0.0.1:${state.port}/`, { failing: /401/ });
    await shows(page.getByRole('main'), 'code-research open');

    const address = await app.signInAddress();
    const [client, folder] = [new Client(environment), temporaryFolder({ "it's.py": 'def tax(): pass\n' })];
    await client.run({ tool: 'smart_outline', body: {}, folder }).finally(() => client.close());
    await page.goto(address);
    await shows(region(page, 'CLI'), 'smart_outline');
    expect(page.url()).not.toContain('ticket');

    await goTo(page, '#/tools?tool=smart_outline');
    await soon(() => page.getByLabel('path', { exact: true }).inputValue()).toBe(folder);
    await page.getByLabel('file_path').fill("it's.py");
    await page.getByLabel('max_tokens').fill('500');
    await page.getByLabel('file_path').press('Enter');
    await shows(region(page, 'Reply'), /200 OK[^]*def tax/);
    await page.getByRole('button', { name: 'Copy as curl' }).click();
    const command = await page.evaluate<string>('navigator.clipboard.readText()');
    expect(command).toContain('"max_tokens":500');
    expect(command + (await page.evaluate('JSON.stringify(localStorage)'))).not.toContain(state.ownerToken);
    expect((await promisify(exec)(command)).stdout).toBe(await page.locator('pre').textContent());
  });

  test('says how to bring back a server that has gone, and that another has taken its place', async () => {
    const { page, state, call, root } = await openPage(shop, '', { failing: /ERR_/ });
    await call('smart_outline', {});
    await link(page, 'smart_outline').click();
    await state.stop();
    await shows(page.getByRole('alert'), `code-research up --port ${state.port} ${root}`);
    const next = await serveProject(shop, { port: state.port });
    await next.call('smart_index', {});
    await shows(page.getByRole('main'), /The server restarted[^]*That call is not in the trail[^]*smart_index/);
    expect(await region(page, 'Call').count()).toBe(0);
  });

  test('says when the server holds its port and does not answer', async () => {
    const { page } = await openPage(shop);
    await shows(page.getByRole('banner'), 'Live');
    await page.route('**/status', () => undefined);
    await shows(page.getByRole('banner'), 'Not answering');
  });

  test('folds away neither a failed call nor the costliest, and sorts', async () => {
    const { page, call } = await openPage(shop);
    const mainResearchGoal = 'Audit '.repeat(300);
    for (const file_path of ['gone.ts', '.', ...times(14, () => 'billing/tax.ts')])
      await call('smart_outline', { file_path, mainResearchGoal });
    await shows(page.getByRole('main'), /Show 2 earlier calls[^]*gone\.ts[^]*smart_outline \.\n/);
    expect((await page.getByRole('heading', { level: 3 }).boundingBox())!.height).toBeLessThan(50);
    await page.getByRole('radio', { name: 'Costliest' }).check();
    await shows(page.locator('.call').first(), /smart_outline \.\n/);
    await page.getByRole('radio', { name: 'Failed first' }).check();
    await shows(page.locator('.call').first(), 'gone.ts');
  });

  test('keeps a filter, a question and a form through a reload, Back and other views', async () => {
    const { page, call } = await openPage(shop);
    await call('smart_outline', {});
    const fields = {
      Trail: search(page, 'Filter the calls'),
      Ask: search(page, 'Question'),
      Tools: page.getByLabel('question', { exact: true }),
    };
    for (const [view, field] of Object.entries(fields)) {
      await link(page, view).click();
      await field.pressSequentially('a & b');
    }
    await link(page, 'Ask').click();
    await soon(() => fields.Ask.inputValue()).toBe('a & b');
    for (const field of Object.values(fields).reverse()) {
      await page.goBack();
      await page.reload();
      await soon(() => field.inputValue()).toBe('a & b');
    }
    for (const view of ['sources', 'tools', 'routes']) {
      await goTo(page, `#/${view}?source=/gone`);
      await shows(page.getByRole('main'), 'That source is not here');
    }
  });

  test("keeps a source's figures current, stays on it, and tells namesakes apart", async () => {
    const { state } = await serveProject({}, { isPublic: false, folders: [] });
    const parent = temporaryFolder({ 'x/api/a.py': '', 'x/api/b.py': '', 'y/api/a.py': '' });
    const client = new Client(state.services.environment);
    onTestFinished(() => client.close());
    const page = await visit(await createApplication(state.services.environment).signInAddress());
    await client.run({ tool: 'smart_index', body: {}, folder: join(parent, 'x/api') });
    await link(page, 'Sources').click();
    await shows(region(page, 'Index'), /Files\s+2/);
    await client.run({ tool: 'smart_index', body: {}, folder: join(parent, 'y/api') });
    rmSync(join(parent, 'x/api/b.py'));
    writeFiles(parent, { 'x/api/c.py': '', 'x/api/d.py': '' });
    await shows(region(page, 'Index'), /^x\/api[^]*Files\s+3/);

    await link(page, 'Tools').click();
    await page.getByLabel('question', { exact: true }).fill('a');
    await page.keyboard.press('Enter');
    await shows(region(page, 'Reply'), '200 OK');
    await page.getByRole('combobox', { name: 'Source' }).selectOption({ label: 'y/api' });
    await shows(page.getByRole('main'), 'Nothing has run yet');
    expect(await page.getByLabel('data_sources').inputValue()).toContain(join(parent, 'y/api'));
  });

  test('shows a download while it runs and when it fails, and a language server that crashes', async () => {
    let fail!: () => void;
    const failure = new Promise<void>((resolve) => (fail = resolve));
    const registry = await localServer(() => failure.then(() => ({ status: 500 })));
    const script = fileURLToPath(new URL('../testing/scripted-server.mjs', import.meta.url));
    const root = temporaryFolder({ 'a.py': 'def tax(): pass\ntax()\n' });
    const languageServers = { '.py': { command: process.execPath, args: [script, 'crashes', join(root, 'starts')] } };
    const { state, call } = await serveProject(
      {},
      {
        folders: [root],
        variables: { ...registryVariables({}), NPM_CONFIG_REGISTRY: registry.url },
        config: { ...quickRetries, languageServers, trusted: [root], lsp: { waitSeconds: 55 } },
      },
    );
    const page = await visit(`http://127.0.0.1:${state.port}/`);
    const download = call('smart_outline', { path: 'npm:pump@1.0.0' });
    await shows(link(page, 'npm:pump'), 'running');
    fail();
    const { text } = await download;
    await shows(link(page, 'npm:pump'), 'failed');
    await link(page, 'npm:pump').click();
    await soon(() => page.locator('pre').textContent()).toBe(text);

    await call('lspFindReferences', { uri: 'a.py', symbolName: 'tax', lineHint: 1 });
    await link(page, 'lspFindReferences').click();
    await shows(page.locator('pre'), 'exited with code 3');
    await link(page, 'Sources').click();
    await shows(region(page, 'Circuit breakers'), /Language servers [1-9]\d* fault/);
  });

  test('says that a cluster is down, wherever it is asked for, and local sources answer', async () => {
    const variables = { CODE_RESEARCH_CLUSTER_URL: `http://me:k9x@127.0.0.1:${await freePort()}` };
    const { state } = await serveProject(shop, { variables });
    const page = await visit(`http://127.0.0.1:${state.port}/#/ask`, { failing: /50\d/ });
    const down = /The cluster at 127\.0\.0\.1:\d+ cannot be reached/;
    await ask(page, 'Explore', 'cartTotal');
    await shows(page.getByRole('article'), 'cart/total.ts');
    await link(page, 'Sources').click();
    await link(page, 'Cluster Unreachable').click();
    await shows(region(page, 'Cluster'), down);
    expect(await page.content()).not.toContain('k9x');
    expect(await seriousFaults(page)).toEqual([]);
    for (const view of ['ask?q=tax&source=cluster:*', 'map?source=cluster:shop', 'routes?source=cluster:shop']) {
      await goTo(page, '#/trail');
      await shows(page.getByRole('main'), 'explore');
      await goTo(page, `#/${view}`);
      await shows(page.getByRole('alert'), down);
    }
    await link(page, 'Trail').click();
    await link(page, /explore tax.*failed/).click();
    await shows(page.locator('pre'), down);
  });

  describeWithNodes('with a cluster', 1, (nodes) => {
    test('lists its repositories, searches them all, and reads and maps each', async () => {
      const { add, variables } = openWithCluster(nodes().urls);
      await add('acme/shop', shop);
      await add('acme/notes', { 'notes.py': 'def addTaxNote(): pass\n' });
      const { state } = await serveProject({}, { folders: [], variables });
      const page = await visit(`http://127.0.0.1:${state.port}/#/sources`);
      await shows(region(page, 'Repositories'), /acme\/notes\s+1 file at[^]*acme\/shop\s+3 files at/);
      expect(await seriousFaults(page)).toEqual([]);
      await link(page, 'Ask all').click();
      await ask(page, 'Exact text', 'addTax');
      await shows(page.getByRole('article'), 'acme/notes: notes.py:1');
      await ask(page, 'Explore', 'cartTotal');
      await link(page.getByRole('article'), /^cartTotal function/).click();
      await link(region(page, 'Callers'), 'checkout').click();
      await shows(page.locator('.detail .marked'), 'return cartTotal([1])');
      await link(page, 'Routes').click();
      await shows(page.getByRole('main'), 'This view shows one repository');
      await page.getByRole('combobox').selectOption('cluster:acme/shop');
      await link(page, 'Map').click();
      await shows(region(page, 'Modules'), 'billing');
    });
  });

  test('maps down to a folder, a file and a symbol, and back, by keyboard', async () => {
    const { page } = await openPage({ ...shop, ...api }, '#/map');
    const heading = page.getByRole('heading', { level: 1 }).first();
    expect((await drawn(page)).nodes.map(({ label }: any) => label).sort()).toEqual(['billing', 'cart', 'web']);
    await link(region(page, 'Folders and files'), 'web/').press('Enter');
    await shows(region(page, 'Entry points'), '/orders');
    await soon(async () => (await drawn(page)).edges).toEqual([['api.ts', 'checkout.ts']]);
    await link(region(page, 'Folders and files'), 'checkout.ts').press('Enter');
    await shows(region(page, 'Imported by'), 'web/api.ts');
    await link(region(page, 'Symbols'), 'checkout').press('Enter');
    await shows(region(page, 'Callees'), 'cartTotal');
    await link(page, 'Read the source').press('Enter');
    await shows(region(page, 'Source code'), 'return cartTotal([1])');
    await soon(() => region(page, 'Source code').and(focused(page)).count()).toBe(1);
    await page.keyboard.press('Escape');
    await shows(focused(page), /^Read the source/);
    for (const name of ['checkout.ts', 'web']) {
      await link(page.getByRole('navigation', { name: 'Way back' }), name).press('Enter');
      await shows(heading, new RegExp(`^${name}$`));
    }
  });

  test('goes from row to row and list to list by the arrows, and keeps the focus through a link and Back', async () => {
    const { page } = await openPage({ ...shop, ...api }, '#/map');
    const press = async (key: string, text: RegExp) => {
      await page.keyboard.press(key);
      await shows(focused(page), text);
    };
    await shows(region(page, 'Folders and files'), 'web/');
    await page.keyboard.press('/');
    await soon(() => search(page, 'Symbol').and(focused(page)).inputValue()).toBe('');
    await press('ArrowDown', /^\w+\s+\d+ files?$/);
    await press('Shift+ArrowDown', /^billing\//);
    await press('ArrowDown', /^cart\//);
    await press('Enter', /^cart$/);
    await shows(region(page, 'Folders and files'), 'total.ts');
    await press('ArrowDown', /^total\.ts/);
    await press('Enter', /^total\.ts$/);
    await page.goBack();
    await shows(focused(page), /^total\.ts\s+5 lines/);
    await page.goBack();
    await shows(focused(page), /^cart\//);
  });

  test('reads each long list to its end, and keeps its length in the address', async () => {
    const uses = times(230, (at) => [
      [`use/u${at}.ts`, `import { rate } from '../rate.js';\nexport const use${at} = () => rate();\n`],
      [`use/u${at}.test.ts`, `import { rate } from '../rate.js';\ntest('rate', () => rate());\n`],
      [`use/u${at}.png`, new Uint8Array([0, 0])],
    ]);
    const files = { 'rate.ts': 'export function rate() {}\n', ...Object.fromEntries(uses.flat()) };
    const { page } = await openPage(files);
    for (const [fragment, title, total] of [
      ['map?symbol=rate', 'Callers', 460],
      ['map?path=rate.ts', 'Imported by', 230],
      ['map?folder=use', 'Folders and files', 690],
      ['review?symbol=rate', 'Tests, likeliest first', 230],
      ['review?symbol=rate', 'Other mentions', 460],
      ['sources', 'binary', 230],
    ] as const) {
      await goTo(page, `#/${fragment}`);
      if (title === 'binary') await page.locator('summary').click();
      const rows = region(page, title).getByRole('link');
      await rows.first().waitFor();
      for (let count = await rows.count(); count < total; count = await rows.count()) {
        await region(page, title).getByRole('button').press('Enter');
        await soon(() => rows.nth(count).and(focused(page)).count()).toBe(1);
      }
      await page.reload();
      await soon(async () => new Set(await rows.allInnerTexts()).size).toBe(total);
      expect(await region(page, title).getByRole('button').count()).toBe(0);
    }
  }, 180_000);

  test('goes on from the rows in sight after a scroll', async () => {
    const files = Object.fromEntries(times(30, (at) => [`f${10 + at}.txt`, 'needle\n']));
    const { page } = await openPage(files, '#/ask?mode=text&q=needle');
    await link(page, 'f10.txt').focus();
    await link(page, 'f39.txt').scrollIntoViewIfNeeded();
    await page.keyboard.press('ArrowDown');
    await shows(focused(page), /^f3\d\.txt/);
  });

  test('says once what middleware most routes start with', async () => {
    const common = ['cors', 'parse', 'log', 'trace'].map((name) => `app.use(${name});\n`).join('');
    const routes = ['a', 'b', 'c'].map((name) => `app.get('/${name}', ${name}Guard, () => 1);\n`).join('');
    const app = `import express from 'express';\nconst app = express();\n${common}${routes}`;
    const { page } = await openPage({ 'package.json': api['package.json'], 'app.ts': app }, '#/routes');
    await shows(page.getByRole('main'), /usual stands for cors, parse, log, trace\.[^]*usual aGuard[^]*usual cGuard/);
  });

  test('counts the possible targets that it does not list, and goes Back to the call that was followed', async () => {
    const kinds = times(25, (at) => `class Kind${at}(Base):\n    def draw(self): pass\n`).join('');
    const paint = `def paint(shape: Base):\n${'    pass\n'.repeat(80)}    shape.draw()\n    finish()\n`;
    const source = `${paint}def finish(): pass\nclass Base:\n    def draw(self): pass\n${kinds}`;
    const { page } = await openPage({ 'a.py': source }, '#/ask?file=a.py&line=1');
    await shows(region(page, 'Callees'), /22 more possible targets of draw/);
    await link(page.locator('.detail code'), 'finish').click();
    await shows(page.locator('.detail h1'), 'finish');
    await page.goBack();
    await shows(page.locator('.detail .marked'), /^83\s+finish\(\)/);
  });

  test('shows any line of a long file, and takes PageDown and Escape wherever the focus is', async () => {
    const lines = times(1500, (at) => `entry-${at + 1} ${'word '.repeat(80)}`);
    lines[1400] = `${'word '.repeat(20_000)}the end`;
    const { page } = await openPage({ 'big.lock': lines.join('\n') }, '#/ask?file=big.lock&line=995');
    await shows(page.locator('.marked'), 'entry-995 ');
    const scrolled = () => page.locator('.scroller').evaluate((pane: any) => pane.scrollTop);
    const before = await scrolled();
    await search(page, 'Question').press('PageDown');
    await soon(scrolled).toBeGreaterThan(before);
    await goTo(page, '#/ask?file=big.lock&line=1401');
    await shows(page.locator('.marked .number'), '1401');
    await link(page, 'Later').click();
    await shows(page.locator('.marked'), /the end$/);
    await soon(() => region(page, 'Source code').and(focused(page)).count()).toBe(1);
    await link(page, 'Trail').press('Escape');
    await soon(() => region(page, 'Source code').count()).toBe(0);
  });

  test('pages through exact text, says how case counts, and advises when there is none', async () => {
    const files = Object.fromEntries(times(35, (at) => [`f${10 + at}.txt`, 'Needle\n'.repeat(at === 0 ? 12 : 1)]));
    const { page } = await openPage(files, '#/ask');
    const main = page.getByRole('main');
    await ask(page, 'Exact text', 'needle');
    await shows(main, /46 lines in 35 files\s+Case is ignored/);
    await link(page, 'Next').click();
    await soon(() => page.getByRole('article').count()).toBe(5);
    await link(page, 'Previous').click();
    await link(page, 'All 12 lines of this file').click();
    await soon(() => page.locator('.line').count()).toBe(12);
    await link(page, 'Match case').click();
    await shows(main, /No file holds that text[^]*search by meaning[^]*Case must match/);
    await ask(page, 'Explore', '  ');
    await shows(main, 'Ask about');
  });

  test('lists routes with their guards, filters them, and draws a flow whose hops open their source', async () => {
    const { page } = await openPage({ ...shop, ...api }, '#/routes');
    const rows = page.locator('tbody');
    await shows(rows, /GET\s+\/health[^]*none known[^]*POST\s+\/orders[^]*requireUser/);
    await search(page, 'Filter by guard').fill('-user');
    await shows(rows, /^GET(?![^]*POST)/);
    await search(page, 'Filter by guard').fill("'");
    await shows(page.getByRole('main'), 'No route matches');
    await search(page, 'Filter by guard').fill('');
    await search(page, 'Filter the routes').fill('orders post');
    await shows(rows, /^POST/);
    await link(rows, '/orders').click();
    await shows(page.locator('.detail .marked'), "app.post('/orders'");

    await link(page, 'Ask').click();
    await ask(page, 'Explore', 'how does checkout reach addTax?');
    await shows(region(page, 'Flow'), /checkout[^]*4: return cartTotal[^]*cartTotal[^]*4: return addTax[^]*addTax/);
    await link(region(page, 'Flow'), 'return addTax').click();
    await shows(page.locator('.detail .marked'), 'return addTax(');
  });

  test("shows a symbol's history beside its code, and reviews a commit, the working change and a symbol", async () => {
    const { page, root } = await openCommitted('#/ask?file=billing/tax.ts&line=2');
    const main = page.getByRole('main');
    await link(page, 'History').click();
    await shows(region(page, 'History'), /2 commits[^]*Raise the tax[^]*\+.*1\.25[^]*Open the shop\s+introduced it/);
    await link(page, 'Raise the tax').click();
    await shows(main, /Raise the tax[^]*addTax\s+changed[^]*-.*1\.2;[^]*cartTotal/);

    await search(page, 'Change').fill('');
    await page.keyboard.press('Enter');
    await shows(main, 'Nothing has changed');
    writeFiles(root, { 'billing/tax.ts': 'export const rate = 1;\n' });
    await page.keyboard.press('Enter');
    await shows(page.getByRole('article', { name: 'addTax' }), /removed[^]*cartTotal\s+still uses it/);
    await link(page.getByRole('article', { name: 'addTax' }), 'cartTotal').click();
    await link(page, 'Impact').click();
    await shows(main, /What a change to cartTotal touches[^]*checkout[^]*Routes that reach it[^]*POST \/orders/);
  });

  test.each([
    ['light', 1280],
    ['dark', 360],
  ] as const)(
    'every view passes axe and fits the window, in %s at %i pixels',
    async (colorScheme, width) => {
      const { page, call } = await openCommitted('', { colorScheme, viewport: { width, height: 700 } });
      const check = async (text: string) => {
        await shows(page.getByRole('main'), text);
        await page.locator('.loading').first().waitFor({ state: 'detached' });
        expect(await seriousFaults(page), text).toEqual([]);
        expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width);
      };
      await check('No calls yet');
      await call('smart_index', {});
      await link(page, 'smart_index').click();
      await check('Exact reply');
      for (const [fragment, text] of [
        ['sources', 'Partly parsed'],
        ['ask?q=how does checkout reach addTax', 'Flow'],
        ['ask?mode=text&q=tax', 'Case is ignored'],
        ['ask?file=billing/tax.ts&line=2&history=shown', 'Raise the tax'],
        ['map', 'Modules'],
        ['map?path=cart/total.ts', 'Symbols'],
        ['map?symbol=cartTotal', 'Callers'],
        ['routes', '/orders'],
        ['review?diff=HEAD', 'Dependent files'],
        ['tools', 'Copy as curl'],
      ]) {
        await goTo(page, `#/${fragment}`);
        await check(text!);
      }
    },
    180_000,
  );

  test("follows the system's theme until another is picked", async () => {
    const { page } = await openPage(shop, '', { colorScheme: 'dark' });
    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    await soon(background).toBe('rgb(15, 17, 23)');
    await page.getByRole('button', { name: 'Switch to the light theme' }).press('Enter');
    await page.reload();
    await soon(background).toBe('rgb(246, 247, 249)');
  });
});
