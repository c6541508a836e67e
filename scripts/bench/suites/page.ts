// What the page costs. Tool calls are timed with it closed and with it open in Chromium, in alternating rounds.
// `--set before=<checkout>` names a built checkout without the page, to compare start-up with.
// `--set views=map,routes,review?diff=HEAD` times how soon those views appear instead.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFolder } from '../../../src/platform/package-info.js';
import { launchBrowser } from '../../../src/testing/browser.js';
import { type Product, startProduct } from '../product.js';
import { type BenchInput, medianMs, percentile, type Row, timeMs } from '../suite.js';

const STARTS = 21;
const ROUNDS = 4;
const CALLS_PER_ROUND = 150;
/** Far busier than an agent, and slow enough that each round spans several polls. */
const PAUSE_MS = 15;

/** From launch until the server says that it listens. */
async function startUpMs(checkout: string): Promise<number> {
  const home = mkdtempSync(join(tmpdir(), 'bench-home-'));
  const env = { ...process.env, CODE_RESEARCH_HOME: home, CODE_RESEARCH_PORT: '0' };
  const started = performance.now();
  const server = spawn(process.execPath, [join(checkout, 'dist/code-research.js'), 'serve', checkout], { env });
  await once(server.stdout, 'data');
  const ms = performance.now() - started;
  server.kill();
  await once(server, 'exit');
  rmSync(home, { recursive: true });
  return ms;
}

async function* startUpRows(before: string): AsyncIterable<Row> {
  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let run = 0; run < STARTS; run++) {
    ours.push(await startUpMs(packageFolder));
    theirs.push(await startUpMs(before));
  }
  const peer = { name: 'without the page', value: percentile(theirs, 0.5) };
  yield { measure: 'Start-up', unit: 'ms', ours: percentile(ours, 0.5), peer };
}

async function* callRows(product: Product, corpus: string): AsyncIterable<Row> {
  const call = (): Promise<string> => product.text('smart_search', { query: 'parse request header' });
  await medianMs(call, 1000);
  const times: Record<string, number[]> = { closed: [], trail: [], sources: [] };
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    for (let round = 0; round < ROUNDS; round++) {
      for (const [view, list] of Object.entries(times)) {
        await page.goto(view === 'closed' ? 'about:blank' : `http://127.0.0.1:${product.port}/#/${view}`);
        if (view !== 'closed') await page.locator('.figures').waitFor();
        for (let count = 0; count < CALLS_PER_ROUND; count++) list.push(await sleep(PAUSE_MS).then(() => timeMs(call)));
      }
    }
  } finally {
    await browser.close();
  }
  for (const view of ['trail', 'sources']) {
    for (const share of [0.5, 0.95]) {
      const peer = { name: 'page closed', value: percentile(times.closed!, share) };
      const measure = `smart_search with the ${view} view open, p${share * 100}`;
      yield { measure, corpus, unit: 'ms', ours: percentile(times[view]!, share), peer };
    }
  }
}

/** From a change of address until nothing is loading, with the index built: the first time, and again after a reload. */
async function* viewRows(product: Product, corpus: string, addresses: string[]): AsyncIterable<Row> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    const settled = async (): Promise<void> => {
      // What has loaded may start another load, a frame or two later.
      const idleFrames = "(window.idle = document.querySelector('.loading') ? 0 : (window.idle ?? 0) + 1) > 3";
      await page.evaluate('window.idle = 0');
      while (!(await page.evaluate(`new Promise(requestAnimationFrame).then(() => ${idleFrames})`)));
    };
    await page.goto(`http://127.0.0.1:${product.port}/#/tools`).then(settled);
    for (const address of addresses) {
      const open = (): Promise<void> => page.goto(`http://127.0.0.1:${product.port}/#/${address}`).then(settled);
      yield { measure: `${address}, first`, corpus, unit: 'ms', ours: await timeMs(open) };
      yield {
        measure: `${address}, reloaded`,
        corpus,
        unit: 'ms',
        ours: await timeMs(() => page.reload().then(settled)),
      };
    }
  } finally {
    await browser.close();
  }
}

export default async function* pageSuite({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  const before = settings.get('before');
  const views = settings.get('views')?.split(',');
  if (before) yield* startUpRows(before);
  for (const [corpus, folder] of corpora) {
    const product = await startProduct(folder);
    try {
      await product.data('smart_index', {});
      yield* views ? viewRows(product, corpus, views) : callRows(product, corpus);
    } finally {
      await product.stop();
    }
  }
}
