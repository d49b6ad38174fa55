import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig(({ mode }) => ({
  test: {
    // The install checks need the npm registry, so `npm test` leaves them to `npm run test:install`.
    include: [mode === 'install' ? 'test/install.check.ts' : 'test/**/*.test.ts'],
    globalSetup: ['test/support/setup.ts'],
    // A test file starts several nodes, each with threads of its own.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    // Tests start real nodes and browsers. These bounds catch a hang; they do not measure speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
}))
