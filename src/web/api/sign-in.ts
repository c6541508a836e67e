import { request, SESSION_KEY } from './client.js';

/** Trades the ticket in the address, if there is one, for a session. Returns why that failed. */
export async function takeTicket(): Promise<string | undefined> {
  const ticket = /^#ticket=(.*)/.exec(location.hash)?.[1];
  if (ticket === undefined) return undefined;
  history.replaceState(null, '', '/');
  try {
    const { session } = await request<{ session: string }>('/sign-in', { body: { ticket } });
    localStorage.setItem(SESSION_KEY, session);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
