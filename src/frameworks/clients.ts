// Requests: those of the common HTTP clients, and those of a project's own wrapper, which passes a URL just the same.
import type { Form } from '../syntax/keys/form.js';
import type { CallRule, Framework } from '../syntax/keys/framework.js';
import type { KeyReader } from '../syntax/keys/reader.js';
import { sketchOf } from '../syntax/keys/texts.js';
import { capitalised, EVERY_LANGUAGE, receiverName, sketch, spelled, VERB, VERBS } from './shared/common.js';

const CLIENT = /http|client|^api|api$|axios|^requests$|agent|^ky$|^got$|^\$$|^rest|fetch/i;
const ONLY_OF_CLIENTS = /^(?:uri|NewRequest\w*|\w+For(?:Object|Entity)|\w+JsonAsync)$/;
const STARTS_URL = /^(?:\/(?:[\w.]|\{\})|https?:\/\/|(?:\{\})+\/\w)/;
/** Its base may end in the slash. */
const RELATIVE_URL = /^(?:\{\})*[a-z][\w./{}-]*(?:\?|$)|^\{\}$/i;
const VERB_IN_NAME =
  /^\$?(get|post|put|patch|delete|del|head|options)(?=$|_?json|For|Async|AsJson|FromJson|String|_?form)/i;

function verbOf(form: Form | undefined): string | undefined {
  const word = form?.word.replace(/^Method/, '') ?? '';
  return VERB.test(word) ? word.toUpperCase() : undefined;
}

/** The verb in a call's name, its options, its arguments, or the chain that it is a link of. */
function methodOf(call: Form): string | undefined {
  const named = VERB_IN_NAME.exec(call.name)?.[1]?.toUpperCase().replace(/^DEL$/, 'DELETE');
  const linked = [...call.chain, ...call.following].filter((link) => link.isCall && link.args.length === 0);
  return named ?? [call.option('method', 'type'), ...call.args.slice(0, 3), ...linked].map(verbOf).find(Boolean);
}

/** `route('/notes')` gives the URL that it is given. */
function unwrapped(url: Form): Form {
  const inner = url.isCall && !url.receiver && !/^(?:s?printf|format)$/i.test(url.name) ? url.args[0] : undefined;
  return inner?.shape === 'text' && /^\//.test(inner.pieces[0]?.toString() ?? '') ? inner : url;
}

const request: CallRule = (call, file) => {
  const isNamedClient = CLIENT.test(call.receiver ? receiverName(call) : call.name) && !/redis|cache/i.test(call.path);
  const isClient = isNamedClient || ONLY_OF_CLIENTS.test(call.name);
  const given = [call.option('url', 'path', 'uri', 'endpoint'), ...call.args.slice(0, 3)];
  const url = given
    .flatMap((each) => (each && !verbOf(each) ? unwrapped(each) : []))
    .find((each, at) => isUrl(each, isClient && at === 0, file));
  if (!url || (call.block?.shape === 'function' && !isClient)) return false;
  const hasOptions = (call.args.length > 1 && call.args.at(-1)!.shape !== 'map') || call.option('method') !== undefined;
  const method = methodOf(call) ?? (/fetch$|^useSWR$|^urlopen$/i.test(call.name) && !hasOptions ? 'GET' : undefined);
  return file.consume('http', url, call, { method });
};

function isUrl(form: Form, isClient: boolean, file: KeyReader): boolean {
  // Most calls of `get` look up a map, so a name is folded only for a client or if it is named like a URL.
  const isNamed =
    (form.shape === 'index' && isClient) ||
    ((form.isName || form.isCall) && (isClient || /url|uri|path|endpoint|route|printf|format/i.test(form.name)));
  if (form.shape !== 'text' && form.shape !== 'operation' && !isNamed) return false;
  const text = file.texts.of(form);
  const url = sketchOf(text);
  if (/\s/.test(url)) return false;
  return STARTS_URL.test(url) || (isClient && RELATIVE_URL.test(url) && (url !== '{}' || typeof text !== 'string'));
}

/** Any other call is a request if it is given a URL along with a verb, or one that is plainly an API's. */
function passedUrl(text: Form, file: KeyReader): boolean {
  const url = text.holder?.shape === 'operation' ? text.holder : text;
  let call = url.holder;
  while (call?.shape === 'pair' || call?.shape === 'map') call = call.holder;
  if (!call?.isCall || call.receiver === text || file.isTaken(call)) return false;
  const written = sketch(url, file);
  const method = methodOf(call);
  const isRequest = method ?? (/(?:fetch|request|api|http)\w*$/i.test(call.name) || /^(?:\{\})?\/api\/./.test(written));
  return (
    STARTS_URL.test(written) &&
    Boolean(isRequest) &&
    file.consume('http', url, call, { method, isGuess: method ? undefined : true })
  );
}

export const clients: Framework = {
  id: 'clients',
  languages: EVERY_LANGUAGE,
  calls: {
    [`${VERBS} ${capitalised(VERBS)} del ${spelled(VERBS, (verb) => `$${verb} ${verb}Json ${verb}_json`)}`]: request,
    'fetch $fetch ofetch useFetch useLazyFetch useSWR axios ky got ajax request Request http api urlopen getJSON json inject':
      request,
    'NewRequest NewRequestWithContext uri exchange getForObject getForEntity postForObject postForEntity patchForObject':
      request,
    'GetAsync PostAsync PutAsync PatchAsync DeleteAsync GetStringAsync GetFromJsonAsync PostAsJsonAsync PutAsJsonAsync':
      request,
  },
  text: { like: /^[\w$]?["'`](?:\/\w|\$?\{)/, rule: passedUrl },
};
