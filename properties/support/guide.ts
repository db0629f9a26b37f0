// Runs a guide as its reader would: every block marked `sh`, in order, in one shell and an empty directory.
import { execFile } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { bin, scratch } from './index.js'
import { freePort } from './postgres.js'
import { needsLevel } from './repository.js'

// A reader sees a server's first line before going on, and stops it in the end.
const PRELUDE = `set -euo pipefail
started=()
trap 'kill "\${started[@]}" 2>/dev/null || true; wait' EXIT
start() {
  local log; log=$(mktemp "$HOME/log.XXXXXX")
  "$@" >"$log" & started+=($!)
  until [ -s "$log" ]; do kill -0 $!; sleep 0.05; done
  cat "$log"
}
`

/** Gives all that the guide printed. Every command must succeed. */
export async function runGuide(
  test: { skip(reason: string): void },
  path: string,
  env = {},
  cwd = scratch(),
): Promise<string> {
  let script = [...readFileSync(path, 'utf8').matchAll(/^```sh\n(.*?)^```$/gms)]
    .map(([, block]) => block)
    .join('\n')
  expect(script).toContain('chio')
  if (/finding (sell|package)/.test(script)) await needsLevel(test, 'strict')
  script = script.replace(/^((?:.*\\\n)*.*) &$/gm, 'start $1')
  for (const port of new Set(script.match(/\b7(1(4[3-9]|5\d)|20\d)\b/g)))
    script = script.replaceAll(new RegExp(`\\b${port}\\b`, 'g'), String(await freePort()))

  const home = scratch()
  mkdirSync(join(home, 'bin'))
  symlinkSync(bin, join(home, 'bin/chio'))
  const identity = {
    GIT_AUTHOR_NAME: 'test',
    GIT_AUTHOR_EMAIL: 'test@example.invalid',
    GIT_COMMITTER_NAME: 'test',
    GIT_COMMITTER_EMAIL: 'test@example.invalid',
  }
  const variables = {
    ...process.env,
    ...identity,
    HOME: home,
    // A guide may log in, which must not reach another test.
    XDG_CONFIG_HOME: join(home, '.config'),
    PATH: `${home}/bin:${process.env.PATH}`,
    ...env,
  }
  return new Promise((done, fail) =>
    execFile(
      'bash',
      ['-c', PRELUDE + script],
      { cwd, env: variables, timeout: 150_000 },
      (error, stdout, stderr) =>
        error
          ? fail(new Error(`${path} failed:\n${stdout.slice(-2000)}\n${stderr.slice(-2000)}`))
          : done(stdout + stderr),
    ),
  )
}
