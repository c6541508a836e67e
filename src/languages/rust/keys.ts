import { keysByShapes } from '../../frameworks/read-keys.js';

export const rust = keysByShapes({
  name: 'identifier field_identifier type_identifier self crate super',
  member: 'field_expression scoped_identifier scoped_type_identifier',
  generic: 'generic_type generic_function',
  call: 'call_expression macro_invocation',
  decorator: 'attribute',
  arguments: 'arguments token_tree',
  typeArguments: 'type_arguments',
  text: 'string_literal raw_string_literal',
  operation: 'binary_expression',
  list: 'array_expression',
  function: 'function_item closure_expression',
  parameters: 'parameters closure_parameters',
  parameter: 'parameter',
  binding: 'let_declaration const_item static_item assignment_expression',
  case: 'match_pattern',
  wrapper: 'parenthesized_expression reference_expression reference_type await_expression try_expression',
});
