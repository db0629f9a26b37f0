// The bid ceiling: published vectors, each refusal at its boundary, and the defining inequality.
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bidCeiling, BidCeilingInput } from '../../../core/sale/bid-ceiling.js'
import { decode } from '../../../spec/codec.js'
import { must } from '../../../spec/result.js'
import { chio, vectors } from '../../support/index.js'
import { changed, outcome } from '../../support/samples.js'

const digest = 'd'.repeat(64)
const inputOf = (units, budget, run, redundancy, guarantee) => ({
  estimate: {
    units: String(units),
    currency: 'USD',
    provenance: 'buyer_fresh_metered_quote_v1',
    ...{ sourceSha256: digest, contextSha256: digest, replayRecipeSha256: digest },
    ...{ observedAtUnixMs: '10', validUntilUnixMs: '20' },
  },
  policy: {
    budgetRemainingUnits: String(budget),
    currency: 'USD',
    wouldHaveRunBps: String(run),
    siblingRedundancyBps: String(redundancy),
    guaranteeClassBps: String(guarantee),
  },
  ...{ expectedSourceSha256: digest, expectedContextSha256: digest, expectedReplayRecipeSha256: digest },
  nowUnixMs: '10',
})
/** Rounding down after each factor would give 0. */
const WORTH_TWO = inputOf(3, 100, 9000, 1000, 9000)

test('the published cases agree', (t) => {
  const cases = JSON.parse(String(vectors.read(t, 'chio-bid-ceiling.json'))).valid_cases
  expect(cases).toHaveLength(3)
  for (const { input, expectedCeiling } of cases)
    expect(outcome(bidCeiling(must(decode(BidCeilingInput, input))))).toBe(expectedCeiling)
})

test.each([
  ['nowUnixMs', '19', '2'],
  ['nowUnixMs', '9', 'stale_estimate'],
  ['nowUnixMs', '20', 'stale_estimate'],
  ['estimate.validUntilUnixMs', '10', 'invalid_validity_window'],
  ['policy.currency', 'EUR', 'currency_mismatch'],
  ['estimate.provenance', 'seller_says', 'provenance_unsupported'],
  ['expectedContextSha256', 'D'.repeat(64), 'digest_malformed'],
  ['estimate.sourceSha256', 'e'.repeat(64), 'source_substituted'],
  ['estimate.contextSha256', 'e'.repeat(64), 'context_substituted'],
  ['estimate.replayRecipeSha256', 'e'.repeat(64), 'replay_recipe_substituted'],
  ...['', '01', '+1', '1.0', '1\n', '١'].map((units) => ['estimate.units', units, 'invalid_decimal']),
  ['estimate.units', '18446744073709551615', '100'],
  ['estimate.units', '18446744073709551616', 'u64_overflow'],
  ['policy.siblingRedundancyBps', '10000', '0'],
  ['policy.siblingRedundancyBps', '10001', 'basis_points_out_of_range'],
])('%s of %j gives %s', (path, value, expected) => {
  expect(outcome(bidCeiling(changed(WORTH_TWO, path.split('.'), () => value)))).toBe(expected)
})

test('the ceiling is the greatest whole amount within both the budget and the exact worth', () => {
  const u64 = fc.bigInt(0n, 2n ** 64n - 1n)
  const bps = fc.bigInt(0n, 10_000n)
  fc.assert(
    fc.property(u64, u64, bps, bps, bps, (units, budget, run, redundancy, guarantee) => {
      const ceiling = BigInt(must(bidCeiling(inputOf(units, budget, run, redundancy, guarantee))))
      const within = (bid) =>
        bid <= budget && bid * 10n ** 12n <= units * run * (10_000n - redundancy) * guarantee
      expect([within(ceiling), within(ceiling + 1n)]).toEqual([true, false])
    }),
    { numRuns: 500 },
  )
})

test('the command reads a file as an editor saves it, and names a number that should be a string', async () => {
  const run = (input) => chio(['finding', 'bid-ceiling', '--input', '-', '--json'], { input })
  const saved = await run(`\uFEFF${JSON.stringify(WORTH_TWO, null, 2).replaceAll('\n', '\r\n')}\r\n`)
  expect(JSON.parse(saved.stdout)).toEqual({ ceiling: '2', currency: 'USD' })
  const wrong = await run(JSON.stringify({ ...WORTH_TWO, nowUnixMs: 10 }))
  expect(wrong).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('nowUnixMs: expected a string'),
  })
})
