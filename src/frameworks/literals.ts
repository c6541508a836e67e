// Every codebase has a framework of its own: a distinctive string or enum member is passed here, and matched there.
import type { Reference } from '../syntax/keys/facts.js';
import type { Form } from '../syntax/keys/form.js';
import type { Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import type { SyntaxNode } from '../syntax/syntax-node.js';
import { EVERY_LANGUAGE, WORKING_METHODS } from './shared/common.js';

/** Several words, joined like a name. */
const DISTINCTIVE = /^(?=.{8,80}$)(?=.*(?:[._:-]|[a-z][A-Z]))[A-Za-z][A-Za-z\d]+(?:[._:-][A-Za-z\d]{2,})*$/;
const FILE_OR_HOST = /\.(?:[jt]sx?|py|md|json|html|css|ya?ml|txt|com|org)$/;
/** The keys under which a message says what it is. */
const TAG = /^(?:name|type|kind|event|action|topic|command|task|job|op)$|(?:Name|Type|_name|_type)$/i;
/** These look a string up or test it, and hand it to nobody. */
const ONLY_READS =
  /^(?:require|import|t|_|get\w*|has\w*|is\w*|includes|contains\w*|(?:starts|ends)_?with|equals\w*|assert\w*|to[A-Z]\w*)$/i;
const LISTS_MESSAGES = /event|topic|action|command|message/i;

const isEnumMember = ({ shape, name, receiver }: Form): boolean =>
  shape === 'member' && /^[A-Z]/.test(name) && /^[A-Z]\w*[a-z]/.test(receiver?.name ?? '');

function keyIn(form: Form): string | undefined {
  if (isEnumMember(form)) return `${form.receiver!.name}.${form.name}`;
  const text = form.literal;
  return text && DISTINCTIVE.test(text) && !FILE_OR_HOST.test(text) ? text : undefined;
}

/** A first argument or a message's tag is passed. An entry of a table of handlers, or of a class's list, is matched. */
function note(form: Form, file: KeyReader): void {
  const name = keyIn(form);
  const holder = name && form.holder;
  if (!holder) return;
  if (holder.isCall) {
    if (holder.args[0] === form && file.forms.shapeOf(holder.node) === 'call' && !ONLY_READS.test(holder.name))
      file.consume('literal', name, form);
  } else if (holder.shape === 'pair') {
    const [key, value] = holder.parts;
    const isHandler =
      value?.shape === 'function' ||
      (value?.isName && !isEnumMember(value) && holder.holder?.holder?.shape === 'binding');
    if (key === form && isHandler) file.provide('literal', name, form, { target: file.handlerIn(value) });
    else if (value === form && TAG.test(key!.word)) file.consume('literal', name, form);
  } else if (holder.shape === 'list' && holder.holder?.shape === 'binding') {
    const field = file.declarations.around(holder.node);
    // A `case` in the same file says better what runs.
    if (
      field?.owner &&
      field.owner === field.parent &&
      LISTS_MESSAGES.test(field.name) &&
      !file.provides('literal', name)
    )
      file.provide('literal', name, form, { target: { ...field.owner.reference, member: WORKING_METHODS } });
  }
}

/** The one call of a branch that only hands the message on. Empty branches fall through to the next. */
function delegateOf(branch: SyntaxNode, file: KeyReader): Reference | undefined {
  let node = branch;
  while (node.children.length === 1 && node.nextChild?.type === node.type) node = node.nextChild;
  const [call, another] = file.forms.of(node).calls;
  return call?.name && !another && !call.receiver?.isCall && call.args.some(({ isName }) => isName)
    ? file.texts.referenceTo(call)
    : undefined;
}

export const literals: Framework = {
  id: 'literals',
  languages: EVERY_LANGUAGE,
  text: { like: /^["'`:][A-Za-z][\w.:-]{7,}["'`]?$/, rule: note },
  constant: note,
  match(match, file) {
    const { node, shape } = match;
    const labels = [...node.fields('value'), ...node.fields('condition')];
    const written = (labels.length > 0 ? labels : node.children).flatMap((each) =>
      each.type === 'expression_list' ? each.children : each,
    );
    // In a comparison an enum's member mostly asks for a state, and handles no message.
    const values =
      shape === 'operation'
        ? match.args.filter((side) => side.shape !== 'member')
        : written.map((each) => file.forms.of(each));
    for (const each of values.flatMap(({ items }) => items)) {
      const name = keyIn(each);
      if (name) file.provide('literal', name, each, { target: shape === 'case' ? delegateOf(node, file) : undefined });
    }
  },
};
