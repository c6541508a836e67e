import type { Answer, Place, Span, Step } from '../../research/explore/answer.js';
import { numberLines } from '../../workspace/numbered-source.js';
import { someOf } from '../wording.js';

function anchor({ path, startLine, endLine, kind, name }: Place): string {
  return `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ''}${kind === 'text' ? '' : ` ${name}`}`;
}

function flowText(flow: Step[]): string {
  const steps = flow.map(
    ({ name, path, line, implementations }) =>
      `${name} ${path}:${line}${implementations ? ` (interface: ${someOf(implementations)})` : ''}`,
  );
  const calls = flow.flatMap(({ name, call }) => (call ? `  ${name} ${numberLines([call.text], call.line)}` : []));
  return [steps.join(' -> '), ...calls].join('\n');
}

function spanText({ path, of, source, startLine, marked }: Span, previous?: Span): string {
  const heading = anchor({ path, ...of });
  const continues = previous && anchor({ path: previous.path, ...previous.of }) === heading;
  return `${continues ? '...' : `\n${heading}`}\n${numberLines(source.split('\n'), startLine, { marked, path })}`;
}

export function answerText({ evidence, flow, spans, leads }: Answer): string {
  if (evidence === 'none') return 'Nothing matches the question.';
  return [
    evidence === 'weak' && 'Weak evidence: no one place holds much of the question, so these are guesses.',
    flowText(flow),
    ...spans.map((span, at) => spanText(span, spans[at - 1])),
    leads.length > 0 && '\nLeads:',
    ...leads.map((lead) => `${anchor(lead)}${lead.note ? ` - ${lead.note}` : ''}`),
  ]
    .filter(Boolean)
    .join('\n')
    .trimStart();
}
