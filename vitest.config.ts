import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** These need the npm registry or PHP, so `npm test` leaves them to `test:install` and `test:apps`. */
const CHECKS = { install: 'test/install.check.ts', apps: 'test/applications/*.check.ts' }

export default defineConfig(({ mode }) => ({
  test: {
    include: [CHECKS[mode] ?? 'test/**/*.test.ts'],
    globalSetup: ['test/support/setup.ts'],
    // A test file starts several nodes, each with threads of its own.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    // Tests start real nodes and browsers. These bounds catch a hang; they do not measure speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
}))
