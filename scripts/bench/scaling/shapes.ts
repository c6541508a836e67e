// Inputs that grow in one direction. Each project defines `target`, which `caller` calls, in its `main` file.

export type Call = [tool: string, query: object];
type Files = Record<string, string>;

export interface Shape {
  name: string;
  /** The larger of the two sizes measured. Where there is a limit, it is near it. */
  size: number;
  files(size: number): Files;
  /** Written after a commit of `files`. */
  edits?(size: number): Files;
  /** By default, one call to each of the main tools. */
  calls?(size: number): Call[];
}

const times = (count: number, piece: (at: number) => string): string =>
  Array.from({ length: count }, (_, at) => piece(at)).join('');
const many = (count: number, file: (at: number) => [string, string]): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => file(at)));

const CORE = 'export function target() {}\nexport function caller() { target(); }\n';
const main = (text = ''): Files => ({ 'main.ts': CORE + text });
const user = (at: number, from = './main'): string =>
  `import { target } from '${from}';\nexport function use${at}() { target(); }\n`;

/** A function with this name and body, in each language that has a full call graph. */
const FUNCTIONS: Record<string, (name: string, body: string) => string> = {
  ts: (name, body) => `export function ${name}() {\n${body}}\n`,
  py: (name, body) => `def ${name}():\n${body}  pass\n`,
  go: (name, body) => `func ${name}() {\n${body}}\n`,
  rs: (name, body) => `fn ${name}() {\n${body}}\n`,
  c: (name, body) => `void ${name}(void) {\n${body}}\n`,
  java: (name, body) => `void ${name}() {\n${body}}\n`,
  cs: (name, body) => `void ${name}() {\n${body}}\n`,
  rb: (name, body) => `def ${name}\n${body}end\n`,
};
const LOCALS: Record<string, string> = { ts: 'const', go: 'var', rs: 'let', c: 'int', java: 'var', cs: 'var' };

function inLanguage(extension: string, define: (typeof FUNCTIONS)[string]): Shape[] {
  const file = (body: string, rest: string): Files => {
    const text = define('target', '') + define('caller', body) + rest;
    const whole = /java|cs/.test(extension) ? `class Main {\n${text}}\n` : text;
    return { [`main.${extension}`]: extension === 'go' ? `package main\n${whole}` : whole };
  };
  const call = '  target();\n';
  const local = (at: number): string =>
    `  ${LOCALS[extension] ?? ''}${LOCALS[extension] ? ' ' : ''}v${at} = target();\n`;
  return [
    {
      name: `functions in a .${extension} file`,
      size: 20_000,
      files: (size) =>
        file(
          call,
          times(size, (at) => define(`use${at}`, call)),
        ),
    },
    {
      name: `calls and locals in a .${extension} function`,
      size: 20_000,
      files: (size) => file(times(size, local), ''),
    },
  ];
}

const projects: Shape[] = [
  ...Object.entries(FUNCTIONS).flatMap((language) => inLanguage(...language)),
  {
    name: 'classes with a method of one name',
    size: 5000,
    files: (size) => main(times(size, (at) => `class C${at} { target() {} run() { this.target(); } }\n`)),
  },
  {
    name: 'subclasses of one class',
    size: 5000,
    files: (size) =>
      main(
        `class Base { target() {} }\n${times(size, (at) => `class C${at} extends Base { target() { super.target(); } }\n`)}`,
      ),
  },
  {
    name: 'depth of inheritance',
    size: 2000,
    files: (size) =>
      main(
        `class C0 { target() {} }\n${times(size, (at) => `class C${at + 1} extends C${at} { run() { this.target(); } }\n`)}`,
      ),
  },
  {
    name: 'length of a call chain',
    size: 900,
    files: (size) => main(times(20, () => `target()${'.target()'.repeat(size)};\n`)),
  },
  {
    name: 'nesting of code',
    size: 20_000,
    files: (size) => main(`${'if (target()) {\n'.repeat(size)}${'}\n'.repeat(size)}`),
  },
  {
    name: 'calls on one line',
    size: 50_000,
    files: (size) => main(`${'\n'.repeat(size / 20)}function line() { ${'target(); '.repeat(size)}}\n`),
  },
  {
    name: 'lines of a comment',
    size: 50_000,
    files: (size) => main(`${'// the target of it\n'.repeat(size)}function after() {}\n`),
  },
  { name: 'syntax errors', size: 10_000, files: (size) => main('function ( target( ] {\n'.repeat(size)) },
  {
    name: 'nesting of JSON',
    size: 100_000,
    files: (size) => ({ ...main(), 'main.json': `${'{"target":\n'.repeat(size)}1${'}'.repeat(size)}` }),
  },
  {
    name: 'keys in YAML',
    size: 50_000,
    files: (size) => ({ ...main(), 'main.yaml': times(size, (at) => `target${at}:\n  key: value\n`) }),
  },
  {
    name: 'headings in Markdown',
    size: 30_000,
    files: (size) => ({ ...main(), 'main.md': times(size, (at) => `## Step ${at}\nCall \`target\` now.\n`) }),
  },
  {
    name: 'secrets in a file',
    size: 30_000,
    files: (size) => main(times(size, (at) => `target({ password: 'k9x${at}Qz' });\n`)),
  },
  {
    name: 'secrets on one line',
    size: 30_000,
    files: (size) => ({ ...main(), 'main.txt': times(size, (at) => `target password="k9x${at}Qz" `) }),
  },
  {
    name: 'lines of a log',
    size: 1_000_000,
    files: (size) => ({ ...main(), 'main.log': 'the target was hit\n'.repeat(size) }),
  },
  {
    name: 'length of a line',
    size: 3_000_000,
    files: (size) => ({ ...main(), 'main.log': 'a target; '.repeat(size) }),
  },
  {
    name: 'files in a folder',
    size: 10_000,
    files: (size) => ({ ...main(), ...many(size, (at) => [`f${at}.ts`, user(at)]) }),
  },
  {
    name: 'folders in a root',
    size: 5000,
    files: (size) => ({ ...main(), ...many(size, (at) => [`p${at}/index.ts`, user(at, '../main')]) }),
  },
  {
    name: 'nesting of folders',
    size: 1000,
    files: (size) => ({ ...main(), [`${'d/'.repeat(size)}f.ts`]: user(0, `${'../'.repeat(size)}main`) }),
  },
  {
    name: 'rules in .gitignore',
    size: 30_000,
    files: (size) => ({ ...main(), '.gitignore': times(size, (at) => `/build/part${at}/*.o\n`) }),
  },
];

const diff = (): Call[] => [
  ['smart_index', {}],
  ['impact', { diff: 'working' }],
];
const functions = (size: number, value: number): Files =>
  main(times(size, (at) => `export function f${at}() {\n  return target(${value});\n}\n`));
const modules = (size: number, value: number): Files => ({
  ...main(),
  ...many(size, (at) => [`f${at}.ts`, user(at).replace('target()', `target(${value})`)]),
});
const words = (size: number): string => times(size / 10, (at) => `step${String(at).padEnd(5, 'x')} `);

const requests: Shape[] = [
  {
    name: 'changed functions in a diff',
    size: 10_000,
    files: (size) => functions(size, 1),
    edits: (size) => functions(size, 2),
    calls: diff,
  },
  {
    name: 'changed files in a diff',
    size: 400,
    files: (size) => modules(size, 1),
    edits: (size) => modules(size, 2),
    calls: diff,
  },
  {
    name: 'length of a question',
    size: 10_000,
    files: () => main(),
    calls: (size) => [
      ['smart_index', {}],
      ['explore', { question: words(size * 5) }],
      ['smart_search', { query: words(size) }],
      ['grep_search', { query: words(size) }],
    ],
  },
  {
    name: 'size of a request',
    size: 8_000_000,
    files: () => main(),
    calls: (size) => [['grep_search', { query: 'target', reasoning: words(size) }]],
  },
];

export const shapes: Shape[] = [...projects, ...requests];
