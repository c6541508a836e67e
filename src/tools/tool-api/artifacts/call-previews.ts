/** The first few calls from and to a function, which `fetch_artifacts` shows beside its source. */
import { graphOf } from '../../../snapshot/graphs.js';
import type { CallContext } from '../../../platform/call-context.js';
import { ToolError } from '../../../platform/errors.js';
import { Relationships } from '../../../features/relationships.js';
import { nameParts } from '../../../syntax/lookup.js';
import type { Artifact } from './open-artifact.js';
import { type RelatedItem, relatedItems } from './related-items.js';

const PREVIEWED_CALLS = 3;
/** The source is what was asked for, so it does not wait long for an index. */
const WAIT_SECONDS = 5;

export interface Call {
  identifier: string;
  summary: string;
  /** Why it only may be a call. */
  possible?: string;
}

export interface CallPreview {
  outgoingCallsCount: number;
  outgoingCalls: Call[];
  incomingCallsCount: number;
  incomingCalls: Call[];
}

const callOf = ({ identifier, shortSummary, callSites }: RelatedItem): Call => ({
  identifier,
  summary: shortSummary,
  possible: callSites?.[0]?.why,
});

async function previewOf({ location, symbol = '' }: Artifact, context: CallContext): Promise<CallPreview | undefined> {
  const name = nameParts(symbol).at(-1);
  const graph = await graphOf(location, context, name, { follows: 'imports and users', seconds: WAIT_SECONDS });
  const file = graph.project.file(location.relativePath);
  const subject = file && new Relationships(graph, file, symbol, context.signal);
  if (!subject?.isKnown) return undefined;
  const outgoing = relatedItems(graph, location.root, await subject.of('outgoing_calls'), PREVIEWED_CALLS);
  const incoming = relatedItems(graph, location.root, await subject.of('incoming_calls'), PREVIEWED_CALLS);
  return {
    outgoingCallsCount: outgoing.total,
    outgoingCalls: outgoing.items.map(callOf),
    incomingCallsCount: incoming.total,
    incomingCalls: incoming.items.map(callOf),
  };
}

/** Once an index has kept the call waiting, no further preview is tried. */
export function callPreviewer(context: CallContext): (artifact: Artifact) => Promise<CallPreview | undefined> {
  let isReady = true;
  return async (artifact) => {
    if (artifact.location.root.isExcerpt)
      return void context.warn('Calls in the cluster are left out. get_artifact_relationships gives them.');
    try {
      return isReady ? await previewOf(artifact, context) : undefined;
    } catch (error) {
      if (!(error instanceof ToolError) || error.kind !== 'not_ready') throw error;
      isReady = false;
      context.warn(`Not ready: ${artifact.location.root.name} is still being indexed, so calls are left out.`);
      return undefined;
    }
  };
}
