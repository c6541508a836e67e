import { z } from 'zod';
import { defineTool, type Hint, type ToolContext } from '../../../registry/define-tool.js';
import { Sizes } from '../../../registry/sizes.js';
import { isCallable, type SymbolKind } from '../../../syntax/facts.js';
import { type Call, type CallPreview, callPreviewer } from './call-previews.js';
import { element } from './markup.js';
import {
  dataSourceField,
  identifierField,
  openArtifact,
  sourceNamed,
  type Unresolved,
  unresolvedBy,
  WHERE_IDENTIFIERS_ARE,
} from './open-artifact.js';
import { type Range, readArtifact } from './read-artifact.js';

const MAX_IDENTIFIERS = 50;
const MAX_CONTINUATIONS = 3;

const input = z.object({
  identifiers: z.array(identifierField).min(1).max(MAX_IDENTIFIERS).describe('From earlier results; up to 50.'),
  data_source: dataSourceField.describe("Stands in for an identifier's source, if that is unknown."),
});

type Input = z.output<typeof input>;

interface Found {
  /** As it was asked for. */
  identifier: string;
  found: true;
  /** What it led to, if that is spelled otherwise. */
  resolvedIdentifier?: string;
  kind: string;
  path: string;
  startLine?: number;
  endLine?: number;
  /** For overloads, whose lines follow one another in `content`. */
  ranges?: Range[];
  content: string;
  /** Of the whole artifact. */
  contentByteSize: number;
  truncated?: true;
  /** The first line that `content` lacks. */
  nextLine?: number;
  relationships?: CallPreview;
}

type Missing = Unresolved & { identifier: string; found: false; content: null };

interface Data {
  artifacts: (Found | Missing)[];
}

const linesOf = ({ content }: Found): string[] => (content ? content.split('\n') : []);

/** The number in its file of the line at a position in the content; undefined past the end. */
function lineAt(
  { startLine = 1, endLine = 0, ranges = [{ startLine, endLine }] }: Found,
  position: number,
): number | undefined {
  for (const range of ranges) {
    if (range.startLine + position <= range.endLine) return range.startLine + position;
    position -= range.endLine - range.startLine + 1;
  }
  return undefined;
}

function cutTo(artifact: Found, room: number): Found {
  const all = linesOf(artifact);
  const lines = all.filter((line) => (room -= line.length + 1) >= 0);
  const nextLine = lineAt(artifact, lines.length);
  const isWhole = lines.length === all.length && (nextLine === undefined || all.length === 0);
  return isWhole ? artifact : { ...artifact, content: lines.join('\n'), truncated: true, nextLine };
}

/** Small artifacts whole, and large ones cut to the same length. */
function sizesOf(artifacts: Data['artifacts']): Sizes<Data> {
  const lengths = artifacts.map((each) => (each.found ? each.content.length + 1 : 0));
  return new Sizes(Math.max(...lengths) + 1, (size) => ({
    artifacts: artifacts.map((each) => (each.found ? cutTo(each, size - 1) : each)),
  }));
}

async function run({ identifiers, data_source }: Input, context: ToolContext): Promise<Sizes<Data>> {
  const source = await sourceNamed(data_source, context);
  const preview = callPreviewer(context);
  async function fetchOne(identifier: string): Promise<Found | Unresolved> {
    const artifact = await openArtifact(identifier, source, context);
    if ('reason' in artifact) return artifact;
    const read = await readArtifact(artifact, context);
    if ('reason' in read) return read;
    const { kind, ranges, lines, byteSize } = read;
    return {
      identifier,
      found: true,
      resolvedIdentifier: read.identifier === identifier ? undefined : read.identifier,
      kind,
      path: artifact.location.relativePath,
      startLine: ranges[0]?.startLine,
      endLine: ranges.at(-1)?.endLine,
      ranges: ranges.length > 1 ? ranges : undefined,
      content: lines.join('\n'),
      contentByteSize: byteSize,
      relationships: isCallable(kind as SymbolKind) ? await preview(artifact) : undefined,
    };
  }
  const artifacts: Data['artifacts'] = [];
  for (const identifier of new Set(identifiers)) {
    const fetched = await fetchOne(identifier).catch(unresolvedBy);
    artifacts.push('reason' in fetched ? { identifier, found: false, content: null, ...fetched } : fetched);
  }
  return sizesOf(artifacts);
}

function renderCalls(name: string, count: number, calls: Call[]): string {
  return element(
    name,
    { count },
    calls.map((call) => element('call', { ...call })),
  );
}

function renderArtifact(artifact: Found): string {
  const { identifier, resolvedIdentifier, contentByteSize, truncated, kind, relationships: calls } = artifact;
  const lines = linesOf(artifact).map((line, at) =>
    kind === 'folder' ? line : `${lineAt(artifact, at)} |${line && ' '}${line}`,
  );
  const children = [['<content>', ...lines, '</content>'].join('\n')];
  if (calls) {
    const outgoing = renderCalls('outgoing_calls', calls.outgoingCallsCount, calls.outgoingCalls);
    children.push(
      element('relationships', {}, [
        outgoing,
        renderCalls('incoming_calls', calls.incomingCallsCount, calls.incomingCalls),
      ]),
    );
  }
  return element('artifact', { identifier, resolvedIdentifier, contentByteSize, truncated }, children);
}

function render({ artifacts }: Data): string {
  const missing = artifacts.flatMap((each) =>
    each.found ? [] : element('artifact', { identifier: each.identifier, reason: each.reason }),
  );
  return element('artifacts', {}, [
    ...artifacts.flatMap((each) => (each.found ? renderArtifact(each) : [])),
    ...(missing.length > 0
      ? [element('not_found', { count: missing.length }, missing), `<hint>${WHERE_IDENTIFIERS_ARE}</hint>`]
      : []),
  ]);
}

function hints({ artifacts }: Data): Hint[] {
  const found = artifacts.filter((each) => each.found);
  const all: Hint[] = found
    .filter(({ nextLine }) => nextLine)
    .slice(0, MAX_CONTINUATIONS)
    .map(({ identifier, resolvedIdentifier = identifier, nextLine, endLine }) => ({
      text: 'Cut short. Read on',
      tool: 'read_file',
      query: { path: resolvedIdentifier.split('::', 2).join('::'), start_line: nextLine, end_line: endLine },
    }));
  const identifiers = [...new Set(artifacts.flatMap((each) => (each.found ? [] : (each.suggestions?.[0] ?? []))))];
  if (identifiers.length > 0)
    all.push({ text: 'Nearest to those not found', tool: 'fetch_artifacts', query: { identifiers } });
  const busy = found.find(
    ({ relationships: calls }) =>
      calls &&
      calls.outgoingCallsCount + calls.incomingCallsCount > calls.outgoingCalls.length + calls.incomingCalls.length,
  );
  if (busy)
    all.push({
      text: 'For all calls',
      tool: 'get_artifact_relationships',
      query: { identifier: busy.resolvedIdentifier ?? busy.identifier },
    });
  return all;
}

export const fetchArtifacts = defineTool({
  name: 'fetch_artifacts',
  description: "Read symbols, files or chunks by identifier, many at once, with a preview of each function's calls.",
  input,
  aliases: { identifier: 'identifiers' },
  readsFilesAlone: true,
  example: { identifiers: ['app::src/cart.ts::Cart.total'] },
  defaultTokens: 15_000,
  run,
  isEmpty: ({ artifacts }) => artifacts.every(({ found }) => !found),
  render,
  hints,
});
