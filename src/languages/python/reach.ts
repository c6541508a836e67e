import { isUnder, parentPath } from '../../files/paths.js';
import type { ReachRules } from '../../graph/model/reach.js';

export const pythonReach: ReachRules = {
  implicit: /^(?:__\w+__|_[a-z]\w*[a-z]_|_repr_\w+|_|pytest_\w+)$/,
  inertDecorators:
    /^(?:(?:cached_)?property|(?:static|class|abstract)method|[sg]etter|deleter|dataclass|(?:lru_)?cache|(?:async)?contextmanager|overload|final|total_ordering|runtime_checkable|unique)$/,
  inertBases: /^(?:\w*(?:Error|Exception|Warning|Enum|Flag)|TypedDict|NamedTuple|str|int|float|bytes|tuple)$/,
  findsSubclasses: /__init_subclass__|__subclasses__|\bmetaclass ?= ?(?!(?:abc\.)?ABCMeta)/,
  introspects: /\b(?:globals|locals|vars)\(\)|(?<![\w.])(?:eval|exec)\(|\bsys\.modules\[__name__|\bfire\.Fire\(\)/,
  exposure({ localPath }, manifest, project) {
    if (/(?:^|\/)_[^_]/.test(localPath)) return 'closed';
    if (localPath.endsWith('__init__.py')) return 'surface';
    // A package with a command is a program, unless it ships its types for those who import it.
    const isTyped = project.pathsNamed(/^py\.typed$/).some((marker) => isUnder(localPath, parentPath(marker)));
    const isProgram = manifest?.commands?.length || project.pathsNamed(/^(?:__main__|manage)\.py$/).length > 0;
    return isTyped || (manifest?.name && !isProgram) ? 'importable' : 'closed';
  },
  modules: {
    folderFile: /(?:^|\/)__init__\.py$/,
    loadsFolderFile: true,
    mainGuard: /^if __name__ ?== ?['"]__main__['"]/m,
    loads:
      /\b(?:import_module|__import__|import_string)\((?!['"][\w.]+['"][,)])|\b(?:iter_modules|walk_packages|spec_from_file_location|run_path|autodiscover\w*)\(/,
    loadedByPlace: [
      {
        path: /(?:^|\/)(?:__main__|main|app|wsgi|asgi|conf|setup|\w+file|sitecustomize|\w*settings|[\w.]+\.conf|\w*handler|lambda_function)\.py$/,
      },
      { path: /(?:^|\/)(?:migrations|alembic|management\/commands|templatetags|settings|dags|pages|locale)\// },
      {
        dependency: /^(?:django|celery)$/i,
        path: /(?:^|\/)(?:admin|apps|models|tasks|urls|\w+_hooks|search_indexes|translation)\.py$/,
      },
    ],
  },
};
