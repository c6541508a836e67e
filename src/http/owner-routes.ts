import { Router } from 'express';
import { z } from 'zod';
import { ToolError } from '../platform/errors.js';
import { dispatch } from '../registry/dispatch.js';
import { roots } from '../sources/roots.js';
import { findTool } from '../tools/catalog.js';
import { requireOwner } from './access.js';
import { departureSignal, requestIdOf } from './requests.js';
import type { ServerState } from './server-state.js';

const callSchema = z.object({ query: z.unknown(), folder: z.string().optional(), form: z.enum(['text', 'data']) });
const upSchema = z.object({ folders: z.array(z.string()) });

/** What the CLI and the MCP command ask of the shared server. */
export function ownerRoutes(state: ServerState): Router {
  const router = Router().use(requireOwner(state));

  // One JSON object a line: any number of {progress}, then {reply}.
  router.post('/call/:name', async (request, response) => {
    const tool = findTool(request.params.name);
    if (!tool) throw new ToolError('not_found', `No tool is named "${request.params.name}".`);
    const { query, folder, form } = callSchema.parse(request.body);
    response.type('application/x-ndjson');
    const reply = await dispatch(tool, query, {
      services: state.services,
      caller: { isOwner: true, folder },
      form,
      signal: departureSignal(response),
      requestId: requestIdOf(response),
      onProgress: (progress) => response.write(`${JSON.stringify({ progress })}\n`),
    });
    response.end(`${JSON.stringify({ reply })}\n`);
  });

  router.post('/up', (request, response) => {
    for (const folder of upSchema.parse(request.body).folders) state.services.get(roots).serve(folder);
    state.isPublic = true;
    response.json({ roots: state.services.get(roots).visibleTo({ isOwner: false }) });
  });

  router.post('/stop', (_request, response) => {
    response.once('close', () => void state.stop()).json({ stopping: true });
  });

  return router;
}
