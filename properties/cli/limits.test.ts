// The limits that a seller meets, each from both sides, against a real `serve` whose heap is capped.
import { randomBytes } from 'node:crypto'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readSellerCredential } from '../../cli/client/files.js'
import { Seller } from '../../cli/client/seller.js'
import { MAX_APPEAL_REASON_BYTES, MAX_PAYLOAD_BYTES } from '../../spec/limits/artifacts.js'
import { MAX_EVIDENCE_RECEIPTS, MAX_PRICE_UNITS, MAX_SALES } from '../../spec/limits/venue.js'
import { claimOf, ISSUER } from '../core/sale/steps.js'
import { codeOf } from '../support/market.js'
import { background, initialized, json, refused } from '../support/served.js'

it('takes the most that each limit allows, and refuses one more', async () => {
  const venue = await initialized(['--opening-balance', String(2 * MAX_PRICE_UNITS * MAX_SALES)])
  const env = { NODE_OPTIONS: '--max-old-space-size=192' }
  await background(['finding', 'operator', 'serve', '--profile', venue.profile], env)
  const seller = new Seller(await readSellerCredential(venue.seller))
  const list = async (claim) => (await seller.admit(await seller.author(claimOf(claim), ISSUER))).findingId
  const observed = (count) => ({ observations: Array(count).fill(claimOf().observations[0]) })
  const limits = [
    (over) => ({ price: MAX_PRICE_UNITS + over, maxSales: MAX_SALES }),
    (over) => ({ maxSales: MAX_SALES + over }),
    (over) => ({ topic: 'é'.repeat(256) + 'x'.repeat(over) }),
    (over) => observed(MAX_EVIDENCE_RECEIPTS + over),
  ]
  for (const limit of limits) {
    expect(await list(limit(0))).toHaveLength(64)
    expect(await codeOf(list(limit(1))), String(limit)).toBe('malformed')
  }

  const [payload, at] = [randomBytes(MAX_PAYLOAD_BYTES), (name) => join(venue.root, name)]
  const id = await list({ payload })
  await json(
    [
      'finding',
      'buy',
      '--credential',
      venue.buyer,
      '--id',
      id,
      '--max-price',
      '300',
      '--patch',
      at('bought'),
    ],
    { env },
  )
  expect(readFileSync(at('bought')).equals(payload)).toBe(true)
  writeFileSync(at('key'), '1'.repeat(64))
  writeFileSync(at('bought'), 'x', { flag: 'a' })
  const claim = [
    '--key',
    at('key'),
    '--topic',
    't',
    '--context',
    at('key'),
    '--outcome',
    'null_result',
    '--output',
    at('draft'),
  ]
  expect(
    await refused(['finding', 'author', '--credential', venue.seller, ...claim, '--payload', at('bought')], {
      env,
    }),
  ).toMatchObject({
    code: 'too_large',
    message: expect.stringContaining(String(MAX_PAYLOAD_BYTES)),
  })

  const appeal = (over) => codeOf(seller.appeal(id, 'x'.repeat(MAX_APPEAL_REASON_BYTES + over)))
  expect([await appeal(0), await appeal(1)]).toEqual(['appeal_refused', 'malformed'])
  expect((await venue.operator('check')).ok).toBe(true)
})
