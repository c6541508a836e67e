import type { Environment } from './environment.js';

/** A long-lived part of the server. It is made on first use, so start-up pays for none of them. */
export interface Service<T> {
  create(services: Services): T;
  close?(instance: T): Promise<void> | void;
}

export function defineService<T>(service: Service<T>): Service<T> {
  return service;
}

/** The services of one running server. */
export class Services {
  readonly #instances = new Map<Service<unknown>, unknown>();

  constructor(readonly environment: Environment) {}

  get<T>(service: Service<T>): T {
    if (!this.#instances.has(service)) this.#instances.set(service, service.create(this));
    return this.#instances.get(service) as T;
  }

  /** The instance if something has used it already; never makes one. */
  peek<T>(service: Service<T>): T | undefined {
    return this.#instances.get(service) as T | undefined;
  }

  /** Closes the newest first, so that none outlives a service it was built on. */
  async close(): Promise<void> {
    for (const [service, instance] of [...this.#instances].reverse()) await service.close?.(instance);
    this.#instances.clear();
  }
}
