import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { packageVersion } from '../platform/package-info.js';
import type { Application } from './application.js';
import { callTools } from './call-tools.js';
import { print, runProgram } from './output.js';

interface Options {
  index?: string;
  warmCache?: string;
  force?: boolean;
}

/** The command line of the smart-explore MCP server, for its users' existing settings. */
export function runSmartExploreMcp(app: Application, args: string[]): Promise<void> {
  const program = new Command('smart-explore-mcp')
    .description('Serve the smart_* tools over MCP on stdio.')
    .version(packageVersion, '-v, --version')
    .option('--index <root>', 'index this folder and exit')
    .option('--warm-cache <root>', 'the same, with progress lines on stderr')
    .option('--force', 'rebuild the index')
    .action(async ({ index, warmCache, force }: Options) => {
      if (warmCache) return warm(app, warmCache, force);
      if (index) return callTools(app, 'smart_index', [{ force }], { folder: folderAt(index) });
      const { serveStdio } = await import('../mcp/stdio.js');
      return app.withTools((run) => serveStdio({ name: 'smart-explore', toolset: 'smart', run }));
    });
  return runProgram(program, args);
}

async function warm(app: Application, root: string, force?: boolean): Promise<void> {
  const report = (stage: string, text: string): void => console.error(`[smart-explore] WARM_PROGRESS ${stage} ${text}`);
  const call = { tool: 'smart_index', body: { force }, folder: folderAt(root) };
  report('starting', call.folder);
  report('indexing', 'reading files');
  const result = await app.withTools((run) => run(call, { onProgress: ({ message }) => report('indexing', message) }));
  if (!result.errorKind) {
    report('outline', 'outlines are part of the index');
    report('done', call.folder);
  }
  print(result.text, result.errorKind !== undefined);
}

function folderAt(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return resolve(path);
  throw new Error(`${path} is not a folder. Name one that exists.`);
}
