// Builds the command once for a test run, apart from dist/, so that runs never disturb each other.
import { execFileSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { resolve } from 'node:path'

export default function build() {
  const directory = resolve(`target/test-${process.pid}`)
  // The developer's own login and credentials must not reach a test.
  process.env.XDG_CONFIG_HOME = `${directory}/configuration`
  delete process.env.CHIO_CREDENTIAL
  delete process.env.CHIO_PROFILE
  // An installed package can be tested in its place.
  if (!process.env.CHIO_BIN) {
    execFileSync('node_modules/.bin/tsx', ['cli/build/bundle.ts', directory], { stdio: 'inherit' })
    process.env.CHIO_BIN = `${directory}/chio.js`
    // Node reads this bundle at every start, which doubles the cost of a command, and no test trusts it.
    delete process.env.NODE_EXTRA_CA_CERTS
  }
  return () => rmSync(directory, { recursive: true, force: true })
}
