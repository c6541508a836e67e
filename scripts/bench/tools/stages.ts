import { percentile, timeMs } from '../suite.js';

const WARM_ROUNDS = 7;
/** A slow operation gets fewer calls, down to one for each figure. */
const STAGE_BUDGET_MS = 1500;
const CLI_STAGE_BUDGET_MS = 250;

export const STAGES = ['first', 'new', 'warm'] as const;
export type Times = Record<(typeof STAGES)[number], number>;

async function timeEach<Subject>(
  send: (subject: Subject) => Promise<unknown>,
  subjects: Subject[],
  budgetMs: number,
): Promise<number[]> {
  const times: number[] = [];
  const deadline = performance.now() + budgetMs;
  for (const subject of subjects) {
    times.push(await timeMs(() => send(subject)));
    if (performance.now() > deadline) break;
  }
  return times;
}

/** The tool's first call, then calls about other subjects, then those calls again. */
export async function timeStages<Subject>(
  send: (subject: Subject) => Promise<unknown>,
  subjects: Subject[],
  channel: string,
): Promise<Times> {
  const budgetMs = channel.endsWith('CLI') ? CLI_STAGE_BUDGET_MS : STAGE_BUDGET_MS;
  const first = await timeMs(() => send(subjects[0]!));
  const fresh = await timeEach(send, subjects.slice(1), budgetMs);
  const again = Array.from({ length: WARM_ROUNDS }, () => subjects.slice(1, 1 + fresh.length)).flat();
  return { first, new: percentile(fresh, 0.5), warm: percentile(await timeEach(send, again, budgetMs), 0.5) };
}
