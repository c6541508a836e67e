// Set CLASSPATH to kotlin-compiler-embeddable 2.0 with what it needs, and to the corpus's dependencies.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Truth } from '../truth.js';

export default function kotlinTruth(folder: string): Truth {
  const program = fileURLToPath(new URL('KotlinCalls.java', import.meta.url));
  return JSON.parse(
    execFileSync('java', ['-XX:TieredStopAtLevel=1', program, folder], { encoding: 'utf8', maxBuffer: 2 ** 30 }),
  ) as Truth;
}
