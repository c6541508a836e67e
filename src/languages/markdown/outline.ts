import { splitLines } from '../../files/text.js';
import { signatureOf } from '../../syntax/describe.js';
import type { SymbolFacts } from '../../syntax/facts.js';
import { entryAt } from '../../syntax/scanned.js';

const FENCE = /^\s*(?:[-*] +)?(`{3,}(?=[^`]*$)|~{3,})/;
const LINK_DEFINITION = /^ {0,3}(\[[^\]^][^\]]*\]):\s*\S/;
const NOT_A_PARAGRAPH = /^(?: {4}|\t|\s*(?:$|[-*+>|#<]|\d+[.)] |`{3}|~{3}|={3}))/;

interface Heading {
  line: number;
  rank: number;
  title: string;
}

function frontMatterLines(lines: string[]): number {
  const [mark] = lines;
  return mark === '---' || mark === '+++' ? lines.indexOf(mark, 1) + 1 : 0;
}

function headingAt(lines: string[], index: number): Heading | undefined {
  const text = lines[index]!;
  const marks = /^ {0,3}(#{1,6})[ \t]/.exec(text);
  if (marks) {
    const title = text
      .slice(marks[0].length)
      .trim()
      .replace(/ #+$| \{#[\w-]+\}$/, '');
    return title ? { line: index + 1, rank: marks[1]!.length, title: title.trim() } : undefined;
  }
  const underline = /^ {0,3}(=+|-{2,})\s*$/.exec(lines[index + 1] ?? '')?.[1];
  if (!underline || NOT_A_PARAGRAPH.test(text)) return undefined;
  return { line: index + 1, rank: underline.startsWith('=') ? 1 : 2, title: text.trim() };
}

/** Headings, and the code fences and link definitions between them. A block's `endLine` moves on with the scan. */
function* entries(lines: string[], from: number): Generator<Heading | SymbolFacts> {
  /** What ends the code block or comment that the scan is in. */
  let closer: ((line: string) => boolean) | undefined;
  let block: SymbolFacts | undefined;
  for (let index = from; index < lines.length; index++) {
    const text = lines[index]!;
    const [opening = '', fence] = FENCE.exec(text) ?? [];
    const label = LINK_DEFINITION.exec(text)?.[1];
    if (closer) {
      if (block) block.endLine = index + 1;
      if (closer(text)) closer = undefined;
    } else if (label && block?.kind === 'links' && block.endLine === index) {
      block.endLine = index + 1;
      block.signature = signatureOf(`${block.signature} ${label}`);
    } else if (label) {
      yield (block = entryAt('links', label, index + 1, label));
    } else if (fence) {
      const name = `\`\`\`${/^\s*([\w+#.-]*)/.exec(text.slice(opening.length))![1]}`;
      yield (block = entryAt('code', name, index + 1, name));
      closer = (line) => line.trim().startsWith(fence) && /^[`~]+$/.test(line.trim());
    } else if (text.startsWith('<!--') && !text.includes('-->')) {
      block = undefined;
      closer = (line) => line.includes('-->');
    } else {
      const heading = headingAt(lines, index);
      if (heading) yield heading;
    }
  }
}

/** A section runs to the next heading of the same or a higher rank. */
export function scanMarkdown(text: string, { withBlocks = false } = {}): SymbolFacts[] {
  const lines = splitLines(text);
  const frontMatter = frontMatterLines(lines);
  const symbols = frontMatter
    ? [{ ...entryAt('section', 'front matter', 1, 'front matter'), endLine: frontMatter }]
    : [];
  const open: { index: number; rank: number }[] = [];

  function close(rank: number, nextLine: number): void {
    let end = nextLine - 1;
    while (end > 1 && !lines[end - 1]!.trim()) end--;
    while (open.length > 0 && open.at(-1)!.rank >= rank) symbols[open.pop()!.index]!.endLine = end;
  }

  for (const entry of entries(lines, frontMatter)) {
    if ('kind' in entry) {
      entry.parent = open.at(-1)?.index ?? -1;
      if (withBlocks) symbols.push(entry);
      continue;
    }
    const { line, rank, title } = entry;
    close(rank, line);
    const section = { ...entryAt('section', title, line, lines[line - 1]!), parent: open.at(-1)?.index ?? -1 };
    open.push({ index: symbols.push(section) - 1, rank });
  }
  close(1, lines.length + 1);
  return symbols;
}
