// A template's members are uses of Python's, on values of unknown type. Its tags, filters and functions are keys.
import { matchAt } from '../../platform/patterns.js';
import type { Scan } from '../../syntax/language.js';
import type { Lines } from '../../syntax/lines.js';
import { Flag, UNKNOWN } from '../../syntax/uses/facts.js';
import { isWord, Scanner, type Token, tokensOf } from '../shared/scanner.js';
import { nextOf } from '../shared/templates/brackets.js';

const OPENER = /\{[{%#]/g;
const CLOSERS: Record<string, string> = { '{{': '}}', '{%': '%}', '{#': '#}' };
const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\p{L}\p{N}_]+|[^\s+-]/gu;
const BUILT_IN =
  /^(?:end\w+|if|elif|else|for|in|not|and|or|is|set|with|empty|load|call|filter|do|include|extends|import|from|super|_|url|static|trans|translate|blocktrans|blocktranslate|csrf_token)$/;
const NAMES_TEMPLATE = /^(?:extends|include|import|from)$/;

function readExpression(tokens: Token[], modules: Set<string>, out: Scanner): void {
  tokens.forEach((token, position) => {
    if (!isWord(token)) return;
    const [before, after] = [tokens[position - 1]?.text, tokens[position + 1]?.text];
    const isMacro = before === '.' ? modules.has(tokens[position - 2]?.text ?? '') : after === '(';
    // Django calls a method that is only named, and Jinja a property.
    if (before === '.' && !isMacro) out.use(token, out.memberOf(UNKNOWN, token.text));
    else if (before === '|' || before === 'filter') out.key('consumes', 'view', `|${token.text}`, token.at);
    else if ((isMacro || before === 'is') && !BUILT_IN.test(token.text))
      out.key('consumes', 'view', `${token.text}()`, token.at);
  });
}

export function scanJinja(text: string, lines: Lines): Scan {
  const out = new Scanner('python', text, lines, /^\s*\{#.*#\}\s*$/);
  /** The names under which it imports other templates. */
  const modules = new Set<string>();
  for (let opener, at = 0; (opener = matchAt(OPENER, text, at));) {
    const { 0: mark, index: start } = opener;
    const close = nextOf(text, CLOSERS[mark]!, start + 2);
    if (close === text.length) out.giveUp('a tag is not closed', start);
    at = close + 2;
    if (mark === '{#') continue;
    const tokens = tokensOf(text.slice(start + 2, close), TOKEN).map((each) => ({ ...each, at: each.at + start + 2 }));
    const [tag, name] = mark === '{%' ? tokens : [];
    const word = tag?.text ?? '';
    if (/^(?:raw|verbatim|comment)$/.test(word)) {
      at = matchAt(new RegExp(String.raw`\{%[-+\s]*end${word}|$`, 'g'), text, at)!.index;
    } else if ((word === 'block' || word === 'macro') && isWord(name)) {
      out.flag(out.open({ kind: word === 'macro' ? 'macro' : 'section', name, start, end: at }), Flag.Private);
      if (word === 'macro') out.key('provides', 'view', `${name.text}()`, name.at);
    } else if (word === 'endblock' || word === 'endmacro') out.close(at);
    else {
      const quoted = tokens.filter((each) => /^["']/.test(each.text));
      for (const each of NAMES_TEMPLATE.test(word) ? quoted.filter(({ text }) => /\.\w+.$/.test(text)) : [])
        out.key('consumes', 'view', each.text.slice(1, -1).replace(/^!|^(?:\.*\/)+/, ''), each.at);
      if (word === 'import') modules.add(tokens[tokens.findIndex(({ text }) => text === 'as') + 1]!.text);
      const namesRoute = word === 'url' || tokens.some(({ text }) => text === 'url_for');
      if (namesRoute && quoted[0])
        out.key('consumes', 'view', `url ${quoted[0].text.slice(1, -1).replace(/.*[:.]/, '')}`, quoted[0].at);
      if (isWord(tag) && !BUILT_IN.test(word)) out.key('consumes', 'view', `${word}()`, tag.at);
      readExpression(tokens, modules, out);
    }
  }
  return out.finish();
}
