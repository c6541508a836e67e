import type CircuitBreaker from 'opossum';
import { z } from 'zod';
import { codeOf, ToolError, UpstreamFault } from './errors.js';
import { defineService } from './services.js';
import { type UserConfig, userConfig } from './user-config.js';

const policySchema = z.object({
  attempts: z.int().min(1),
  delayMs: z.number().min(0),
  factor: z.number().min(1),
  maxDelayMs: z.number().min(0),
  faultsToOpen: z.int().min(1),
  openMs: z.number().min(1),
  successesToClose: z.int().min(1),
});
type Policy = z.output<typeof policySchema>;

const webServicePolicy: Policy = {
  attempts: 3,
  delayMs: 1000,
  factor: 2,
  maxDelayMs: 15_000,
  faultsToOpen: 3,
  openMs: 30_000,
  successesToClose: 2,
};

const defaultPolicies = {
  github: {
    attempts: 3,
    delayMs: 1000,
    factor: 3,
    maxDelayMs: 30_000,
    faultsToOpen: 2,
    openMs: 60_000,
    successesToClose: 1,
  },
  package: webServicePolicy,
  model: webServicePolicy,
  lsp: { attempts: 3, delayMs: 500, factor: 2, maxDelayMs: 5000, faultsToOpen: 3, openMs: 10_000, successesToClose: 1 },
  local: {
    attempts: 2,
    delayMs: 100,
    factor: 2,
    maxDelayMs: 1000,
    faultsToOpen: 3,
    openMs: 30_000,
    successesToClose: 2,
  },
} satisfies Record<string, Policy>;

const overridesSchema = z.record(z.string(), policySchema.partial()).default({});

export type UpstreamFamily = keyof typeof defaultPolicies;

/** One thing that can fail on its own: a GitHub resource, a registry, one project's language server. */
export interface Upstream {
  family: UpstreamFamily;
  /** As a message would name it, such as "GitHub code search". */
  name: string;
}

export interface CircuitHealth {
  state: 'closed' | 'half-open' | 'open';
  failures: number;
  isHealthy: boolean;
}

type Action = () => Promise<unknown>;

/** Opossum holds the open and half-open states; it counts rates, so faults in a row are counted here. */
class Circuit {
  faults = 0;
  #successesOwed = 0;
  #reopensAt = 0;

  constructor(
    readonly upstream: Upstream,
    readonly policy: Policy,
    readonly breaker: CircuitBreaker<[Action]>,
  ) {
    breaker.on('open', () => {
      this.#reopensAt = Date.now() + policy.openMs;
      this.#successesOwed = policy.successesToClose;
    });
  }

  get state(): CircuitHealth['state'] {
    if (this.breaker.opened) return 'open';
    return this.#successesOwed > 0 ? 'half-open' : 'closed';
  }

  async fire<T>(action: () => Promise<T>): Promise<T> {
    try {
      const result = (await this.breaker.fire(action)) as T;
      this.faults = 0;
      this.#successesOwed = Math.max(0, this.#successesOwed - 1);
      return result;
    } catch (error) {
      if (codeOf(error) === 'EOPENBREAKER') throw this.#refusal();
      if (error instanceof UpstreamFault) this.#countFault();
      throw error;
    }
  }

  #countFault(): void {
    this.faults += 1;
    if (this.faults >= this.policy.faultsToOpen || this.#successesOwed > 0) this.breaker.open();
  }

  #refusal(): ToolError {
    const seconds = Math.max(1, Math.ceil((this.#reopensAt - Date.now()) / 1000));
    return new ToolError(
      'unavailable',
      `${this.upstream.name} keeps failing, so its circuit breaker is open. Try again in ${seconds} s.`,
    );
  }
}

const statesWorstLast: CircuitHealth['state'][] = ['closed', 'half-open', 'open'];

/** The one retry-and-breaker wrapper. Only an `UpstreamFault` is retried or counted. */
class Upstreams {
  readonly #circuits = new Map<string, Circuit>();

  constructor(private readonly config: UserConfig) {}

  async call<T>(upstream: Upstream, action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const [{ default: retry }, circuit] = await Promise.all([import('p-retry'), this.#circuitFor(upstream)]);
    const { attempts, delayMs, factor, maxDelayMs } = circuit.policy;
    return circuit.fire(() =>
      retry(action, {
        retries: attempts - 1,
        minTimeout: delayMs,
        maxTimeout: maxDelayMs,
        factor,
        signal,
        shouldRetry: ({ error }) => error instanceof UpstreamFault,
      }),
    );
  }

  /** Each family that has been used, in the state of its worst circuit. */
  health(): Partial<Record<UpstreamFamily, CircuitHealth>> {
    const families: Partial<Record<UpstreamFamily, CircuitHealth>> = {};
    for (const { upstream, state, faults } of this.#circuits.values()) {
      const known = families[upstream.family] ?? { state, failures: 0 };
      const worst = statesWorstLast.indexOf(state) > statesWorstLast.indexOf(known.state) ? state : known.state;
      families[upstream.family] = { state: worst, failures: known.failures + faults, isHealthy: worst === 'closed' };
    }
    return families;
  }

  close(): void {
    for (const { breaker } of this.#circuits.values()) breaker.shutdown();
  }

  async #circuitFor(upstream: Upstream): Promise<Circuit> {
    const { default: Breaker } = await import('opossum');
    const key = `${upstream.family}:${upstream.name}`;
    let circuit = this.#circuits.get(key);
    if (!circuit) {
      const overrides = this.config.section('upstreams', overridesSchema)[upstream.family];
      const policy = { ...defaultPolicies[upstream.family], ...overrides };
      const breaker = new Breaker((action: Action) => action(), {
        timeout: false,
        resetTimeout: policy.openMs,
        volumeThreshold: Number.MAX_SAFE_INTEGER,
        enableSnapshots: false,
        errorFilter: (error) => !(error instanceof UpstreamFault),
      });
      circuit = new Circuit(upstream, policy, breaker);
      this.#circuits.set(key, circuit);
    }
    return circuit;
  }
}

export const upstreams = defineService({
  create: (services) => new Upstreams(services.get(userConfig)),
  close: (instance) => instance.close(),
});
