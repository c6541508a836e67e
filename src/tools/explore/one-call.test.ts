// What spares an agent its next call: lists, the lines that shown code depends on, and condensed source.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { condensedLines } from '../../files/numbered-source.js';
import { openProject } from '../../testing/project.js';

const steps = (count: number) =>
  Array.from({ length: count }, (_, at) => `\tif step${at} {\n\t\trun(${at})\n\t}\n\n`).join('');

const files = {
  'go.mod': 'module app\n',
  'conf/conf.go': `package conf

type Options struct {
\tUploadRetryLimit int
\tThemeName string
}

var Server Options

func defaults() {
\tsetDefault("themename", "dark")
\tsetDefault("uploadretrylimit", 5)
}
`,
  'store/upload.go': `package store

import "app/conf"

func retryUpload(file string) {
\tif isReadOnly() {
\t\treturn
\t}
\tfor attempt := 0; attempt < conf.Server.UploadRetryLimit; attempt++ {
\t\tput(file)
\t}
}
`,
  'store/disk.go': `package store

func isReadOnly() bool {
\treturn mode == "ro"
}

func put(file string) {
\tflush(file)
}

func flush(file string) {}

func sweepAll() {
${steps(60)}}
`,
  'store/sync.go': 'package store\n\nfunc syncFolder(name string) {\n\tretryUpload(name)\n}\n',
};

const shownNames = (data: any): string[] => [...new Set<string>(data.spans.map((span: any) => span.of.name))];
const ask = async (question: string, project = openProject(files)) =>
  (await project.call('explore', { question })).data;

describe('the best function', () => {
  test('comes with its setting in any spelling, the helper in its condition, and its caller', async () => {
    const text = await openProject(files).text('explore', { question: 'upload attempt loop' });
    for (const line of ['func retryUpload', '"uploadretrylimit", 5', 'return mode == "ro"', 'retryUpload(name)'])
      expect(text).toContain(line);
    expect(text).not.toContain('sweepAll');
  });

  test('is given no callers of a namesake', async () => {
    const twin = 'package other\n\nfunc retryUpload() {}\n\nfunc elsewhere() {\n\tretryUpload()\n}\n';
    const { leads } = await ask('attempt loop file', openProject({ ...files, 'other/twin.go': twin }));
    expect(leads.filter(({ path, text }: any) => path === 'other/twin.go' && text)).toEqual([]);
  });
});

describe('a list', () => {
  test.each([
    ['syncFolder, put', ['syncFolder', 'put']],
    ['syncFolder isReadOnly', ['syncFolder', 'isReadOnly']],
    ['disk.go:flush, store/sync.go:4', ['flush', 'syncFolder']],
    ['./store/disk.go::put', ['put']],
  ])('"%s" shows what it names first', async (question, names) => {
    expect(shownNames(await ask(question)).slice(0, names.length)).toEqual(names);
  });

  test('takes ranges, and a file whole', async () => {
    const { spans } = await ask('disk.go:3-5,11-11, sync.go');
    expect(spans.slice(0, 3).map(({ path, startLine, endLine }: any) => `${path}:${startLine}-${endLine}`)).toEqual([
      'store/disk.go:3-5',
      'store/disk.go:11-11',
      'store/sync.go:1-5',
    ]);
  });

  test('gives a long function whole, and says what it lacks', async () => {
    const text = await openProject(files).text('explore', { question: 'sweepAll, noSuchName, disk.go:900-910' });
    expect(text).toContain('\n251|   run(59)\n');
    expect(text).not.toContain('...');
    expect(text).toContain('Not in the code: noSuchName, disk.go:900-910');
  });

  test('gives a long class as its fields and the names of its methods', async () => {
    const methods = Array.from({ length: 20 }, (_, at) => `    def step_${at}(self):\n${'        run()\n'.repeat(9)}`);
    const project = openProject({ 'pool.py': `class ConnectionPool:\n    size = 4\n${methods.join('')}` });
    const text = await project.text('explore', { question: 'ConnectionPool, pool.py:2-2' });
    expect(text).toMatch(/size = 4[^]*:193-202 ConnectionPool.step_19/);
    expect(text).not.toContain('run()');
  });

  test('gives a setting its uses', async () => {
    const { leads } = await ask('ThemeName, put');
    expect(leads.map(({ text }: any) => text)).toContain('setDefault("themename", "dark")');
  });

  test('is not made of plain words', async () => {
    expect((await ask('flush, put')).confidence).toBeDefined();
  });
});

test('a flow that goes on to ask more has the source of every hop', async () => {
  const [bare, full] = [
    await ask('how does syncFolder lead to flush?'),
    await ask('how does syncFolder lead to flush? and when?'),
  ];
  expect(full.flow).toEqual(bare.flow);
  expect(shownNames(bare)).toEqual(['put', 'flush']);
  expect(shownNames(full)).toEqual(expect.arrayContaining(['syncFolder', 'retryUpload', 'put', 'flush', 'isReadOnly']));
});

test('a flow tells of another way between two of its hops', async () => {
  const project = openProject({
    'app.py':
      'def handle(now):\n    if now:\n        direct()\n    else:\n        queued()\n\ndef direct():\n    write_row()\n\ndef queued():\n    write_row()\n\ndef write_row(): pass\n',
  });
  const { flow, detour } = await ask('how does `handle` lead to write_row?', project);
  expect([flow, detour].map((steps) => steps.map(({ name }: any) => name).join())).toEqual([
    'handle,direct,write_row',
    'handle,queued,write_row',
  ]);
});

describe('a name among keywords', () => {
  const callers = (count: number) =>
    `package store\n\n${Array.from({ length: count }, (_, at) => `func job${at}() {\n\tisReadOnly()\n}\n`).join('')}`;

  test('comes with every line that has it, and the reply says so', async () => {
    const project = openProject({ ...files, 'store/jobs.go': callers(15) });
    const text = await project.text('explore', { question: 'disk mode isReadOnly' });
    expect(text.match(/\bisReadOnly\(\)/g)).toHaveLength(17);
    expect(text).toContain('That is all of the main code with isReadOnly');
  });

  test("is not taken from a file's extension", async () => {
    const project = openProject({ 'views/list.erb': '<%= rows %>\n', 'render.rb': 'def erb(name)\nend\n' });
    expect((await ask('rows shown list.erb', project)).complete).toBeUndefined();
  });

  test('is also looked for in source that the index skips', async () => {
    const project = openProject({ ...files, 'web/packed.js': `${'step();'.repeat(40_000)}isReadOnly();` });
    const text = await project.text('explore', { question: 'disk mode isReadOnly' });
    expect(text).toMatch(/Not analysed, but holding isReadOnly:\n +web\/packed.js:1 /);
  });

  test('is not called complete when it has too many', async () => {
    const data = await ask('disk mode isReadOnly', openProject({ ...files, 'store/jobs.go': callers(40) }));
    expect([shownNames(data)[0], data.complete]).toEqual(['isReadOnly', undefined]);
  });
});

test('a route among keywords has its handler first, with its decorators', async () => {
  const project = openProject({
    'app.py':
      'from flask import Flask\napp = Flask(__name__)\n\n@app.delete("/notes/<id>")\n@owner_only\ndef drop(id):\n    pass\n\ndef check_permission(user):\n    pass\n',
  });
  const { spans } = await ask('DELETE /notes/7 permission', project);
  expect(spans[0]).toMatchObject({ of: { name: 'drop' }, startLine: 4, note: expect.stringMatching(/^DELETE /) });
});

test('a table that is filled line by line is quoted whole', async () => {
  const fillings = Array.from({ length: 9 }, (_, at) => `FATAL_CODES.add(${100 + at})\n`).join('');
  const project = openProject({
    'pool.py': `def should_evict(error):\n    if error.code in FATAL_CODES:\n        return True\n`,
    'codes.py': `FATAL_CODES = set()\n${fillings}`,
  });
  expect((await project.text('explore', { question: 'evict error' })).match(/\.add\(/g)).toHaveLength(9);
});

test('a verb with its particle is read as the one word of the code', async () => {
  const project = openProject({
    'log.py': 'def log(text):\n    print(text)\n\ndef log_user(user):\n    log(user)\n',
    'auth.py': 'def login(name):\n    return name\n',
  });
  expect(shownNames(await ask('what happens when someone logs in?', project))[0]).toBe('login');
  expect(shownNames(await ask('who writes the log in this program?', project))[0]).toMatch(/^log(_user)?$/);
});

test('one keyword that the code lacks does not end the search', async () => {
  const { evidence, absentWords, spans } = await ask('kafka upload retry attempt');
  expect([evidence === 'none', absentWords, spans[0].of.name]).toEqual([false, ['kafka'], 'retryUpload']);
});

test('a file that is too long for the budget fills it, and shows that it goes on', async () => {
  const project = openProject({ ...files, 'long.txt': 'one line of many\n'.repeat(3000) });
  const text = await project.text('explore', { question: 'long.txt:1-3000' });
  expect(text).toMatch(/\n500\| one line of many\n[^]*\n\.\.\.$/);
});

test('a setting outside any function comes with the lines below it', async () => {
  const project = openProject({ 'server.ini': 'workers = 2\nif-env = REQUEST_TIMEOUT\nharakiri = %(_)\nendif =\n' });
  expect(await project.text('explore', { question: 'REQUEST_TIMEOUT' })).toContain('3| harakiri');
});

test('condensed source keeps every word at its line, and the order of indentation', () => {
  const line = fc.tuple(
    fc.constantFrom('', '  ', '\t', '        '),
    fc.constantFrom('', '}', '});', 'end', 'a()', '} else {', 'ending'),
  );
  const holds = fc.property(fc.array(line, { minLength: 1, maxLength: 30 }), (lines) => {
    const [text] = condensedLines([{ source: lines.map((parts) => parts.join('')).join('\n'), startLine: 7 }], {});
    const shown = [...text!.matchAll(/^(\d+)\| ( *)(.*)$/gm)].map(([, number, indent, code]) => ({
      was: lines[Number(number) - 7]!,
      depth: indent!.length,
      code,
    }));
    expect(shown.map(({ code }) => code)).toEqual(
      lines.map(([, code]) => code).filter((code) => /a\(|else|ing/.test(code)),
    );
    const width = ([indent]: string[]) => indent!.replace('\t', '    ').length;
    for (const a of shown) {
      expect(a.code).toBe(a.was[1]);
      for (const b of shown) expect(Math.sign(a.depth - b.depth)).toBe(Math.sign(width(a.was) - width(b.was)));
    }
  });
  fc.assert(holds, { seed: 3, numRuns: 200 });
});
