import { keysByShapes } from '../../frameworks/read-keys.js';

export const java = keysByShapes({
  name: 'identifier type_identifier this',
  member: 'field_access scoped_identifier scoped_type_identifier method_reference',
  generic: 'generic_type',
  call: 'method_invocation object_creation_expression',
  decorator: 'annotation marker_annotation',
  arguments: 'argument_list annotation_argument_list',
  typeArguments: 'type_arguments',
  text: 'string_literal',
  operation: 'binary_expression',
  list: 'element_value_array_initializer array_initializer',
  pair: 'element_value_pair',
  function: 'method_declaration constructor_declaration lambda_expression',
  parameters: 'formal_parameters inferred_parameters',
  parameter: 'formal_parameter',
  binding: 'variable_declarator assignment_expression',
  bases: 'superclass super_interfaces extends_interfaces type_list',
  case: 'switch_label',
  wrapper: 'parenthesized_expression class_literal',
});
