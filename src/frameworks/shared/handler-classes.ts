import type { PlacedRoute, Surroundings } from '../../syntax/keys/framework.js';
import { VERB } from './common.js';

/** A class whose methods are named after verbs answers those verbs. */
export function byVerbMethods(route: PlacedRoute, around: Surroundings): PlacedRoute[] {
  const verbs = route.method === 'ANY' ? (around.handlerClass()?.members.filter((name) => VERB.test(name)) ?? []) : [];
  return verbs.length > 0 ? verbs.map((member) => ({ ...route, method: member.toUpperCase(), member })) : [route];
}
