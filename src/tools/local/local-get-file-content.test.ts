import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';
import { selectText } from '../../files/reading/select.js';

const numbered = (count: number) => Array.from({ length: count }, (_, position) => `line ${position + 1} é\n`).join('');

function open(content: string | Uint8Array) {
  const { call, text } = openProject({ 'a.txt': content });
  return {
    read: (query: object = {}) => call('localGetFileContent', { path: 'a.txt', ...query }),
    show: (query: object = {}) => text('localGetFileContent', { path: 'a.txt', ...query }),
  };
}

test('content is exact', async () => {
  const content = '// note\r\n\r\n\tcode();  \r\n';
  const { read, show } = open(content);
  expect((await read()).data).toMatchObject({
    content,
    contentLength: content.length,
    isPartial: false,
    totalLines: 3,
  });
  expect((await read({ startLine: 1, endLine: 2 })).data).toMatchObject({
    content: '// note\r\n',
    extractedLines: 2,
    isPartial: true,
  });
  expect(await show({ startLine: 2 })).toBe('a.txt:2-3 of 3 lines\n2|\n3| \tcode();  ');
});

test('windows around matches merge, and gaps are marked', async () => {
  const { read, show } = open(numbered(12));
  const query = { matchString: 'LINE (2|3|9) ', matchStringIsRegex: true, matchStringContextLines: 1 };
  expect((await read(query)).data.matchRanges).toEqual([
    { start: 1, end: 4 },
    { start: 8, end: 10 },
  ]);
  expect(await show(query)).toMatch(
    /^a.txt: 3 of 12 lines match\n1\| line 1 é\n2> .*\n3> .*\n4\| .*\n\.\.\. 3 lines omitted \.\.\.\n8\| line 8 é\n9> /,
  );
  expect(await show({ ...query, charOffset: 40, charLength: 29 })).toMatch(
    /\n3 lines omitted \.\.\.\n8\| line 8 é\nhint/,
  );
  expect((await read({ ...query, matchStringCaseSensitive: true })).status).toBe('empty');
});

test('each kind of nothing reads differently', async () => {
  const { read, show } = open('a\n');
  expect((await read({ startLine: 2 })).data).toMatchObject({ errorCode: 'noMatches', totalLines: 1 });
  expect(await show({ startLine: 2 })).toBe('a.txt: line 2 is past the end (1 line).');
  expect(await show({ matchString: 'b' })).toBe('a.txt: none of its 1 line matches "b".');
  expect(await show({ charOffset: 2 })).toBe('a.txt: charOffset 2 is past the end (2 characters).');
  expect(await open('').show()).toBe('a.txt: the file is empty.');
  expect(await open('\0').show()).toMatch(/^Error: .*binary/);
  expect(await show({ startLine: 3, endLine: 2 })).toMatch(/^Error: .*Swap/);
  expect(await show({ matchString: '(', matchStringIsRegex: true })).toMatch(/^Error: matchString/);
});

test('a pattern that would never finish is stopped', async () => {
  const reply = await open(`${'a'.repeat(60)}!`).read({ matchString: '(a+)+$', matchStringIsRegex: true });
  expect(reply.errorKind).toBe('timeout');
});

test.each(['utf8', 'utf16le', 'latin1'] as const)('any range of a large %s file can be read', async (encoding) => {
  const { read } = open(Buffer.from((encoding === 'latin1' ? '' : '\ufeff') + numbered(200_000), encoding));
  const { data } = await read({ startLine: 199_999, endLine: 300_000 });
  expect(data).toMatchObject({ content: 'line 199999 é\nline 200000 é', endLine: 200_000, totalLines: 200_000 });
  expect((await read({ matchString: 'é', matchStringContextLines: 0 })).data.totalMatches).toBe(200_000);
});

test('a one-line bundle gives a bounded page, or a window on a match', async () => {
  const { read } = open(`${'a;'.repeat(600_000)}needle;`);
  expect((await read()).data.pagination).toMatchObject({ charLength: 10_000, totalChars: 1_200_007, hasMore: true });
  expect((await read({ matchString: 'needle' })).data.content).toMatch(/^\.\.\.[a;]{400,500}needle;$/);
});

test('following the hints reads a file once, within the budget', async () => {
  const { show } = open(numbered(300));
  const rows: string[] = [];
  for (let query: object | undefined = {}; query;) {
    const text = await show({ ...query, max_tokens: 300 });
    expect(text.length).toBeLessThanOrEqual(1200);
    rows.push(...(text.match(/^\d+\| .*/gm) ?? []));
    query = JSON.parse(/Next page: \w+ (.*)/.exec(text)?.[1] ?? 'null');
  }
  expect(rows).toEqual(Array.from({ length: 300 }, (_, position) => `${position + 1}| line ${position + 1} é`));
});

test('no line or page of a private key is shown', async () => {
  const pem = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' });
  const { read } = open(pem);
  for (const query of [
    { startLine: 3, endLine: 3 },
    { startLine: 4, endLine: 4 },
    { charOffset: '-----BEGIN EC PRIVATE KEY-----\n'.length, charLength: 22 },
  ]) {
    expect((await read(query)).data.content).toBe('[REDACTED-PRIVATE-KEY]');
  }
});

test('pages join up to the selected text, wherever its blocks end', async () => {
  const piece = fc.constantFrom('\n', '\r\n', 'a', 'bc', 'é', '😀');
  const small = fc.integer({ min: 1, max: 6 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(piece, { minLength: 1, maxLength: 30, size: 'max' }),
      small,
      small,
      small,
      small,
      async (pieces, blockSize, startLine, span, charLength) => {
        const text = pieces.join('');
        const source = { path: 'a.txt', blocks: () => text.match(new RegExp(`[^]{1,${blockSize}}`, 'gu'))! };
        const lines = text.split(/(?<=\n)/);
        let joined = '';
        for (let charOffset = 0, hasMore = true; hasMore;) {
          const page = await selectText(
            source,
            { startLine, endLine: startLine + span - 1, charOffset, charLength },
            1000,
          );
          expect(page.totalLines).toBe(lines.length);
          joined += page.content;
          charOffset += page.pagination?.charLength ?? 0;
          hasMore = page.pagination?.hasMore ?? false;
        }
        expect(joined).toBe(
          lines
            .slice(startLine - 1, startLine - 1 + span)
            .join('')
            .replace(/\r?\n$/, ''),
        );
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
