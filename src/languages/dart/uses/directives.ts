import { nameOf } from '../../../files/paths.js';
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { Flag, Kind, Use } from '../../../syntax/uses/facts.js';
import type { Walker } from '../../../syntax/uses/walker.js';

/** The aliases that stand for a file's whole imports, which it does not pass on, and for the library it is part of. */
export const IMPORT = '@import';
export const LIBRARY = '@library';

/** `import`, `export`, `part` and `part of`. */
export function directive(node: SyntaxNode, walker: Walker): void {
  const uri = node.find('uri');
  const path = uri?.text.slice(1, -1);
  if (!uri || !path) return;
  const module = walker.module(path, uri, nameOf(path));
  const imported = node.find('import_specification');
  const prefix = imported?.child('identifier');
  const shown = (imported ?? node.firstChild)?.children.find((each) => each.child('show'))?.children;
  if (prefix) walker.setType(walker.declare(Kind.Alias, prefix, node, Flag.Private), module);
  else if (shown) {
    for (const name of shown) {
      const alias = walker.declare(Kind.Alias, name, node, imported ? Flag.Private : Flag.ExportOnly);
      walker.setType(alias, walker.member(module, name, Use.Import));
    }
  } else if (imported || node.type === 'part_of_directive')
    walker.setType(walker.addDeclaration(Kind.Alias, imported ? IMPORT : LIBRARY, Flag.Private), module);
  else walker.open(module);
}
