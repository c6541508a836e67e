import type { Environment } from '../platform/environment.js';
import type { ToolRunner } from '../tools/tool-runner.js';
import type { Root } from '../files/location.js';

export interface ServerStatus {
  url: string;
  port: number;
  /** The port that was asked for, if another program holds it. */
  takenPort?: number;
  pid: number;
  version: string;
  /** Whether it answers plain HTTP, or the CLI and the MCP command alone. */
  isPublic: boolean;
  roots: Root[];
  /** Why the roots could not be read. */
  problem?: string;
}

/** What commands ask of the rest of the program. */
export interface Application {
  environment: Environment;
  /** `startServer: false` uses a server only if one is running. */
  withTools<T>(use: (run: ToolRunner) => Promise<T>, options?: { startServer?: boolean }): Promise<T>;
  serve(
    folders: string[],
    options: { port?: string; host?: string },
    onListening: (status: ServerStatus) => void,
  ): Promise<never>;
  /** The shared server, started as a call would start it. */
  start(): Promise<ServerStatus>;
  up(folders: string[], options: { port?: string }): Promise<ServerStatus>;
  /** An address that signs the page in once, on the shared server. */
  signInAddress(): Promise<string>;
  /** The server that was stopped, if one was running. */
  stop(options: { port?: string }): Promise<ServerStatus | undefined>;
  /** Throws where sockets are forbidden. */
  status(): Promise<ServerStatus | undefined>;
}
