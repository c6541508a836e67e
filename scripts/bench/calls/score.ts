// Asks the graph for the callers of every definition, and compares them with a compiler's.
import type { Graph } from '../../../src/graph/graph.js';
import { type Definition, Site } from '../../../src/graph/model/source-file.js';
import { remembered } from '../../../src/platform/collections.js';
import { Pace } from '../../../src/platform/pace.js';
import { Flag } from '../../../src/syntax/uses/facts.js';
import type { TrueCall, Truth } from './truth.js';

export interface Score {
  /** Call sites that the compiler resolves to a definition in the corpus. */
  sites: number;
  found: number;
  foundWithPossible: number;
  /** Edges, each a site and a definition. */
  right: number;
  wrong: number;
  /** Edges at sites that the compiler cannot type, so that it neither confirms nor denies them. */
  unconfirmed: number;
  possibleRight: number;
  possibleWrong: Record<string, number>;
  /** One line for each wrong edge and each missed site. */
  mistakes: string[];
}

const keyOf = (path: string, line: number, name: string): string => `${path}:${line} ${name}`;

function bySite({ calls }: Truth): Map<string, TrueCall> {
  const sites = new Map<string, TrueCall>();
  for (const call of calls) {
    const key = keyOf(call.path, call.line, call.name);
    const twin = sites.get(key);
    sites.set(key, {
      ...call,
      targets: [...(twin?.targets ?? []), ...call.targets],
      undecided: twin?.undecided ?? call.undecided,
    });
  }
  return sites;
}

export async function score(graph: Graph, truth: Truth): Promise<Score> {
  const sites = bySite(truth);
  const isChecked = new Set(truth.files);
  const [found, foundPossible] = [new Set<string>(), new Set<string>()];
  const result: Score = {
    sites: 0,
    found: 0,
    foundWithPossible: 0,
    right: 0,
    wrong: 0,
    unconfirmed: 0,
    possibleRight: 0,
    possibleWrong: {},
    mistakes: [],
  };
  const sources = new Map<string, string[]>();
  const textAt = (path: string, line: number): string => {
    if (!sources.has(path)) sources.set(path, graph.project.text(path)?.split('\n') ?? []);
    return sources.get(path)![line - 1] ?? '';
  };

  function judge(site: Site, definition: Definition, why?: string): void {
    if (!isChecked.has(site.path)) return;
    const written = /^[\p{L}\p{N}_$#~]+/u.exec(textAt(site.path, site.line).slice(site.column))?.[0] ?? site.name;
    const key = keyOf(site.path, site.line, written);
    const call = sites.get(key);
    const place = `${definition.path}:${definition.line}`;
    if (call?.targets.includes(place)) {
      (why ? foundPossible : found).add(key);
      result[why ? 'possibleRight' : 'right']++;
    } else if (call?.undecided) result.unconfirmed += Number(!why && call.undecided === 'untyped');
    // A construction is an edge to the class and to its constructor, and a compiler names only one of the two.
    else if (isHalfOfConstruction(site, definition, call)) return;
    else if (why) result.possibleWrong[why] = (result.possibleWrong[why] ?? 0) + 1;
    else {
      result.wrong++;
      result.mistakes.push(
        `wrong ${key} -> ${place}, not ${call?.targets[0] ?? 'in the project'}\t${textAt(site.path, site.line).trim()}`,
      );
    }
  }

  function isHalfOfConstruction(site: Site, definition: Definition, call: TrueCall | undefined): boolean {
    const [type, constructor] = graph.usages.resolve(site).targets;
    if (!constructor?.has(Flag.Constructor) || type?.has(Flag.Constructor)) return false;
    return definition === constructor || call?.targets.includes(`${constructor.path}:${constructor.line}`) === true;
  }

  // Fields are many and their names common, so those that share no call's name are not asked about.
  const called = new Map<string, boolean>();
  const isCalled = (name: string): boolean =>
    remembered(called, name, () =>
      graph.project.filesMentioning(name).some((file) => file.sitesNamed(name).some((site) => site.isWrittenAsCall)),
    );
  const pace = new Pace();
  const rules = new Set(truth.files.map((path) => graph.project.file(path)?.rules));
  for (const file of graph.project.loadAll(graph.index.files()).filter((each) => rules.has(each.rules))) {
    for (const definition of graph.definitionsIn(file)) {
      if (definition.isPlainData && definition.isMember && !isCalled(definition.name)) continue;
      for (const { site, certainty, why } of await graph.edgesOf(definition, 'in', ['call'], pace)) {
        // Reading a getter runs it, but is no call to a compiler.
        const isCall = site instanceof Site && (site.isWrittenAsCall || (why && !definition.has(Flag.Getter)));
        if (isCall && certainty !== 'unlikely') judge(site, definition, why);
      }
    }
  }

  for (const [key, { path, line, name, targets }] of sites) {
    // Files that the ignore rules leave out are no part of the project.
    if (!graph.index.file(path) || !targets.some((target) => graph.index.file(target.replace(/:\d+$/, '')))) continue;
    result.sites++;
    result.found += Number(found.has(key));
    result.foundWithPossible += Number(found.has(key) || foundPossible.has(key));
    if (found.has(key)) continue;
    const site = graph.sitesAt(path, line).find((each) => each.name === name && each.isWrittenAsCall);
    const status = foundPossible.has(key) ? 'possible' : site ? graph.usages.resolve(site).status : 'no site';
    result.mistakes.push(`missed (${status}) ${key} -> ${targets[0]}\t${textAt(path, line).trim()}`);
  }
  return result;
}
