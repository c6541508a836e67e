import { keysByShapes } from '../../frameworks/read-keys.js';

export const kotlin = keysByShapes({
  name: 'identifier this_expression',
  member: 'navigation_expression',
  generic: 'user_type',
  index: 'index_expression',
  call: 'call_expression constructor_invocation',
  decorator: 'annotation',
  arguments: 'value_arguments',
  typeArguments: 'type_arguments',
  text: 'string_literal',
  operation: 'binary_expression',
  list: 'collection_literal',
  pair: 'value_argument',
  function: 'function_declaration annotated_lambda',
  parameters: 'function_value_parameters primary_constructor class_parameters',
  parameter: 'parameter class_parameter',
  binding: 'property_declaration assignment',
  bases: 'delegation_specifiers',
  case: 'when_entry',
  wrapper: 'parenthesized_expression interpolation delegation_specifier type_projection nullable_type',
});
