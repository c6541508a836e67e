import { keysByShapes } from '../../frameworks/read-keys.js';

export const ruby = keysByShapes({
  name: 'identifier constant instance_variable self',
  member: 'scope_resolution',
  index: 'element_reference',
  call: 'call',
  arguments: 'argument_list',
  text: 'string heredoc_body simple_symbol delimited_symbol hash_key_symbol bare_symbol bare_string',
  operation: 'binary',
  list: 'array symbol_array string_array',
  map: 'hash',
  pair: 'pair',
  function: 'method singleton_method block do_block lambda',
  parameters: 'method_parameters block_parameters',
  parameter: 'optional_parameter keyword_parameter',
  binding: 'assignment operator_assignment',
  bases: 'superclass',
  case: 'pattern',
  wrapper: 'parenthesized_statements interpolation',
});
