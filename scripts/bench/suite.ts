/** What `npm run bench` was given. A suite skips the rows whose corpus or peer is missing. */
export interface BenchInput {
  /** `--corpus name=folder`, or every folder in `--corpora folder`. */
  corpora: Map<string, string>;
  /** `--peers folder`: where the peers are installed with npm. */
  peersFolder?: string;
  /** `--peer-node path`: the Node.js that runs the peers, which need 22 or later. */
  peerNode: string;
  /** `--set name=value`, for what only one suite needs. */
  settings: Map<string, string>;
}

export interface Row {
  measure: string;
  corpus?: string;
  unit: string;
  ours: number;
  peer?: { name: string; value: number };
}

/** The default export of each file in `suites/`. The file's name is the suite's. */
export type Suite = (input: BenchInput) => AsyncIterable<Row>;

export async function timeMs(action: () => unknown): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN;
}

/** The median time of warm calls. */
export async function medianMs(action: () => unknown, runs = 15, warmUps = 3): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < warmUps + runs; run++) times.push(await timeMs(action));
  return percentile(times.slice(warmUps), 0.5);
}
