import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { roots } from '../../../sources/roots.js';
import { openProject, temporaryFolder } from '../../../testing/project.js';

const files = {
  '.github/ci.yml': 'run: tax --force\n',
  '.gitignore': 'gen/\n',
  'README.md': 'tax\n',
  'gen/out.ts': 'generatedOnly\n',
  'a.test.ts': 'tax();\n',
  'src/cart.ts': 'export class Cart {\n  total() {\n    return tax(1);\n  }\n}\n',
  'src/tax.py': 'RATE = 1\n',
};

describe('grep_search', () => {
  const pathsOf = ({ data }: any) => data.results.map(({ path }: any) => path);

  test('a glob, a prefix or a folder may start with a source or an absolute folder', async () => {
    const { call, services } = openProject(files);
    const other = temporaryFolder({ 'lib/fee.ts': 'tax\n', 'lib/deep/toll.js': 'tax\n' });
    services.get(roots).serve(other);
    const name = basename(other);
    const found = async (path: string) => pathsOf(await call('grep_search', { query: 'tax', path })).sort();
    for (const path of [`${name}::*.ts`, `${name}::lib/*.ts`, `${name}::lib/fe`, `${other}/lib/*.ts`]) {
      expect(await found(path), path).toEqual(['lib/fee.ts']);
    }
    for (const path of [name, `${name}::lib`, `${name}::li`, `${other}/**/*.*`]) {
      expect(await found(path), path).toEqual(['lib/deep/toll.js', 'lib/fee.ts']);
    }
    expect((await call('grep_search', { query: 'tax', path: `${other}/none/*.ts` })).errorKind).toBe('not_found');
  });

  test('a root that was deleted does not stop a search of the others', async () => {
    const { call, services } = openProject(files);
    const gone = temporaryFolder();
    services.get(roots).serve(gone);
    rmSync(gone, { recursive: true });
    expect(pathsOf(await call('grep_search', { query: 'RATE' }))).toEqual(['src/tax.py']);
  });

  test.each([{ paths: ['*.go'] }, { extensions: ['go'] }])('a miss names the filter %j', async (filter) => {
    const text = await openProject(files).text('grep_search', { query: 'tax', ...filter });
    expect(text).toMatch(/^No matches in app.\nhint: Only files that pass .*go\) were searched./);
  });

  test('gives source first, with symbols, names that match and dot-folders', async () => {
    const { call, text } = openProject(files);
    expect(pathsOf(await call('grep_search', { query: 'tax' }))).toEqual([
      'src/tax.py',
      'src/cart.ts',
      'a.test.ts',
      'README.md',
      '.github/ci.yml',
    ]);
    const query = { query: 'tax', paths: '["src"]' };
    expect(await text('grep_search', query)).toBe(
      '1 matching line in 2 files\nsrc/tax.py (path matches)\nsrc/cart.ts\nin Cart.total\n3| return tax(1);',
    );
    expect((await call('grep_search', query)).data.results).toMatchObject([
      { identifier: 'app::src/tax.py', matchedByName: true, matchCount: 0, matches: [] },
      { matchCount: 1, matches: [{ lineNumber: 3, startColumn: 12, endColumn: 15, lineText: '    return tax(1);' }] },
    ]);
  });

  test.each([
    [{ query: 'tax(' }, ['src/cart.ts', 'a.test.ts']],
    [{ query: '--force' }, ['.github/ci.yml']],
    [{ query: 'TAX' }, []],
    [{ query: '^tax', regex: true, exclude_markdown: true }, ['a.test.ts']],
    [{ query: '\\{\\n\\s+total', regex: true }, ['src/cart.ts']],
    [{ query: 'tax', extensions: ['.md', 'yml'] }, ['README.md', '.github/ci.yml']],
    [{ query: 'tax', paths: ['src/ca', 'src/cart.ts', '*.md'] }, ['src/cart.ts', 'README.md']],
    [{ query: 'tax(', max_results: 1, data_sources: 'app' }, ['src/cart.ts']],
  ])('%j', async (query, expected) => {
    expect(pathsOf(await openProject(files).call('grep_search', query))).toEqual(expected);
  });

  test.each([{ query: 'generatedOnly' }, { query: 'rate =' }, { query: 'RA.*=' }])(
    'after nothing for %j, the first hint finds it',
    async (query) => {
      const { call } = openProject(files);
      const { status, hints } = await call('grep_search', query);
      expect(status).toBe('empty');
      expect((await call('grep_search', JSON.parse(hints[0]!.slice(hints[0]!.indexOf('{"'))))).status).toBe(
        'hasResults',
      );
    },
  );

  test('covers every root, and then names each file by its source', async () => {
    const { text, services } = openProject(files);
    services.get(roots).serve(temporaryFolder({ 'b.py': 'RATE\n' }));
    expect(await text('grep_search', { query: 'RATE' })).toMatch(/\napp::src\/tax.py\n[^]*\ncode-research-\w+::b.py\n/);
  });

  test('many hits fit the budget, with true totals', async () => {
    const many = Object.fromEntries(
      Array.from({ length: 40 }, (_, number) => [`d${number % 2}/${number}.txt`, 'hit\n'.repeat(100)]),
    );
    const text = await openProject(many).text('grep_search', { query: 'hit', max_tokens: 200 });
    expect(text).toMatch(/^4000 matching lines in 40 files; \d+ shown[^]*\(3 of 100 shown\)[^]*"paths":\["d0"\]\}$/);
    expect(text).not.toContain('Cut short');
  });

  test('a high max_results brings its own budget', async () => {
    const many = Object.fromEntries(Array.from({ length: 150 }, (_, number) => [`${number}.txt`, 'hit '.repeat(40)]));
    expect((await openProject(many).call('grep_search', { query: 'hit', max_results: 150 })).data.results).toHaveLength(
      150,
    );
  });

  test.each([
    [{ query: 'foo(', regex: true }, /unclosed group/],
    [{ query: ' ' }, /query: required/],
    [{ query: 'a', paths: ['nowhere'] }, /nothing starts with nowhere/],
  ])('%j is an error that names its cause', async (query, cause) => {
    expect((await openProject(files).call('grep_search', query)).data.error).toMatch(cause);
  });
});
