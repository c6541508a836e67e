import type { SyntaxNode } from '../../syntax/syntax-node.js';
import { type Expr, Field, Flag, Kind, Use } from '../../syntax/uses/facts.js';
import { ignored } from '../../syntax/uses/handlers.js';
import type { Handler, Walker } from '../../syntax/uses/walker.js';
import { bindAll, defineClause, shallow } from '../shared/shallow/extractor.js';
import { isInCode } from '../shared/typed/declarations.js';
import { childrenOf, partOf } from '../shared/shallow/table.js';

/** The name that a signature or an equation defines, without the parentheses or backticks of an operator. */
function nameOf(node: SyntaxNode): SyntaxNode | undefined {
  const name = partOf(node, 'name|infix/operator');
  return name?.firstChild ?? name;
}

/** `Data.Map` for `Data.Map.`. Qualifiers have a name space of their own. */
const qualifierOf = (module: SyntaxNode): string => `${module.text.replace(/\.$/, '')}.`;

const importDeclaration: Handler = (node, walker) => {
  const written = node.field('module');
  if (!written) return;
  const module = walker.module(written.text, node, written.children.at(-1)?.text ?? '');
  walker.setType(walker.declare(Kind.Alias, qualifierOf(node.field('alias') ?? written), node, Flag.Private), module);
  if (node.child('qualified')) return;
  const listed = node.child('hiding') ? undefined : node.field('names')?.children;
  // `Shape(..)` brings names that are not written here.
  if (!listed || listed.some((each) => each.field('children'))) walker.open(module);
  for (const name of listed?.flatMap((each) => each.firstChild?.firstChild ?? each.firstChild ?? []) ?? []) {
    walker.setType(walker.declare(Kind.Alias, name, name), walker.member(module, name, Use.Import));
  }
};

function equationBody(node: SyntaxNode, walker: Walker): void {
  bindAll(node.field('patterns') ?? node.child('infix'), 'variable', walker);
  walker.visit(node.field('binds'));
  for (const match of node.fields('match')) walker.visit(match);
}

/** A method of an instance is reached only through its class, so nothing finds it by name. */
const equation: Handler = (node, walker) => {
  const name = nameOf(node);
  if (name && !isInCode(walker)) {
    const declaration = defineClause(
      name,
      node,
      walker,
      node.parent?.type === 'instance_declarations' ? Flag.Local : 0,
    );
    return walker.inside(declaration, () => equationBody(node, walker));
  }
  if (node.type === 'signature') return walker.visit(node.field('expression'));
  walker.visit(node.field('expression'));
  bindAll(node.field('pattern'), 'variable', walker);
  walker.locals.isolated(() => equationBody(node, walker));
};

const matched: Handler = (node, walker) =>
  walker.locals.isolated(() => {
    bindAll(partOf(node, 'patterns|pattern'), 'variable', walker);
    walker.visit(node.field('binds'));
    for (const each of node.children) if (each.role === 'match' || each.role === 'expression') walker.visit(each);
  });

function called(node: SyntaxNode | undefined, walker: Walker): Expr {
  return walker.call(node?.type === 'infix_id' ? node.firstChild : node, []);
}

const declared =
  (kind: Kind): Handler =>
  (node, walker) => {
    for (const name of node.fields('name')) walker.declare(kind, name.firstChild ?? name, node);
    for (const each of node.children) if (/^(?:fields|field)$/.test(each.type)) walker.visit(each);
  };

export const haskell = shallow({
  names: ['variable', 'constructor', 'operator'],
  scopes: ['let_in', 'do', 'list_comprehension'],
  own: {
    header: ignored,
    context: ignored,
    type_patterns: ignored,
    type_params: ignored,
    type_synomym: ignored,
    import: importDeclaration,
    signature: equation,
    function: equation,
    bind: equation,
    local_binds(node, walker) {
      for (const each of node.children) bindAll(nameOf(each) ?? each.field('pattern'), 'variable', walker);
      walker.visitChildren(node);
    },
    lambda: matched,
    alternative: matched,
    record: (node, walker, expected) =>
      node.field('name') ? declared(Kind.Function)(node, walker, expected) : walker.visitChildren(node),
    prefix: declared(Kind.Function),
    newtype_constructor: declared(Kind.Function),
    gadt_constructor: declared(Kind.Function),
    field: declared(Kind.Function),
    qualified: (node, walker) =>
      walker.member(walker.named(qualifierOf(node.field('module') ?? node)), node.field('id')),
    apply(node, walker) {
      called(node.field('function'), walker);
      walker.visit(node.field('argument'));
    },
    infix(node, walker) {
      const [left, operator] = [node.field('left_operand'), node.field('operator')];
      if (operator?.text === '$') called(left, walker);
      else {
        walker.visit(left);
        called(operator, walker);
      }
      walker.visit(node.field('right_operand'));
    },
    haskell(node, walker) {
      walker.visitChildren(node);
      hideUnexported(childrenOf('header/exports')(node), walker);
    },
  },
});

/** `Shape(..)` and `module M` export names that are not written, so with those nothing is hidden. */
function hideUnexported(exports: SyntaxNode[], walker: Walker): void {
  if (exports.length === 0 || exports.some((each) => each.type === 'module_export' || each.field('children'))) return;
  const listed = new Set(exports.map(({ text }) => walker.nameId(text.replace(/^\((.*)\)$/, '$1'))));
  for (let each = 1; each < walker.declarationCount; each++)
    if (!listed.has(walker.get(each, Field.Name))) walker.flag(each, Flag.Private);
}
