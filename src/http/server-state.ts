import type { Services } from '../platform/services.js';

/** What the routes know about the server that they run in. */
export interface ServerState {
  /** As callers over HTTP have them: with the variables of whoever opened the server to those. */
  services: Services;
  host: string;
  port: number;
  ownerToken: string;
  /** Set when the server is bound past loopback: every request must then carry this or the owner's token. */
  networkToken?: string;
  /** False while a server that a client started for itself answers the owner alone. */
  isPublic: boolean;
  stop(): Promise<void>;
}
