/** The entry of a map, computed and stored if it has none. */
export function remembered<Key, Result>(cache: Map<Key, Result>, key: Key, compute: () => Result): Result {
  if (!cache.has(key)) cache.set(key, compute());
  return cache.get(key) as Result;
}
