import { nameOf } from '../../files/paths.js';
import type { SymbolKind } from '../../syntax/facts.js';
import type { Scan } from '../../syntax/language.js';
import type { Lines } from '../../syntax/lines.js';
import { endOf, Scanner, type Token, tokensOf } from '../shared/scanner.js';

const TOKEN = /(\/\/.*|\/\*[^]*?(?:\*\/|$))|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[\w.]+|\S/g;
const BLOCKS: Record<string, SymbolKind> = { message: 'struct', enum: 'enum', service: 'interface', extend: 'impl' };
const NO_TYPE =
  /^(?:double|float|[su]?int(?:32|64)|s?fixed(?:32|64)|bool|string|bytes|map|optional|required|repeated|stream|returns|\W)$/;
const NO_FIELD = /^(?:syntax|edition|option|reserved|extensions)$/;

interface Block {
  kind?: SymbolKind;
  /** The names of the messages around it, and its own. */
  scope: string;
}

/** A type's name is looked up from its scope outwards, so the rules get both. */
function useTypes(tokens: Token[], { scope }: Block, out: Scanner): void {
  for (const { text, at } of tokens.filter((each) => !NO_TYPE.test(each.text))) {
    const last = text.lastIndexOf('.') + 1;
    out.use({ text: text.slice(last), at: at + last }, out.named(`${scope}:${text}`));
  }
}

/** Reads what stands before a `;` or `{`, and gives the block that a `{` would open. */
function readStatement(written: Token[], stop: Token, block: Block, out: Scanner): Block {
  const words = /^(?:export|local)$/.test(written[0]!.text) && written.length === 3 ? written.slice(1) : written;
  const [first, second] = words as [Token, Token?];
  const [start, end] = [written[0]!.at, stop.at];
  const equals = words.findIndex(({ text }) => text === '=');
  const kind =
    stop.text === '{' && words.length === 2 && Object.hasOwn(BLOCKS, first.text) ? BLOCKS[first.text] : undefined;
  if (kind) {
    out.open({ kind, name: second!, start, end });
    if (kind === 'impl') useTypes([second!], block, out);
    return { kind, scope: kind === 'impl' ? block.scope : `${block.scope}.${second!.text}` };
  }
  if (first.text === 'package' && second && equals < 0) block.scope = out.uses.package = second.text;
  else if (first.text === 'import' && equals < 0) {
    const { text, at } = words.at(-1)!;
    out.module({ text: text.slice(1, -1), at }, nameOf(text.slice(1, -1)));
  } else if (first.text === 'rpc' && second && equals < 0) {
    out.open({ kind: 'method', name: second, start, end });
    out.key('provides', 'rpc', `${block.scope.replace(/.*\./, '')}.${second.text}`, second.at);
    useTypes(words.slice(2), block, out);
    return { kind: 'method', scope: block.scope };
  } else if (equals > 0 && !NO_FIELD.test(first.text)) {
    const isGroup = words[equals - 2]?.text === 'group';
    const own = isGroup ? 'struct' : block.kind === 'enum' ? 'variant' : 'property';
    const options = words.find(({ text }) => text === '[');
    out.open({ kind: own, name: words[equals - 1]!, start, end: options?.at ?? end });
    if (!isGroup) useTypes(words.slice(0, equals - 1), block, out);
    return { kind: own, scope: isGroup ? `${block.scope}.${words[equals - 1]!.text}` : block.scope };
  }
  return { scope: block.scope };
}

export function scanProtobuf(text: string, lines: Lines): Scan {
  const out = new Scanner('protobuf', text, lines, /^\s*(?:\/\/|\/?\*)/);
  const blocks: Block[] = [{ scope: '' }];
  let words: Token[] = [];
  /** Of the brackets in an option's value, which end no statement. */
  let depth = 0;
  for (const token of tokensOf(text, TOKEN)) {
    const isValue = token.text === '[' || (token.text === '{' && (depth > 0 || words[0]?.text === 'option'));
    if (isValue) depth++;
    if (depth > 0 || !'{};'.includes(token.text)) {
      if (depth > 0 && ']}'.includes(token.text)) depth--;
      words.push(token);
      continue;
    }
    const inner = words.length > 0 ? readStatement(words, token, blocks.at(-1)!, out) : { scope: '' };
    if (token.text === '{') blocks.push(inner);
    else if (inner.kind) out.close(endOf(token));
    if (token.text === '}' && blocks.length === 1) out.giveUp('syntax not understood', token.at);
    else if (token.text === '}' && blocks.pop()!.kind) out.close(endOf(token));
    words = [];
  }
  if (words[0]) out.giveUp('syntax not understood', words[0].at);
  return out.finish();
}
