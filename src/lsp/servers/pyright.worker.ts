// Starts pyright so that it runs no interpreter. It asks one for its search paths, in the project's folder, where a
// version manager or a virtual environment would let the repository choose what runs. It gets our list instead.
import childProcess from 'node:child_process';
import { createRequire } from 'node:module';

function answerForInterpreter(): string {
  return `{"prefix": "/", "path": ${process.env.PYRIGHT_SEARCH_PATHS ?? '[]'}}`;
}

Object.assign(childProcess, { execFileSync: answerForInterpreter });
createRequire(import.meta.url)('pyright/langserver.index.js');
