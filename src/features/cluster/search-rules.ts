// What a commit hides from search tools. Git's own rules hide no file that it tracks.
import { basename } from 'node:path';
import { asBytes, IgnoreFile } from '../../files/listing/ignore-file.js';
import { readProjectConfig } from '../../files/listing/project-config.js';
import { childPath, nameOf, parentPath } from '../../files/paths.js';
import { remembered } from '../../platform/collections.js';

/** Strongest first. */
const RULE_FILES = ['.rgignore', '.ignore'];

export const isRuleFile = (path: string): boolean =>
  path === '.code-research.json' || RULE_FILES.includes(nameOf(path));

/** `texts` are those of the rule files, by path. */
export function hiddenByRules(texts: ReadonlyMap<string, string>): (path: string) => boolean {
  if (texts.size === 0) return () => false;
  const { ignore } = readProjectConfig('', (path) => texts.get(basename(path)));
  const project = new IgnoreFile('/', ignore.join('\n'));
  const files = new Map(
    [...texts].map(([path, text]) => [path, new IgnoreFile(`/${path.replace(/[^/]*$/, '')}`, text)]),
  );
  const foldersAbove = (path: string): string[] => (path ? [parentPath(path), ...foldersAbove(parentPath(path))] : []);
  const hiddenFolders = new Map([['', false]]);

  function isHidden(path: string, isFolder = false): boolean {
    const parent = parentPath(path);
    if (remembered(hiddenFolders, parent, () => isHidden(parent, true))) return true;
    const bytes = asBytes(path);
    const verdictOf = (file?: IgnoreFile): boolean | undefined => file?.ignores(`/${bytes}`, nameOf(bytes), isFolder);
    const verdicts = RULE_FILES.flatMap((name) =>
      foldersAbove(path).map((folder) => verdictOf(files.get(childPath(folder, name)))),
    );
    return verdictOf(project) || (verdicts.find((verdict) => verdict !== undefined) ?? false);
  }
  return (path) => isHidden(path);
}
