import { z } from 'zod';
import { coverageOf } from '../../snapshot/coverage.js';
import { indexes, snapshotOf } from '../../snapshot/indexes.js';
import { defineTool } from '../../registry/define-tool.js';
import { embeddingState } from '../../search/embeddings/embeddings.js';
import { locate } from '../../sources/locate.js';
import { gapHints, gapLines, summarize } from './summary.js';

const MAX_WAIT_SECONDS = 3600;
const MAX_LISTED = 100;

export const smartIndex = defineTool({
  name: 'smart_index',
  description:
    'Build or update the index of a project and wait for it. Rarely needed: tools start the index and keep it current.',
  input: z.object({
    path: z.string().optional().describe('The project, or a folder in it.'),
    force: z.boolean().default(false).describe('Discard the index and build it anew.'),
    wait_seconds: z
      .number()
      .min(0)
      .max(MAX_WAIT_SECONDS)
      .default(900)
      .describe('How long to wait. The build goes on afterwards.'),
  }),
  example: {},
  timeoutMs: (MAX_WAIT_SECONDS + 60) * 1000,
  async run({ path, force, wait_seconds }, context) {
    const startedAt = performance.now();
    const location = await locate(path, context);
    const index = await snapshotOf(location, context, { seconds: wait_seconds, rebuild: force });
    const report = context.services.get(indexes).peek(index.listing)?.report;
    const ranNow = report !== undefined && (report.endedAt ?? Infinity) > startedAt;
    const coverage = coverageOf(index, location.relativePath);
    index.listing.projectConfig.problems.forEach(context.warn);
    return {
      path: location.absolutePath,
      ...summarize(coverage),
      parsed: ranNow ? report.parsed : 0,
      reused: ranNow ? report.reused : 0,
      embeddings: await embeddingState(index.home, context),
      deleted: ranNow ? report.deleted : 0,
      skipped: coverage.skipped.slice(0, MAX_LISTED),
      seconds: Math.round(performance.now() - startedAt) / 1000,
    };
  },
  isEmpty: ({ files }) => files === 0,
  render: (data) =>
    [
      `Indexed ${data.path}: ${data.files} files, ${data.symbols} symbols ` +
        `(${data.parsed} parsed, ${data.reused ? `${data.reused} known by content, ` : ''}${data.deleted} deleted, ${data.seconds.toFixed(1)} s)`,
      ...gapLines(data),
    ].join('\n'),
  hints: (data, { path }) => gapHints(data, path),
});
