// The classes whose methods may be called by a name that no site spells.
import type { Graph } from '../../graph/graph.js';
import type { Definition, Site } from '../../graph/model/source-file.js';
import type { Value } from '../../graph/model/values.js';
import { subjectOf } from '../../graph/resolve/sites.js';
import type { Pace } from '../../platform/pace.js';
import { Field, Kind, Op, Use } from '../../syntax/uses/facts.js';
import type { Doubt } from './marking.js';
import type { Units } from './units.js';

/** How far into literals, collections and callbacks an argument is followed. */
const MAX_DEPTH = 3;
/** These look at an object without calling anything on it. */
const BLIND =
  /^(?:isinstance|issubclass|super|type|id|len|str|repr|bool|print|cast|hasattr|setattr|log|debug|info|warn|error)$/;

/** Those that are handed to a library, which may expect any method of them, and those indexed by a computed name. */
export async function escapedTypes(
  { evaluator, hierarchy }: Graph,
  units: Units,
  pace: Pace,
): Promise<Map<Definition, Doubt>> {
  const escaped = new Map<Definition, Doubt>();

  function note(value: Value, doubt: Doubt, depth: number): void {
    if (depth < 0) return;
    if ('parts' in value) return value.parts.forEach((part) => note(part, doubt, depth));
    if (value.kind === 'instance') for (const bound of value.env.bindings.values()) note(bound, doubt, depth - 1);
    for (const each of value.kind === 'named'
      ? value.definitions
      : value.kind === 'instance'
        ? [value.definition]
        : []) {
      if (each.file.isLibrary || escaped.has(each)) continue;
      if (each.kind === Kind.Type) escaped.set(each, doubt);
      const inner = each.kind === Kind.Function ? [each] : each.name ? [] : each.allChildren();
      for (const part of inner) note(evaluator.value(part.file, part.get(Field.Type)), doubt, depth - 1);
    }
  }

  function leavesProject(site: Site): boolean {
    const callee = evaluator.evaluate(site.file, subjectOf(site));
    if (BLIND.test(site.name)) return false;
    // A described collection only holds what it is given.
    return callee.kind !== 'named' || callee.definitions.some(({ file, isMember }) => file.isLibrary && !isMember);
  }

  for (const { source, standing } of units.files.values()) {
    if (standing === 'test' || !source.rules.forwardsCalls) continue;
    for (const site of source.sites()) {
      const args = site.use === Use.Call ? source.list(source.b(site.expr)) : [];
      if (args.length === 0 || !leavesProject(site)) continue;
      const doubt = {
        reason: 'its object is handed to code that the graph cannot see',
        at: `${site.path}:${site.line}`,
      };
      for (const arg of args) note(evaluator.value(source, arg), doubt, MAX_DEPTH);
      if (pace.isDue) await pace.rest();
    }
    for (const lookup of source.expressions(Op.Lookup))
      note(
        evaluator.value(source, source.a(lookup)),
        { reason: 'its object is indexed by a computed name', at: source.path },
        0,
      );
  }
  // The object may be of any subclass, and has the methods of its bases.
  for (const { source } of units.files.values()) {
    for (const type of source.definitions(Kind.Type)) {
      const lineage = type.get(Field.Bases) ? [type, ...hierarchy.ancestors(type)] : [];
      const doubt = lineage.map((each) => escaped.get(each)).find(Boolean);
      for (const each of doubt ? lineage : []) if (!escaped.has(each)) escaped.set(each, doubt!);
    }
    if (pace.isDue) await pace.rest();
  }
  return escaped;
}
