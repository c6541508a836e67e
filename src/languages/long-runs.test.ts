import { expect, test } from 'vitest';
import { openProject } from '../testing/project.js';

// A pattern that backtracks on such a run hangs the parser's thread, and the file is then skipped.
test('a run of one sign, in a string or a comment, does not cost its file', async () => {
  const runs = ['-', '-- ', '#', '/', '*', '(', '{', '.', ':', ' ', 'a/', '%s', '${'].map((sign) => sign.repeat(80));
  const { call } = openProject({
    'a.go': `package a\n${runs.map((run, at) => `// ${run}\nvar v${at} = f("${run}")`).join('\n')}\n`,
    'a.py': runs.map((run, at) => `# ${run}\nv${at} = f("${run}")`).join('\n'),
    'a.ts': runs.map((run, at) => `// ${run}\nconst v${at} = f("${run}");`).join('\n'),
  });
  const { data } = await call('query_artifact_metadata', { statement: 'SELECT symbol_count, problem FROM files' });
  expect(data.rows).toEqual(Array(3).fill([runs.length, null]));
});
