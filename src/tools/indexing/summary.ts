import { countByReason, type Coverage } from '../../snapshot/coverage.js';
import type { Hint } from '../../registry/define-tool.js';

const NEVER_SOURCE = ['binary', 'lock file', 'translation', 'generated data'];

export interface Summary {
  files: number;
  symbols: number;
  skippedByReason: Record<string, number>;
  partialByReason: Record<string, number>;
}

export function summarize({ files, symbols, skipped, partial }: Coverage): Summary {
  return { files, symbols, skippedByReason: countByReason(skipped), partialByReason: countByReason(partial) };
}

function countLine(title: string, counts: Record<string, number>): string[] {
  const parts = Object.entries(counts).map(([reason, count]) => `${reason} ${count}`);
  return parts.length > 0 ? [`${title}: ${parts.join(', ')}`] : [];
}

export function gapLines({ skippedByReason, partialByReason }: Summary): string[] {
  return [...countLine('Skipped', skippedByReason), ...countLine('Partly parsed', partialByReason)];
}

/** Points at the list that is likelier to hold source code. */
export function gapHints({ skippedByReason, partialByReason }: Summary, path: string | undefined): Hint[] {
  const hasSkippedText = Object.keys(skippedByReason).some((reason) => !NEVER_SOURCE.includes(reason));
  if (!hasSkippedText && Object.keys(partialByReason).length === 0) return [];
  const list = hasSkippedText ? 'skipped' : 'partial';
  return [{ text: 'List those files', tool: 'smart_index_status', query: { path, list } }];
}
