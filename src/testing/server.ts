import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { type ServeOptions, startServer } from '../app/serve.js';
import { readEnvironment } from '../platform/environment.js';
import { type Files, isolatedVariables, type ProjectOptions, temporaryFolder } from './project.js';

interface Sending {
  method?: string;
  headers?: Record<string, string>;
  /** Text is sent as it is, anything else as JSON. */
  body?: unknown;
}

/** The real server on a free port, over a temporary root. Call it inside a test, whose end stops it. */
export async function serveProject(files: Files, options: ProjectOptions & Partial<ServeOptions> = {}) {
  const root = temporaryFolder(files);
  const environment = readEnvironment(isolatedVariables(options));
  const { state } = await startServer({ environment, folders: [root], port: 0, isPublic: true, ...options });
  onTestFinished(() => state.stop());

  // node:http, because fetch will not send a Host header of our choosing.
  function send(path: string, { body, headers, method = body === undefined ? 'GET' : 'POST' }: Sending = {}) {
    return new Promise<{ status?: number; headers: any; text: string; json: any }>((resolve, reject) => {
      request({ host: '127.0.0.1', port: state.port, path, method, headers }, async (response) => {
        const content = await text(response);
        const json = response.headers['content-type']?.startsWith('application/json') ? JSON.parse(content) : undefined;
        resolve({ status: response.statusCode, headers: response.headers, text: content, json });
      })
        .on('error', reject)
        .end(typeof body === 'string' || body === undefined ? body : JSON.stringify(body));
    });
  }

  return { root, state, send, call: (tool: string, body: unknown) => send(`/tools/call/${tool}`, { body }) };
}
