import { ToolError } from '../platform/errors.js';
import { normalizePythonName } from '../manifests/python.js';
import type { Ecosystem } from './release.js';

export interface PackageRequest {
  name: string;
  /** A version, a range or an npm tag. */
  version?: string;
}

const REQUESTS = {
  npm: /^((?:@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*)(?:@([\w^~<>=*][\w.+^~<>=*| -]*))?$/,
  pypi: /^([a-z\d](?:[\w.-]*[a-z\d])?)(?:\[[\w, -]*\])? *(?:(?:@|(?=[<>=~!]))([\w<>=~!][\w.+!<>=~*, -]*))?$/i,
};
const EXAMPLES = { npm: 'express, express@5 or @types/node', pypi: 'flask or flask@3.1.0' };

/** Undefined unless the text is `name` or `name@version`. */
export function parsePackageRequest(ecosystem: Ecosystem, text: string): PackageRequest | undefined {
  const [, name, version] = REQUESTS[ecosystem].exec(text.trim()) ?? [];
  if (!name) return undefined;
  if (ecosystem === 'npm') return { name, version };
  return { name: normalizePythonName(name), version: version?.replace(/^==(?=[\w.+!-]+$)/, '') };
}

export function requirePackageRequest(ecosystem: Ecosystem, text: string): PackageRequest {
  const request = parsePackageRequest(ecosystem, text);
  if (request) return request;
  throw new ToolError('invalid', `"${text}" is not a package name. Give an exact one, like ${EXAMPLES[ecosystem]}.`);
}
