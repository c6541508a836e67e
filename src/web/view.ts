import type { ServerStatus } from '../http/status-routes.js';
import type { Source } from './api/client.js';
import type { Params } from './route.js';

export interface ViewProps {
  params: Params;
  status: ServerStatus;
}

/** What the parts that work on one source need. */
export interface SourceProps {
  params: Params;
  source: Source;
}
