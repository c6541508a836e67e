import { remembered } from './collections.js';
import type { Environment } from './environment.js';

/** These decide what the server runs and stores, so they are the same for all its clients. */
const SERVERS_OWN = /^(PATH|CODE_RESEARCH_(?!CLUSTER_)\w+|GIT_\w+|\w+_SERVER_PATH)$/i;

/** A long-lived part of the server. It is made on first use, so start-up pays for none of them. */
export interface Service<T> {
  create(services: Services): T;
  close?(instance: T): Promise<void> | void;
  /** The variables, such as tokens, that it is made from. Clients share an instance only if they agree on these. */
  perClient?: RegExp;
}

export function defineService<T>(service: Service<T>): Service<T> {
  return service;
}

const entriesOf = ({ variables }: Environment, holds: (name: string) => boolean): [string, string | undefined][] =>
  Object.entries(variables).filter(([name]) => holds(name));

/** The services of one running server, as the server itself or one of its clients has them. */
export class Services {
  readonly #instances = new Map<Service<unknown>, unknown>();
  readonly #variants = new Map<Service<unknown>, Map<string, Service<unknown>>>();

  constructor(
    readonly environment: Environment,
    private readonly server?: Services,
  ) {}

  /** The same services, which reach the outside with this client's tokens, proxy and registries. */
  forClient(given: NodeJS.ProcessEnv): Services {
    const server = this.server ?? this;
    const variables = Object.fromEntries([
      ...entriesOf({ ...server.environment, variables: given }, (name) => !SERVERS_OWN.test(name)),
      ...entriesOf(server.environment, (name) => SERVERS_OWN.test(name)),
    ]);
    return new Services({ ...server.environment, variables }, server);
  }

  get<T>(service: Service<T>): T {
    const server = this.server ?? this;
    const key = this.#variantOf(service);
    if (!server.#instances.has(key)) server.#instances.set(key, service.create(service.perClient ? this : server));
    return server.#instances.get(key) as T;
  }

  /** The instance if something has used it already; never makes one. */
  peek<T>(service: Service<T>): T | undefined {
    return (this.server ?? this).#instances.get(this.#variantOf(service)) as T | undefined;
  }

  /** Closes the newest first, so that none outlives a service it was built on. */
  async close(): Promise<void> {
    for (const [service, instance] of [...this.#instances].reverse()) await service.close?.(instance);
    this.#instances.clear();
  }

  #variantOf(service: Service<unknown>): Service<unknown> {
    const { perClient } = service;
    if (!perClient) return service;
    const values = JSON.stringify(entriesOf(this.environment, (name) => perClient.test(name)).sort());
    const variants = remembered((this.server ?? this).#variants, service, () => new Map<string, Service<unknown>>());
    return remembered(variants, values, () => ({ ...service }));
  }
}
