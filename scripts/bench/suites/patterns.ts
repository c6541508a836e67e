// Needs --set ast-grep=<the binary of @ast-grep/cli>. A corpus is named after its language, as in --corpus go=chi, and
// the corpus "django" is timed.
import { spawnSync } from 'node:child_process';
import { startProduct } from '../product.js';
import { type BenchInput, medianMs, type Row } from '../suite.js';

const PATTERNS: Record<string, string[]> = {
  python: ['isinstance($A, $B)', 'raise $E($$$)', 'if $A is None: $$$', 'self.$A = $A', 'class $C(Exception): $$$'],
  typescript: ['new Response($$$)', 'await $A.text()', '$A ?? $B', 'throw new Error($M)', 'if (!$A) { $$$ }'],
  go: [
    'if err != nil { $$$ }',
    'defer $A.Close()',
    'for $K, $V := range $M { $$$ }',
    '$A = append($A, $B)',
    'len($A) == 0',
  ],
  rust: ['$A.unwrap()', 'Some($A)', 'assert_eq!($$$)', 'if let Some($A) = $B { $$$ }', 'impl Default for $T { $$$ }'],
  java: [
    'Validate.notNull($A)',
    'new ArrayList<>($$$)',
    '$A == null',
    'throw new $E($$$);',
    'for ($T $A : $B) { $$$ }',
  ],
  ruby: ['require $A', '$A.nil?', '$A ||= $B', '$A.each { |$B| $$$ }', 'File.join($$$)'],
};
const TIMED = [
  'get_object_or_404($$$)',
  'isinstance($A, str)',
  'mark_safe($A)',
  '$A.select_related($$$)',
  'warnings.warn($$$)',
];

interface Page {
  matches: { path: string; line: number; endLine: number }[];
  total: number;
}

function theirMatches(binary: string, folder: string, pattern: string, language: string): string[] {
  const flags = ['run', '--pattern', pattern, '--lang', language, '--json=compact', '--no-ignore', 'hidden'];
  const { stdout } = spawnSync(binary, [...flags, '.'], { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const matches = JSON.parse(stdout) as { file: string; range: Record<'start' | 'end', { line: number }> }[];
  return matches.map(({ file, range }) => `${file}:${range.start.line + 1}-${range.end.line + 1}`);
}

export default async function* patterns({ corpora, settings }: BenchInput): AsyncIterable<Row> {
  const binary = settings.get('ast-grep');
  if (!binary) throw new Error('Name the peer with --set ast-grep=<path>.');
  for (const [corpus, folder] of corpora) {
    const product = await startProduct(folder);
    const languages = corpus === 'typescript' ? [corpus, 'tsx'] : [corpus];
    try {
      await product.data('smart_index', { wait_seconds: 600 });
      for (const pattern of PATTERNS[corpus] ?? []) {
        const all: string[] = [];
        for (let total = 1; all.length < total;) {
          const page = await product.data<Page>('find_pattern', { pattern, language: corpus, offset: all.length });
          all.push(...page.matches.map(({ path, line, endLine }) => `${path}:${line}-${endLine}`));
          total = page.total;
        }
        // The peer does not take a Rakefile or a config.ru for Ruby.
        const ours = all.filter((at) => /\.(?!ru:)\w+:/.test(at));
        const theirs = languages.flatMap((language) => theirMatches(binary, folder, pattern, language));
        const apart = [...ours.filter((at) => !theirs.includes(at)), ...theirs.filter((at) => !ours.includes(at))];
        const measure = `${pattern}: ${apart.length > 0 ? `${apart.length} differ, such as ${apart[0]}` : 'the same'}`;
        yield { measure, corpus, unit: 'matches', ours: ours.length, peer: { name: 'ast-grep', value: theirs.length } };
      }
      for (const pattern of corpus === 'django' ? TIMED : []) {
        const ours = await medianMs(() => product.text('find_pattern', { pattern, language: 'python' }), 3, 1);
        const value = await medianMs(() => theirMatches(binary, folder, pattern, 'python'), 3, 0);
        yield { measure: pattern, corpus, unit: 'ms', ours, peer: { name: 'ast-grep', value } };
      }
    } finally {
      await product.stop();
    }
  }
}
