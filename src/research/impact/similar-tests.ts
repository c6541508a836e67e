// Tests that speak of the same things as a change. They are found where no call leads, as through HTTP or a command.
import type { ProjectIndex } from '../../index/project-index.js';
import type { CallContext } from '../../platform/call-context.js';
import { search } from '../../search/search.js';

const MAX_WORDS = 24;
const MAX_TESTS = 15;

export interface SimilarTest {
  path: string;
  /** The name of the test case that fits best. */
  example?: string;
  /** 1 for the best file. */
  share: number;
}

export async function similarTests(index: ProjectIndex, words: string[], context: CallContext): Promise<SimilarTest[]> {
  const text = [...new Set(words)].slice(0, MAX_WORDS).join(' ');
  if (!text) return [];
  const { files } = await search(index, text, { limit: 1, scope: { roles: ['test'] } }, context);
  return files.slice(0, MAX_TESTS).map(({ file, score, units: [best] }) => ({
    path: file.path,
    example: best && index.facts(file)?.symbols[best.unit - 1]?.name,
    share: score / files[0]!.score,
  }));
}
