// Every codebase has a framework of its own: a distinctive string or enum member is passed here, and matched there.
import type { Form } from '../syntax/keys/form.js';
import type { Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import { EVERY_LANGUAGE } from './shared/common.js';

/** Several words joined like a name. A file's name, a media type or a host is data. */
const DISTINCTIVE = /^(?=.{8,80}$)[a-z][a-z\d]+(?:(?:[._:-]|(?<=[a-z])(?=[A-Z]))[a-z\d]{2,})+$/i;
const ENDS_LIKE_FILE = /\.\w{1,4}$/;
/** The options under which a message carries what it is. */
const TAG = /^(?:name|type|kind|event|action|topic|command|task|job|op)$|(?:Name|Type|_name|_type)$/i;

const isDistinctive = (text: string): boolean =>
  DISTINCTIVE.test(text) &&
  /[._:-]|[a-z][A-Z]/.test(text) &&
  !(ENDS_LIKE_FILE.test(text) && /\.(?:js|ts|py|md|json|html|css|ya?ml|txt|com|org)$/.test(text));
const isEnumMember = ({ shape, name, receiver }: Form): boolean =>
  shape === 'member' && /^[A-Z]/.test(name) && /^[A-Z]\w*[a-z]/.test(receiver?.name ?? '');

function keyIn(form: Form | undefined): string | undefined {
  if (form && isEnumMember(form)) return `${form.receiver!.name}.${form.name}`;
  const text = form?.literal;
  return text && isDistinctive(text) ? text : undefined;
}

function provide(form: Form | undefined, file: KeyReader): void {
  for (const each of form?.items ?? []) file.provide('literal', keyIn(each), each);
}

/** A first argument or a message's tag is passed; an entry of a table of functions, or of a class's list, is matched. */
function note(form: Form, name: string | undefined, file: KeyReader): void {
  const { holder } = form;
  if (!name || !holder) return;
  if (holder.isCall) {
    if (
      holder.args[0] === form &&
      !/^(?:require|import|t|_|get|has|includes|startsWith|endsWith|equals|Equals)$/.test(holder.name)
    )
      file.consume('literal', name, form);
  } else if (holder.shape === 'pair') {
    const [key, value] = holder.node.children.map((node) => file.forms.of(node));
    if (key === form && (value?.shape === 'function' || (value?.isName && holder.holder?.holder?.shape === 'binding')))
      file.provide('literal', name, form, { target: file.handlerIn(value) });
    else if (value === form && TAG.test(key!.word)) file.consume('literal', name, form);
  } else if (holder.shape === 'list' && holder.holder?.shape === 'binding') {
    const field = file.declarations.around(holder.node);
    if (
      field?.parent?.owner === field?.parent &&
      /event|topic|action|command|message/i.test(field?.name ?? '') &&
      field?.parent
    )
      file.provide('literal', name, form);
  }
}

export const literals: Framework = {
  id: 'literals',
  languages: EVERY_LANGUAGE,
  text: (text, file) => void (text.node.end - text.node.start >= 9 && note(text, keyIn(text), file)),
  constant: (member, file) => note(member, keyIn(member), file),
  match(match, file) {
    if (match.shape === 'operation')
      return match.args.forEach((side) => side.shape === 'member' || provide(side, file));
    const { node } = match;
    const values = node.fields('value').concat(node.fields('condition'));
    const written = values.length > 0 ? values : node.children;
    for (const each of written.flatMap((value) => (value.type === 'expression_list' ? value.children : value)))
      provide(file.forms.of(each), file);
  },
};
