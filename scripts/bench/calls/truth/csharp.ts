// Roslyn's view, with the whole corpus as one assembly. It needs the .NET SDK, whose own copy of Roslyn it links to.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { sourceFiles, type Truth } from '../truth.js';

const dotnet = (args: string[], input?: string): string =>
  execFileSync('dotnet', args, { input, encoding: 'utf8', maxBuffer: 2 ** 30 });

/** The folder on the last line that matches, as in `10.0.1 [/usr/lib/dotnet/sdk]`. */
function folderIn(listing: string, pattern: RegExp): string {
  const [, version = '', parent = ''] = [...listing.matchAll(pattern)].at(-1) ?? [];
  return join(parent, version);
}

export default function csharpTruth(folder: string): Truth {
  const roslyn = join(folderIn(dotnet(['--list-sdks']), /^(\S+) \[(.*)\]/gm), 'Roslyn', 'bincore');
  const runtime = folderIn(dotnet(['--list-runtimes']), /^Microsoft\.NETCore\.App (\S+) \[(.*)\]/gm);
  const out = mkdtempSync(join(tmpdir(), 'roslyn-'));
  const libraries = ['Microsoft.CodeAnalysis.dll', 'Microsoft.CodeAnalysis.CSharp.dll'];
  for (const name of libraries) copyFileSync(join(roslyn, name), join(out, name));
  copyFileSync(join(roslyn, 'csc.runtimeconfig.json'), join(out, 'calls.runtimeconfig.json'));
  const framework = readdirSync(runtime)
    .filter((name) => /^System.*\.dll$/.test(name))
    .map((name) => join(runtime, name));
  const references = [...framework, ...libraries.map((name) => join(out, name))].map((path) => `-r:${path}`);
  const program = fileURLToPath(new URL('CSharpCalls.cs', import.meta.url));
  dotnet([join(roslyn, 'csc.dll'), '-nologo', `-out:${join(out, 'calls.dll')}`, ...references, program]);
  const printed = dotnet([join(out, 'calls.dll'), folder], sourceFiles(folder, /\.cs$/).join('\n'));
  rmSync(out, { recursive: true });
  return JSON.parse(printed) as Truth;
}
