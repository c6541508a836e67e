import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Truth } from '../truth.js';

export default function goTruth(folder: string): Truth {
  const program = fileURLToPath(new URL('go-calls.go', import.meta.url));
  return JSON.parse(execFileSync('go', ['run', program, folder], { encoding: 'utf8', maxBuffer: 2 ** 30 })) as Truth;
}
