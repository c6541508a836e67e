/** Reads a pattern as one node of a language's syntax, or says what stands in the way. */
import type { Node, Tree } from 'web-tree-sitter';
import type { ParsedEntry } from '../../languages/entry.js';
import { signOf, withTree } from './engine.js';
import type { Compiled, Shape } from './tasks.js';

const HOLE = '…';
/** Much that people search for cannot stand at the top of a file: an expression, a member, a clause. */
const CONTEXTS = [
  HOLE,
  `${HOLE};`,
  `class C { ${HOLE} }`,
  `class C { void f() { ${HOLE} } }`,
  `class C { void f() { ${HOLE}; } }`,
  `x = { ${HOLE} }`,
];
const METAVARIABLE = /^(?:\${1,3}[A-Z_][A-Z_\d]*|\${3})$/;
const METAVARIABLE_SIGNS = /\$+(?=[A-Z_])|(?<!\$)\${3}(?!\$)/g;
const QUOTED_CHARS = 40;

/** A node's text as the caller wrote it. */
type TextOf = (node: Node) => string;

/** A metavariable may stand where the grammar expects no name, as among the members of a class. */
function faultsIn(node: Node, textOf: TextOf): Node[] {
  if (!node.hasError || METAVARIABLE.test(textOf(node))) return [];
  return node.isError || node.isMissing ? [node] : node.children.flatMap((child) => faultsIn(child, textOf));
}

/** The engine leaves a missing token out of the pattern, so `return $A` finds a statement that ends in `;`. */
const isHarmless = (fault: Node): boolean => fault.isMissing && fault.type === ';';

function describe(fault: Node, textOf: TextOf): string {
  return fault.isMissing
    ? `${JSON.stringify(fault.type)} is missing`
    : `${JSON.stringify(textOf(fault).slice(0, QUOTED_CHARS))} is incomplete or out of place`;
}

function literalsOf(top: Node, textOf: TextOf): Pick<Shape, 'names' | 'keywords'> {
  const [names, keywords] = [new Set<string>(), new Set<string>()];
  const visit = (node: Node, isOptional: boolean): void => {
    const text = textOf(node);
    if (METAVARIABLE.test(text) || node.isExtra) return;
    if (node.childCount === 0 && node.isNamed && text && text === node.text) names.add(text);
    if (!node.isNamed && !isOptional && /^[a-z]+$/i.test(text)) keywords.add(text);
    // The engine passes over the tokens that follow `$$$`.
    let followsMany = false;
    for (const child of node.children) {
      visit(child, followsMany);
      followsMany ||= textOf(child).startsWith('$$$');
    }
  };
  visit(top, false);
  return { names: [...names], keywords: [...keywords] };
}

function readIn(context: string, pattern: string, language: ParsedEntry): Compiled {
  const [before = '', after = ''] = context.split(HOLE);
  const source = before + pattern + after;
  const textOf: TextOf = ({ startIndex, endIndex }) => source.slice(startIndex, endIndex);
  // As the engine prepares it.
  const prepared = source.replace(METAVARIABLE_SIGNS, (signs) => signOf(language).repeat(signs.length));
  return withTree(language.grammar.name, prepared, (parsed) => {
    const { rootNode }: Tree = parsed.getInnerTree();
    const fault = faultsIn(rootNode, textOf).find((each) => !isHarmless(each));
    if (fault) return { fault: describe(fault, textOf) };
    const [start, end] = [before.length, before.length + pattern.length];
    const node = rootNode.descendantForIndex(start, end)!;
    const isWhole = node.startIndex === start && /^[;\s]*$/.test(source.slice(end, node.endIndex));
    // The engine selects the first node of a kind.
    if (!isWhole || !node.parent || !node.isNamed || !rootNode.descendantsOfType(node.type)[0]?.equals(node))
      return { fault: 'it is not one expression, statement or declaration' };
    return { matcher: { context: source, selector: node.type }, ...literalsOf(node, textOf) };
  });
}

/** The language's grammar must be loaded. */
export function compilePattern(pattern: string, language: ParsedEntry): Compiled {
  const faults: Compiled[] = [];
  for (const context of language.patternContexts ?? CONTEXTS) {
    const compiled = readIn(context, pattern, language);
    if ('matcher' in compiled) return compiled;
    faults.push(compiled);
  }
  return faults[0]!;
}
