import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['properties/**/*.test.ts'],
    globalSetup: ['properties/support/build.ts', 'properties/support/postgres.ts'],
    setupFiles: ['properties/support/seed.ts'],
    maxWorkers: 2,
    // Generous: these only stop a hang. Speed is measured by the benchmarks.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
})
