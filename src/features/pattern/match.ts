/** Finds a shape in one file. Parsing is the cost, so the functions that cannot hold a match are left out of it. */
import type { SgRoot } from '@ast-grep/wasm';
import type { Tree } from 'web-tree-sitter';
import { withTree } from './engine.js';
import { type FoundMatch, mayHold, type Shape, type SourceFile } from './tasks.js';

/** Enough for the one line that is shown. Matches can nest, so their whole texts may be many times the file. */
const KEPT_CHARS = 1000;

interface Cut {
  /** Where the code before it ends, in the shortened text. */
  after: number;
  /** Of the function that stood there. */
  indent: number;
}

/** Every line stays where it is. */
function shortened({ text, functions }: SourceFile, shape: Shape): { text: string; cuts: Cut[] } {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  const cuts: Cut[] = [];
  let [kept, from, after] = ['', 0, 0];
  for (const [first, last] of functions) {
    const [start = text.length, end = text.length] = [starts[first - 1], starts[last]];
    const source = text.slice(start, end);
    if (mayHold(source, shape)) continue;
    const between = text.slice(from, start);
    if (between.trim()) after = kept.length + between.trimEnd().length;
    cuts.push({ after, indent: source.search(/\S/) });
    kept += between + '\n'.repeat(last - first + 1);
    from = end;
  }
  return { text: kept + text.slice(from), cuts };
}

/** Whether a node of the wanted kind has lost a part. Where blocks are indented, it may end before the part that it lost. */
function isHarmed({ rootNode }: Tree, cuts: Cut[], kind: string): boolean {
  return (
    rootNode.hasError ||
    rootNode
      .descendantsOfType(kind)
      .some(({ startIndex, endIndex, startPosition }) =>
        cuts.some(
          ({ after, indent }) =>
            startIndex < after && (endIndex > after || (endIndex === after && startPosition.column < indent)),
        ),
      )
  );
}

function matchesIn(parsed: SgRoot, { matcher }: Shape): FoundMatch[] {
  const root = parsed.root();
  const found = root.findAll({ rule: { pattern: matcher } }).map((node) => {
    const [text, line] = [node.text().trimEnd(), node.range().start.line + 1];
    node.free();
    return { line, endLine: line + text.split('\n').length - 1, text: text.slice(0, KEPT_CHARS) };
  });
  root.free();
  return found;
}

export function findMatches(file: SourceFile, grammar: string, shape: Shape): FoundMatch[] {
  const { text, cuts } = shortened(file, shape);
  const quickly = (parsed: SgRoot): FoundMatch[] | undefined =>
    isHarmed(parsed.getInnerTree(), cuts, shape.matcher.selector) ? undefined : matchesIn(parsed, shape);
  return (
    (cuts.length > 0 && withTree(grammar, text, quickly)) ||
    withTree(grammar, file.text, (parsed) => matchesIn(parsed, shape))
  );
}
