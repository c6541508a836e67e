// The types that JavaScript writes in comments.
import type { SyntaxNode } from '../../../syntax/syntax-node.js';
import { type Expr, Kind, NOTHING, UNKNOWN } from '../../../syntax/uses/facts.js';
import { typeFromText } from '../../../syntax/uses/type-text.js';
import type { Walker } from '../../../syntax/uses/walker.js';
import { moduleStem } from './module-stem.js';

/** What lies between a function or a value and the comment above it. */
const WRAPPERS =
  /^(?:variable_declarator|\w+_declaration|export_statement|assignment_expression|expression_statement|pair|field_definition)$/;
const MAX_GAP = 200;

/** The `/**` comment above a definition in a JavaScript file, or nothing. */
export function docOf(node: SyntaxNode, walker: Walker): string {
  if (walker.uses.language !== 'javascript') return '';
  let { start, parent } = node;
  for (; parent && WRAPPERS.test(parent.type); parent = parent.parent) start = parent.start;
  const before = node.source.slice(Math.max(0, start - MAX_GAP), start).trimEnd();
  if (!before.endsWith('*/')) return '';
  const comment = node.source.slice(node.source.lastIndexOf('/*', start - 1), start);
  return comment.startsWith('/**') ? comment : '';
}

function typeOf(text: string, at: SyntaxNode, walker: Walker): Expr {
  if (/[{]|=>|\bfunction\b|\btypeof\b|\*/.test(text)) return UNKNOWN;
  return typeFromText(text, walker, (name, args, named) => {
    if (/^(?:null|undefined|void)$/.test(name)) return NOTHING;
    if (/^(?:any|unknown|[oO]bject|Function|[A-Z])$/.test(name)) return UNKNOWN;
    const [, specifier, member] = /^import\(.(.*).\)\.?(.*)/.exec(name) ?? [];
    if (!specifier) return walker.instance(named(), args);
    return walker.instance(
      walker.memberOf(walker.module(specifier, at, moduleStem(specifier)), member || 'default'),
      args,
    );
  });
}

/** The type in `@tag {type} name`, if the comment gives one that can be read. */
export function docType(
  doc: string,
  tag: 'param' | 'returns' | 'type',
  at: SyntaxNode,
  walker: Walker,
): Expr | undefined {
  if (!doc) return undefined;
  const tags = [...doc.matchAll(/@(param|returns?|type)\s+\{([^{}\n]*)\}\s*\[?([\w$.]*)/g)];
  const found = tags.find(
    ([, name = '', , subject]) => tag.startsWith(name) && (tag !== 'param' || subject === at.text),
  );
  return (found && typeOf(found[2] ?? '', at, walker)) || undefined;
}

/** Declares each `@typedef {type} Name` of a comment. */
export function typedefs(comment: SyntaxNode, walker: Walker): void {
  if (walker.uses.language !== 'javascript' || walker.container !== 0) return;
  for (const [, text = '', name] of comment.text.matchAll(/@typedef\s+\{([^{}\n]*)\}\s*([\w$]+)/g)) {
    walker.setType(walker.declare(Kind.TypeAlias, name, comment), typeOf(text, comment, walker));
  }
}
