import { keysByShapes } from '../../frameworks/read-keys.js';

export const typescript = keysByShapes({
  name: 'identifier property_identifier private_property_identifier shorthand_property_identifier type_identifier this import',
  member: 'member_expression nested_type_identifier',
  generic: 'generic_type',
  index: 'subscript_expression',
  call: 'call_expression new_expression',
  decorator: 'decorator',
  arguments: 'arguments',
  typeArguments: 'type_arguments',
  text: 'string template_string',
  operation: 'binary_expression',
  list: 'array',
  map: 'object',
  pair: 'pair',
  function: 'arrow_function function_expression function_declaration method_definition generator_function',
  parameters: 'formal_parameters',
  parameter: 'required_parameter optional_parameter assignment_pattern object_pattern',
  binding: `variable_declarator assignment_expression augmented_assignment_expression public_field_definition
    field_definition enum_assignment`,
  loop: 'for_in_statement',
  bases: 'class_heritage extends_clause implements_clause',
  case: 'switch_case',
  wrapper: `parenthesized_expression await_expression as_expression satisfies_expression non_null_expression
    template_substitution type_annotation computed_property_name spread_element`,
});
