import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { temporaryFolder } from '../testing/project.js';
import { Interruption, ToolError } from './errors.js';
import { despiteInterruptions } from './system-faults.js';

test('an interrupted action is run again', async () => {
  const action = vi.fn().mockRejectedValueOnce(new Interruption('It moved.')).mockResolvedValue('answer');
  expect(await despiteInterruptions(action)).toBe('answer');
});

test('a file that stays away is reported after three runs', async () => {
  const path = join(temporaryFolder(), 'gone');
  const action = vi.fn(() => readFile(path));
  await expect(despiteInterruptions(action)).rejects.toMatchObject({
    kind: 'unavailable',
    message: expect.stringMatching(/^A file changed during the call .*gone.* Call again\.$/),
  });
  expect(action).toHaveBeenCalledTimes(3);
});

test.each([
  [Object.assign(new Error('no space'), { code: 'ENOSPC' }), 'The disk is full (no space). Free some space'],
  [new ToolError('invalid', 'Mend it.'), 'Mend it.'],
  [new TypeError('a bug'), 'a bug'],
])('%s is not run again', async (error, message) => {
  const action = vi.fn().mockRejectedValue(error);
  await expect(despiteInterruptions(action)).rejects.toThrow(message);
  expect(action).toHaveBeenCalledOnce();
});
