// Windows' rules, played on any system.
import * as promises from 'node:fs/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { renameWhenFree } from './rename.js';

vi.mock('node:fs/promises', { spy: true });
afterEach(() => void vi.restoreAllMocks());

test.each([
  ['win32', 3],
  ['linux', 1],
] as const)('on %s a rename that is refused for a while is tried %i times', async (platform, attempts) => {
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  const held = Object.assign(new Error('held'), { code: 'EPERM' });
  const rename = vi
    .mocked(promises.rename)
    .mockReset()
    .mockRejectedValueOnce(held)
    .mockRejectedValueOnce(held)
    .mockResolvedValue();
  await renameWhenFree('a', 'b').catch(() => undefined);
  expect(rename).toHaveBeenCalledTimes(attempts);
});
