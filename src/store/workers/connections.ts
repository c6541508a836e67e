import { LRUCache } from 'lru-cache';
import { connect, type Stores } from '../connection.js';
import type { Database } from '../part.js';

// Kept between batches: the binding holds a closed connection's memory until its statements are garbage collected.
const connections = new LRUCache<string, Database, Stores>({
  max: 4,
  memoMethod: (_store, _old, { context }) => connect(context),
  dispose: (database) => database.close(),
});

export const connectionTo = (stores: Stores): Database => connections.memo(stores.store, { context: stores });
