import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { openProject } from '../../testing/project.js';

const filler = (count: number, indent = '    ') =>
  Array.from({ length: count }, (_, at) => `${indent}step_${at} = ${at}\n`).join('');

const shop = {
  'shop/__init__.py': '',
  'shop/shop.py': `from shop.cart import Cart


class Shop:
    def checkout(self, cart: Cart):
        amount = cart.total()
        return amount
`,
  'shop/cart.py': `from shop.tax import TaxTable


class Cart:
    def __init__(self, table: TaxTable):
        self.table = table
        self.prices = []

    def total(self):
        """The total of all prices, with tax."""
        net = sum(self.prices)
        return net * (1 + self.table.rate())
`,
  'shop/tax.py': `from typing import Protocol


class TaxTable(Protocol):
    def rate(self): ...


class Eu(TaxTable):
    def rate(self):
        return 0.2


class Us(TaxTable):
    def rate(self):
        return 0.07
`,
  'shop/text.py': `def slugify(title):\n    return title.lower().replace(" ", "-")\n`,
  'shop/mail.py': `def send_receipt(address):\n    """Emails the receipt."""\n    return deliver(address)\n`,
  'docs/coupons.md': '# Coupons\n\nTo offer a discount, register a coupon:\n\n```py\nshop.coupon("TEN")\n```\n',
};

const shownNames = (data: any): string[] => [...new Set<string>(data.spans.map((span: any) => span.of.name))];

describe('the call path', () => {
  test('runs from the entry point to the interface, and shows the line of each call once', async () => {
    const text = await openProject(shop).text('explore', {
      question: 'how is the cart total computed, with its tax rate?',
    });
    expect(text.split('\n').slice(0, 2)).toEqual([
      expect.stringMatching(
        /^Shop.checkout shop\/shop.py:5 -> Cart.total shop\/cart.py:9 -> TaxTable.rate shop\/tax.py:5 \(interface: Eu, Us\)/,
      ),
      '  Shop.checkout 6| amount = cart.total()',
    ]);
    expect(text.match(/^.*return net.*$/gm)).toEqual(['12|         return net * (1 + self.table.rate())']);
  });

  test('joins two names, through an interface', async () => {
    const { data } = await openProject(shop).call('explore', { question: 'Shop.checkout Us.rate' });
    expect(data.flow.map((step: any) => step.name)).toEqual([
      'Shop.checkout',
      'Cart.total',
      'TaxTable.rate',
      'Us.rate',
    ]);
  });

  test('starts at the route that leads there', async () => {
    const project = openProject({
      'app.py': `from flask import Flask\napp = Flask(__name__)\n\n@app.post("/pay")\ndef pay():\n    return charge_card()\n\ndef charge_card():\n    return 1\n`,
    });
    expect(await project.text('explore', { question: 'charge_card' })).toMatch(
      /^POST \/pay -> pay app.py:5 -> charge_card/,
    );
  });

  test('passes through the function that the question names, or is left out', async () => {
    const project = openProject({
      ...shop,
      'shop/refund.py': 'def give_back(cart):\n    return cart.tax_rate * cart.net_total\n',
    });
    const { data } = await project.call('explore', {
      question: 'how does give_back find the cart total and tax rate?',
    });
    expect([shownNames(data), data.flow]).toEqual([expect.arrayContaining(['give_back']), []]);
  });

  test('does not pick one of two entry points by chance', async () => {
    const caller = (name: string, callee: string) => `def ${name}():\n    return ${callee}()\n`;
    const chain = ['docs_main', 'real_main'].map((name) => caller(name, 'root'));
    chain.push(caller('root', 'outer'), caller('outer', 'inner'), caller('inner', 'stamp'));
    const project = openProject({
      'entry.py': `from mail import stamp\n${chain.join('')}`,
      'mail.py': 'def stamp():\n    postage = weigh_parcel()\n    return postage\n',
    });
    const { data } = await project.call('explore', { question: 'how is the postage of a parcel set?' });
    expect(data.flow.map((step: any) => step.name)).toEqual(['root', 'outer', 'inner', 'stamp']);
  });

  test('holds no call that was only guessed from a name', async () => {
    const project = openProject({
      'store.py': 'class Store:\n    def flush_rows(self):\n        return 1\n',
      'main.py': 'import store\n\ndef run(thing):\n    thing.flush_rows()\n',
    });
    expect((await project.call('explore', { question: 'flush_rows' })).data.flow).toEqual([]);
  });

  test('is left out where a language has no call graph, and the source is still shown', async () => {
    const script = 'function Push-Build {\n  scp a b\n}\n\nfunction Release-Build {\n  Push-Build\n}';
    const { data } = await openProject({ 'deploy.ps1': script }).call('explore', {
      question: 'how is a build released?',
    });
    expect([data.flow, data.spans.map((span: any) => span.source)]).toEqual([[], [script]]);
  });
});

describe('a question about a flow', () => {
  const body = (name: string) => `def ${name}(parcel):\n    courier = parcel.courier\n${filler(4)}    return courier\n`;
  const files = { 'core/send.py': body('send'), 'contrib/drones/courier.py': body('fly') };

  test.each([
    ['how does a parcel reach a courier?', 'send'],
    ['how does a parcel reach a courier drone?', 'fly'],
  ])('prefers the core to an optional part that it does not name: %s', async (question, first) => {
    const { data } = await openProject(files).call('explore', { question });
    expect([shownNames(data)[0], data.absentWords]).toEqual([first, []]);
  });
});

describe('the source', () => {
  test('of many equal candidates is the matching lines of each, and most of the best', async () => {
    const body = `${filler(30)}    if invoice.overdue:\n        remind(invoice)\n${filler(30)}`;
    const files = Array.from({ length: 24 }, (_, at) => [`job_${at}.py`, `def job_${at}(item):\n${body}`]);
    const { data } = await openProject(Object.fromEntries(files)).call('explore', {
      question: 'when is an invoice overdue?',
    });
    const decisive = data.spans.filter((span: any) => span.source.includes('if invoice.overdue:'));
    const lengths = decisive.map((span: any) => span.endLine - span.startLine + 1);
    expect(lengths).toHaveLength(24);
    expect(lengths[0]).toBeGreaterThan(20);
    expect(lengths.slice(5)).toEqual([...Array(7).fill(2), ...Array(12).fill(1)]);
    expect(data.leads).toEqual([]);
  });

  test('of a function that several builds hold is shown once, and the copies are leads', async () => {
    const source = `def weigh(parcel):\n${filler(5)}    return parcel.postage\n`;
    const { data } = await openProject({ 'v2/post.py': source, 'v3/post.py': source }).call('explore', {
      question: 'what is the postage of a parcel?',
    });
    expect([data.spans.length, data.leads.length]).toEqual([1, 1]);
  });

  test('of a message is the lines around it', async () => {
    const check = '    if n > 9:\n        raise Error("every seat has been taken already")\n';
    const { data } = await openProject({ 'gate.py': `def admit(n):\n${filler(40)}${check}${filler(40)}` }).call(
      'explore',
      {
        question: 'every seat has been taken already',
      },
    );
    const source = data.spans.map((span: any) => span.source).join('\n');
    expect(source).toContain(check);
    expect(source.split('\n').length).toBeLessThanOrEqual(22);
  });

  test('of many guides is that of the best few', async () => {
    const guides = Array.from({ length: 9 }, (_, at) => [`docs/g${at}.md`, `# Guide ${at}\n\nWrap a gift in paper.\n`]);
    const { data } = await openProject(Object.fromEntries(guides)).call('explore', {
      question: 'How do I wrap a gift?',
    });
    expect([shownNames(data).length, data.leads.length]).toEqual([5, 4]);
  });

  test('stays short when the function that the question names also matches best', async () => {
    const rival = (at: number) => `def other${at}(parcel):\n    return parcel.send(parcel.courier)\n`;
    const project = openProject({
      'send.py': `def send_parcel(parcel):\n    courier = parcel.courier\n${filler(4)}    return courier\n`,
      ...Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`other${at}.py`, rival(at)])),
    });
    const { data } = await project.call('explore', { question: 'which courier does send_parcel use?' });
    expect(shownNames(data)[0]).toBe('send_parcel');
    expect(shownNames(data).length).toBeLessThanOrEqual(3);
  });

  test('of one small function costs under 600 tokens, however it is asked for', async () => {
    const users = Array.from({ length: 30 }, (_, at) => [
      `shop/page_${at}.py`,
      `from shop.text import slugify\n\ndef page_${at}(title):\n${filler(20)}    return slugify(title)\n`,
    ]);
    const project = openProject({ ...shop, ...Object.fromEntries(users) });
    for (const question of ['slugify', 'What does slugify do?', 'how does slugify work?', 'explain `slugify()`']) {
      const text = await project.text('explore', { question });
      expect(text).toContain('2|     return title.lower()');
      expect(text.length).toBeLessThan(600 * 4);
    }
  });

  test('is folded around what matters, with the condition that it lies in and without a long docstring', async () => {
    const manual = Array.from({ length: 40 }, (_, at) => `    Remark ${at}.\n`).join('');
    const body = `${filler(80)}    if order.is_late:\n${filler(30, '        ')}        refund_shipping(order)\n${filler(80)}`;
    const project = openProject({ 'orders.py': `def settle(order):\n    """Settles.\n\n${manual}    """\n${body}` });
    const text = await project.text('explore', { question: 'when is shipping refunded?' });
    for (const shown of ['1| def settle', 'if order.is_late:', 'refund_shipping(order)', '\n...\n', 'smart_unfold'])
      expect(text).toContain(shown);
    expect(text).not.toContain('Remark 20');
    expect(text.split('\n').length).toBeLessThan(60);
  });

  test('is exact, shows no line twice and fits any budget', async () => {
    const files: Record<string, string> = { ...shop, 'shop/long.py': `def cart_report(cart):\n${filler(300)}` };
    const project = openProject(files);
    const words = fc.subarray(
      ['cart', 'total', 'tax', 'rate', 'report', 'step', 'Cart', 'and how', 'how do I', 'coupon'],
      { minLength: 1 },
    );
    const holds = fc.asyncProperty(words, fc.integer({ min: 150, max: 3000 }), async (picked, tokens) => {
      const query = { question: picked.join(' '), max_tokens: tokens };
      expect(await project.text('explore', query)).not.toMatch(/Cut short|^Error/);
      const { spans } = (await project.call('explore', { question: query.question })).data;
      const lines = spans.flatMap(({ path, startLine, endLine, source }: any) => {
        expect(source).toBe(
          files[path]!.split('\n')
            .slice(startLine - 1, endLine)
            .join('\n'),
        );
        return source.split('\n').map((_: string, at: number) => `${path}:${startLine + at}`);
      });
      expect(new Set(lines).size).toBe(lines.length);
    });
    await fc.assert(holds, { seed: 1, numRuns: 60 });
  });

  test('is the same for a file saved with CRLF and a byte order mark, and follows an edit', async () => {
    const project = openProject(shop);
    const ask = () => project.text('explore', { question: 'Cart.total' });
    const clean = await ask();
    project.write({ 'shop/cart.py': `\ufeff${shop['shop/cart.py'].replaceAll('\n', '\r\n')}` });
    expect(await ask()).toBe(clean);
    project.write({ 'shop/cart.py': shop['shop/cart.py'].replace('sum(', 'max(') });
    expect(await ask()).toContain('net = max(self.prices)');
  });
});

describe('the question', () => {
  const monorepo = {
    'python/packages/core/retry.py': 'def retry_delay(attempt):\n    return 2 ** attempt\n',
    'python/packages/queue/jobs.py': 'def job_retry_delay(attempt):\n    return 5\n',
    'dotnet/Retry.cs': 'class Retry {\n  int RetryDelay(int attempt) { return attempt; }\n}\n',
    'web/retry.ts': 'export function retryDelay(attempt: number) {\n  return attempt;\n}\n',
  };
  const topFolders = (data: any) =>
    [...new Set([...data.spans, ...data.leads].map(({ path }) => path.split('/')[0]))].sort();

  test('about one side of a monorepo is answered from that side, and no longer than it needs', async () => {
    const project = openProject(monorepo);
    const question = 'How long is the retry delay on the Python side?';
    expect(topFolders((await project.call('explore', { question })).data)).toEqual(['python']);
    expect(await project.text('explore', { question })).toMatch(/^Looked only in python\.\n[^]{50,500}$/);
  });

  test('may name two languages, or a package', async () => {
    const project = openProject(monorepo);
    const ask = async (question: string) => (await project.call('explore', { question })).data;
    expect(topFolders(await ask('the retry delay in .NET and in Python'))).toEqual(['dotnet', 'python']);
    expect(shownNames(await ask('the retry delay in the queue package'))).toEqual(['job_retry_delay']);
    expect(shownNames(await ask('the retry delay in packages/core'))).toEqual(['retry_delay']);
    expect((await ask('what is kept in the queue folder?')).focus).toEqual([]);
  });

  test('may have a language as its topic', async () => {
    const project = openProject({
      'src/find.go': 'package find\n\nfunc FindPython() string {\n\treturn "python3"\n}\n',
    });
    const { data } = await project.call('explore', { question: 'how is Python found?' });
    expect([data.focus, shownNames(data)]).toEqual([[], ['FindPython']]);
  });

  test('gets an answer to each of its parts', async () => {
    const question = 'How is the cart total taxed, and where is the receipt emailed?';
    const { data } = await openProject(shop).call('explore', { question });
    expect(shownNames(data)).toEqual(expect.arrayContaining(['Cart.total', 'send_receipt']));
  });

  test('of how to do something gets the guide first', async () => {
    const { data } = await openProject(shop).call('explore', { question: 'How do I offer a discount?' });
    expect(data.spans[0]).toMatchObject({ path: 'docs/coupons.md', source: expect.stringContaining('shop.coupon') });
  });

  test('that matches the README of an example gets its code too', async () => {
    const project = openProject({
      ...shop,
      'examples/one/README.md': '# Gift wrapping\n\nShows how to wrap a gift.\n',
      'examples/one/run.py': 'def main():\n    shop.extras.add("paper")\n',
    });
    expect(await project.text('explore', { question: 'How do I wrap a gift?' })).toContain('shop.extras.add("paper")');
  });

  test('in words that only a test has leads to the code that the test calls', async () => {
    const project = openProject({
      ...shop,
      'shop/limits.py': 'def clamp_qty(n):\n    return min(n, 9)\n',
      'tests/test_buying.py':
        'from shop.limits import clamp_qty\n\ndef test_hoarding_is_prevented():\n    assert clamp_qty(50) == 9\n',
    });
    expect(shownNames((await project.call('explore', { question: 'how is hoarding prevented?' })).data)).toContain(
      'clamp_qty',
    );
  });

  test('finds a message whose source is a template, and marks its line', async () => {
    const project = openProject({
      'src/assert.ts':
        'export function check(name: string, not: boolean) {\n  if (not) throw new Error(`${name} cannot be used with "not"`);\n}\n',
      'src/match.ts': 'export function toMatch(text: string) {\n  return text;\n}\n',
    });
    const { data } = await project.call('explore', { question: 'toMatch cannot be used with "not"' });
    expect(data.spans[0]).toMatchObject({ path: 'src/assert.ts', marked: [2] });
  });

  test('that the project cannot answer is told so', async () => {
    const project = openProject(shop);
    const ask = (question: string) => project.text('explore', { question });
    expect(await ask('How is the kubernetes ingress rate configured?')).toMatch(
      /^Weak evidence[^]*never says: kubernetes, ingress/,
    );
    expect(await ask('cartTotalCents')).toMatch(/^Weak evidence[^]*No definition of cartTotalCents/);
    expect(await ask('zzyzx')).toMatch(/^Nothing matches/);
    expect(await ask(' ')).toMatch(/^Error: .*question/);
  });
});

describe('an error message', () => {
  const marked = (data: any): string[] =>
    data.spans.flatMap((span: any) => (span.marked ?? []).map((line: number) => `${span.path}:${line}`));

  test.each([
    [
      'a.py',
      'TEXT = """\\\nNo seat {0} is free, so it\'s refused.\\\n"""\n',
      "No seat 'A.4' is free, so it's refused.",
      2,
    ],
    ['a.go', 'package a\n\nconst text = `\nno seat %s is free today\n`\n', 'no seat 12 is free today', 4],
    [
      'a.ts',
      'export function f(n: string) {\n  throw new Error(`invalid seat number: ${n}`);\n}\n',
      'invalid seat number: 99',
      2,
    ],
    ['a.rb', 'def f(n)\n  raise "seat #{n} is taken"\nend\n', 'seat 7 is taken', 2],
  ])('is found though short, or on a line of its own: %s', async (path, source, question, line) => {
    const { data } = await openProject({ ...shop, [path]: source }).call('explore', { question });
    expect([data.evidence, marked(data)]).toEqual(['found', [`${path}:${line}`]]);
  });

  test('is not a comment that has its words', async () => {
    const project = openProject({
      'a.py': 'def f(seat):\n    """\n    invalid seat number\n    """\n    return seat\n',
    });
    expect(marked((await project.call('explore', { question: 'invalid seat number: 99' })).data)).toEqual([]);
  });

  test('that wraps another is followed into the call that failed', async () => {
    const finder = (name: string) => `func ${name}(n string) error {\n\treturn fmt.Errorf("'%s' not found", n)\n}\n`;
    const project = openProject({
      'go.mod': 'module trip\n',
      'find.go': `package trip\n${finder('guest')}${finder('room')}`,
      'book.go': `package trip
func Book(n string) error {
\tif err := guest(n); err != nil {
\t\treturn fmt.Errorf("could not greet guest: %w", err)
\t}
\tn += "!"
\tif err := room(n); err != nil {
\t\treturn fmt.Errorf("could not book room: %w", err)
\t}
\treturn nil
}
`,
    });
    const { data } = await project.call('explore', { question: "could not book room: 'attic' not found" });
    expect([data.evidence, marked(data)]).toEqual(['found', ['book.go:8', 'find.go:6']]);
  });

  test('that an error type words leads to the code that raises the type', async () => {
    const project = openProject({
      'errors.py':
        'class Full(Exception):\n    def __str__(self):\n        return "every seat has been taken already"\n',
      'hall.py': 'def seats_taken(seat):\n    taken = seat.already_taken\n    return taken\n',
      'gate.py': 'from errors import Full\n\ndef admit(n):\n    if n > 9:\n        raise Full()\n',
    });
    const { data } = await project.call('explore', { question: 'every seat has been taken already' });
    expect(shownNames(data)).toEqual(['Full.__str__', 'admit']);
  });
});

describe('a generic question', () => {
  const project = () =>
    openProject({
      ...Object.fromEntries(
        Array.from({ length: 20 }, (_, at) => [
          `app/m${at}.py`,
          `def run${at}(data, config):\n    # The work is handled here.\n    return data.error or config.ledger\n`,
        ]),
      ),
      'app/load.py': 'def load_config(data):\n    return data\n',
      'app/ledger.py': 'def post(ledger):\n    return ledger\n',
      't/helper.py': 'config = None\n',
    });

  test.each([
    ['error handling', 'weak'],
    ['where is the data handled?', 'weak'],
    ['config', 'weak'],
    ['where is the config loaded?', 'found'],
    ['run7', 'found'],
    ['how does the ledger work?', 'found'],
  ])('is weak unless it singles out a place: %s', async (question, evidence) => {
    const { data } = await project().call('explore', { question });
    expect([data.evidence, data.spans[0].path]).toEqual([evidence, expect.stringMatching(/^app\//)]);
  });
});

describe('a stack trace', () => {
  const trace = (line: number) => `Traceback (most recent call last):
  File "/usr/lib/python3.11/site-packages/other/cart.py", line 5, in run
    go()
  File "C:\\deploy\\v2\\shop\\shop.py", line 6, in checkout
    amount = cart.total()
  File "/srv/app/shop/cart.py", line ${line}, in total
    net = sum(self.prices)
TypeError: unsupported operand type(s)`;

  test('from another machine is followed through the frames that lie in the project', async () => {
    const { data } = await openProject(shop).call('explore', { question: trace(11) });
    expect(data.trace).toEqual({ frames: 3, inProject: 2, stale: 0 });
    expect(data.flow.map((step: any) => `${step.name}:${step.call.line}`)).toEqual([
      'Shop.checkout:6',
      'Cart.total:11',
    ]);
    expect(data.spans[0]).toMatchObject({ path: 'shop/cart.py', marked: [11] });
  });

  test('through an installed release of the project is known by its types', async () => {
    const project = openProject({
      'context.go': 'package web\n\ntype Context struct{}\n\nfunc (c *Context) Next() {\n}\n',
    });
    const frame = (name: string) =>
      `example.com/web.${name}(...)\n\t/u/go/pkg/mod/example.com/web@v1.0.0/context.go:174`;
    const question = `panic: boom\n${frame('(*Context).Next')}\n${frame('(*Other).Next').replace('174', '9')}`;
    expect((await project.call('explore', { question })).data.trace).toEqual({ frames: 2, inProject: 1, stale: 1 });
  });

  test('from another version finds the function by its name, and marks no line in it', async () => {
    const { data, hints } = await openProject(shop).call('explore', { question: trace(6) });
    expect([data.spans[0].of.name, data.spans[0].marked]).toEqual(['Cart.total', undefined]);
    expect(hints.join()).toContain('another version');
  });
});
