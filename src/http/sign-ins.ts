// How a browser comes to act as the owner without ever holding the owner's token. The CLI asks for a ticket, the
// address carries it, and the page trades it for a session that lasts as long as this server.
import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { defineService } from '../platform/services.js';

const TICKET_MS = 5 * 60_000;
const MAX_KEPT = 100;

const secret = (): string => randomBytes(32).toString('base64url');

class SignIns {
  readonly #tickets = new LRUCache<string, { expiresAt: number; session?: string }>({ max: MAX_KEPT });
  readonly #sessions = new LRUCache<string, true>({ max: MAX_KEPT });

  issueTicket(): string {
    const ticket = secret();
    this.#tickets.set(ticket, { expiresAt: Date.now() + TICKET_MS });
    return ticket;
  }

  /** The session for a ticket. `held` is the one that the browser has already, if any. */
  redeem(ticket: string, held: string | undefined): string | undefined {
    const issued = this.#tickets.get(ticket);
    if (!issued || issued.expiresAt < Date.now()) return undefined;
    if (!issued.session) {
      issued.session = this.isSession(held) ? held : secret();
      this.#sessions.set(issued.session, true);
      return issued.session;
    }
    if (issued.session === held) return this.isSession(held) ? held : undefined;
    // Two browsers have had this ticket. The first may have read it in the list of processes, so neither keeps it.
    this.#sessions.delete(issued.session);
    return undefined;
  }

  isSession(token: string | undefined): token is string {
    return token !== undefined && this.#sessions.get(token) === true;
  }
}

export const signIns = defineService({ create: () => new SignIns() });
