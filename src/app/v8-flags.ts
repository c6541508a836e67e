import { setFlagsFromString } from 'node:v8';

/**
 * Every indexing thread optimises the same code anew, on cores that the build needs. Optimising later and inlining
 * less saves a fifth of a cold index. Call it once, at start: V8 does not expect flags to change under a compile.
 */
export function tuneForIndexing(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  setFlagsFromString('--no-turbo-loop-peeling');
  // The parser runs no faster unrolled, and takes longer to compile.
  setFlagsFromString('--no-wasm-loop-unrolling');
  // New threads then skip the full collections of a heap that is still growing.
  setFlagsFromString('--initial-old-space-size=100');
  // On a large machine V8 lets garbage grow to three times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=100');
  // Later versions have a middle tier, and no such flag.
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=300000');
}
