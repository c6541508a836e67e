import { snapshotOf } from '../snapshot/indexes.js';
import type { Snapshot } from '../model/snapshot.js';
import type { CallContext } from '../platform/call-context.js';
import { readEnvironment } from '../platform/environment.js';
import { Services } from '../platform/services.js';
import { locate } from '../sources/locate.js';
import { roots } from '../sources/roots.js';
import { onTestFinished } from 'vitest';
import { type Files, isolatedVariables, openProject, type ProjectOptions } from './project.js';

export function contextOf(services: Services, overrides: Partial<CallContext> = {}): CallContext {
  const signal = new AbortController().signal;
  return { services, caller: { isOwner: false }, signal, reportProgress() {}, warn() {}, ...overrides };
}

export async function indexAt(services: Services, path?: string, overrides?: Partial<CallContext>) {
  const context = contextOf(services, overrides);
  return snapshotOf(await locate(path, context), context);
}

/** Another server's services on the same root, with a cache of their own unless `variables` name one. */
export function otherServices(root: string, variables = isolatedVariables()) {
  const services = new Services(readEnvironment(variables));
  onTestFinished(() => services.close());
  services.get(roots).serve(root);
  return services;
}

/** All that an index says, without the ids that depend on its history. */
export function contentOf(index: Snapshot) {
  const pathsOf = (files: { path: string }[]) => files.map(({ path }) => path);
  return index.files().map((file) => ({
    path: file.path,
    content: file.content,
    problem: file.problem,
    facts: index.facts(file),
    uses: index.uses(file),
    defining: index.facts(file)?.symbols.map(({ name }) => pathsOf(index.filesDefining(name))),
    mentioning: index.uses(file)?.names.map((name) => pathsOf(index.filesMentioning(name))),
  }));
}

export function openIndexedProject(files: Files, options?: ProjectOptions) {
  const project = openProject(files, options);
  const index = (path?: string) => indexAt(project.services, path);
  const definers = async (name: string, path?: string) =>
    (await index(path)).filesDefining(name).map((file) => file.path);
  return { ...project, index, definers };
}
