import { keysByShapes } from '../../frameworks/read-keys.js';

export const csharp = keysByShapes({
  name: 'identifier implicit_parameter',
  member: 'member_access_expression conditional_access_expression qualified_name',
  generic: 'generic_name',
  index: 'element_access_expression',
  call: 'invocation_expression object_creation_expression',
  decorator: 'attribute',
  arguments: 'argument_list attribute_argument_list bracketed_argument_list',
  typeArguments: 'type_argument_list',
  text: 'string_literal verbatim_string_literal interpolated_string_expression',
  operation: 'binary_expression',
  list: 'collection_expression initializer_expression',
  pair: 'argument attribute_argument',
  function: 'method_declaration constructor_declaration lambda_expression local_function_statement',
  parameters: 'parameter_list',
  parameter: 'parameter',
  binding: 'variable_declarator assignment_expression property_declaration',
  bases: 'base_list',
  case: 'constant_pattern',
  wrapper: `parenthesized_expression await_expression interpolation typeof_expression member_binding_expression
    implicit_array_creation_expression collection_element expression_element nullable_type primary_constructor_base_type`,
});
