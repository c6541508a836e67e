import { describe, expect, test } from 'vitest';
import { openForServers, placesIn } from '../../testing/language-servers.js';

// Go has no server on a root that is not trusted, and TOML has neither a server nor a call graph.
const files = {
  'go.mod': 'module shop\n',
  'prices.go': [
    'package shop',
    'type Taxed interface{ Rate() int }',
    'type Cart struct{}',
    '// Rate is in percent.',
    'func (c Cart) Rate() int { return base() }',
    'func base() int { return Cart{}.Rate() }',
    '',
  ].join('\n'),
  'till.go': [
    'package shop',
    'import "fmt"',
    'func pay(c Cart, t Taxed) {',
    '\tsum := c.Rate()',
    '\tfmt.Println(sum, t.Rate())',
    '}',
    '',
  ].join('\n'),
  'decoy/decoy.go': 'package decoy\nfunc Rate() { Rate() }\n',
  'a.toml': 'rate = 1\n',
  'b.toml': 'uses = "rate"\n',
};
const atUse = { uri: 'till.go', symbolName: 'Rate', lineHint: 4 };

describe('with no server', () => {
  test('a use leads to its definition, and the reply names the engine and how to get a server', async () => {
    const { data, hints } = await openForServers(files).call('lspGotoDefinition', atUse);
    expect([data.lspMode, data.engine, placesIn(data)]).toEqual(['fallback', 'call graph', ['prices.go:5']]);
    expect(hints).toEqual([
      expect.stringMatching(/^The call graph answered, because gopls .*code-research sources trust/),
    ]);
  });

  test('references leave out namesakes, and put those that are only possible last', async () => {
    expect((await openForServers(files).text('lspFindReferences', atUse)).split('\n').slice(0, -1)).toEqual([
      '4 references to Rate in 2 files (call graph); 1 only possible',
      'prices.go',
      '5| func (c Cart) Rate() int { return base() }  [definition]',
      '6| func base() int { return Cart{}.Rate() }',
      'till.go',
      '4| sum := c.Rate()',
      '5| fmt.Println(sum, t.Rate())  [possible: dispatch]',
    ]);
  });

  test('calls are followed to the depth asked for, with cycles marked', async () => {
    const project = openForServers(files);
    const callsOf = async (direction: string) => {
      const { data } = await project.call('lspCallHierarchy', { ...atUse, direction, depth: 3 });
      return data[`${direction}Calls`].map((call: any) => [
        call.depth,
        (call.from ?? call.to).name,
        call.isCycle ?? call.guess,
      ]);
    };
    expect(await callsOf('outgoing')).toEqual([
      [1, 'base', undefined],
      [2, 'Rate', true],
    ]);
    expect(await callsOf('incoming')).toEqual([
      [1, 'base', undefined],
      [1, 'pay', undefined],
      [1, 'pay', 'dispatch'],
      [2, 'Rate', true],
    ]);
  });

  test('calls through a base that many types implement are listed', async () => {
    const types = ['A', 'B', 'C'].map((name) => `type ${name} struct{}\nfunc (${name}) Rate() int { return 1 }\n`);
    const users = ['x', 'y', 'z'].map((name) => `func ${name}(t Taxed) { t.Rate() }\n`);
    const project = openForServers({ ...files, 'more.go': `package shop\n${types.join('')}${users.join('')}` });
    const query = { uri: 'more.go', symbolName: 'Rate', lineHint: 3, direction: 'incoming' };
    const { data } = await project.call('lspCallHierarchy', query);
    expect(data.incomingCalls.map(({ from, guess }: any) => `${from.name} ${guess}`)).toEqual(
      ['x', 'y', 'z', 'pay'].map((name) => `${name} dispatch`),
    );
  });

  test('hover and implementations are answered', async () => {
    const project = openForServers(files);
    expect((await project.call('lspHover', atUse)).data.contents).toBe('func (c Cart) Rate() int\nRate is in percent.');
    const { data } = await project.call('lspFindImplementations', { uri: 'prices.go', symbolName: 'Taxed' });
    expect(placesIn(data)).toEqual(['prices.go:3']);
  });

  test("a use of a library's name or of a local one is never given as its definition", async () => {
    const project = openForServers(files);
    for (const symbolName of ['Println', 'sum']) {
      const { status, data } = await project.call('lspGotoDefinition', { uri: 'till.go', symbolName, lineHint: 5 });
      expect([status, data.locations]).toEqual(['empty', []]);
    }
  });

  test('a language with no call graph is answered by name, and says so', async () => {
    const project = openForServers(files);
    const query = { uri: 'b.toml', symbolName: 'rate' };
    expect((await project.call('lspGotoDefinition', query)).data.locations).toMatchObject([
      { path: 'a.toml', guess: 'same name' },
    ]);
    expect((await project.call('lspFindReferences', query)).data.locations).toMatchObject([
      { path: 'b.toml', isDefinition: false },
      { path: 'a.toml', isDefinition: true, guess: 'same name' },
    ]);
    expect(await project.text('lspCallHierarchy', { ...query, direction: 'incoming' })).toContain(
      'the answer is unknown',
    );
  });
});

test('implementations in Python come from the graph, since pyright has none', async () => {
  const project = openForServers({
    'a.py': 'class Store:\n    def save(self): pass\nclass Disk(Store):\n    def save(self): pass\n',
  });
  const { data } = await project.call('lspFindImplementations', { uri: 'a.py', symbolName: 'Store.save' });
  expect([data.engine, placesIn(data)]).toEqual(['call graph', ['a.py:4']]);
});
