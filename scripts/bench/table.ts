import type { Row } from './suite.js';

const figure = (value: number): string =>
  value.toLocaleString(
    'en',
    value >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: value < 1 ? 4 : 3 },
  );

export function lineOf({ measure, corpus = '', unit, ours, peer }: Row): string {
  const beside = peer ? `, ${peer.name} ${figure(peer.value)}, ratio ${(peer.value / ours).toFixed(2)}` : '';
  return `${[corpus, measure].filter(Boolean).join(': ')}: ${figure(ours)} ${unit}`.trim() + beside;
}

/** A row for each measure and a column for each corpus. A cell holds our figure, then the peer's. */
export function tableOf(rows: Row[]): string {
  const corpora = [...new Set(rows.map(({ corpus = '' }) => corpus))];
  const lines = [...new Set(rows.map(({ measure }) => measure))].map((measure) => {
    const own = rows.filter((row) => row.measure === measure);
    const cells = corpora.map((name) => {
      const row = own.find(({ corpus = '' }) => corpus === name);
      return row ? [row.ours, ...(row.peer ? [row.peer.value] : [])].map(figure).join(' / ') : '';
    });
    return [measure, own[0]!.unit, [...new Set(own.flatMap(({ peer }) => peer?.name ?? []))].join(', '), ...cells];
  });
  const heading = ['Measure', 'Unit', 'Peer', ...corpora];
  return [heading, heading.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
