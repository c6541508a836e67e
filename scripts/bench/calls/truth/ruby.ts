// No compiler knows Ruby's calls, so this is what ran under the project's own tests. Other sites are not judged.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pathIn, sourceFiles, type TrueCall, type Truth } from '../truth.js';
import { writtenCalls } from '../written-calls.js';

type Traced = [file: string, line: number, name: string, targets: [file: string, line: number][]];

export default function rubyTruth(folder: string): Truth {
  const work = mkdtempSync(join(tmpdir(), 'ruby-calls-'));
  const TRACE = join(work, 'trace.json');
  spawnSync('ruby', [fileURLToPath(new URL('ruby-calls.rb', import.meta.url))], {
    cwd: folder,
    env: { ...process.env, TRACE },
    stdio: 'ignore',
  });
  const traced = JSON.parse(readFileSync(TRACE, 'utf8')) as Traced[];
  rmSync(work, { recursive: true });
  const ran = new Map(traced.map(([file, line, name, targets]) => [`${file}:${line} ${name}`, targets]));
  const files = sourceFiles(join(folder, 'lib'), /\.rb$/);
  const calls = files.flatMap((file) =>
    writtenCalls(file, 'utf8', /(?<![@$\w])\w+[?!]?/g).flatMap(({ name, line }): TrueCall[] => {
      const site = { path: pathIn(folder, file), line, name: name.replace(/[?!]$/, ''), targets: [] };
      // A construction is a use of the class's name, which the trace does not give.
      const found =
        name === 'new' ? undefined : (ran.get(`${file}:${line} ${name}`) ?? ran.get(`${file}:${line} ${name}=`));
      const targets = found?.flatMap(([path, at]) => (path.startsWith(folder) ? `${pathIn(folder, path)}:${at}` : []));
      return !targets ? [{ ...site, undecided: 'untyped' }] : targets.length > 0 ? [{ ...site, targets }] : [];
    }),
  );
  return { files: files.map((file) => pathIn(folder, file)), calls };
}
