import { defineConfig } from 'vitest/config'

// `npm run limits` builds inputs of the largest sizes, which would take `npm test` past five minutes.
export default defineConfig(({ mode }) => ({
  test: {
    include: [mode === 'limits' ? 'properties/limits/*.limit.ts' : 'properties/**/*.test.ts'],
    globalSetup: ['properties/support/build.ts', 'properties/support/postgres.ts'],
    setupFiles: ['properties/support/seed.ts'],
    // One more than two cores, since several suites mostly wait for a deadline.
    maxWorkers: 3,
    // Generous: these only stop a hang. Speed is measured by the benchmarks.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
}))
