// Run beside an installed chio. It imports each export from plain Node, and writes exports.ts, which
// compiles only if every value that an export has at run time also has a type.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'

const { cache } = createRequire(import.meta.url)
const drivers = () => Object.keys(cache).filter((path) => /node_modules\/(better-sqlite3|pg)\//.test(path))

const lines = ['declare function typed<A>(value: 0 extends 1 & A ? never : A): void']
// Argon comes last, since it alone may load a database driver.
for (const entry of ['machines', 'verify', 'client', 'argon']) {
  const names = Object.keys(await import(`chio/${entry}`))
  assert.notDeepEqual(names, [], `chio/${entry} exports nothing`)
  if (entry !== 'argon') assert.deepEqual(drivers(), [], `chio/${entry} loads a database driver`)
  lines.push(`import * as ${entry} from 'chio/${entry}'`, ...names.map((name) => `typed(${entry}.${name})`))
  console.log(`chio/${entry} exports ${names.length} values`)
}
writeFileSync('exports.ts', lines.join('\n'))

await import('better-sqlite3')
assert.notDeepEqual(drivers(), [], 'a loaded driver goes unnoticed')
