// From the names in a call to repositories. A call reads each head once, so that it stays at one commit.
import type { CallContext, Caller } from '../platform/call-context.js';
import { remembered } from '../platform/collections.js';
import { ToolError } from '../platform/errors.js';
import { someOf } from '../platform/wording.js';
import { nearNames } from '../syntax/lookup.js';
import { Cluster } from './client.js';
import { Selection } from './selection.js';
import { allHeads, headsNamed, isReadable, type Repository } from './heads.js';
import { fitsPattern } from './names.js';

const LISTED_NAMES = 8;
const HOW_TO_PUSH = 'Its owner can send one with "code-research cluster push".';

interface Seen {
  all?: Promise<Repository[]>;
  byName: Map<string, Repository>;
}

/** Each call has a caller of its own. */
const seenInCalls = new WeakMap<Caller, Seen>();

function seenBy(caller: Caller): Seen {
  return seenInCalls.get(caller) ?? seenInCalls.set(caller, { byName: new Map() }).get(caller)!;
}

export function allRepositories(context: CallContext): Promise<Repository[]> {
  const seen = seenBy(context.caller);
  return (seen.all ??= allHeads(new Cluster(context)).then((heads) =>
    heads.filter(isReadable).map((each) => remembered(seen.byName, each.name, () => each)),
  ));
}

/** Of `acme/shop/src`, the longest start that names a repository. */
export async function repositoryStarting(text: string, context: CallContext): Promise<Repository> {
  const { byName } = seenBy(context.caller);
  const names = text
    .toLowerCase()
    .split('/')
    .map((_, at, parts) => parts.slice(0, parts.length - at).join('/'));
  if (!byName.has(names[0]!)) {
    const heads = await headsNamed(new Cluster(context), names.filter(Boolean));
    for (const each of heads.filter(isReadable)) remembered(byName, each.name, () => each);
  }
  const found = names.find((name) => byName.has(name));
  if (found) return byName.get(found)!;
  const known = (await allRepositories(context)).map(({ name }) => name);
  const near = [...known.filter((name) => name.endsWith(`/${names.at(-1)}`)), ...nearNames(known, names[0]!)];
  const advice = near[0] ? `The nearest name is cluster:${near[0]}.` : describeAll(known);
  throw new ToolError('not_found', `The cluster has no repository named ${text}. ${advice}`);
}

function describeAll(names: string[]): string {
  return names.length > 0 ? `It has ${someOf(names, LISTED_NAMES)}.` : `It has none yet. ${HOW_TO_PUSH}`;
}

/** The repositories that fit any of the patterns. */
export async function selectRepositories(patterns: string[], context: CallContext): Promise<Selection> {
  const label = patterns.join(', ');
  if (context.caller.confinedTo) throw new ToolError('forbidden', `${label} is not one of the chosen data sources.`);
  const all = await allRepositories(context);
  const fitting = all.filter(({ name }) => patterns.some((pattern) => fitsPattern(name, pattern)));
  if (fitting.length > 0) return new Selection(new Cluster(context), label, fitting, fitting.length === all.length);
  throw new ToolError(
    'not_found',
    `No repository of the cluster fits ${label}. ${describeAll(all.map(({ name }) => name))}`,
  );
}
