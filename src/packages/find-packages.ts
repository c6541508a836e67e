import type { CallContext } from '../platform/call-context.js';
import { ToolError } from '../platform/errors.js';
import { parsePackageRequest, requirePackageRequest } from './names.js';
import type { Ecosystem, PackageDetails } from './release.js';

export interface PackageSearch {
  ecosystem: Ecosystem;
  /** A name, `name@version`, or for npm any words. */
  text: string;
  limit: number;
  needsDate: boolean;
}

export interface FoundPackages {
  packages: PackageDetails[];
  total: number;
  /** Why an exact name found nothing. */
  miss?: string;
}

export async function findPackages(search: PackageSearch, context: CallContext): Promise<FoundPackages> {
  try {
    return await (search.ecosystem === 'npm' ? findOnNpm : findOnPypi)(search, context);
  } catch (error) {
    if (!(error instanceof ToolError) || error.kind !== 'not_found') throw error;
    return { packages: [], total: 0, miss: error.message };
  }
}

async function findOnNpm({ text, limit, needsDate }: PackageSearch, context: CallContext): Promise<FoundPackages> {
  const { npmDetails, searchNpm } = await import('./npm.js');
  const request = parsePackageRequest('npm', text);
  if (!request || (limit > 1 && !request.version)) return searchNpm(text, limit, context);
  return { packages: [await npmDetails(request, context, needsDate)], total: 1 };
}

async function findOnPypi({ text }: PackageSearch, context: CallContext): Promise<FoundPackages> {
  const { pypiDetails } = await import('./pypi.js');
  const { isBare, ...details } = await pypiDetails(requirePackageRequest('pypi', text), context);
  if (isBare) context.warn('The index lists only files, so the description and the repository are unknown.');
  return { packages: [details], total: 1 };
}
