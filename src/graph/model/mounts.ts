// Forwards to the new name until its last users have moved.
import { formatIdentifier, splitIdentifier } from '../../files/identifiers.js';
import type { Root } from '../../files/location.js';

export const mountOf = (path: string): string => splitIdentifier(path)?.source ?? '';
export const withoutMount = (path: string): string => splitIdentifier(path)?.path ?? path;
export const identifierAt = (home: Root, path: string): string => (mountOf(path) ? path : formatIdentifier(home, path));
