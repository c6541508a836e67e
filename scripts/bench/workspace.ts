import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Checkout } from '../../src/sources/checkouts.js';
import { type Product, startProduct } from './product.js';

export const WORKSPACE = { data_sources: ['workspace:bench'] };

export interface Found {
  results: { path: string }[];
  filesSearched: number;
  notSearched?: { notReadyCount: number; failed: object[] };
}

/** The product, with these as its workspace. Of `keptHome` it uses the cache, and leaves the config alone. */
export async function startWorkspace(sources: Checkout[], keptHome?: string): Promise<Product> {
  const home = mkdtempSync(join(tmpdir(), 'bench-home-'));
  if (keptHome) {
    mkdirSync(resolve(keptHome, 'cache'), { recursive: true });
    symlinkSync(resolve(keptHome, 'cache'), join(home, 'cache'));
  }
  const workspaces = [{ name: 'bench', sources: sources.map(({ name }) => name) }];
  writeFileSync(join(home, 'config.json'), JSON.stringify({ sources, workspaces }));
  const product = await startProduct(sources[0]!.path, { home });
  return { ...product, stop: () => product.stop().finally(() => rmSync(home, { recursive: true, force: true })) };
}

/** Resolves to the number of files once every repository is ready. */
export async function warmUp(product: Product): Promise<number> {
  for (;;) {
    const found = await product
      .data<Found>('semantic_search', { question: 'open a file', ...WORKSPACE })
      .catch((error: Error) => {
        if (!error.message.includes('Not ready')) throw error;
      });
    if (found?.notSearched?.failed.length) throw new Error(JSON.stringify(found.notSearched.failed));
    if (found && !found.notSearched) return found.filesSearched;
  }
}
