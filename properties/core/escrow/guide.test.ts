// The escrow guide, run as its reader would: a real venue, service and sandbox, each in its own process.
import { expect, it } from 'vitest'
import { runGuide } from '../../support/guide.js'

it('buys through escrow, challenges, and is repaid, by commands alone', async (test) => {
  const printed = await runGuide(test, 'docs/escrow.md')
  expect(printed).toMatch(/full_released +acme +market +3\.00 USD/)
  expect(printed).toMatch(/^acme +49\.75 USD$/m)
  expect(printed.match(/^ok: \d+ laws/gm)).toHaveLength(2)
})
