import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import type { BenchInput, Row } from './suite.js';

/** A copy of a corpus that may be written to, and a home for the product's cache. */
export interface CorpusCopy {
  folder: string;
  home: string;
}

/** Runs `measure` on a copy of each corpus. With `--set keep=<folder>`, copies and homes stay there for other suites. */
export async function* onCopies(
  { corpora, settings }: BenchInput,
  measure: (copy: CorpusCopy) => AsyncIterable<Row>,
): AsyncIterable<Row> {
  const scratch = settings.get('keep') ?? fs.mkdtempSync(join(tmpdir(), 'bench-copies-'));
  fs.mkdirSync(scratch, { recursive: true });
  for (const [corpus, source] of corpora) {
    const folder = join(fs.realpathSync(scratch), corpus);
    if (!fs.existsSync(folder)) {
      execFileSync('cp', ['-a', `${source}/.`, folder]);
      fs.rmSync(join(folder, '.git'), { recursive: true, force: true });
      // Or the copy's writes would land in the first timing.
      execFileSync('sync');
    }
    for await (const row of measure({ folder, home: `${folder}.home` })) yield { ...row, corpus };
  }
  if (!settings.has('keep')) fs.rmSync(scratch, { recursive: true });
}

/** Plain ripgrep's lines. */
export function ripgrep(folder: string, ...args: string[]): string[] {
  const options = { cwd: folder, encoding: 'utf8', maxBuffer: Infinity } as const;
  return spawnSync(rgPath, ['--no-config', '--no-require-git', ...args], options)
    .stdout.split('\n')
    .filter(Boolean);
}

export function sourceFiles(folder: string): string[] {
  return ripgrep(folder, '--files')
    .filter((path) => /\.(c|cs|go|java|js|py|rs|ts)$/.test(path))
    .sort();
}
