import type { Answer, Lead, Span, Step } from '../../features/explore/answer.js';
import { formatIdentifier } from '../../files/identifiers.js';
import { condensedLines, lineWindow, numberLines } from '../../files/numbered-source.js';
import { groupBy } from '../../platform/collections.js';
import { isCallable } from '../../syntax/facts.js';
import { counted, someOf } from '../../platform/wording.js';

const CALL_CHARS = 90;
const VERDICTS = {
  found: 'Confident.',
  likely: 'Likely, but not sure.',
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

/** One symbol's spans. A path is given once for the symbols that follow each other in one file. */
function pieceText(spans: Span[], previous: Span | undefined, isCondensed: boolean): string {
  const first = spans[0]!;
  const { path, of, note } = first;
  const file = isCondensed && previous && fullPath(previous) === fullPath(first) ? '' : fullPath(first);
  const options = { marked: spans.flatMap(({ marked = [] }) => marked), path };
  const runs = isCondensed
    ? condensedLines(spans, options)
    : spans.map(({ source, startLine }) => numberLines(source.split('\n'), startLine, options));
  const rest = isCondensed && spans.at(-1)!.endLine < of.endLine ? '\n...' : '';
  // Decorators stand above its first line.
  const place = anchor({ ...of, startLine: Math.min(of.startLine, first.startLine) });
  return `\n${file}${place}${note ? ` (${note})` : ''}\n${runs.filter(Boolean).join('\n...\n')}${rest}`;
}

/** Each file stands where its best symbol does. */
function sourceText({ spans, isCondensed = false }: Answer): string[] {
  const pieces = [...groupBy(spans, fullPath).values()].flatMap((own) => [
    ...groupBy(own, ({ of }) => anchor(of)).values(),
  ]);
  return pieces.map((own, at) => pieceText(own, pieces[at - 1]?.[0], isCondensed));
}

const isFunction = (kind: Lead['kind']): boolean => kind !== 'text' && isCallable(kind);

/** Without the owners that the path tells already: `total` for `Shop.Cart.total` in `shop/cart.rb`. */
function shortName({ name, path, kind }: Lead): string {
  if (!isFunction(kind)) return name;
  const plain = (text: string): string => text.toLowerCase().replace(/[-_]/g, '');
  const told = plain(path).split(/[./]/);
  const parts = name.split('.');
  return parts.slice(parts.findIndex((part, at) => at === parts.length - 1 || !told.includes(plain(part)))).join('.');
}

/** A quoted line is named by the function that holds it. */
function leadText(lead: Lead): string {
  const { line, text, kind, note } = lead;
  const name = shortName(lead);
  if (line === undefined) return `${anchor({ ...lead, name })}${note ? ` (${note})` : ''}`;
  const isNamed = isFunction(kind) || kind === 'route' || kind === 'test';
  return `:${line}${isNamed ? ` ${name}` : ''}| ${text}`;
}

const isQuoted = ({ line }: Lead): boolean => line !== undefined;

/** Each file is named once. */
function section(title: string, leads: Lead[]): string[] {
  const files = [...groupBy(leads, fullPath)].map(([path, own]) => {
    const hasText = own.some(isQuoted);
    return (
      path +
      (hasText ? own.toSorted((a, b) => (a.line ?? 0) - (b.line ?? 0)) : own)
        .map(leadText)
        .join(hasText ? '\n  ' : ', ')
    );
  });
  return files.length > 0 ? [`\n${title}:`, ...files] : [];
}

function notHere({ absentWords, undefinedNames }: Answer, within: string): string {
  const lacked = undefinedNames.length > 0 ? undefinedNames : absentWords;
  return `Not here: ${lacked.length > 0 ? `the code${within} never says ${someOf(lacked, 6)}` : `nothing${within} fits the question`}.`;
}

export function answerText(answer: Answer): string {
  const { evidence, confidence, focus, trace, flow, detour, leads, lookup, unjoined, complete } = answer;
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
    detour && `Another way: ${detour.map((step, at) => stepText(step, detour[at - 1], false)).join(' ')}`,
    ...sourceText(answer),
    ...(lookup
      ? section('Uses', leads)
      : [
          ...section('Elsewhere', leads.filter(isQuoted)),
          ...section(
            'Leads',
            leads.filter((lead) => !isQuoted(lead)),
          ),
        ]),
    complete && `That is all of the main code with ${complete.join(', ')} (not its tests, scripts, config or docs).`,
    rest?.some(Boolean) && `(${rest.filter(Boolean).join('; ')})`,
  ]
    .filter(Boolean)
    .join('\n')
    .trimStart();
}
