import type { Answer, Place, Span, Step } from '../../research/explore/answer.js';
import { numberLines } from '../../workspace/numbered-source.js';
import { someOf } from '../wording.js';

function anchor({ path, startLine, endLine, kind, name }: Place): string {
  return `${path}:${startLine}${endLine > startLine ? `-${endLine}` : ''}${kind === 'text' ? '' : ` ${name}`}`;
}

function stepText({ name, path, line, route, dispatch }: Step): string {
  const behind = dispatch ? ` (${dispatch.kind}: ${someOf(dispatch.types)})` : '';
  return `${route ? `${route} -> ` : ''}${name} ${path}:${line}${behind}`;
}

function flowText(flow: Step[]): string {
  const calls = flow.flatMap(({ name, call }) => (call ? `  ${name} ${numberLines([call.text], call.line)}` : []));
  return [flow.map(stepText).join(' -> '), ...calls].join('\n');
}

function spanText({ path, of, source, startLine, marked }: Span, previous?: Span): string {
  const heading = anchor({ path, ...of });
  const continues = previous && anchor({ path: previous.path, ...previous.of }) === heading;
  return `${continues ? '...' : `\n${heading}`}\n${numberLines(source.split('\n'), startLine, { marked, path })}`;
}

export function answerText({ evidence, focus, trace, flow, spans, leads }: Answer): string {
  const within = focus.length > 0 ? ` in ${focus.join(', ')}` : '';
  if (evidence === 'none') return `Nothing${within} matches the question.`;
  return [
    evidence === 'weak' && 'Weak evidence: these are guesses.',
    within && `Looked only${within}.`,
    trace && `Stack trace: ${trace.inProject} of ${trace.frames} frames are in this project.`,
    flowText(flow),
    ...spans.map((span, at) => spanText(span, spans[at - 1])),
    leads.length > 0 && '\nLeads:',
    ...leads.map((lead) => `${anchor(lead)}${lead.note ? ` (${lead.note})` : ''}`),
  ]
    .filter(Boolean)
    .join('\n')
    .trimStart();
}
