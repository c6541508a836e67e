// Lists what is masked in a git checkout, and the literals near a telling word that are not, for someone to judge.
// Usage: npx tsx scripts/masking-audit.ts <checkout>...
import { execFileSync } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isCredentialPath } from '../src/files/credential-files.js';
import { findSecrets, maskSecrets } from '../src/files/secrets.js';
import { readText } from '../src/files/text.js';
import { MAX_PARSED_BYTES } from '../src/store/file-content.js';

/** Far wider than the masking, and written apart from it: a telling word, and then a literal on the same line. */
const CANDIDATE =
  /(?:passw|pwd|secret|token|api.?key|[_.]key\b|credential)[^\n]{0,30}?(?:[=:>,( ] ?\\?["']([^\s"']{5,})["']|[=:] ?([\w+/!@#%-]{5,})$)/gim;
/** Identifiers, paths and templates, unless they follow the word "password" or "secret" directly. */
const PLAIN = /^[A-Za-z_./:@#[\]-]+$|[{}$<>()]|^https?:|[^ -~]/;
const DIRECT = /^(?:password|secret)["']?\]? ?(?:=>?|:) ?["'][\w!-]+["']$/i;

interface Row {
  count: number;
  example: string;
}

function note(rows: Map<string, Row>, value: string, path: string, before: string): void {
  const example = `${path.slice(-30)}: ${before.replace(/\s+/g, ' ')}«${value.slice(0, 40)}»`;
  const row = rows.get(value) ?? { count: 0, example };
  rows.set(value, { ...row, count: row.count + 1 });
}

function print(title: string, rows: Map<string, Row>): void {
  const places = [...rows.values()].reduce((sum, { count }) => sum + count, 0);
  console.log(`## ${title}: ${rows.size} values in ${places} places`);
  for (const { count, example } of rows.values()) console.log(count, example);
}

for (const checkout of process.argv.slice(2)) {
  const [masked, shown] = [new Map<string, Row>(), new Map<string, Row>()];
  const paths = execFileSync('git', ['ls-files', '-z'], { cwd: checkout, encoding: 'utf8', maxBuffer: 1 << 28 });
  let lines = 0;
  for (const path of paths.split('\0').filter((each) => each && !isCredentialPath(each))) {
    const stats = lstatSync(join(checkout, path), { throwIfNoEntry: false });
    const text = (stats?.isFile() && stats.size <= MAX_PARSED_BYTES && readText(join(checkout, path))) || '';
    lines += text.split('\n').length - 1;
    for (const { start, end, kind } of findSecrets(text, path)) {
      const value = kind === 'PRIVATE-KEY' ? `lines of a key in ${path}` : text.slice(start, end);
      note(masked, value, path, text.slice(Math.max(0, start - 40), start));
    }
    for (const [whole, quoted, bare] of maskSecrets(text, path).matchAll(CANDIDATE)) {
      const value = (quoted ?? bare)!;
      if (!whole.includes('[REDACTED-') && (!PLAIN.test(value) || DIRECT.test(whole)))
        note(shown, value, path, whole.slice(0, whole.lastIndexOf(value)));
    }
  }
  console.log(`# ${checkout}: ${lines} lines`);
  print('Masked', masked);
  print('Shown', shown);
}
