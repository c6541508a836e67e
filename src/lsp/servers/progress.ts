import type { MessageConnection } from 'vscode-jsonrpc';
import type { Loading } from '../loading.js';

export function onProgress(
  connection: MessageConnection,
  listener: (kind: 'begin' | 'report' | 'end', token: string | number) => void,
): void {
  connection.onUnhandledProgress(({ token, value }) => listener((value as { kind: 'begin' }).kind, token));
}

/** The best sign from a server with no signal of its own: it is loading while it reports any progress. */
export function followProgress(connection: MessageConnection, loading: Loading): void {
  onProgress(connection, (kind, token) => {
    if (kind === 'begin') loading.begin(token);
    if (kind === 'end') loading.end(token);
  });
}
