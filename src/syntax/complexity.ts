/** Cyclomatic complexity: one for a function, and one more for each place where it can go two ways. */
import type { SymbolFacts } from './facts.js';
import type { SyntaxNode } from './syntax-node.js';

/** Whether a node of the type that it is listed under is such a place. */
export type Decision = (node: SyntaxNode) => boolean;
type Decisions = Readonly<Record<string, Decision>>;

const SHORT_CIRCUIT = /^(?:&&|\|\||\?\?|\?:|and|or|orelse)$/;
/** The start of an arm that takes whatever the others leave. */
const CATCH_ALL = /^(?:default\b|else\b|(?:case\s+)?[_*]\s*(?:=>|->|:|\)))/;
const CATCH_ALL_CHARS = 40;

const always = (types: string): Decisions => Object.fromEntries(types.split(' ').map((type) => [type, () => true]));

const isShortCircuit: Decision = (node) => {
  let operator = node.first?.next;
  while (operator?.sort === 'comment') operator = operator.next;
  return (
    operator !== undefined && operator.end - operator.start <= 'orelse'.length && SHORT_CIRCUIT.test(operator.text)
  );
};

const isCase: Decision = ({ source, start }) => !CATCH_ALL.test(source.slice(start, start + CATCH_ALL_CHARS));

const statements: Decisions = {
  ...always('if_statement for_statement while_statement'),
  binary_expression: isShortCircuit,
};

const c: Decisions = {
  ...statements,
  ...always('do_statement for_range_loop conditional_expression catch_clause'),
  case_statement: isCase,
};

const script: Decisions = {
  ...statements,
  ...always('for_in_statement do_statement switch_case catch_clause ternary_expression'),
};

/** By grammar, then by node type. Elixir and Haskell branch mostly by a function's clauses, and are left out. */
export const decisionsByGrammar: Readonly<Record<string, Decisions>> = {
  bash: {
    ...statements,
    ...always('elif_clause c_style_for_statement ternary_expression list'),
    case_item: isCase,
  },
  c,
  cpp: c,
  csharp: {
    ...statements,
    ...always('foreach_statement do_statement conditional_expression catch_clause'),
    switch_section: isCase,
    switch_expression_arm: isCase,
  },
  dart: {
    ...always('if_statement for_statement while_statement do_statement if_element for_element conditional_expression'),
    ...always('logical_and_operator logical_or_operator if_null_expression switch_statement_case'),
    switch_expression_case: isCase,
    // An `on` clause has no node of its own: every block of a `try` but the first handles an error.
    block: (node) => node.parent?.type === 'try_statement' && node.parent.firstChild !== node,
  },
  go: { ...statements, ...always('expression_case type_case communication_case') },
  java: {
    ...statements,
    ...always('enhanced_for_statement do_statement ternary_expression catch_clause'),
    switch_label: isCase,
  },
  javascript: script,
  kotlin: { ...statements, ...always('if_expression do_while_statement catch_block'), when_entry: isCase },
  lua: { ...statements, ...always('elseif_statement repeat_statement') },
  php: {
    ...statements,
    ...always('else_if_clause foreach_statement do_statement conditional_expression catch_clause'),
    ...always('case_statement match_conditional_expression'),
  },
  python: {
    ...always('if_statement elif_clause for_statement while_statement except_clause conditional_expression'),
    ...always('boolean_operator for_in_clause if_clause'),
    case_clause: isCase,
  },
  ruby: {
    ...always('if unless elsif while until for when in_clause rescue conditional'),
    ...always('if_modifier unless_modifier while_modifier until_modifier rescue_modifier'),
    binary: isShortCircuit,
  },
  rust: {
    ...always('if_expression while_expression for_expression loop_expression let_chain'),
    binary_expression: isShortCircuit,
    let_declaration: (node) => node.field('alternative') !== undefined,
    match_arm: isCase,
  },
  scala: {
    ...always('if_expression while_expression do_while_expression for_expression'),
    infix_expression: isShortCircuit,
    case_clause: isCase,
  },
  swift: {
    ...always('if_statement guard_statement for_statement while_statement repeat_while_statement catch_block'),
    ...always('ternary_expression conjunction_expression disjunction_expression nil_coalescing_expression'),
    switch_entry: isCase,
  },
  tsx: script,
  typescript: script,
  zig: {
    ...statements,
    ...always('if_expression for_expression while_expression catch_expression'),
    switch_case: isCase,
  },
};

/** Whether a symbol is code that runs, and so has a complexity. */
export function hasBody({ kind, form }: SymbolFacts): boolean {
  return (kind === 'function' || kind === 'method' || kind === 'constructor') && form !== 'signature';
}

/** Where the grammar passed over some of a function, its branches were not all counted. */
export function forgetComplexityAround(errors: SyntaxNode[], symbols: SymbolFacts[], lineCount: number): void {
  if (errors.length === 0) return;
  const isUnread = new Uint8Array(lineCount + 2);
  for (const { type, line, endLine } of errors) if (type === 'ERROR') isUnread.fill(1, line, endLine + 1);
  for (const symbol of symbols) {
    if (symbol.complexity && isUnread.subarray(symbol.startLine, symbol.endLine + 1).includes(1)) {
      symbol.complexity = undefined;
    }
  }
}
