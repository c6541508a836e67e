import type { CallContext } from '../platform/call-context.js';
import { type Identifier, parseIdentifier, splitIdentifier } from '../files/identifiers.js';
import { readEntry } from '../files/listing/entry.js';
import { isRemoteTarget } from './remote/spec.js';
import { roots } from './roots.js';

/**
 * The identifier that text is, where a name could stand as well. `app::deploy::main` and `tokio::sync::Mutex` look
 * alike, so a middle with no dot or slash must be a file of that source.
 */
export function identify(text: string, { services, caller }: CallContext): Identifier | undefined {
  const parts = splitIdentifier(text);
  if (!parts || parseIdentifier(text) || isRemoteTarget(text)) return parts;
  const visible = services.get(roots).visibleTo(caller);
  const root = visible.find(({ name }) => name === parts.source);
  const type = root && readEntry(root.path, parts.path, '')?.type;
  return type === 'file' || (type === 'folder' && !parts.symbol) ? parts : undefined;
}
