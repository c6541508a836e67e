import { keysByShapes } from '../../frameworks/read-keys.js';

export const go = keysByShapes({
  name: 'identifier field_identifier type_identifier package_identifier',
  member: 'selector_expression qualified_type',
  generic: 'generic_type',
  index: 'index_expression',
  call: 'call_expression composite_literal',
  arguments: 'argument_list literal_value',
  typeArguments: 'type_arguments',
  text: 'interpreted_string_literal raw_string_literal',
  operation: 'binary_expression',
  pair: 'keyed_element',
  function: 'function_declaration method_declaration func_literal',
  parameters: 'parameter_list',
  parameter: 'parameter_declaration variadic_parameter_declaration',
  binding: 'short_var_declaration assignment_statement var_spec const_spec',
  case: 'expression_case',
  wrapper: 'parenthesized_expression expression_list unary_expression pointer_type literal_element variadic_argument',
});
