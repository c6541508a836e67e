const SQLITE_BUSY = 5;

interface FileLock {
  release(): void;
}

/**
 * Undefined if it is held. Node has no file locks, so SQLite's are borrowed: the system releases them when the
 * process dies, however it dies.
 */
export async function tryLock(path: string, kind: 'shared' | 'exclusive'): Promise<FileLock | undefined> {
  const { DatabaseSync } = await import('@photostructure/sqlite');
  const database = new DatabaseSync(path);
  try {
    database.exec(
      kind === 'shared' ? 'BEGIN; SELECT 1 FROM sqlite_schema' : 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE',
    );
    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
}
