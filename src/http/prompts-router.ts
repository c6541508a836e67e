import { Router } from 'express';
import { packageVersion } from '../platform/package-info.js';
import { allPrompts, findPrompt, readPrompt, summaryOf } from '../prompts/prompts.js';

export function promptsRouter(): Router {
  const router = Router();

  router.get('/list', (_request, response) => {
    const _meta = { totalCount: allPrompts.length, version: packageVersion };
    response.json({ prompts: allPrompts.map(summaryOf), _meta });
  });

  router.get('/info/:name', ({ params }, response) => {
    const prompt = findPrompt(params.name);
    if (prompt) return void response.json({ prompt: summaryOf(prompt), content: readPrompt(prompt) });
    response.status(404).json({
      error: `No prompt is named "${params.name.slice(0, 80)}".`,
      availablePrompts: allPrompts.map(({ name }) => name),
      hints: ['Names are case-sensitive. GET /prompts/list describes them.'],
    });
  });

  return router;
}
