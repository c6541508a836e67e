import type { Answer, Lead, Span, Step } from '../../features/explore/answer.js';
import { formatIdentifier } from '../../files/identifiers.js';
import { numberLines } from '../../files/numbered-source.js';
import { someOf } from '../../platform/wording.js';

/** With its repository's name, where there are several. */
export function fullPath({ path, dataSource }: Pick<Span, 'path' | 'dataSource'>): string {
  return dataSource ? formatIdentifier({ name: dataSource }, path) : path;
}

function anchor({ startLine, endLine, kind, name, ...file }: Lead): string {
  return `${fullPath(file)}:${startLine}${endLine > startLine ? `-${endLine}` : ''}${kind === 'text' ? '' : ` ${name}`}`;
}

function stepText({ name, line, route, dispatch, ...file }: Step): string {
  const behind = dispatch ? ` (${dispatch.kind}: ${someOf(dispatch.types)})` : '';
  return `${route ? `${route} -> ` : ''}${name} ${fullPath(file)}:${line}${behind}`;
}

/** A call that the source below shows is not quoted twice. */
function flowText(flow: Step[], spans: Span[]): string {
  const isShown = (step: Step, line: number): boolean =>
    spans.some((span) => fullPath(span) === fullPath(step) && span.startLine <= line && line <= span.endLine);
  const calls = flow.flatMap((step) => {
    const { name, call } = step;
    return call && !isShown(step, call.line) ? `  ${name} ${numberLines([call.text], call.line)}` : [];
  });
  return [flow.map(stepText).join(' -> '), ...calls].join('\n');
}

function spanText({ path, dataSource, of, source, startLine, marked }: Span, previous?: Span): string {
  const heading = anchor({ path, dataSource, ...of });
  const continues = previous && anchor({ ...previous, ...previous.of }) === heading;
  return `${continues ? '...' : `\n${heading}`}\n${numberLines(source.split('\n'), startLine, { marked, path })}`;
}

export function answerText({ evidence, focus, trace, flow, spans, leads }: Answer): string {
  const within = focus.length > 0 ? ` in ${focus.join(', ')}` : '';
  if (evidence === 'none') return `Nothing${within} matches the question.`;
  return [
    evidence === 'weak' && 'Weak evidence: these are guesses.',
    within && `Looked only${within}.`,
    trace && `Stack trace: ${trace.inProject} of ${trace.frames} frames are in this project.`,
    flowText(flow, spans),
    ...spans.map((span, at) => spanText(span, spans[at - 1])),
    leads.length > 0 && '\nLeads:',
    ...leads.map((lead) => `${anchor(lead)}${lead.note ? ` (${lead.note})` : ''}`),
  ]
    .filter(Boolean)
    .join('\n')
    .trimStart();
}
