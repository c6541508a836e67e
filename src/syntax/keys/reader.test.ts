import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Extractor } from '../../languages/extractor.js';
import { symbolAtLine } from '../facts.js';

const extractor = new Extractor();
const factsOf = async (path: string, text: string) => (await extractor.extract(path, text)).facts;
const numbered = (count: number, line: (at: number) => string) => Array.from({ length: count }, (_, at) => line(at));

test('constants, sums, templates and format calls fold into one string', async () => {
  const names = async (path: string, text: string) => (await factsOf(path, text)).keys?.keys?.map(({ name }) => name);
  expect(await names('a.ts', "const B = { v: '/v1' };\nconst f = (id) => fetch(`${B.v}/a/` + id);")).toEqual([
    '/v1/a/{}',
  ]);
  expect(await names('a.py', 'B = "/v1"\ndef f(i): client.get("{}/a/%s".format(B) % i)')).toEqual(['/v1/a/{}']);
  expect(await names('a.kt', 'fun f(id: Int) {\n  client.get("/a/${id}")\n}\n')).toEqual(['/a/{}']);
});

test('long chains, many aliases and strings that double are read in full or cut short', async () => {
  const chain = `fn app() { Router::new()${numbered(150, (at) => `\n.route("/r${at}", get(h))`).join('')} }`;
  expect((await factsOf('a.rs', chain)).keys?.routing?.routes).toHaveLength(150);
  const aliases = numbered(5000, (at) => `const r${at + 1} = r${at};`).join('\n');
  const aliased = await factsOf('a.ts', `const r0 = Router();\n${aliases}\nr20.get('/a', h);\nr5000.get('/b', h);`);
  expect(aliased.keys?.routing?.routes[0]?.path).toBe('/a');
  const doubled = numbered(60, (at) => `const s${at + 1} = \`${`\${s${at}}`.repeat(20)}\`;`).join('\n');
  const { keys } = await factsOf('a.ts', `const s0 = '/a';\n${doubled}\nfetch(s60);`);
  expect(JSON.stringify(keys).length).toBeLessThan(10_000);
});

test('whatever is written, routes keep the outline in order and point at their own symbols', async () => {
  const piece = fc.constantFrom(
    ...[
      "app.get('/a', () => {",
      "r.route('/b').get(h).post(h);",
      'function f() {',
      'class A { m() {',
      "app.use('/c', r);",
    ],
    ...[
      'const r = Router();',
      'const r = r;',
      "for (const p of ['/x', '/y']) app.put(p, h);",
      '});',
      '}',
      '\n',
      '\n',
      '(',
      "'",
    ],
  );
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 25 }), async (pieces) => {
      const { symbols, keys, lineCount } = await factsOf('a.ts', pieces.join(' '));
      symbols.forEach(({ parent, nameLine }, at) => {
        expect(parent).toBeLessThan(at);
        expect(nameLine).toBeGreaterThanOrEqual(symbols[at - 1]?.nameLine ?? 1);
      });
      for (const { symbol, line } of keys?.routing?.routes ?? []) {
        expect(symbols[symbol]).toMatchObject({ kind: 'route', nameLine: line });
        expect(symbolAtLine(symbols, Math.min(line, lineCount))).toBeGreaterThanOrEqual(0);
      }
    }),
    { seed: 17, numRuns: 300 },
  );
});
