import { Router } from 'express';
import { packageVersion } from '../platform/package-info.js';
import { allPrompts, systemPrompt } from '../prompts/prompts.js';
import { formatHint, type Tool } from '../registry/define-tool.js';
import { inputSchemaOf } from '../registry/input-schema.js';
import { allTools, findTool } from '../tools/catalog.js';
import { callRoute, refuseUnknownTool } from './call-route.js';
import { roleEnvelope } from './envelopes.js';
import type { ServerState } from './server-state.js';

const baseHints = {
  hasResults: ['Read the code before you claim what it does, and cite path and line.'],
  empty: ['Try a second strategy before you conclude that something does not exist.'],
};
const genericErrorHints = ['An error is not "no results": its message says how to mend the call.'];
const nextStep = 'GET /tools/info/<name> gives a schema; POST /tools/call/<name> runs a tool.';

const summaryOf = ({ name, description }: Tool): object => ({ name, description });

function generalHintsOf(tool: Tool): object {
  return {
    hasResults: baseHints.hasResults,
    empty: [formatHint({ text: 'Compare with a call that works', tool: tool.name, query: tool.example })],
  };
}

function fieldDescriptionsOf(tool: Tool): object {
  const fields = Object.entries(inputSchemaOf(tool).properties);
  return Object.fromEntries(fields.map(([name, { description = '' }]) => [name, description]));
}

function draft7SchemaOf(tool: Tool): object {
  return {
    $ref: `#/definitions/${tool.name}`,
    definitions: { [tool.name]: inputSchemaOf(tool) },
    $schema: 'http://json-schema.org/draft-07/schema#',
  };
}

const allSchemas = (): object => Object.fromEntries(allTools.map((tool) => [tool.name, inputSchemaOf(tool)]));

export function toolsRouter(state: ServerState): Router {
  const router = Router();
  const toolCount = allTools.length;

  router.post('/call/:name', callRoute(state));

  router.get('/list', (_request, response) => {
    response.json({ tools: allTools.map(summaryOf), _hint: nextStep });
  });

  router.get('/info', ({ query }, response) => {
    const withHints = query.hints === 'true';
    const tools = allTools.map((tool) => ({
      ...summaryOf(tool),
      ...(query.schema === 'true' && { schema: fieldDescriptionsOf(tool) }),
      ...(withHints && { hints: generalHintsOf(tool) }),
    }));
    const toolNames = allTools.map(({ name }) => name);
    const payload = { totalTools: toolCount, toolNames, tools, ...(withHints && { baseHints, genericErrorHints }) };
    response.json(roleEnvelope(`${toolCount} tools.`, [nextStep], payload));
  });

  router.get('/info/:name', (request, response) => {
    const tool = findTool(request.params.name);
    if (!tool) return refuseUnknownTool(request, response);
    const payload = {
      ...summaryOf(tool),
      ...(request.query.schema !== 'false' && { inputSchema: draft7SchemaOf(tool), _schemaSource: 'zod' }),
      ...(request.query.hints !== 'false' && { hints: generalHintsOf(tool) }),
    };
    const hint = `POST /tools/call/${tool.name} ${JSON.stringify({ queries: [tool.example] })}`;
    response.json(roleEnvelope(tool.description, [hint], payload));
  });

  router.get('/metadata', (_request, response) => {
    const payload = { instructions: systemPrompt(), toolCount, promptCount: allPrompts.length, hasBaseSchema: true };
    response.json(roleEnvelope(`${toolCount} tools and ${allPrompts.length} prompts.`, [nextStep], payload));
  });

  router.get('/system', (_request, response) => {
    const instructions = systemPrompt();
    response.json({ instructions, _meta: { charCount: instructions.length, version: packageVersion } });
  });

  router.get('/schemas', (_request, response) => {
    response.json({ success: true, data: { totalTools: toolCount, schemas: allSchemas() }, hints: [nextStep] });
  });

  router.get('/initContext', (_request, response) => {
    const prompt = systemPrompt();
    const _meta = { promptCharCount: prompt.length, toolsCount: toolCount, version: packageVersion };
    response.json({ success: true, system_prompt: prompt, tools_schema: allSchemas(), _meta });
  });

  return router;
}
