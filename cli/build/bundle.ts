// Bundles the executable into dist/, or into the directory given. Start-up stays near that of a bare Node because a
// command loads only its own chunks, each is compiled already, and Node's loader of ES modules is never started.
import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { setFlagsFromString } from 'node:v8'
import { Script } from 'node:vm'
import { build, type OutputFile, type Plugin, transform } from 'esbuild'

const project = fileURLToPath(new URL('../..', import.meta.url))
const outdir = resolve(process.argv[2] ?? join(project, 'dist'))
const target = { platform: 'node', target: 'node20', logLevel: 'warning' } as const

/** The command, and the process that `serve` forks for a replay. */
const PROGRAMS = { chio: 'cli/main.ts', replay: 'cli/venue/replay.ts' }

/** Commander loads child_process for subcommands that are separate programs, of which chio has none. */
const leanCommander: Plugin = {
  name: 'lean commander',
  setup: ({ onLoad }) =>
    onLoad({ filter: /commander.lib.command\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("require('node:child_process')", 'undefined'),
    })),
}

const { outputFiles } = await build({
  ...target,
  absWorkingDir: project,
  entryPoints: PROGRAMS,
  outdir: join(outdir, 'chunks'),
  entryNames: 'main-[name]',
  bundle: true,
  // Only ES modules can be split.
  splitting: true,
  format: 'esm',
  external: ['better-sqlite3', 'pg', 'fastify', '@fastify/rate-limit', 'pino', 'prom-client', '@viz-js/viz'],
  alias: {
    // Their ES modules shrink to the little that is used of them.
    'io-ts': 'io-ts/es6/index.js',
    'fp-ts/lib/Either.js': 'fp-ts/es6/Either.js',
    // The one lock file needs no queue for descriptors, and making that queue loads much of Node.
    'graceful-fs': 'node:fs',
  },
  plugins: [leanCommander],
  write: false,
})

rmSync(outdir, { recursive: true, force: true })
for (const folder of ['chunks', 'library']) mkdirSync(join(outdir, folder), { recursive: true })
await Promise.all(outputFiles.map(writeChunk))
await Promise.all(Object.keys(PROGRAMS).map(writeLauncher))
chmodSync(join(outdir, 'chio.js'), 0o755)
writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n')
writeFileSync(join(outdir, 'library/package.json'), '{ "type": "module" }\n')

async function writeLauncher(program: string): Promise<void> {
  await build({
    ...target,
    entryPoints: [join(project, 'cli/launch.ts')],
    outfile: join(outdir, `${program}.js`),
    bundle: true,
    format: 'cjs',
    banner: { js: '#!/usr/bin/env node' },
    define: { MAIN_CHUNK: JSON.stringify(`./main-${program}.js`) },
  })
}

/** As the function that cli/launch.ts calls, with its bytecode beside it. */
async function writeChunk({ path, text }: OutputFile): Promise<void> {
  const { code } = await transform(withPlainExports(text), {
    ...target,
    format: 'cjs',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'executableUrl' },
  })
  const source = `(function (thisChunk, require, executableUrl) { 'use strict';\n${code}})\n`
  // V8 compiles a function at its first call, and accepts bytecode only under the flags that it was saved with.
  setFlagsFromString('--no-lazy')
  const script = new Script(source)
  setFlagsFromString('--lazy')
  writeFileSync(path, source)
  writeFileSync(`${path}.v8`, script.createCachedData())
}

/** esbuild would put two getters before every call from one chunk to another. No export is ever reassigned. */
function withPlainExports(text: string): string {
  const assignment = (_: string, names: string): string =>
    `thisChunk.exports = {${names.replace(/(\S+) as ([^\s,]+)/g, '$2: $1')}};`
  return text.replace(/^export \{([^}]*)\};$/m, assignment)
}
