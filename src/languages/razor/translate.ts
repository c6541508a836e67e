// A Razor file as the class that its compiler makes: the directives, a method that runs the markup, and `@code`.
import { matchAt } from '../../platform/patterns.js';
import { razorView } from '../../frameworks/views.js';
import type { Translation } from '../../syntax/translation.js';
import { FILE_NAME } from '../../syntax/uses/file-name.js';
import { closerOf, nextOf, type Range } from '../shared/templates/brackets.js';
import { VOID } from '../shared/templates/markup.js';

const DIRECTIVE =
  /^[ \t]*@(using|inject|model|inherits|implements|layout|page|namespace|typeparam|attribute|rendermode|preservewhitespace|addTagHelper|removeTagHelper|tagHelperPrefix)\b(?![ \t]*[(.])[ \t]*(.*?)[ \t;]*\r?$/dgm;
const IN_MARKUP =
  /@@|@\*|(?<![\p{L}\p{N}])@|@(?=\()|<(\/?)([A-Za-z][\w.:-]*)|\/?>|\n|\s((?:@[\w:-]+|On[A-Z]\w*|\w+Changed|asp-for|Model|Items|Value|For))="/gu;
const IN_CODE =
  /\/\/.*|\/\*[^]*?\*\/|@\*[^]*?\*@|"""[^]*?"""|(?:@\$?|\$@)"(?:[^"]|"")*"|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)'|@:|@?<[A-Za-z]|<!--|@|[{};:]/g;
const STATEMENT = /(?:if|for|foreach|while|switch|lock|using)\s*\(|await\s+(?:foreach|using)\s*\(|(?:do|try)\s*(?=\{)/y;
const CONTINUATION = /\s*(?:(?:else\s+if|catch|while|when)\s*\(|(?:else|finally|catch)\s*(?=\{))/y;
const IMPLICIT = /(?:await\s+)?[\p{L}_][\p{L}\p{N}_]*/uy;
const LINK = /[?!]?\.[\p{L}_][\p{L}\p{N}_]*|[?!]?(?=[([])/uy;
const MAX_DEPTH = 200;

class Razor {
  /** The insides of `@code` and `@functions`, which are written last. */
  readonly members: number[] = [];
  #depth = 0;

  /** `text` has the directives blanked. */
  constructor(
    private readonly out: Translation,
    private readonly text: string,
  ) {}

  /** Reads to the end of the text, of the line, or of the element that starts here. */
  markup(from: number, until: 'end' | 'line' | 'element'): number {
    const { out, text } = this;
    /** The outermost element, and how many of its name are open. */
    let [outermost, open, inTag] = ['', 0, ''];
    for (let match, at = from; (match = matchAt(IN_MARKUP, text, at));) {
      const { 0: token, 1: closes, 2: tag, 3: attribute, index } = match;
      at = index + token.length;
      if (token === '\n' && until === 'line') return at;
      if (token === '@*') at = nextOf(text, '*@', at) + 2;
      else if (token === '@') at = inTag && matchAt(/on\w+:/y, text, at) ? at : this.#transition(at);
      else if (attribute && inTag) at = this.#attribute(attribute, inTag, at);
      else if (tag) {
        outermost ||= tag;
        if (tag === outermost) open += closes ? -1 : 1;
        inTag = closes ? '' : tag;
        if (/^[A-Z]/.test(inTag) && /^[\w.]+$/.test(tag))
          out
            .write('new ', index)
            .copy(index + 1, at)
            .write('();\n');
        const partial = inTag === 'partial' && matchAt(/[^<>]*?\bname="([^"@]+)"/y, text, at)?.[1];
        if (partial) out.consume('view', razorView(partial), index);
      } else if (token.endsWith('>')) {
        if (inTag === outermost && (token === '/>' || VOID.test(inTag))) open--;
        inTag = '';
        if (until === 'element' && open <= 0) return at;
      }
    }
    return text.length;
  }

  /** Copies C# up to the brace that closes the one before `from`, and gives the offset after that brace. */
  code(from: number): number {
    const { out, text } = this;
    let [copied, depth, boundary] = [from, 0, from];
    if (++this.#depth > MAX_DEPTH) out.giveUp('nested too deeply', from);
    for (let match, at = from; this.#depth <= MAX_DEPTH && (match = matchAt(IN_CODE, text, at));) {
      const { 0: token, index } = match;
      at = index + token.length;
      if (token === '{') depth++;
      else if (token === '}' && depth-- === 0) {
        out.source(copied, index).write('\n');
        this.#depth--;
        return at;
      }
      const startsStatement = !text.slice(boundary, index).trim();
      const isTemplate = token.startsWith('@<');
      if (isTemplate || token.startsWith('@*') || (startsStatement && /^(?:<|@:?$)/.test(token))) {
        out.source(copied, index);
        if (isTemplate) out.write('() => {');
        if (token === '@') at = this.#transition(at);
        else if (token === '<!--') at = nextOf(text, '-->', at) + 3;
        else if (token === '@:') at = this.markup(at, 'line');
        else if (!token.startsWith('@*')) at = this.markup(index + Number(isTemplate), 'element');
        if (isTemplate) out.write('}');
        copied = at;
        if (startsStatement) boundary = at;
      } else if (/^[{};:]$/.test(token) || (startsStatement && token.startsWith('/'))) boundary = at;
    }
    out.giveUp('a block is not closed', from);
    out.source(copied, text.length);
    return text.length;
  }

  #value(code: Range): void {
    this.out.write('var _ = (', code[0]).copy(...code);
    this.out.write(');\n');
  }

  /** Directives and the parameters of components take C# with no `@` before it. A handler is called. */
  #attribute(name: string, tag: string, from: number): number {
    const { out, text } = this;
    const isCode = name.startsWith('@')
      ? !/:(?:event|format)$|^@formname$/.test(name)
      : name === 'asp-for' || /^[A-Z]/.test(tag);
    if (!isCode || /["@]/.test(text[from] ?? '"')) return from;
    let end = from;
    while (end < text.length && text[end] !== '"') end = text[end] === '(' ? closerOf(text, end) : end + 1;
    const isPath = /^[\w.]+$/.test(text.slice(from, end));
    if (name === 'asp-for') out.write('var _ = Model.', from).copy(from, end).write(';\n');
    else if (isPath && /^@on\w+$|^On|Changed$|:after$/.test(name)) out.copy(from, end).write('();\n');
    else if (name.startsWith('@') || isPath || text.slice(from, end).includes('=>')) this.#value([from, end]);
    return end;
  }

  /** Reads what follows an `@`. */
  #transition(from: number): number {
    const { out, text } = this;
    const members = matchAt(/(?:code|functions)\s*\{/y, text, from);
    if (members) {
      this.members.push(from + members[0].length);
      return closerOf(text, from + members[0].length - 1);
    }
    if (text[from] === '{') return this.code(from + 1);
    if (matchAt(/section\s+\w+\s*\{/y, text, from)) return nextOf(text, '{', from);
    const statement = matchAt(STATEMENT, text, from);
    if (statement) return this.#statement(statement);
    let end = text[from] === '(' ? closerOf(text, from) + 1 : from + (matchAt(IMPLICIT, text, from)?.[0].length ?? 0);
    for (let link; end > from && text[from] !== '(' && (link = matchAt(LINK, text, end));)
      end = link[0].includes('.') ? end + link[0].length : closerOf(text, end + link[0].length) + 1;
    if (end > text.length) out.giveUp('a bracket is not closed', from);
    else if (end > from && !/^(?:media|keyframes|import|font|supports)\b/.test(text.slice(from, end)))
      this.#value([from, end]);
    return end;
  }

  #statement(first: RegExpExecArray): number {
    const { out, text } = this;
    let at = first.index;
    for (let head: RegExpExecArray | undefined = first; head; head = matchAt(CONTINUATION, text, at)) {
      const stop = at + head[0].length;
      const end = head[0].endsWith('(') ? closerOf(text, stop - 1) + 1 : stop;
      const body = matchAt(/\s*\{/y, text, end);
      if (head !== first && !body && !first[0].startsWith('do')) break;
      out.copy(at, end).write(body ? '{\n' : ';\n');
      at = body ? this.code(end + body[0].length) : end;
      if (body) out.write('}\n', at - 1);
    }
    return at;
  }
}

export function translateRazor(out: Translation): void {
  const directives = [...out.text.matchAll(DIRECTIVE)];
  const written = (...names: string[]): Range[] =>
    directives.flatMap(({ 1: name, 2: value, indices }) => (value && names.includes(name!) ? [indices![2]!] : []));
  for (const using of written('using'))
    out
      .write('using ', using[0])
      .copy(...using)
      .write(';\n');
  out.write(`partial class ${FILE_NAME}`, 0);
  written('inherits', 'implements').forEach((base, at) => out.write(at ? ', ' : ' : ').copy(...base));
  out.write(' {\n');
  for (const model of written('model')) out.copy(...model).write(' Model;\n');
  for (const service of written('inject')) out.copy(...service).write(';\n');
  const razor = new Razor(
    out,
    out.text.replace(DIRECTIVE, (line) => ' '.repeat(line.length)),
  );
  out.write(`async void BuildRenderTree() {\n`, 0);
  for (const layout of written('layout'))
    out
      .write('new ', layout[0])
      .copy(...layout)
      .write('();\n');
  razor.markup(0, 'end');
  out.write('}\n', out.text.length);
  for (const start of razor.members) razor.code(start);
  out.write('}\n', out.text.length);
}
