// An editor's window may hold several projects. A call that names no place is about them all.
import type { Caller } from '../platform/call-context.js';
import type { Services } from '../platform/services.js';
import type { Tool } from '../registry/define-tool.js';
import type { Reply } from '../registry/dispatch.js';
import { fieldMeantBy } from '../registry/field-names.js';
import { isRecord } from '../registry/read-query.js';
import { namesAPlace } from '../sources/anchor-query.js';
import { roots } from '../sources/roots.js';

/** The projects to ask one by one. Empty if there is only one, or the query or the tool settles where to look. */
export function projectsToAsk(tool: Tool, query: unknown, caller: Caller, services: Services): string[] {
  const { shape } = tool.input;
  if (!caller.otherFolders?.length || tool.openWorld || !isRecord(query)) return [];
  if (!('path' in shape) || 'data_sources' in shape) return [];
  const fields = Object.entries(query).map(([key, value]) => [fieldMeantBy(tool, key) ?? key, value]);
  const projects = namesAPlace(Object.fromEntries(fields)) ? [] : services.get(roots).projectsOf(caller);
  return projects.length > 1 ? projects : [];
}

/** The answers of the projects that have one, each under its folder. A project that failed is never passed over. */
export function joinProjects(projects: string[], replies: Reply[]): string {
  const hasAnswer = replies.some(({ status }) => status === 'hasResults');
  return replies
    .flatMap(({ status, text }, at) => (hasAnswer && status === 'empty' ? [] : `In ${projects[at]}:\n${text}`))
    .join('\n\n');
}
