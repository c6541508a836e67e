import axe, { type AxeResults } from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import which from 'which';

/** CHROMIUM_PATH, or else the first on PATH. */
export const chromiumPath =
  process.env.CHROMIUM_PATH ??
  ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) => which.sync(name, { nothrow: true }) ?? [])[0];

export function launchBrowser() {
  return chromium.launch({ executablePath: chromiumPath ?? 'chromium', args: ['--disable-gpu', '--disable-quic'] });
}

/** A tab with storage of its own. `problems` gathers console errors, policy violations and requests to other origins. */
export async function openTab(browser: Browser, address: string, options: BrowserContextOptions = {}) {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, permissions, ...options });
  const page = await context.newPage();
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(String(error)));
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && problems.push(message.text()));
  page.on('request', (sent) => new URL(sent.url()).origin !== new URL(address).origin && problems.push(sent.url()));
  await page.addInitScript(
    `addEventListener('securitypolicyviolation', (event) => console.error('Violated', event.violatedDirective))`,
  );
  await page.goto(address);
  return { page, problems };
}

/** What axe rates as serious or critical in the page as it stands. */
export async function seriousFaults(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<AxeResults>("axe.run({ preload: false, resultTypes: ['violations'] })");
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
}
