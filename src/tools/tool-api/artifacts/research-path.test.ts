import { expect, test } from 'vitest';
import { serveProject } from '../../../testing/server.js';

test('a client goes from sources to relationships over HTTP, passing on only what it was given', async () => {
  const { send } = await serveProject({
    'billing/invoice.py':
      'def round_amount(amount):\n    """Round an invoice amount to cents."""\n    return round(amount, 2)\n',
    'billing/charge.py':
      'from billing.invoice import round_amount\n\ndef charge(card):\n    return round_amount(card.due)\n',
  });
  async function post(tool: string, query: object) {
    const headers = { authorization: 'Bearer any-key' };
    return (await send(`/api/tools/${tool}`, { body: { ...query, output_format: 'json' }, headers })).json.obj;
  }

  const [{ id, name }] = (await post('get_data_sources', { ready_only: true })).data_sources;
  const question = 'Where are invoice amounts rounded to cents?';
  const [hit] = (await post('semantic_search', { question, data_sources: [id] })).results;
  const [artifact] = (await post('fetch_artifacts', { identifiers: [hit.identifier] })).artifacts;
  expect(artifact.content).toContain('round(amount, 2)');
  const { relationships } = await post('get_artifact_relationships', { identifier: artifact.identifier });
  expect(relationships[1]).toMatchObject({
    type: 'incoming_calls',
    items: [{ identifier: `${name}::billing/charge.py::charge`, callSites: [{ position: 'billing/charge.py:4' }] }],
  });
});
