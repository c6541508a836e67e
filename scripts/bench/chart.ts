// Draws the rows that the `tools` suite saved as SVG: each peer's time over ours, as a geometric mean of the corpora.
// Usage: npx tsx scripts/bench/chart.ts rows.jsonl > docs/benchmarks.svg
import { readFileSync } from 'node:fs';
import type { Row } from './suite.js';

const SERIES = [
  { prefix: 'MCP, new: ', label: 'MCP, a new subject', colour: '#d1610d' },
  { prefix: 'CLI, new: ', label: 'CLI, a new subject', colour: '#2b8a3e' },
];
const TICKS = [1 / 100, 1 / 10, 1, 2, 10, 100, 1000];
const [LEFT, WIDTH, TOP, ROW_HEIGHT] = [350, 900, 62, 19];

const rows = readFileSync(process.argv[2]!, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line) as Row)
  .filter(({ peer }) => peer);

function ratioOf(measure: string): number | undefined {
  const logs = rows.filter((row) => row.measure === measure).map(({ ours, peer }) => Math.log(peer!.value / ours));
  return logs.length > 0 ? Math.exp(logs.reduce((sum, log) => sum + log) / logs.length) : undefined;
}

function xOf(ratio: number): number {
  const [low, high] = [TICKS[0]!, TICKS.at(-1)!];
  const share = Math.log(Math.min(high, Math.max(low, ratio)) / low) / Math.log(high / low);
  return Math.round(LEFT + share * (WIDTH - LEFT - 30));
}

const text = (x: number, y: number, anchor: string, words: string): string =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}">${words}</text>`;
const dot = (x: number, y: number, colour: string): string =>
  `<circle cx="${x}" cy="${y}" r="4.5" fill="${colour}" fill-opacity=".85"/>`;

const { prefix: sortedBy } = SERIES[0]!;
const operations = [...new Set(rows.flatMap(({ measure }) => (measure.startsWith(sortedBy) ? measure : [])))]
  .sort((a, b) => ratioOf(b)! - ratioOf(a)!)
  .map((measure) => measure.slice(sortedBy.length));
const bottom = TOP + operations.length * ROW_HEIGHT;

const legend = SERIES.flatMap(({ label, colour }, at) => [
  dot(LEFT + at * 170, 40, colour),
  text(LEFT + at * 170 + 10, 44, 'start', label),
]);
const grid = TICKS.flatMap((tick) => [
  `<path d="M${xOf(tick)} ${TOP - 6}V${bottom}" stroke="${tick === 1 ? '#444' : '#ccc'}"${tick === 2 ? ' stroke-dasharray="4"' : ''}/>`,
  text(xOf(tick), bottom + 16, 'middle', `${tick}×`),
]);
const marks = operations.flatMap((operation, at) => {
  const y = TOP + at * ROW_HEIGHT + 6;
  const dots = SERIES.flatMap(({ prefix, colour }) => {
    const ratio = ratioOf(prefix + operation);
    return ratio ? dot(xOf(ratio), y, colour) : [];
  });
  return [text(LEFT - 14, y + 4, 'end', operation), `<path d="M${LEFT} ${y}H${WIDTH - 30}" stroke="#eee"/>`, ...dots];
});

console.log(
  [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 28}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    text(LEFT, 20, 'start', "The quickest peer's time over ours. Right of 1× we are faster; the goal is 2×."),
    ...legend,
    ...grid,
    ...marks,
    '</svg>',
  ].join('\n'),
);
