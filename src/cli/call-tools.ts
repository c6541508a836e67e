import { resolve } from 'node:path';
import type { Application } from './application.js';
import { print } from './output.js';
import { progressBar } from './progress-bar.js';

export interface CallOptions {
  json?: boolean;
  folder?: string;
}

/** Calls one tool once for each body, and prints the answers in order. With `json`, each is one line on stdout. */
export async function callTools(
  app: Application,
  tool: string,
  bodies: unknown[],
  options: CallOptions,
): Promise<void> {
  const { json, folder = process.cwd() } = options;
  // Under `git commit -a`, a hook's staged files are in an index of the commit's own.
  const gitIndex = process.env.GIT_INDEX_FILE && resolve(process.env.GIT_INDEX_FILE);
  const bar = progressBar(process.stderr);
  await app.withTools(async (run) => {
    const calls = bodies.map((body) => run({ tool, body, folder, gitIndex, json }, { onProgress: bar.show }));
    const results = await Promise.all(calls).finally(bar.clear);
    results.forEach(({ text, errorKind }, position) => {
      if (errorKind) process.exitCode = 1;
      print(position > 0 && !json ? `\n${text}` : text, errorKind !== undefined && !json);
    });
  });
}
