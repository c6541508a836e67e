import { type Request, Router } from 'express';
import { RESEARCH_FIELDS } from '../registry/read-query.js';
import { trail, type TrailCall } from '../registry/trail.js';
import { callerOf } from './access.js';
import { sendFailure } from './envelopes.js';
import type { ServerState } from './server-state.js';

const MAX_SUBJECT_CHARS = 200;
const MAX_PATH_CHARS = 48;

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

/** A long path keeps its end, which tells the most. */
const shortPath = (text: string): string =>
  text.length > MAX_PATH_CHARS && /^\S*[/\\]\S*$/.test(text) ? `…${text.slice(-MAX_PATH_CHARS)}` : text;

function textsIn(value: unknown): string[] {
  const research: readonly string[] = RESEARCH_FIELDS;
  if (typeof value === 'string') return [shortPath(value)];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, field]) => (research.includes(name) ? [] : textsIn(field)));
}

function rowOf({ caller, query, ...call }: TrailCall): TrailRow {
  const { id, startedAt, tool, research, status, errorKind, failedQueries, ms, tokens } = call;
  const subject = [...new Set(textsIn(query))].join(' · ').slice(0, MAX_SUBJECT_CHARS);
  const who = { caller: caller.label ?? '', folder: caller.folder };
  return { id, startedAt, ...who, tool, subject, research, status, errorKind, failedQueries, ms, tokens };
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
