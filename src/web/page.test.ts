// The page in real Chromium. All its tests are in this file, so that a run starts one browser.
import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createApplication } from '../app/application.js';
import { Client } from '../app/client.js';
import { chromiumPath, launchBrowser, openTab } from '../testing/browser.js';
import { type Files, temporaryFolder } from '../testing/project.js';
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
  expect.poll(async () => (await place.allInnerTexts()).join('\n'), { timeout: 30_000 }).toMatch(text);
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
    await shows(page.getByRole('main'), 'No calls yet');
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
    expect(await page.locator('pre').textContent()).toBe(text);
    await expect.poll(() => region(page, 'Call').and(page.locator(':focus')).count()).toBe(1);
    await page.keyboard.press('Escape');
    await shows(page.locator('a:focus'), 'See the rate');

    await page.getByRole('searchbox').fill('failed');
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
    await link(page, 'Map this folder').click();
    await shows(region(page, 'Modules'), /^Modules \(1\)\s+cart/);

    await page.getByRole('searchbox', { name: 'Symbol' }).fill('cartTotal');
    await page.keyboard.press('Enter');
    await shows(region(page, 'Callers'), 'checkout');
    const { edges, nodes } = await drawn(page);
    expect(edges).toEqual([
      ['checkout', 'cartTotal'],
      ['cartTotal', 'addTax'],
    ]);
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
    await expectText(region(page, 'Modules'));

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

    await page.goto(`${page.url()}#/tools?tool=smart_outline`);
    await expect.poll(() => page.getByLabel('path', { exact: true }).inputValue()).toBe(folder);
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

  test('says when the server has gone, and starts afresh when another takes its place', async () => {
    const { page, state, call } = await openPage(shop, '', { failing: /ERR_/ });
    await call('smart_outline', {});
    await shows(page.getByRole('main'), 'smart_outline');
    await state.stop();
    await shows(page.getByRole('alert'), 'The server does not answer');
    await serveProject({}, { port: state.port });
    await shows(page.getByRole('main'), 'No calls yet');
  });

  test("follows the system's theme until another is picked, and fits a narrow window", async () => {
    const { page } = await openPage(shop, '', { colorScheme: 'dark', viewport: { width: 360, height: 700 } });
    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    await expect.poll(background).toBe('rgb(15, 17, 23)');
    await page.getByRole('button', { name: 'Switch to the light theme' }).press('Enter');
    await page.reload();
    await expect.poll(background).toBe('rgb(246, 247, 249)');
    for (const view of ['Sources', 'Ask', 'Map', 'Tools', 'Trail']) {
      await link(page, view).click();
      await page.locator('main h1, main h2').first().waitFor();
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    }
  });
});
