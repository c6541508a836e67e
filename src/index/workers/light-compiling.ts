import { setFlagsFromString } from 'node:v8';

/** Each flag with its value during a build, and V8's default. The second was renamed after Node.js 20. */
const FLAGS = [
  ['max-inlined-bytecode-size', 40, 460],
  process.versions.node.startsWith('20.')
    ? ['interrupt-budget', 300_000, 67_584]
    : ['invocation-count-for-turbofan', 12_000, 3000],
] as const;

/**
 * Every thread optimises the same code anew, on cores that the build needs: a third of a small project's time.
 * Optimising later and inlining less cuts that by two thirds. V8's flags are the whole process's, so they are put back.
 */
export class LightCompiling {
  #builds = 0;

  async during<Result>(build: () => Promise<Result>): Promise<Result> {
    if (this.#builds++ === 0) for (const [flag, light] of FLAGS) setFlagsFromString(`--${flag}=${light}`);
    try {
      return await build();
    } finally {
      if (--this.#builds === 0) for (const [flag, , standard] of FLAGS) setFlagsFromString(`--${flag}=${standard}`);
    }
  }
}
