import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['src/**/*.test.ts', 'scripts/**/*.test.ts'],
    globalSetup: ['src/testing/build-bundle.ts'],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
