import { type Request, Router } from 'express';
import { isRecord, RESEARCH_FIELDS } from '../registry/read-query.js';
import { trail, type TrailCall } from '../registry/trail.js';
import { callerOf } from './access.js';
import { sendFailure } from './envelopes.js';
import type { ServerState } from './server-state.js';

const MAX_SUBJECT_CHARS = 200;

export interface TrailRow extends Omit<TrailCall, 'version' | 'caller' | 'query' | 'reply'> {
  caller: string;
  /** Where the CLI or the MCP command ran. */
  folder?: string;
  /** The query's text on one line. */
  subject: string;
}

export type TrailEntry = TrailRow & Pick<TrailCall, 'query' | 'reply'>;

export interface TrailChanges {
  /** The `after` of the next request. */
  version: number;
  /** Calls before this one have been dropped. */
  firstId: number;
  calls: TrailRow[];
}

function subjectOf(query: unknown): string {
  const research: readonly string[] = RESEARCH_FIELDS;
  const fields = Object.entries(isRecord(query) ? query : {}).filter(([name]) => !research.includes(name));
  const texts = fields.flatMap(([, value]) => value).filter((value) => typeof value === 'string');
  return texts.join(' · ').slice(0, MAX_SUBJECT_CHARS);
}

function rowOf({ id, startedAt, caller, tool, query, research, status, errorKind, ms, tokens }: TrailCall): TrailRow {
  const { label = '', folder } = caller;
  return {
    id,
    startedAt,
    caller: label,
    folder,
    tool,
    subject: subjectOf(query),
    research,
    status,
    errorKind,
    ms,
    tokens,
  };
}

/** Clients poll, so a tool call does no work for them and no connection of theirs holds the server up. */
export function trailRoutes(state: ServerState): Router {
  const callsFor = (request: Request): TrailCall[] => state.services.get(trail).visibleTo(callerOf(request, state));
  return Router()
    .get('/', (request, response) => {
      const after = Number(request.query.after ?? 0);
      if (!Number.isInteger(after)) {
        return sendFailure(response, 400, 'BAD_REQUEST', '"after" must be the "version" of an earlier reply.');
      }
      const calls = callsFor(request);
      response.json({
        version: Math.max(0, ...calls.map(({ version }) => version)),
        firstId: calls[0]?.id ?? Number.MAX_SAFE_INTEGER,
        calls: calls.filter(({ version }) => version > after).map(rowOf),
      } satisfies TrailChanges);
    })
    .get('/:id', (request, response) => {
      const call = callsFor(request).find(({ id }) => String(id) === request.params.id);
      if (call) response.json({ ...rowOf(call), query: call.query, reply: call.reply } satisfies TrailEntry);
      else sendFailure(response, 404, 'NOT_FOUND', 'That call is not in the trail, which keeps only the latest.');
    });
}
