import type { CallContext } from '../../platform/call-context.js';
import type { Location } from '../../workspace/location.js';
import type { Graph } from '../graph.js';
import { graphOf } from '../graphs.js';

export interface Reach {
  withUsers?: boolean;
  name?: string;
  seconds?: number;
}

export function linkedGraphOf(location: Location, context: CallContext, { name }: Reach): Promise<Graph> {
  return graphOf(location, context, name);
}
