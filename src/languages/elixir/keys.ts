import { keysByShapes } from '../../frameworks/read-keys.js';

export const elixir = keysByShapes({
  name: 'identifier alias',
  member: 'dot',
  call: 'call',
  arguments: 'arguments',
  text: 'string atom keyword sigil',
  operation: 'binary_operator',
  list: 'list',
  map: 'keywords',
  pair: 'pair',
  function: 'do_block anonymous_function',
  wrapper: 'interpolation',
});
