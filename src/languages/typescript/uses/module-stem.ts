/** What a path's importers have in common with it: its last segment without extensions, or its folder for an index. */
export function moduleStem(path: string): string {
  const segments = path.replace(/\?.*/, '').split('/').filter(Boolean);
  const stems = segments.slice(-2).map((segment) => segment.replace(/(?<=[^.])\..*$/, ''));
  return stems.findLast((stem) => !/^(?:index|\.\.?)$/.test(stem)) ?? 'index';
}
