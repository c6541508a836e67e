import { join } from 'node:path';
import { userConfig } from '../platform/user-config.js';
import { checkoutsIn } from '../sources/checkouts.js';
import { editSources } from '../sources/edit-sources.js';
import { type Files, openProject, type ProjectOptions, temporaryFolder, writeFiles } from './project.js';

/** `openProject`, beside a folder of checkouts that is `workspace:team`. */
export async function openWorkspace(repositories: Record<string, Files>, options?: ProjectOptions) {
  const folder = temporaryFolder();
  for (const [name, files] of Object.entries(repositories))
    writeFiles(join(folder, name), { '.git/HEAD': '', ...files });
  const project = openProject({}, options);
  await editSources(project.services.get(userConfig), (edit) => edit.addCheckouts('team', folder, checkoutsIn(folder)));
  return { ...project, folder, write: (files: Files) => writeFiles(folder, files) };
}
