// Go's build constraints, which decide between definitions of one name for different platforms.
import { nameOf } from '../../files/paths.js';
import type { SourceFile } from '../../graph/model/source-file.js';

const UNIX = 'linux darwin freebsd openbsd netbsd dragonfly solaris illumos aix android ios'.split(' ');
const SYSTEMS = [...UNIX, 'windows', 'plan9', 'js', 'wasip1', 'zos'];
const PROCESSORS = 'amd64 arm64 386 arm riscv64 ppc64le ppc64 s390x loong64 mips mipsle mips64 mips64le wasm'.split(
  ' ',
);

/** The tags of each platform, the most common first. */
const PLATFORMS = SYSTEMS.flatMap((system) =>
  PROCESSORS.map((processor) => [system, processor, 'gc', 'cgo', ...(UNIX.includes(system) ? ['unix'] : [])]),
);

function holds(condition: string, tags: string[]): boolean {
  const tokens = (condition.match(/&&|\|\||[!()]|[\w.]+/g) ?? []).reverse();
  const take = (token: string): boolean => tokens.at(-1) === token && tokens.pop() !== undefined;
  const joined = (operator: string, read: () => boolean): boolean[] => {
    const results = [read()];
    while (take(operator)) results.push(read());
    return results;
  };
  const either = (): boolean => joined('||', () => joined('&&', one).every(Boolean)).some(Boolean);
  const one = (): boolean => {
    const token = tokens.pop() ?? '';
    if (token === '!') return !one();
    if (token !== '(') return tags.includes(token) || token.startsWith('go1.');
    const result = either();
    take(')');
    return result;
  };
  return either();
}

function isBuiltOn({ path, uses }: SourceFile, tags: string[]): boolean {
  const suffixes = nameOf(path)
    .replace(/(?:_test)?\.go$/, '')
    .split('_')
    .slice(1)
    .slice(-2);
  const last = suffixes.at(-1) ?? '';
  const named = PROCESSORS.includes(last)
    ? suffixes.filter((each) => each === last || SYSTEMS.includes(each))
    : SYSTEMS.includes(last)
      ? [last]
      : [];
  return named.every((tag) => tags.includes(tag)) && (!uses.condition || holds(uses.condition, tags));
}

const platforms = new WeakMap<SourceFile, string[][]>();

function platformsOf(file: SourceFile): string[][] {
  if (!platforms.has(file))
    platforms.set(
      file,
      PLATFORMS.filter((tags) => isBuiltOn(file, tags)),
    );
  return platforms.get(file)!;
}

/** Whether `file` is built on the most common platform that builds `from`. */
export function isBuiltWith(file: SourceFile, from: SourceFile): boolean {
  const isTestOnly = file.path.endsWith('_test.go') && !from.path.endsWith('_test.go');
  return !isTestOnly && platformsOf(file).includes(platformsOf(from)[0] ?? PLATFORMS[0]!);
}

export function canCoexist(a: SourceFile, b: SourceFile): boolean {
  // A tag of the project's own may be set on any platform.
  return platformsOf(a).length === 0 || platformsOf(a).some((tags) => platformsOf(b).includes(tags));
}
