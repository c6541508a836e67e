// Tests that speak of the same things as a change. They are found where no call leads, as through HTTP or a command.
import type { Snapshot } from '../../model/snapshot.js';
import type { CallContext } from '../../platform/call-context.js';
import { search } from '../../search/search.js';

const MAX_WORDS = 24;
const MAX_TESTS = 15;
const MAX_SHOWN_WORDS = 3;

export interface SimilarTest {
  path: string;
  /** The rarest of the words that it holds. */
  words: string[];
  /** 1 for the best file. */
  share: number;
}

export async function similarTests(index: Snapshot, words: string[], context: CallContext): Promise<SimilarTest[]> {
  const text = [...new Set(words)].slice(0, MAX_WORDS).join(' ');
  if (!text) return [];
  const { files, evidence } = await search(index, text, { limit: 1, scope: { roles: ['test'] } }, context);
  const rarestFirst = evidence.words.toSorted((a, b) => b.share - a.share).map(({ label }) => label.toLowerCase());
  return files.slice(0, MAX_TESTS).map(({ file, score }) => {
    const content = `${file.path} ${index.text(file)}`.toLowerCase();
    const held = rarestFirst.filter((word) => content.includes(word));
    return { path: file.path, words: held.slice(0, MAX_SHOWN_WORDS), share: score / files[0]!.score };
  });
}
