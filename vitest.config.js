import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['properties/**/*.test.ts'],
    globalSetup: ['properties/support/build.ts', 'properties/support/postgres.ts'],
    setupFiles: ['properties/support/seed.ts'],
    // One more than two cores, since several suites mostly wait for a deadline.
    maxWorkers: 3,
    // Generous: these only stop a hang. Speed is measured by the benchmarks.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
})
