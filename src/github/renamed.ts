import { ToolError } from '../platform/errors.js';
import type { GitHub } from './client.js';
import { fullName, optionalRepository, type Repository, repositoryOf } from './names.js';

/** GitHub's search follows no rename, though the rest of its API does. It refuses the old name as unknown. */
export async function searchUnderCurrentName<Search extends Partial<Repository>, Result>(
  { octokit, context }: GitHub,
  search: Search,
  run: (search: Search) => Promise<Result>,
): Promise<Result> {
  try {
    return await run(search);
  } catch (error) {
    const asked = optionalRepository(search);
    if (!asked || !(error instanceof ToolError) || error.kind !== 'invalid') throw error;
    const name = (await octokit.repos.get(asked).catch(() => undefined))?.data.full_name;
    if (!name || name.toLowerCase() === fullName(asked).toLowerCase()) throw error;
    context.warn(`${fullName(asked)} is now ${name}.`);
    return run({ ...search, ...repositoryOf({ repo: name }) });
  }
}
