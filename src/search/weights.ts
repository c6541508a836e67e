// What `scripts/ranker/fit.ts` has learned. Nothing in `weights.json` is set by hand.
import type { Network } from './scorer.js';
import { FRAMING_STEMS } from './vocabulary.js';
import fitted from './weights.json' with { type: 'json' };

export interface Weights {
  /** Which of the candidate files holds the answer. */
  file: Network;
  /** The same for a topic. */
  topic: Network;
  /** Which function of that file does. */
  unit: Network;
  /** Whether the first file is right. */
  confidence: Network;
  /** Whether the repository has what is asked for at all. */
  presence: Network;
  /** For the stems that questions about many repositories use: how often the answer holds one, against a word as rare. */
  words: Record<string, number>;
}

export const WEIGHTS: Weights = fitted;

export const FRAMING_WORTH = 0.3;
const WORTHS = new Map(Object.entries(WEIGHTS.words));

/** Numbers of one length share an entry. */
export const worthKey = (stem: string): string => stem.replace(/\d/g, '0');

export const worthOf = (stem: string): number =>
  FRAMING_STEMS.has(stem) ? FRAMING_WORTH : (WORTHS.get(worthKey(stem)) ?? 1);

/** Whether a word of this worth only frames a question. */
export const isFiller = (worth: number): boolean => worth <= FRAMING_WORTH;
