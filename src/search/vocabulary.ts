// What programmers write for the words that questions use. Nothing here is particular to a project.
import type { FileRole } from '../files/roles.js';
import { stem } from '../syntax/terms/words.js';

const stemsIn = (words: string): string[] => words.trim().split(/\s+/).map(stem);

/** Each stem of a group, with the others of its groups. */
function alternativesIn(groups: string): ReadonlyMap<string, string[]> {
  const alternatives = new Map<string, string[]>();
  for (const group of groups.split(',').map(stemsIn)) {
    for (const word of group) {
      alternatives.set(word, [...(alternatives.get(word) ?? []), ...group.filter((other) => other !== word)]);
    }
  }
  return alternatives;
}

/** Contractions that are not the start of their word; those that are need no list. */
export const ABBREVIATIONS = alternativesIn(`
  context ctx, message msg, configuration config cfg, format fmt, pointer ptr, package pkg, database db,
  function fn func, command cmd, temporary tmp, source src, destination dst, index idx, manager mgr, service svc,
  template tmpl tpl, websocket ws, transaction tx txn, filesystem fs, argument arg, attribute attr, header hdr,
  packet pkt, count cnt, number num, password pwd passwd, image img, button btn, event evt, callback cb,
  standard std, control ctrl ctl, internationalization i18n, localization l10n, kubernetes k8s, directory dir,
  identifier id, operation op, table tbl, block blk, interrupt irq, receive recv rx, transmit xmit tx, descriptor fd,
  asynchronous async, synchronous sync, utility util, library lib, statement stmt, expression expr`);

export const SYNONYMS = alternativesIn(`
  delete remove, create make new, error exception failure, initialize setup, start launch, stop shutdown terminate,
  execute run invoke, fetch get retrieve, save store persist write, load read, check validate verify,
  configuration settings options, directory folder, search find lookup, cancel abort, convert transform,
  serialize encode marshal, deserialize decode unmarshal, cleanup dispose teardown, send emit, parameter argument`);

/** Words that frame a question and would fit any code. */
export const FRAMING_STEMS: ReadonlySet<string> = new Set(
  stemsIn(`implementation implemented work works handled handling happen code logic internals use used using support
  provide define defined definition get gets done does via like about before after between during through without
  all any each some other main way mechanism actually exactly find show explain look up out`),
);

const HOW_TO = 'how (do|can|should) (i|we|you)|how to';

/**
 * A question worded so wants files that are otherwise ranked down. A bare "tests" or "locale" is not enough, since it
 * may be what the code is about.
 */
export const ROLE_WORDS: [FileRole, RegExp][] = [
  [
    'test',
    /\b((tests?|specs?) (for|of|that|cases?|cover\w*)|(which|what|any|unit|integration|e2e) tests?|tested)\b|\btests$/i,
  ],
  [
    'example',
    new RegExp(`\\b(examples?|samples? (of|for|code|app)|demos?|tutorials?|benchmarks? (of|for)|${HOW_TO})\\b`, 'i'),
  ],
  ['docs', new RegExp(`\\b(docs|documentation|documented|readme|guide|changelog|tutorials?|${HOW_TO})\\b`, 'i')],
  ['legacy', /\b(legacy|deprecated|compat\w*|obsolete)\b/i],
  ['generated', /\bgenerated (code|files?)\b/i],
  ['vendored', /\bvendor(ed)?\b/i],
  ['translation', /\btranslations? (of|for|files?)\b/i],
  ['tooling', /\b(ci|github actions?|(build|release|deploy|install) scripts?)\b/i],
  ['data', /\b(ya?ml|toml|json|config\w*) files?\b|\.(json|ya?ml|toml)\b/i],
];

/** How questions name a language, by the ids of the index. Words that are also plain English need their capital. */
export const LANGUAGE_WORDS: [string[], RegExp][] = [
  [['python'], /\bpython\b/i],
  [['csharp'], /\bc#|\bcsharp\b|(?<!\w)\.net\b|\bdotnet\b/i],
  [['typescript', 'tsx'], /\btypescript\b/i],
  [['javascript', 'typescript', 'tsx'], /\bjavascript\b/i],
  [['go'], /\b[Gg]olang\b|(?<=\w )Go\b/],
  [['rust'], /\brust\b/i],
  [['java'], /\bjava\b/i],
  [['kotlin'], /\bkotlin\b/i],
  [['swift'], /\bSwift\b/],
  [['ruby'], /\bruby\b/i],
  [['php'], /\bphp\b/i],
  [['cpp'], /\bc\+\+/i],
  [['scala'], /\bscala\b/i],
  [['dart'], /\bdart\b/i],
  [['elixir'], /\belixir\b/i],
];
