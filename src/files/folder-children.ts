import { type Dirent, readdirSync } from 'node:fs';

/** What a folder holds, by name and whatever the ignore rules say. Empty if it cannot be read. */
export function childrenOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return [];
  }
}
