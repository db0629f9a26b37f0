import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['properties/**/*.test.ts'],
    // Generous: these only stop a hang. Speed is measured by the benchmarks.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
})
