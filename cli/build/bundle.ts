// Bundles the executable into dist/, or into the directory given.
import { chmodSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const project = fileURLToPath(new URL('../..', import.meta.url))
const outdir = process.argv[2] ?? join(project, 'dist')

rmSync(outdir, { recursive: true, force: true })
await build({
  absWorkingDir: project,
  entryPoints: { chio: 'cli/main.ts' },
  outdir,
  bundle: true,
  // Each command loads only its own chunks, which keeps start-up near that of a bare Node.
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: ['better-sqlite3', 'pg', 'fastify', '@fastify/rate-limit', 'pino', 'prom-client', '@viz-js/viz'],
  // CommonJS dependencies call `require`, which an ES module lacks.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  logLevel: 'warning',
})
chmodSync(join(outdir, 'chio.js'), 0o755)
