// Set CLASSPATH to the corpus's dependencies. Without them javac leaves the calls that involve their types undecided.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { sourceFiles, type Truth } from '../truth.js';

export default function javaTruth(folder: string): Truth {
  const program = fileURLToPath(new URL('JavaCalls.java', import.meta.url));
  const input = sourceFiles(folder, /(?<!module-info|package-info)\.java$/).join('\n');
  return JSON.parse(execFileSync('java', [program, folder], { input, encoding: 'utf8', maxBuffer: 2 ** 30 })) as Truth;
}
