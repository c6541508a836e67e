import type { Form } from '../../syntax/keys/form.js';
import type { KeyReader } from '../../syntax/keys/reader.js';
import { sketchOf } from '../../syntax/keys/texts.js';

export const JAVASCRIPT = ['javascript', 'typescript', 'tsx'];
export const JVM = ['java', 'kotlin'];
export const EVERY_LANGUAGE = [...JAVASCRIPT, ...JVM, 'python', 'go', 'csharp', 'ruby', 'php', 'rust', 'elixir'];

export const VERBS = 'get post put patch delete head options';
export const VERB = /^(?:get|post|put|patch|delete|head|options|trace|connect)$/i;

/** What a class that stands for one job calls the method that does it. */
export const WORKING_METHODS = 'perform|run|execute|handle|send';

export const capitalised = (words: string): string => words.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());

/** Each name with something before and after it: `GetMapping PostMapping`. */
export const spelled = (names: string, spell: (name: string) => string): string =>
  names.split(' ').map(spell).join(' ');

/** `admin/user_notes` as `Admin.UserNotes`. */
export function camelised(path: string): string {
  const parts = path.split('/').filter(Boolean);
  return parts.map((part) => part.replace(/(?:^|[_-])(\w)/g, (_, letter: string) => letter.toUpperCase())).join('.');
}

/** The singular of a regular English plural. */
export function singular(word: string): string {
  return word
    .replace(/ies$/, 'y')
    .replace(/(ss|[cs]h|x|tus|ias)es$/, '$1')
    .replace(/(?<!s|tu|ia)s$/, '');
}

/** The string that a form folds to, with holes for the rest; empty if there is no form. */
export const sketch = (form: Form | undefined, file: KeyReader): string => (form ? sketchOf(file.texts.of(form)) : '');

/** Whether it is written as a string or may name one. */
export const mayBeText = (form: Form | undefined): form is Form =>
  form !== undefined && (form.shape === 'text' || form.shape === 'operation' || form.isName);

/** Whether a call stands alone, so that nobody waits for its result. */
export function isStatement(call: Form): boolean {
  const last = call.following.at(-1) ?? call;
  return last.node.parent?.type === 'expression_statement';
}

/** The last name of what a method is called on, without the signs of a private field. */
export const receiverName = (call: Form): string => call.receiver?.name.replace(/^[_#@$]+(?=\w)/, '') ?? '';
