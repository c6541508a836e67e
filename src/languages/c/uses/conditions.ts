// Every branch of an #if is indexed. This marks those that a usual Linux build leaves out, which then give way to
// their namesakes. A condition's value is 0 or 1 where the platform decides it, and in between where it is a guess.
import { Field, Flag } from '../../../syntax/uses/facts.js';
import type { Walker } from '../../../syntax/uses/walker.js';

const DIRECTIVE = /#(?<=^[ \t]*#)[ \t]*(if|ifdef|ifndef|elif|else|endif)\b((?:.*\\\r?\n)*.*)/gm;
const OTHER_PLATFORM =
  /^_*(?:WIN(?:32|64|DOWS)|MSC_VER|MINGW\w*|CYGWIN|MSYS|APPLE|MACH|MVS|AIX|PASE|sun|hpux|\w+BSD|DragonFly|HAIKU|QNX\w*|ANDROID|EMSCRIPTEN|VMS|AMIGA|OS400|MSDOS|arm|aarch64)_*$/;
const THIS_PLATFORM = /^__(?:linux|unix|GNUC|GLIBC|x86_64|cplusplus)_*$/;
const USUALLY_SET = /(?:^|_)(?:HAVE|HAS|USE|ENABLE|WITH)_/;
const [UNLIKELY, EVEN, LIKELY] = [0.25, 0.5, 0.75];
const MAX_CONDITION = 1000;

function valueOf(word: string): number {
  // Kconfig options are as often off as on.
  if (word.startsWith('CONFIG_')) return EVEN;
  return OTHER_PLATFORM.test(word) ? 0 : THIS_PLATFORM.test(word) ? 1 : USUALLY_SET.test(word) ? LIKELY : UNLIKELY;
}

/** For a condition with no parentheses. `@0.25` is one that has been worked out. */
function flatValue(condition: string): number {
  const term = (text: string): number => {
    const [, not, known, word = ''] = /^\s*(!?)\s*(?:defined\s*)?(?:@([\d.]+)|(\w+))\s*$/.exec(text) ?? [];
    if (not === undefined) return OTHER_PLATFORM.test(/\w+/.exec(text)?.[0] ?? '') ? UNLIKELY : LIKELY;
    const value = known ? Number(known) : /^\d/.test(word) ? Number(word !== '0') : valueOf(word);
    return not ? 1 - value : value;
  };
  return Math.max(...condition.split('||').map((option) => Math.min(...option.split('&&').map(term))));
}

function conditionValue(written: string): number {
  let condition = written.slice(0, MAX_CONDITION).replace(/\/\*.*|\/\/.*|\\/g, '');
  for (let before = ''; before !== condition;) {
    before = condition;
    condition = condition.replace(/\(([^()]*)\)/g, (_, inner: string) => ` @${flatValue(inner)}`);
  }
  return flatValue(condition);
}

/** The lines at which the value of the conditions around the code changes. */
function changes(source: string): { line: number; value: number }[] {
  const open: { outer: number; earlier: number }[] = [];
  let [value, line, scanned] = [1, 1, 0];
  return [...source.matchAll(DIRECTIVE)].map(({ 1: word = '', 2: rest = '', index }) => {
    for (let end; (end = source.indexOf('\n', scanned)) >= 0 && end < index; scanned = end + 1) line++;
    if (word.startsWith('if')) open.push({ outer: value, earlier: 0 });
    const group = word === 'endif' ? open.pop() : open.at(-1);
    if (group && word === 'endif') value = group.outer;
    else if (group) {
      const own = word === 'else' ? 1 : word === 'ifndef' ? 1 - conditionValue(rest) : conditionValue(rest);
      value = Math.min(group.outer, 1 - group.earlier, own);
      group.earlier = Math.max(group.earlier, own);
    }
    return { line, value };
  });
}

export function markUnbuilt(source: string, walker: Walker): void {
  const all = changes(source);
  if (all.every(({ value }) => value > UNLIKELY)) return;
  const flagsByLine = new Uint16Array(all.at(-1)!.line);
  all.forEach(({ line, value }, at) => {
    if (value <= UNLIKELY) flagsByLine.fill(Flag.Optional | (value === 0 ? Flag.Foreign : 0), line, all[at + 1]?.line);
  });
  for (let id = 1; id < walker.declarationCount; id++) walker.flag(id, flagsByLine[walker.get(id, Field.Line)] ?? 0);
}
