// The server that the CLI and the MCP command start for themselves. It tells its parent which port it bound.
import { readEnvironment } from '../../platform/environment.js';
import { isPortTaken, runServer } from '../run-server.js';

const IDLE_MS = 30 * 60_000;

const options = { environment: readEnvironment(), folders: [], port: Number(process.argv[2]) };
try {
  // The callback takes the error of a parent that has already left.
  await runServer({ ...options, isPublic: false, idleMs: IDLE_MS }, ({ port }) =>
    process.send?.(port, () => undefined),
  );
} catch (error) {
  if (!isPortTaken(error)) throw error;
  process.exit(1);
}
