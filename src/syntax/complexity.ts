/** Cyclomatic complexity: one for a function, and one more for each place where it can go two ways. */
import type { SymbolFacts } from './facts.js';
import type { SyntaxNode } from './syntax-node.js';

/** Whether a node of the type that it is listed under is such a place. */
export type Decision = (node: SyntaxNode) => boolean;
/** By node type. */
export type Decisions = Readonly<Record<string, Decision>>;

const SHORT_CIRCUIT = /^(?:&&|\|\||\?\?|\?:|and|or|orelse)$/;
/** The start of an arm that takes whatever the others leave. */
const CATCH_ALL = /^(?:default\b|else\b|(?:case\s+)?[_*]\s*(?:=>|->|:|\)))/;
const CATCH_ALL_CHARS = 40;

export const always = (types: string): Decisions =>
  Object.fromEntries(types.split(' ').map((type) => [type, () => true]));

export const isShortCircuit: Decision = (node) => {
  let operator = node.first?.next;
  while (operator?.sort === 'comment') operator = operator.next;
  return (
    operator !== undefined && operator.end - operator.start <= 'orelse'.length && SHORT_CIRCUIT.test(operator.text)
  );
};

export const isCase: Decision = ({ source, start }) => !CATCH_ALL.test(source.slice(start, start + CATCH_ALL_CHARS));

/** What most grammars of the C family call alike. */
export const statements: Decisions = {
  ...always('if_statement for_statement while_statement'),
  binary_expression: isShortCircuit,
};

/** Whether a symbol is code that runs, and so has a complexity. */
export function hasBody({ kind, form }: SymbolFacts): boolean {
  return (kind === 'function' || kind === 'method' || kind === 'constructor') && form !== 'signature';
}

/** Where the grammar passed over some of a function, its branches were not all counted. */
export function forgetComplexityAround(
  errors: Pick<SyntaxNode, 'type' | 'line' | 'endLine'>[],
  symbols: SymbolFacts[],
  lineCount: number,
): void {
  if (errors.length === 0) return;
  const isUnread = new Uint8Array(lineCount + 2);
  for (const { type, line, endLine } of errors) if (type === 'ERROR') isUnread.fill(1, line, endLine + 1);
  for (const symbol of symbols) {
    if (symbol.complexity && isUnread.subarray(symbol.startLine, symbol.endLine + 1).includes(1)) {
      symbol.complexity = undefined;
    }
  }
}
