import { describe, expect, test, vi } from 'vitest';
import { openProject } from '../testing/project.js';
import { ToolError, UpstreamFault } from './errors.js';
import { upstreams } from './upstreams.js';

const registry = { family: 'package', name: 'The npm registry' } as const;
const outage = () => Promise.reject(new UpstreamFault('It answered 503.'));

function open(policy = {}) {
  return openProject({}, { config: { upstreams: { package: { delayMs: 1, ...policy } } } }).services.get(upstreams);
}

async function trip(guard: ReturnType<typeof open>) {
  for (let call = 0; call < 3; call++) await expect(guard.call(registry, outage)).rejects.toThrow('503');
}

describe('retries', () => {
  test('a fault is tried again until it passes', async () => {
    const action = vi.fn().mockImplementationOnce(outage).mockImplementationOnce(outage).mockResolvedValue('ok');
    const guard = open();
    expect(await guard.call(registry, action)).toBe('ok');
    expect(guard.health()).toEqual({ package: { state: 'closed', failures: 0, isHealthy: true } });
  });

  test("a caller's mistake is neither retried nor counted", async () => {
    const action = vi.fn().mockRejectedValue(new ToolError('not_found', 'No such package.'));
    const guard = open();
    for (let call = 0; call < 10; call++) await expect(guard.call(registry, action)).rejects.toThrow('No such');
    expect(action).toHaveBeenCalledTimes(10);
    expect(guard.health().package).toEqual({ state: 'closed', failures: 0, isHealthy: true });
  });

  test('cancelling ends the wait between attempts', async () => {
    const controller = new AbortController();
    const action = vi.fn(outage);
    const pending = open({ delayMs: 3_600_000 }).call(registry, action, controller.signal);
    await vi.waitUntil(() => action.mock.calls.length === 1);
    controller.abort(new Error('left'));
    await expect(pending).rejects.toThrow('left');
  });
});

describe('breakers', () => {
  test('faults in a row open one circuit, which says when to try again', async () => {
    const guard = open();
    await trip(guard);
    const action = vi.fn();
    await expect(guard.call(registry, action)).rejects.toThrow(/npm registry keeps failing.*Try again in \d+ s/);
    expect(action).not.toHaveBeenCalled();
    expect(await guard.call({ family: 'package', name: 'PyPI' }, async () => 'ok')).toBe('ok');
    expect(guard.health().package).toEqual({ state: 'open', failures: 3, isHealthy: false });
  });

  test('a half-open circuit closes after its successes, and opens again on one fault', async () => {
    const guard = open({ openMs: 30 });
    const halfOpen = () => vi.waitUntil(() => guard.health().package?.state === 'half-open');
    await trip(guard);
    await halfOpen();
    await guard.call(registry, async () => 1);
    await expect(guard.call(registry, outage)).rejects.toThrow('503');
    expect(guard.health().package?.state).toBe('open');
    await halfOpen();
    await guard.call(registry, async () => 1);
    expect(guard.health().package?.state).toBe('half-open');
    await guard.call(registry, async () => 1);
    expect(guard.health().package?.state).toBe('closed');
  });
});
