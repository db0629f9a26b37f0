// The store does what each machine says. fast-check tells stories of lawful and unlawful events, replays, undone
// writes, clock jumps and reopenings to both, and the stories must reach every edge and every refusal.
import { describe, expect, test } from 'vitest'
import { scratch } from '../support/index.js'
import { seed } from '../support/seed.js'
import { DIALECTS, formats, locations } from './formats.js'
import { checkLifecycle } from './lifecycle.js'

const stored = formats.flatMap((format) =>
  format.tables.flatMap((guarded) =>
    guarded.lifecycle ? [[guarded.lifecycle.name, format.name, format, guarded]] : [],
  ),
)

/** Each is the last branch of its event, and holds whenever the branches before it do not. */
const NEVER_FALSE = [
  'verdict: cannotFire: the body fails however the Can atoms are resolved',
  'verdict: reports: the check only reports',
]

describe.for(DIALECTS)('on %s', (dialect) => {
  test.for(stored)(
    'the store agrees with the %s machine, in the %s format',
    async ([name, , format, guarded], t) => {
      const location = locations(dialect, scratch(), t)
      const unreached = await checkLifecycle(format, guarded, { location, seed, runs: 1, steps: 200 })
      expect(unreached).toEqual(NEVER_FALSE.filter((label) => label.startsWith(`${name}:`)))
    },
  )
})
