import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // A third of the time is spent waiting for other processes to start or end.
    maxWorkers: '150%',
    // Loading the source anew for each file would take a fifth of the time, and no test mocks a module.
    isolate: false,
    projects: [
      {
        test: {
          name: 'core',
          include: ['test/core/**/*.test.ts'],
          testTimeout: 60_000,
          expect: { requireAssertions: true, poll: { timeout: 15_000 } },
        },
      },
      {
        test: {
          name: 'editor',
          include: ['test/editor/*.test.ts'],
          globalSetup: ['test/editor/install.mjs'],
          poolOptions: { forks: { singleFork: true } },
          testTimeout: 180_000,
          hookTimeout: 180_000,
          expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 100 } },
        },
      },
      {
        test: {
          name: 'windows',
          include: ['test/windows/*.test.ts'],
          globalSetup: ['test/windows/install.mjs'],
          testTimeout: 180_000,
          hookTimeout: 180_000,
          expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 100 } },
        },
      },
      {
        test: {
          name: 'wire',
          include: ['test/wire/*.test.ts'],
          globalSetup: ['test/wire/rig/install.mjs'],
          poolOptions: { forks: { singleFork: true } },
          testTimeout: 900_000,
          expect: { requireAssertions: true },
        },
      },
    ],
  },
});
