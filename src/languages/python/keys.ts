import { keysByShapes } from '../../frameworks/read-keys.js';

export const python = keysByShapes({
  name: 'identifier',
  member: 'attribute dotted_name',
  generic: 'generic_type',
  index: 'subscript',
  call: 'call',
  decorator: 'decorator',
  arguments: 'argument_list',
  typeArguments: 'type_parameter',
  text: 'string concatenated_string',
  operation: 'binary_operator boolean_operator comparison_operator',
  list: 'list tuple set',
  map: 'dictionary',
  pair: 'pair keyword_argument',
  function: 'function_definition lambda',
  parameters: 'parameters lambda_parameters',
  parameter: 'typed_parameter default_parameter typed_default_parameter',
  binding: 'assignment augmented_assignment',
  loop: 'for_statement',
  case: 'case_pattern',
  wrapper: 'parenthesized_expression await interpolation type list_splat',
});
