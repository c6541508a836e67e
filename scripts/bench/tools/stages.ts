import { percentile, timeMs } from '../suite.js';

/** A slow job gets fewer calls, down to one for each figure. */
const STAGE_BUDGET_MS = 1500;
const CLI_STAGE_BUDGET_MS = 300;

export const STAGES = ['first', 'new'] as const;
export type Times = Record<(typeof STAGES)[number], number>;

/** One tool's calls, each about another subject. */
export interface Job {
  label: string;
  calls: (() => Promise<unknown>)[];
}

type Samples = Record<keyof Times, number[]>;

/**
 * Each job's first call, then its other calls. The jobs take turns, so that neither the warming of
 * shared code nor a drift in the machine's speed favours one. A job with a failed call is reported and left out.
 */
export async function timeStages(jobs: Job[], channel: string): Promise<Map<string, Times>> {
  const budgetMs = channel.endsWith('CLI') ? CLI_STAGE_BUDGET_MS : STAGE_BUDGET_MS;
  const all = new Map(jobs.map((job): [Job, Samples] => [job, { first: [], new: [] }]));
  async function round(stage: keyof Times, position: number): Promise<void> {
    for (const [job, samples] of all) {
      if (samples[stage].reduce((sum, ms) => sum + ms, 0) > budgetMs) continue;
      try {
        samples[stage].push(await timeMs(job.calls[position]!));
      } catch (error) {
        console.error(`${channel} has no time for ${job.label}: ${String(error).split('\n')[0]}`);
        all.delete(job);
      }
    }
  }
  const others = Math.min(...jobs.map(({ calls }) => calls.length)) - 1;
  await round('first', 0);
  for (let at = 0; at < others && all.size > 0; at++) await round('new', 1 + at);
  const median = (times: number[]): number => percentile(times, 0.5);
  return new Map(
    [...all].map(([{ label }, samples]) => [label, { first: median(samples.first), new: median(samples.new) }]),
  );
}
