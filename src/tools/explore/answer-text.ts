import type { Answer, Lead, Span, Step } from '../../features/explore/answer.js';
import { formatIdentifier } from '../../files/identifiers.js';
import { lineWindow, numberLines } from '../../files/numbered-source.js';
import { groupBy } from '../../platform/collections.js';
import { counted, someOf } from '../../platform/wording.js';

const CALL_CHARS = 90;
const VERDICTS = {
  found: 'Confident.',
  likely: 'Likely, but not sure: see the leads too.',
  weak: 'Weak evidence: these are guesses.',
};

/** With its repository's name, where there are several. */
export function fullPath({ path, dataSource }: Pick<Span, 'path' | 'dataSource'>): string {
  return dataSource ? formatIdentifier({ name: dataSource }, path) : path;
}

/** What follows a path. */
function anchor({ startLine, endLine, kind, name }: Span['of']): string {
  return `:${startLine}${endLine > startLine ? `-${endLine}` : ''}${kind === 'text' ? '' : ` ${name}`}`;
}

/** One line a hop, at the line that leads on. A path is given once for the hops that stay in its file. */
function stepText(step: Step, previous: Step | undefined, isTrace: boolean): string {
  const { name, line, route, via, also, isPossible, call, path } = step;
  const how = [route, isPossible && 'maybe', via].filter(Boolean).join(' ');
  const place = `${previous && fullPath(previous) === fullPath(step) ? '' : fullPath(step)}:${call?.line ?? line}`;
  const quote = isTrace && call ? `| ${lineWindow(call.text, { width: CALL_CHARS, path })}` : '';
  return `${previous ? '-> ' : ''}${how && `${how}: `}${name} ${place}${quote}${also?.length ? ` (also ${someOf(also)})` : ''}`;
}

function spanText(span: Span, previous?: Span): string {
  const { path, of, source, startLine, marked, note } = span;
  const heading = fullPath(span) + anchor(of);
  const continues = previous && fullPath(previous) + anchor(previous.of) === heading;
  return `${continues ? '...' : `\n${heading}${note ? ` (${note})` : ''}`}\n${numberLines(source.split('\n'), startLine, { marked, path })}`;
}

function leadText(lead: Lead): string {
  const { line, text, name, kind, note } = lead;
  if (line === undefined) return `${anchor(lead)}${note ? ` (${note})` : ''}`;
  return `:${line}${kind === 'text' || kind === 'key' ? '' : ` ${name}`}| ${text}`;
}

/** Each file is named once. */
function leadsText(leads: Lead[]): string[] {
  return [...groupBy(leads, fullPath)].map(([path, own]) => {
    const isQuoted = own.some(({ line }) => line !== undefined);
    return (
      path +
      (isQuoted ? own.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)) : own)
        .map(leadText)
        .join(isQuoted ? '\n  ' : ', ')
    );
  });
}

function notHere({ absentWords, undefinedNames }: Answer, within: string): string {
  const lacked = undefinedNames.length > 0 ? undefinedNames : absentWords;
  return `Not here: ${lacked.length > 0 ? `the code${within} never says ${someOf(lacked, 6)}` : `nothing${within} fits the question`}.`;
}

export function answerText(answer: Answer): string {
  const { evidence, confidence, focus, trace, flow, spans, leads, lookup, unjoined } = answer;
  const within = focus.length > 0 ? ` in ${focus.join(', ')}` : '';
  if (evidence === 'none') return notHere(answer, within);
  const opening = [
    confidence !== undefined && !unjoined && VERDICTS[evidence],
    within && `Looked only${within}.`,
    confidence === undefined && evidence === 'likely' && 'The likeliest chain; name its ends for another.',
    unjoined && 'No chain of calls or keys was found between the two.',
    trace && `Stack trace: ${trace.inProject} of ${trace.frames} frames are in this project.`,
  ];
  const rest = lookup && [
    lookup.moreUses > 0 && `${lookup.moreUses} more`,
    lookup.unreadFiles > 0 && `${counted(lookup.unreadFiles, 'more file')} may have it`,
  ];
  return [
    opening.filter(Boolean).join(' '),
    ...flow.map((step, at) => stepText(step, flow[at - 1], !!trace)),
    ...spans.map((span, at) => spanText(span, spans[at - 1])),
    leads.length > 0 && (lookup ? '\nUses:' : '\nLeads:'),
    ...leadsText(leads),
    rest?.some(Boolean) && `(${rest.filter(Boolean).join('; ')})`,
  ]
    .filter(Boolean)
    .join('\n')
    .trimStart();
}
