import { keysByShapes } from '../../frameworks/read-keys.js';

export const php = keysByShapes({
  name: 'name variable_name relative_scope namespace_name',
  member: `member_access_expression nullsafe_member_access_expression class_constant_access_expression
    scoped_property_access_expression qualified_name`,
  index: 'subscript_expression',
  call: `function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression
    object_creation_expression`,
  decorator: 'attribute',
  arguments: 'arguments',
  text: 'string heredoc_body nowdoc_body encapsed_string',
  operation: 'binary_expression',
  list: 'array_creation_expression',
  pair: 'argument array_element_initializer',
  function: 'function_definition method_declaration anonymous_function arrow_function',
  parameters: 'formal_parameters',
  parameter: 'simple_parameter property_promotion_parameter',
  binding: 'assignment_expression const_element property_element enum_case',
  loop: 'foreach_statement',
  bases: 'base_clause class_interface_clause',
  case: 'case_statement match_condition_list',
  wrapper: 'parenthesized_expression named_type optional_type',
});
