// How people put things before they know a project's terms. Nothing here is particular to a project.
import { stemsIn } from '../../search/vocabulary.js';

/** Words that people think aloud in. They are rare in code, which would otherwise make them count for much. */
export const CONVERSATIONAL: ReadonlySet<string> = new Set(
  stemsIn(`decide know figure learn tell want need let keep make made go goes going come turn become put take got
  whether instead just really very own such something anything whatever someone thing one another too still already
  ever even only also else over around back away off down here rather able supposed mean cause ask responsible actually
  don doesn isn won first much many suddenly basically ones itself themselves myself along anymore`),
);

/** Everyday words, then what programmers write for them. */
const GLOSSARY = `
  ram: memory; disk: file fs storage; folder: directory dir; computer laptop machine: host platform node instance;
  visitor person people customer: user client request; website site page: url view request; browser: client session cookie;
  address: url ip addr host; link: url href; internet online: network remote http; download: fetch stream;
  submit submitted: upload post form; spreadsheet: csv; picture photo: image; text: string; word: token;
  setting preference: config option; shell: env environment; tool program: cli command; subcommand: command;
  login logged signin: auth authenticate session; logout: session flush; permission allowed: authorize access;
  restrict forbid protect guard: authorize deny permission; secret: password credential token key; forged: csrf;
  scramble: hash encrypt; hide hidden: mask redact secret; stronger: upgrade harden; tamper: signature verify;
  crash die dies: panic recover exception error; throw: exception error raise; problem wrong mistake: error issue invalid;
  broken malformed: invalid corrupt; complain: warn error; reject refuse: deny forbidden invalid; succeed: success ok;
  again: retry restart reconnect; wait waiting: delay timeout pending backoff; hang stuck: timeout deadlock;
  slow: timeout lag; long: duration delay timeout; dead alive: ping heartbeat keepalive; drop: close disconnect; idle: keepalive park;
  stop: cancel abort prevent; kill: terminate signal; pause: suspend sleep; begin: start init; finish: complete done close;
  notice noticed: detect watch; spot recognise recognize: detect match; guess: detect infer sniff; discover: detect scan;
  choose chosen pick: select resolve match; locate: find resolve lookup; prefer: priority preference;
  remember: cache store persist; reuse reused: cache pool; survive: persist session; kept: store persist;
  forget: evict expire clear; thrown discard: evict cleanup expire; old stale: expire previous existing;
  forever: retention expire; tidy: cleanup prune; undo: rollback revert; overwrite: replace;
  written wrote: write save; saved: modify mtime; edit: modify change update; changed: modify update diff;
  sent: send; built: build; ran: run; found: find; held: hold buffer; shown: show render display; chose: select;
  print printed display: render format repr; readable: format pretty; draw: render paint; appear: render display;
  combine join: merge concat; together: batch merge group; bundle: batch; piece: chunk part; split: chunk partition;
  huge large big: size stream chunk; shrink smaller: compress compact truncate; shorten cut: truncate trim;
  whole entire: full; partial: range; duplicate twice: dedupe unique; order: sort; compare compared: match equal diff;
  simultaneous simultaneously: concurrent parallel; busy overload: limit throttle; maximum cap: limit max;
  minimum: threshold min; instant moment: time offset; spread: jitter shard distribute; regularly periodically: interval tick;
  later: defer schedule; background: task worker async; job: task; poll polled: scrape interval; date: time;
  plugin extension addon: hook register; wrap wrapped: adapter wrapper; pass: forward delegate; hand: delegate transfer;
  endpoint: route handler procedure; routed: dispatch match; answer reply: response; receiver: recv consumer;
  talk communicate: send message rpc; listen: subscribe; announce: notify emit publish; conversation: message history chat;
  understand interpret: parse; translate: convert locale; language: locale; character: charset encoding;
  hint: annotation; description: schema doc; shape structure: schema; typed: schema structured; kind: type;
  field attribute property: member field attr; column: field; row record: entry; table: model; list: array collection;
  immutable readonly: frozen; empty blank missing: default none; skip ignore omit left: exclude skip ignore;
  suggestion suggest: completion autocomplete; typo misspelled: suggest similar; fake pretend: mock stub;
  expected: assert; covered: coverage; raise raised: increase update; newer: upgrade latest; outdated: upgrade;
  library: package dependency; depend: dependency requirement; archive: zip tar; unpack: extract; install: setup`;

const paraphrases = new Map<string, string[]>();
for (const [everyday = [], written = []] of GLOSSARY.split(';').map((entry) => entry.split(':').map(stemsIn))) {
  for (const word of everyday) paraphrases.set(word, [...(paraphrases.get(word) ?? []), ...written]);
}

/** By stem. */
export const PARAPHRASES: ReadonlyMap<string, string[]> = paraphrases;
