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

describe('a flow', () => {
  test('is one line a hop, through an interface, and then the source of the last hop', async () => {
    const text = await openProject(shop).text('explore', { question: 'How does Shop.checkout reach Us.rate?' });
    expect(text).toMatchInlineSnapshot(`
      "Shop.checkout shop/shop.py:6
      -> Cart.total shop/cart.py:12
      -> override: Us.rate shop/tax.py:14

      shop/cart.py:9-12 Cart.total
      9|     def total(self):
      10|         """The total of all prices, with tax."""
      11|         net = sum(self.prices)
      12>         return net * (1 + self.table.rate())

      shop/tax.py:14-15 Us.rate
      14|     def rate(self):
      15|         return 0.07"
    `);
  });

  test.each(['Shop.checkout Us.rate', 'Shop.checkout -> Us.rate', 'the path from `checkout` to `Us.rate`'])(
    'may be asked for as "%s"',
    async (question) => {
      const { data } = await openProject(shop).call('explore', { question });
      expect(data.flow.map((step: any) => step.name)).toEqual(['Shop.checkout', 'Cart.total', 'Us.rate']);
    },
  );

  test('ends at a method, and not at its class', async () => {
    const project = openProject({
      'mail.py':
        'class MailBox:\n    def send(self): pass\n\ndef post():\n    MailBox().send()\n\ndef run_all():\n    MailBox()\n    post()\n',
    });
    const { data } = await project.call('explore', { question: 'run_all -> MailBox.send' });
    expect(data.flow.map((step: any) => step.name)).toEqual(['run_all', 'post', 'MailBox.send']);
  });

  test('that the code does not have is said to be missing, and both ends are shown', async () => {
    const { data } = await openProject(shop).call('explore', { question: 'How does Cart.total lead to send_receipt?' });
    expect([data.flow, data.unjoined]).toEqual([[], ['Cart.total', 'send_receipt']]);
    expect(shownNames(data)).toEqual(expect.arrayContaining(['Cart.total', 'send_receipt']));
  });

  test.each(['how is the cart total computed, with its tax rate?', 'Cart.total', 'Cart total leaves out some prices'])(
    'is not given unasked: %s',
    async (question) => {
      const { data } = await openProject(shop).call('explore', { question });
      expect([shownNames(data)[0], data.flow]).toEqual(['Cart.total', []]);
    },
  );
});

describe('an application with routes and events', () => {
  const app = {
    'package.json': '{ "dependencies": { "express": "4" } }',
    'bus.ts': `import { EventEmitter } from 'node:events';\nexport const bus = new EventEmitter();\n`,
    'server.ts': `import express from 'express';
import { createNote, readNote } from './notes.js';

const api = express.Router();
api.post('/notes', createNote);
api.get('/notes/:id', readNote);
express().use('/api', api);
`,
    'notes.ts': `import { bus } from './bus.js';

export function createNote(request) {
  bus.emit('activity.log', { name: 'notes.create' });
  bus.emit('notes.create', request.body);
}

export function readNote(request) {
  return request.params.id;
}
`,
    'listeners.ts': `import { bus } from './bus.js';
import { sendEmail } from './email.js';

export function tellFollowers(note) {
  sendEmail(note.author);
}
bus.on('notes.create', tellFollowers);
`,
    'email.ts': 'export function sendEmail(address) {\n  return address;\n}\n',
    'client.ts': `export function save(note) {\n  return fetch('/api/notes', { method: 'POST', body: note });\n}\n`,
  };

  test('gives a route its handler, its declaration and its requests', async () => {
    const { data } = await openProject(app).call('explore', { question: 'POST /api/notes' });
    expect(data.spans[0]).toMatchObject({ of: { name: 'createNote' }, note: 'POST /api/notes' });
    expect(data.leads.map(({ path, line }: any) => `${path}:${line}`)).toEqual(['server.ts:5', 'client.ts:2']);
  });

  test('finds the route that takes a URL', async () => {
    const { data } = await openProject(app).call('explore', { question: 'https://example.com/api/notes/7?full=1' });
    expect(shownNames(data)).toEqual(['readNote']);
  });

  test.each(['how does a note lead to an email?', 'How does POST /api/notes reach sendEmail?'])(
    'follows a flow across an event: %s',
    async (question) => {
      const { data } = await openProject(app).call('explore', { question });
      expect(data.flow).toMatchObject([
        { name: 'createNote', route: 'POST /api/notes' },
        { name: 'tellFollowers', via: 'event notes.create' },
        { name: 'sendEmail' },
      ]);
    },
  );

  test('takes only the branch that the key selects', async () => {
    const listeners = `import { sendEmail } from './email.js';

export function react(event) {
  switch (event.name) {
    case 'notes.delete':
      console.log(event);
      sendEmail(event.owner);
      break;
    case 'notes.update':
    case 'notes.create':
      console.log(event);
      tellFollowers(event);
      break;
  }
}

function tellFollowers(event) {
  sendEmail(event.author);
}
`;
    const { data } = await openProject({ ...app, 'listeners.ts': listeners }).call('explore', {
      question: 'createNote -> sendEmail',
    });
    expect(data.flow.map((step: any) => step.name)).toEqual(['createNote', 'react', 'tellFollowers', 'sendEmail']);
  });
});

describe('a lookup', () => {
  const app = {
    'env.ts': 'export const env = {\n  host: process.env.SMTP_HOST,\n};\n',
    'mail.ts': `import { retryDelay } from './retry.js';\n\nexport function send() {\n  wait(retryDelay(1));\n  return process.env.SMTP_HOST_NAME;\n}\n`,
    'retry.ts': 'export function retryDelay(attempt: number) {\n  return 2 ** attempt;\n}\n',
    'retry.test.ts': `test('grows', () => {\n  expect(retryDelay(2)).toBe(4);\n});\n`,
  };
  const uses = (data: any) => data.leads.map(({ path, line }: any) => `${path}:${line}`);

  test.each(['retryDelay', 'Where is retryDelay used?', 'who calls `retryDelay()`'])(
    'gives the definition, and the uses a line each, without imports: %s',
    async (question) => {
      const { data } = await openProject(app).call('explore', { question });
      expect([shownNames(data), uses(data)]).toEqual([['retryDelay'], ['mail.ts:4', 'retry.test.ts:2']]);
    },
  );

  test('of a key that nothing defines gives the lines that spell just that', async () => {
    const { data } = await openProject(app).call('explore', { question: 'SMTP_HOST' });
    expect([data.evidence, uses(data)]).toEqual(['found', ['env.ts:2']]);
  });

  test("of a method leaves out its namesakes' uses", async () => {
    const project = openProject({
      'a.py': `class Bill:\n    def total(self): pass\nclass Cart:\n    def total(self): pass\n\ndef pay():\n    Bill().total()\n    Cart().total()\n`,
    });
    expect(uses((await project.call('explore', { question: 'Cart.total' })).data)).toEqual(['a.py:8']);
  });

  test('counts the uses that it has no room for, and says how to list them', async () => {
    const users = Array.from({ length: 70 }, (_, at) => [
      `job_${at}.ts`,
      `export const job${at} = retryDelay(${at});\n`,
    ]);
    const project = openProject({ ...app, ...Object.fromEntries(users) });
    const text = await project.text('explore', { question: 'retryDelay' });
    expect(text).toMatch(/more files may have it\)\nhint: All: grep_search/);
    expect(text.length).toBeLessThan(600 * 4);
  });

  test.each([
    ['locales/de.json', '{\n  "cart": {\n    "empty": "Ihr Korb ist leer"\n  }\n}\n', 'cart.empty'],
    ['config/locales/de.yml', 'de:\n  cart:\n    empty: Ihr Korb ist leer\n', 'cart.empty'],
    ['locale/en/shop.po', 'msgid "cart is empty"\nmsgstr "Ihr Korb ist leer"\n', 'cart is empty'],
  ])('of a text on the screen leads through its key in %s to the code', async (path, source, key) => {
    const project = openProject({
      ...app,
      [path]: source,
      'view.ts': `export function view() {\n  return t('${key}');\n}\n`,
    });
    const { data } = await project.call('explore', { question: 'Ihr Korb ist leer' });
    expect([data.spans[0].path, uses(data)]).toEqual([path, ['view.ts:2']]);
  });
});

describe('an identifier that the question spells out', () => {
  const project = () =>
    openProject({
      ...shop,
      'run.go':
        'package run\n\nfunc Finalize() {\n\t// It finally affects the output.\n}\n\nfunc Load() int {\n\tmaxDepth := 3\n\treturn maxDepth\n}\n',
    });

  test('is shown, though it is only a variable', async () => {
    const text = await project().text('explore', {
      question: 'Where is maxDepth set, and what does it finally affect?',
    });
    expect(text).toContain('maxDepth := 3');
  });

  test('is said to be absent', async () => {
    const text = await project().text('explore', { question: 'How does the cart total use minWidth?' });
    expect(text).toMatch(/(Not in the code:|never says) minWidth/);
  });
});

describe('the source', () => {
  test('of many equal candidates is that of a few, and the next are leads', async () => {
    const body = `${filler(30)}    if invoice.overdue:\n        remind(invoice)\n${filler(30)}`;
    const files = Array.from({ length: 24 }, (_, at) => [`job_${at}.py`, `def job_${at}(item):\n${body}`]);
    const { data } = await openProject(Object.fromEntries(files)).call('explore', {
      question: 'when is an invoice overdue?',
    });
    const decisive = data.spans.filter((span: any) => span.source.includes('if invoice.overdue:'));
    expect(decisive).toHaveLength(shownNames(data).length);
    expect(decisive.length).toBeLessThanOrEqual(10);
    expect(data.leads.length).toBeGreaterThanOrEqual(9);
    expect(data.evidence).not.toBe('found');
  });

  test('is given where a language has no call graph', async () => {
    const script = 'function Push-Build {\n  scp a b\n}\n\nfunction Release-Build {\n  Push-Build\n}';
    const { data } = await openProject({ 'deploy.ps1': script }).call('explore', {
      question: 'how is a build released?',
    });
    expect(data.spans[0].source).toContain('Release-Build');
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
    expect(source).toContain(check.trimEnd());
    expect(source.split('\n').length).toBeLessThanOrEqual(22);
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
    expect(await project.text('explore', { question })).toMatch(/^Confident. Looked only in python\.\n[^]{50,500}$/);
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

  test('in words that only a test has leads to the code that the test calls', async () => {
    const project = openProject({
      ...shop,
      'shop/limits.py': 'def clamp_qty(n):\n    return min(n, 9)\n',
      'tests/test_buying.py':
        'from shop.limits import clamp_qty\n\ndef test_hoarding_is_prevented():\n    assert clamp_qty(50) == 9\n',
    });
    expect(await project.text('explore', { question: 'how is hoarding prevented?' })).toContain(
      'shop/limits.py:1-2 clamp_qty',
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
      /^Not here: the code never says kubernetes, ingress[^\n]*$/,
    );
    expect(await ask('cartTotalCents')).toMatch(/(never says|Not in the code:) cartTotalCents/);
    expect(await ask('zzyzx')).toMatch(/^Not here/);
    expect(await ask(' ')).toMatch(/^Error: .*question/);
  });

  test('with no word that the code lacks gets guesses, and not "Not here"', async () => {
    const pages = [0, 1, 2, 3].map((at) => [
      `pages/p${at}.js`,
      `export function load${at}(locals) {\n  return locals.user;\n}\n`,
    ]);
    const login = { 'login/page.js': 'export function submit(form) {\n  return form.user;\n}\n' };
    const project = openProject({ ...Object.fromEntries(pages), ...login });
    expect(await project.text('explore', { question: 'how does a user log in?' })).toMatch(
      /^Weak evidence[^]*login\/page\.js/,
    );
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
    expect([shownNames(data), data.leads]).toMatchObject([['Full.__str__'], [{ name: 'admit', line: 5 }]]);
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
    ['error handling', 'unsure'],
    ['where is the data handled?', 'unsure'],
    ['config', 'unsure'],
    ['where is the config loaded?', 'found'],
    ['run7', 'found'],
    ['how does the ledger work?', 'unsure'],
  ])('is not confident unless it singles out a place: %s', async (question, evidence) => {
    const { data } = await project().call('explore', { question });
    expect([data.evidence === 'found' ? 'found' : 'unsure', data.spans[0].path]).toEqual([
      evidence,
      expect.stringMatching(/^app\//),
    ]);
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
