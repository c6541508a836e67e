import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { cache } from '../../files/cache/cache.js';
import { gitIn, openRepository } from '../../testing/git.js';
import { listPage, openGitHub, sample, searchBody } from '../../testing/github.js';
import { type Files, openProject, temporaryFolder } from '../../testing/project.js';

const total = (rate = '1.2', name = 'total') => `export function ${name}(items: Item[]): number {
  const prices = items.map((item) => item.price * item.count);
  const sum = prices.reduce((all, price) => all + price, 0);
  return Math.round(sum * ${rate});
}
`;
const label = (word = 'empty') => `export function label(count: number): string {
  return count === 0 ? '${word}' : String(count);
}
`;
const FILLER = Array.from({ length: 12 }, (_, at) => `export const constant${at} = 'value number ${at}';\n`).join('');

function openHistory(files: Files = { 'README.md': 'A shop.\n' }) {
  const project = openRepository(files);
  const step = (message: string, changes: Files, ...removed: string[]) => {
    for (const path of removed) rmSync(join(project.root, path));
    project.write(changes);
    return project.commit(message);
  };
  const ask = async (query: object) => (await project.call('history', query)).data;
  const subjects = async (query: object) => (await ask(query)).commits.map(({ subject }: any) => subject);
  return { ...project, step, ask, subjects };
}

describe('a symbol', () => {
  test('has its own commits, each with its reason, number and hunk', async () => {
    const { step, text, ask } = openHistory();
    const first = step('Add totals (#4)', { 'src/cart.ts': total() + label(), 'src/cart.test.ts': '1' });
    step('Reword the label', { 'src/cart.ts': total() + label('none') });
    const body = '* lint\n\nThe rate rose because the law changed.\n\nCloses #9\nSigned-off-by: A B <a@b.test>';
    const last = step(`Raise the rate\n\n${body}`, { 'src/cart.ts': total('1.25') + label('none') });
    expect((await text('history', { symbol_name: 'total' })).replace(/\d{4}-\d\d-\d\d/g, 'DAY')).toBe(
      [
        'total (src/cart.ts:1-5): 2 commits.',
        `${last.slice(0, 9)} DAY test: Raise the rate #9`,
        '  The rate rose because the law changed.',
        '  -return Math.round(sum * 1.2);',
        '  +return Math.round(sum * 1.25);',
        `${first.slice(0, 9)} DAY INTRODUCED test: Add totals (#4)`,
        '  files: src/{+cart.ts,+cart.test.ts}',
      ].join('\n'),
    );
    expect(await ask({ symbol_name: 'total' })).toMatchObject({
      introducedBy: first,
      commits: [{ sha: last, files: ['src/cart.ts'] }, { sha: first }],
    });
  });

  test('is followed through a renamed file, a move within it, a move out of it and a new name', async () => {
    const { step, ask } = openHistory();
    step('Other code', { 'a.ts': FILLER });
    const first = step('Add', { 'a.ts': total() + FILLER });
    step('Rename the file', { 'b.ts': total() + FILLER }, 'a.ts');
    step('Move down', { 'b.ts': FILLER + total() });
    step('Edit', { 'b.ts': FILLER + total('1.3') });
    step('Move out', { 'b.ts': FILLER, 'c.ts': label() + total('1.3') });
    step('Rename', { 'c.ts': label() + total('1.3', 'gross') });
    const { commits, introducedBy } = await ask({ symbol_name: 'gross' });
    expect(introducedBy).toBe(first);
    expect(commits.map(({ subject, note }: any) => [subject, note])).toEqual([
      ['Rename', 'renamed from total'],
      ['Move out', 'moved from b.ts'],
      ['Edit', undefined],
      ['Add', undefined],
    ]);
  });

  test('that took the place of another does not inherit its past', async () => {
    const { step, subjects } = openHistory();
    step('Add the label', { 'a.ts': label() });
    step('Replace it', { 'a.ts': total() });
    expect(await subjects({ symbol_name: 'total' })).toEqual(['Replace it']);
  });

  test('that many classes have alike has not moved from one that went', async () => {
    const { step, subjects } = openHistory();
    const task = (name: string, work = '') =>
      `class ${name} {\n  get options() {\n    return { attempts: 1 };\n  }\n}\n${work}`;
    step('Old tasks', { 'a.ts': task('A', total()), 'b.ts': task('B'), 'c.ts': task('C'), 'd.ts': task('D') });
    step('One for another', { 'e.ts': task('E', FILLER) }, 'a.ts');
    expect(await subjects({ symbol_name: 'E.options' })).toEqual(['One for another']);
  });

  test('does not inherit the past of a neighbour that went as it changed', async () => {
    const { step, subjects } = openHistory();
    step('Add both', { 'a.ts': total() + label() });
    step('Reword the label', { 'a.ts': total() + label('none') });
    step('Drop the label', { 'a.ts': total('2') });
    expect(await subjects({ symbol_name: 'total' })).toEqual(['Drop the label', 'Add both']);
  });

  test('passes over formatting and ignored revisions, but not a change of meaning by indentation', async () => {
    const python = (indent: string, quote = "'", word = 'x') =>
      `def run(items):\n    for item in items:\n        send(item, ${quote}${word}${quote})\n${indent}flush()\n`;
    const { step, ask } = openHistory();
    step('Add', { 'a.py': python('        ') });
    step('Quotes', { 'a.py': python('        ', '"') });
    const swept = step('Sweep', { 'a.py': python('        ', '"', 'y') });
    step('Flush once', { 'a.py': python('    ', '"', 'y'), '.git-blame-ignore-revs': `# A sweep\r\n${swept}\r\n` });
    for (const query of [{ symbol_name: 'run' }, { file_path: 'a.py' }])
      expect(await ask(query)).toMatchObject({
        passedOver: 2,
        commits: [{ subject: 'Flush once' }, { subject: 'Add' }],
      });
  });

  test('has the commits of both branches, each with the pull request that merged it', async () => {
    const { step, git, ask } = openHistory();
    step('Add', { 'a.ts': total() });
    git('switch', '--create', 'topic');
    step('On the branch', { 'a.ts': total('1.5') });
    git('switch', 'main');
    step('On main', { 'a.ts': total().replace('Item[]', 'readonly Item[]') });
    git('merge', '--no-ff', '--message', 'Merge pull request #31 from a/topic', 'topic');
    const { commits } = await ask({ symbol_name: 'total' });
    expect(Object.fromEntries(commits.map(({ subject, references }: any) => [subject, references]))).toEqual({
      Add: [],
      'On main': [],
      'On the branch': ['#31'],
    });
    expect((await ask({ query: '#31' })).commits).toMatchObject([{ subject: 'On the branch' }]);
  });

  test('is found where it is on disk, with edits that are not committed', async () => {
    const { step, write, git, text, subjects } = openHistory();
    step('Add', { 'a.ts': total() + FILLER });
    write({ 'a.ts': label() + total() + FILLER });
    expect(await text('history', { symbol_name: 'total' })).toMatch(/^total \(a.ts:4-8\): 1 commit\.\n/);
    expect(await text('history', { symbol_name: 'label' })).toMatch(/no commits\. It has not been committed yet\.$/);
    write({ 'a.ts': total('3') + FILLER });
    expect(await text('history', { symbol_name: 'total' })).toContain('It also has uncommitted changes.');
    write({ 'a.ts': FILLER + total() });
    expect(await subjects({ symbol_name: 'total' })).toEqual(['Add']);
    git('mv', 'a.ts', 'b.ts');
    expect(await subjects({ symbol_name: 'total' })).toEqual(['Add']);
    expect(await subjects({ file_path: 'b.ts' })).toEqual(['Add']);
  });

  test('that is gone is looked for as text', async () => {
    const { step, text } = openHistory();
    step('Add', { 'a.ts': total() + label() });
    step('Drop', { 'a.ts': label() });
    expect(await text('history', { symbol_name: 'total' })).toMatch(
      /Drop \[removed, in a.ts\][^]*INTRODUCED[^]*No symbol of that name/,
    );
  });

  test.each([
    ['CRLF and a BOM', 'a.ts', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['an odd name', process.platform === 'win32' ? 'ü [id] a.ts' : 'ü [id] a:b.ts', (text: string) => text],
    ['UTF-16', 'a.ts', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('in a file with %s', async (_, path, saved) => {
    const { step, ask } = openHistory();
    step('Other code', { [path]: saved(label() + FILLER) });
    const first = step('Add', { [path]: saved(label() + total() + FILLER) });
    step('Edit', { [path]: saved(label() + total('2') + FILLER) });
    expect(await ask({ symbol_name: 'total' })).toMatchObject({
      introducedBy: first,
      commits: [{ hunk: { lines: ['-return Math.round(sum * 1.2);', '+return Math.round(sum * 2);'] } }, {}],
    });
  });
});

test('lines are followed into the file that they came from', async () => {
  const { step, subjects, text } = openHistory();
  step('Add', { 'a.txt': total() + FILLER });
  step('Edit another line', { 'a.txt': total('2') + FILLER });
  step('Move', { 'a.txt': FILLER, 'b.txt': total('2') });
  expect(await subjects({ file_path: 'b.txt', start_line: 2, end_line: 3 })).toEqual(['Move', 'Add']);
  expect(await subjects({ file_path: 'b.txt:2-4' })).toEqual(['Move', 'Edit another line', 'Add']);
  expect(await text('history', { file_path: 'b.txt', start_line: 9 })).toMatch(/^Error: .* 5, the last line of b.txt/);
});

test('a file that only a merge brought was introduced by it', async () => {
  const { git, write, commit, ask } = openHistory();
  git('switch', '--create', 'topic');
  commit();
  git('switch', 'main');
  git('merge', '--no-ff', '--no-commit', 'topic');
  write({ 'lib/a.ts': total() });
  const merge = commit();
  for (const query of [{ file_path: 'lib/a.ts' }, { file_path: 'lib' }, { symbol_name: 'total' }])
    expect(await ask(query)).toMatchObject({ introducedBy: merge, total: 1 });
});

test('a long history fits the default budget, and its pages leave nothing out', async () => {
  const { step, text, call } = openHistory();
  const shas = Array.from({ length: 30 }, (_, at) =>
    step(`Set the rate to ${at}\n\n${'It had to change because of the law. '.repeat(9)}`, { 'a.ts': total(`${at}`) }),
  );
  const reply = await text('history', { symbol_name: 'total' });
  expect(reply.length).toBeLessThanOrEqual(2400);
  expect(reply).toContain(`${shas[0]!.slice(0, 9)}`);
  const seen = new Set<string>();
  for (let offset = 0; offset !== undefined;) {
    const { data } = await call('history', { symbol_name: 'total', offset, max_tokens: 1000 });
    for (const { sha } of data.commits) seen.add(sha);
    offset = data.next;
  }
  expect(seen).toEqual(new Set(shas));
});

test('explore answers a why with the commit that says so, and a how without', async () => {
  const { step, text } = openHistory();
  step('Add totals', { 'cart.ts': total() });
  step('Cap the total\n\nA ceiling is needed because refunds overflowed.', { 'cart.ts': total('ceiling') });
  for (const count of [1, 2, 3]) step(`Tune ${count}`, { 'cart.ts': total(`ceiling * ${count}`) });
  expect(await text('explore', { question: 'Why does total use a ceiling?' })).toMatch(
    /History of total[^]*refunds overflowed/,
  );
  expect(await text('explore', { question: 'How does total use a ceiling?' })).not.toContain('History');
});

describe('a query', () => {
  test('for a name finds where it came and went, but no move and no longer name', async () => {
    const { step, ask } = openHistory();
    step('A longer name', { 'a.ts': 'export const retryLimitMs = 1;\n' });
    const first = step('Shorten it', { 'a.ts': 'export const retryLimit = 1;\n', 'docs.md': 'Retries.\n' });
    step('Use it', { 'b.ts': 'wait(retryLimit);\n' });
    step('Move the use', { 'b.ts': '\n', 'c.ts': 'sleep(retryLimit);\n' });
    step('Drop the use', {}, 'c.ts');
    expect(await ask({ query: 'retryLimit' })).toMatchObject({
      introducedBy: first,
      passedOver: 1,
      commits: [
        { note: 'removed', hunk: { path: 'c.ts', lines: ['-sleep(retryLimit);'] } },
        { subject: 'Use it' },
        { sha: first, files: ['a.ts', 'docs.md'], added: ['docs.md'] },
      ],
    });
    expect((await ask({ query: 'retryLimit', file_path: 'b.ts' })).total).toBe(2);
  });

  test('for a message finds it whether or not the code still has it', async () => {
    const { step, subjects } = openHistory();
    step('One', { 'a.ts': "fail('the pump is dry');\nfail('no valve was found');\n" });
    step('Two', { 'a.ts': "fail('the pump is dry');\n" });
    expect(await subjects({ query: 'the pump is dry' })).toEqual(['One']);
    expect(await subjects({ query: 'no valve was found' })).toEqual(['Two', 'One']);
    expect(await subjects({ query: '"--output=x"' })).toEqual([]);
  });

  test('in words finds commits by their message and by the symbols that they changed', async () => {
    const { step, ask, subjects } = openHistory();
    step('Retries back off', { 'a.ts': '1' });
    step('Tidy the docs', { 'b.md': '2' });
    const vague = step('wip', { 'src/cart.ts': total('1', 'roundGrossPrice') });
    expect(await subjects({ query: 'why does a retry back off?' })).toEqual(['Retries back off']);
    expect(await ask({ query: 'when was price rounding added?' })).toMatchObject({
      introducedBy: vague,
      commits: [{ note: 'adds roundGrossPrice', files: ['src/cart.ts'] }],
    });
    step('more', { 'src/cart.ts': total('discount', 'roundGrossPrice') });
    step('again', { 'src/cart.ts': total('discount + 1', 'roundGrossPrice') });
    const found = await ask({ query: 'why does the gross price have a discount on mondays?' });
    expect(found.commits.find(({ sha }: any) => sha === found.bestMatch).subject).toBe('more');
    expect(found.unmatched).toEqual(['mondays']);
    expect(await subjects({ query: vague.slice(0, 8) })).toEqual(['wip']);
  });
});

describe('what is missing is said', () => {
  function cloneOf(...flags: string[]) {
    const origin = openHistory();
    for (const rate of ['1', '2', '3']) origin.step(`Rate ${rate}`, { 'a.ts': total(rate) });
    origin.git('config', 'uploadpack.allowFilter', 'true');
    const project = openProject({});
    gitIn(project.root).git('clone', ...flags, pathToFileURL(origin.root).href, '.');
    return project;
  }
  const QUERIES = [{ symbol_name: 'total' }, { file_path: 'a.ts' }, { query: 'Math.round' }];

  test.each([
    ['--depth=2', 'This shallow clone lacks'],
    ['--filter=blob:none', 'This partial clone lacks'],
  ])('in a clone with %s, which is left as it is', async (flag, notice) => {
    const { root, call, text } = cloneOf(flag);
    const packs = readdirSync(join(root, '.git/objects/pack'));
    for (const query of flag.includes('depth') ? QUERIES : [QUERIES[0]!, QUERIES[2]!]) {
      expect(await text('history', query)).toContain(notice);
      expect((await call('history', query)).data.introducedBy).toBeUndefined();
    }
    expect(await text('history', { symbol_name: 'total' })).toContain('Rate 3');
    expect(readdirSync(join(root, '.git/objects/pack'))).toEqual(packs);
  });

  test('with no git, no commits or a package', async () => {
    const { root, text } = openProject({ 'a.ts': total() });
    expect(await text('history', { symbol_name: 'total' })).toMatch(/is not in a git repository, so it has no history/);
    gitIn(root).git('init');
    expect(await text('history', { file_path: 'a.ts' })).toMatch(/has no commits yet/);
    expect(await text('history', { path: 'npm:left-pad' })).toMatch(/is a download, which has no history/);
  });

  test.skipIf(process.platform === 'win32')("where git does not hold a file's lines", async () => {
    const { git, step, text } = openHistory({ '.gitattributes': 'a.ts filter=turn\n' });
    git('config', 'filter.turn.clean', 'tr a-z n-za-m');
    step('Add', { 'a.ts': total(), 'b.ts': label().replaceAll('\n', '\r') });
    for (const symbol_name of ['total', 'label'])
      expect(await text('history', { symbol_name })).toMatch(/1 commit\.\n.*Add[^]*whole file's commits/);
  });

  test('past the limit on commits', async () => {
    const { root, write, call, text } = openProject({}, { config: { history: { maxCommits: 2 } } });
    gitIn(root).git('init');
    for (const day of ['1', '2', '3', '4']) {
      vi.stubEnv('GIT_COMMITTER_DATE', `2020-01-0${day}T12:00:00Z`);
      write({ 'a.ts': total(day) });
      gitIn(root).commit(`Day ${day}`);
    }
    vi.unstubAllEnvs();
    for (const query of QUERIES)
      expect(await text('history', query)).toContain('having looked at the newest 2 commits, back to 2020-01-03');
    const { data } = await call('history', QUERIES[0]);
    expect(data.introducedBy).toBeUndefined();
    expect(data.commits.map(({ subject }: any) => subject)).toEqual(['Day 4', 'Day 3']);
  });
});

describe('nothing is shown that a read would not show', () => {
  const TOKEN = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;

  test('an old secret is masked, and no search tells of it', async () => {
    const { step, text, subjects } = openHistory();
    const code = (value: string) => `export function connect() {\n  return open(${value});\n}\n`;
    step(`Add ${TOKEN}`, { 'a.ts': code(`'${TOKEN}'`), '.env': 'PUMP_CODE=opensesame\n' });
    step('Read it from the environment', { 'a.ts': code('env.token') }, '.env');
    for (const query of [{ symbol_name: 'connect' }, { file_path: 'a.ts' }, { query: 'open(' }]) {
      const reply = await text('history', { ...query, max_tokens: 5000 });
      expect(reply).toContain('REDACTED');
      expect(reply).not.toMatch(/a1B2|\.env/);
    }
    for (const query of [TOKEN, 'PUMP_CODE']) expect(await subjects({ query })).toEqual([]);
  });

  test('nor a file outside the root', async () => {
    const { root, write, text } = openProject({ '../private.ts': total('7') + FILLER });
    const { commit } = gitIn(dirname(root));
    gitIn(dirname(root)).git('init');
    commit('Outside');
    write({ '../private.ts': FILLER, 'a.ts': total('8') });
    commit('Bring it in');
    const reply = await text('history', { symbol_name: 'total', max_tokens: 5000 });
    expect(reply).toMatch(/Bring it in[^]*outside the root/);
    expect(reply).not.toMatch(/private|\* 7|Outside/);
  });
});

test.skipIf(process.platform === 'win32')("a repository's settings run nothing and change nothing", async () => {
  const { step, git, ask, root } = openHistory({ '.gitattributes': '* diff=x\n' });
  step('Add', { 'a.ts': total() });
  step('Edit', { 'a.ts': total('2') });
  const queries = [{ symbol_name: 'total' }, { file_path: 'a.ts' }, { query: 'Math.round' }, { query: 'edit' }];
  const plain = await Promise.all(queries.map(ask));
  const mark = join(temporaryFolder(), 'ran');
  for (const key of ['diff.external', 'diff.x.textconv', 'gpg.program', 'core.pager'])
    git('config', key, `touch ${mark};`);
  for (const key of ['log.showSignature', 'diff.noprefix', 'diff.relative', 'log.follow']) git('config', key, 'true');
  git('config', 'color.ui', 'always');
  git('config', 'i18n.logOutputEncoding', 'UTF-16');
  expect(await Promise.all(queries.map(ask))).toEqual(plain);
  expect(existsSync(mark)).toBe(false);
  spawnSync('git', ['log', '--patch'], { cwd: root });
  expect(existsSync(mark)).toBe(true);
});

test('a long history gets a commit-graph in the cache, and newer commits are still seen', async () => {
  const { root, git, services, step, subjects } = openHistory({ 'a.ts': total() });
  const empty = (at: number) => `commit refs/heads/main\ncommitter a <a@b> ${2e9 + at} +0000\ndata 1\nx\n`;
  const input = Array.from({ length: 600 }, (_, at) => empty(at) + (at ? '' : `from ${git('rev-parse', 'HEAD')}\n`));
  execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input: input.join('') });
  expect(await subjects({ symbol_name: 'total' })).toEqual(['Step']);
  const folder = services.get(cache).folderOf(`commits:${join(root, '.git', 'objects')}`);
  await vi.waitUntil(() => existsSync(join(folder, 'info', 'commit-graph')), { timeout: 20_000 });
  step('Edit', { 'a.ts': total('2') });
  expect(await subjects({ symbol_name: 'total' })).toEqual(['Edit', 'Step']);
  expect(readdirSync(join(root, '.git/objects/info'))).toEqual([]);
});

test("a github: source has GitHub's commits, and is not downloaded for them", async () => {
  const commit = { message: 'Seal the pump (#5)\n\nIt leaked because the ring was dry.' };
  const { text, requests } = await openGitHub({
    '/repos/{owner}/{repo}/commits': (seen) => listPage([sample('commit', { commit })], seen),
    '/search/commits': searchBody([
      sample('commit-search-result-item', { commit, repository: { full_name: 'acme/pump' } }),
    ]),
  });
  const reply = await text('history', { path: 'github:acme/pump', file_path: 'src/a.ts', symbol_name: 'seal' });
  expect(reply).toMatch(
    /^src\/a.ts in github:acme\/pump: 1 commit\.\n.*Seal the pump \(#5\)\n {2}It leaked[^]*file's commits/,
  );
  expect(await text('history', { path: 'github:acme/pump', query: 'leak' })).toContain('Seal the pump');
  expect(requests.map(({ query }) => query.path ?? query.q)).toEqual(['src/a.ts', 'leak repo:acme/pump']);
});

test('a text comes with what its commit replaced, from the file where it is code', async () => {
  const { step, ask } = openHistory({ 'a.ts': '// Salts.\n', 'b.ts': 'const period = MONTH;\nuse(period);\n' });
  step('Configure it', {
    'a.ts': '// Salts, by SALT_PERIOD.\n',
    'b.ts': 'const chosen = env.SALT_PERIOD;\nuse(chosen);\n',
  });
  const [{ hunk }] = (await ask({ query: '"SALT_PERIOD"' })).commits;
  expect(hunk.path).toBe('b.ts');
  expect(hunk.lines).toEqual(expect.arrayContaining(['-const period = MONTH;', '+const chosen = env.SALT_PERIOD;']));
});

test.each([
  ['a long block', FILLER + FILLER.replaceAll('constant', 'other')],
  ['two other lines', 'start();\nfinish();\n'],
])('a line that replaced %s is not traced to where that came from', async (_, replaced) => {
  const { step, ask, text } = openHistory({ 'pool.ts': `// Pool.\n${replaced}// End.\n` });
  step('Add jitter', { 'pool.ts': '// Pool.\nconst jitter = random(40);\n// End.\n' });
  step('Widen it', { 'pool.ts': '// Pool.\nconst jitter = random(80);\n// End.\n' });
  const query = { file_path: 'pool.ts', start_line: 2 };
  const { commits, introducedBy } = await ask(query);
  expect([commits.map(({ subject }: any) => subject), introducedBy]).toEqual([['Widen it', 'Add jitter'], undefined]);
  expect(await text('history', query)).toContain('their origin is unknown');
});
