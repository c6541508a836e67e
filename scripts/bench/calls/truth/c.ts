// Clang's view of a project that has a build/compile_commands.json. It needs libclang's headers and llvm-config.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { groupBy } from '../../../../src/platform/collections.js';
import { pathIn, type TrueCall, type Truth } from '../truth.js';
import { writtenCalls } from '../written-calls.js';

const CALL = /~?\b[A-Za-z_]\w*(?=(?:<[^;()]*>)?(?:\s*\(|\{|\)\())|(?<=\bnew (?:\w+::)*)\w+/g;

interface Row {
  sort: string;
  file: string;
  line: number;
  column: number;
  /** For code that is not compiled, its last line. */
  symbol: string;
  name: string;
}

function runClang(folder: string): Row[] {
  const work = mkdtempSync(join(tmpdir(), 'clang-truth-'));
  try {
    const commands = JSON.parse(readFileSync(join(folder, 'build/compile_commands.json'), 'utf8')) as {
      file: string;
    }[];
    const onePerFile = [...new Map(commands.map((command) => [command.file, command])).values()];
    writeFileSync(join(work, 'compile_commands.json'), JSON.stringify(onePerFile));
    const llvm = execFileSync('llvm-config', ['--prefix'], { encoding: 'utf8' }).trim();
    const [source, program] = [fileURLToPath(new URL('clang-references.c', import.meta.url)), join(work, 'references')];
    execFileSync('cc', [source, `-I${llvm}/include`, `-L${llvm}/lib`, '-lclang', '-o', program]);
    const output = execFileSync(program, [work, folder], { encoding: 'utf8', maxBuffer: 2 ** 29 });
    return [...new Set(output.trim().split('\n'))].map((text) => {
      const [sort = '', file = '', line, column, symbol = '', name = ''] = text.split('\t');
      return { sort, file, line: Number(line), column: Number(column), symbol, name: name.replace(/(?<=\w)<.*/, '') };
    });
  } finally {
    rmSync(work, { recursive: true });
  }
}

export default function clangTruth(folder: string): Truth {
  const rows = runClang(folder);
  const bySymbol = groupBy(rows, ({ sort, symbol }) => `${sort} ${symbol}`);
  const sources = new Map<string, string[]>();
  const lineOf = ({ file, line }: Row): string => {
    if (!sources.has(file)) sources.set(file, readFileSync(file, 'latin1').split('\n'));
    return sources.get(file)![line - 1] ?? '';
  };
  const isWritten = (row: Row): boolean => lineOf(row).startsWith(row.name, row.column);
  /** A prototype is a right answer only where the project has no body, or a macro makes the body. */
  function targetsOf({ symbol }: Row): string[] {
    const [bodies = [], prototypes = []] = ['definition', 'declaration'].map((sort) =>
      bySymbol.get(`${sort} ${symbol}`),
    );
    const all = bodies.some(isWritten) ? bodies : [...bodies, ...prototypes.filter(isWritten)];
    return all.map(({ file, line }) => `${pathIn(folder, file)}:${line}`);
  }

  function callsIn(file: string, own: Row[]): TrueCall[] {
    const byPlace = groupBy(own, ({ line, column }) => `${line}:${column}`);
    const uncompiled = own.filter(({ sort }) => sort === 'uncompiled');

    return writtenCalls(file, 'latin1', CALL).flatMap(({ name, line, column }): TrueCall[] => {
      const site = { path: pathIn(folder, file), line, name, targets: [] };
      const here = (byPlace.get(`${line}:${column}`) ?? []).filter(({ sort }) => sort !== 'uncompiled');
      if (here.some(({ sort }) => /^de/.test(sort)) && !here.some(({ sort }) => sort === 'macro')) return [];
      const named = here.filter((row) => row.name === name && row.sort !== 'variable');
      // Clang places the construction in `Lock guard(mutex)` at the variable.
      const made = here.find(
        (row) => row.sort === 'construction' && new RegExp(`${row.name}(<.*>)? ${name}`).test(lineOf(row)),
      );
      const chosen = made ? [made] : named.filter(({ sort }) => !/^de/.test(sort));
      const targets = [...new Set(chosen.flatMap(targetsOf))];
      if (targets.length > 0) return [{ ...site, name: made?.name ?? name, targets }];
      // An implicit constructor has no definition to name.
      if (chosen.some(({ sort }) => sort !== 'construction')) return [];
      const isUncompiled = uncompiled.some((range) => range.line <= line && line <= Number(range.symbol));
      const isVariable = here.some(({ sort }) => sort === 'variable');
      return [{ ...site, undecided: isUncompiled || isVariable ? 'variable' : 'untyped' }];
    });
  }

  const files = [...groupBy(rows, ({ file }) => file)];
  return {
    files: files.map(([file]) => pathIn(folder, file)),
    calls: files.flatMap(([file, own]) => callsIn(file, own)),
  };
}
