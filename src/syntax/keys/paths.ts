/** One path of a route's prefixes and its own part, with single slashes. A slash at its end stays if it was written. */
export function joinPaths(parts: string[]): string {
  const written = parts.filter(Boolean);
  const path = `/${written.join('/')}`.replace(/\/{2,}/g, '/').replace(/\/(?=[.(]$|\(\.)/, '');
  return path.length > 1 && written.at(-1) === '/' ? path.replace(/\/$/, '') : path;
}

/** Whether a name that a caller gives is that of a route, such as `POST /notes`. */
export const looksLikeRoute = (name: string): boolean => /^(?:[A-Z|]+ )?\/\S*$/.test(name);
