/**
 * Every tool that reads code, through each interface, beside the quickest peer that can do the same.
 *   --set interfaces=MCP,HTTP,CLI   which of ours
 *   --set only=<regex>              which tools
 *   --set pause=<seconds>           idle time before the first call, for us and for each peer, as an agent leaves
 *   --set codegraph=off             for a corpus that it cannot index
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { type CorpusCopy, onCopies } from '../corpus-copy.js';
import type { BenchInput, Row } from '../suite.js';
import { type Channel, ourChannels, peerChannels, startIndexed } from '../tools/channels.js';
import { type Operation, operations } from '../tools/operations.js';
import { STAGES, type Times, timeStages } from '../tools/stages.js';
import { pickSubjects, type Subject } from '../tools/subjects.js';

const SUBJECTS_EACH = 9;

const PEERS_OF: Record<keyof typeof ourChannels, (keyof typeof peerChannels)[]> = {
  MCP: ['codegraph', 'octocode-mcp', 'ripgrep'],
  HTTP: ['codegraph', 'octocode-mcp', 'ripgrep'],
  CLI: ['codegraph CLI', 'ripgrep'],
};

/** It reads nothing, and its reply is a few lines. */
const emptyCall: Operation = {
  note: 'an empty call',
  ours: () => ['get_artifact_query_schema', { entity: 'imports', include_examples: false, max_tokens: 50 }],
};

async function timeAll(
  name: string,
  channel: Channel | undefined,
  plan: Map<Operation, Subject[]>,
  { settings }: BenchInput,
): Promise<Map<string, Times>> {
  if (channel) await sleep(1000 * Number(settings.get('pause') ?? 0));
  const jobs = [...plan].flatMap(([operation, subjects]) => {
    const send = channel?.senderOf(operation);
    return send ? { label: labelOf(operation, subjects), calls: subjects.map((subject) => () => send(subject)) } : [];
  });
  return timeStages(jobs, name).finally(channel?.close);
}

function labelOf(operation: Operation, [subject]: Subject[]): string {
  return operation === emptyCall
    ? 'An empty call'
    : [operation.ours(subject!)[0], operation.note].filter(Boolean).join(', ');
}

/** Each operation has subjects of its own, so that it does not find them warmed by another. */
async function planOf(copy: CorpusCopy, { settings }: BenchInput): Promise<Map<Operation, Subject[]>> {
  const product = await startIndexed(copy);
  const all = [...operations, emptyCall];
  const pool = await pickSubjects(product, copy.folder, all.length * SUBJECTS_EACH).finally(product.stop);
  const subjectsAt = (position: number): Subject[] =>
    Array.from({ length: SUBJECTS_EACH }, (_, at) => pool[(position * SUBJECTS_EACH + at) % pool.length]!);
  const only = new RegExp(settings.get('only') ?? '');
  const plan = all.map((operation, position): [Operation, Subject[]] => [operation, subjectsAt(position)]);
  return new Map(
    plan.filter(([operation, subjects]) => operation === emptyCall || only.test(labelOf(operation, subjects))),
  );
}

async function* measure(input: BenchInput, copy: CorpusCopy): AsyncIterable<Row> {
  const plan = await planOf(copy, input);
  const peerTimes = new Map<string, Map<string, Times>>();
  for (const name of (input.settings.get('interfaces') ?? 'MCP,HTTP,CLI').split(',') as (keyof typeof ourChannels)[]) {
    const ours = await timeAll(name, await ourChannels[name](await startIndexed(copy)), plan, input);
    for (const peer of PEERS_OF[name].filter((each) => !peerTimes.has(each))) {
      peerTimes.set(peer, await timeAll(peer, await peerChannels[peer](copy, input), plan, input));
    }
    for (const stage of STAGES) {
      for (const [label, times] of ours) {
        const peers = PEERS_OF[name].map((peer) => ({
          name: peer,
          value: peerTimes.get(peer)!.get(label)?.[stage] ?? Infinity,
        }));
        const [peer] = peers.filter(({ value }) => value < Infinity).sort((a, b) => a.value - b.value);
        yield {
          measure: `${name}, ${stage}: ${label}`,
          unit: 'ms',
          ours: times[stage],
          peer,
        };
      }
    }
  }
}

export default function tools(input: BenchInput): AsyncIterable<Row> {
  return onCopies(input, (copy) => measure(input, copy));
}
