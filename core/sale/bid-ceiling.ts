// The most that a buyer should bid, from what it would cost to derive the fix itself.
import { closed, type TypeOf } from '../../spec/codec.js'
import { decide, ensure, type Result } from '../../spec/result.js'
import { Hash, Str } from '../../spec/scalars.js'

/** Every value is a string, checked below in a fixed order, so that each fault has its own refusal. */
export const BidCeilingInput = closed({
  estimate: closed({
    units: Str,
    currency: Str,
    provenance: Str,
    sourceSha256: Str,
    contextSha256: Str,
    replayRecipeSha256: Str,
    observedAtUnixMs: Str,
    validUntilUnixMs: Str,
  }),
  policy: closed({
    budgetRemainingUnits: Str,
    currency: Str,
    wouldHaveRunBps: Str,
    siblingRedundancyBps: Str,
    guaranteeClassBps: Str,
  }),
  expectedSourceSha256: Str,
  expectedContextSha256: Str,
  expectedReplayRecipeSha256: Str,
  nowUnixMs: Str,
})
export type BidCeilingInput = TypeOf<typeof BidCeilingInput>

const WHOLE_BPS = 10_000n
const PROVENANCES = ['buyer_metering_history_v1', 'buyer_fresh_metered_quote_v1']
const BINDINGS = [
  ['sourceSha256', 'expectedSourceSha256', 'source_substituted'],
  ['contextSha256', 'expectedContextSha256', 'context_substituted'],
  ['replayRecipeSha256', 'expectedReplayRecipeSha256', 'replay_recipe_substituted'],
] as const

/** The ceiling in minor units, as a decimal string. It rounds down once, after the whole product. */
export const bidCeiling = (input: BidCeilingInput): Result<string> =>
  decide(() => {
    checkBindings(input)
    const { estimate, policy } = input
    const units = decimal(estimate, 'units')
    const budget = decimal(policy, 'budgetRemainingUnits')
    const wouldHaveRun = basisPoints(policy, 'wouldHaveRunBps')
    const redundancy = basisPoints(policy, 'siblingRedundancyBps')
    const guarantee = basisPoints(policy, 'guaranteeClassBps')
    const observedAt = decimal(estimate, 'observedAtUnixMs')
    const validUntil = decimal(estimate, 'validUntilUnixMs')
    const now = decimal(input, 'nowUnixMs')
    ensure(
      observedAt < validUntil,
      'invalid_validity_window',
      'validUntilUnixMs is not above observedAtUnixMs',
    )
    ensure(
      observedAt <= now && now < validUntil,
      'stale_estimate',
      `nowUnixMs is outside [${observedAt}, ${validUntil})`,
    )
    const worth = (units * wouldHaveRun * (WHOLE_BPS - redundancy) * guarantee) / WHOLE_BPS ** 3n
    return String(worth < budget ? worth : budget)
  })

function checkBindings(input: BidCeilingInput): void {
  const { currency, provenance } = input.estimate
  ensure(/^[A-Z0-9]{1,16}$/.test(currency), 'currency_mismatch', 'a currency is 1 to 16 capitals or digits')
  ensure(
    currency === input.policy.currency,
    'currency_mismatch',
    `the estimate is in ${currency}, and the policy is not`,
  )
  ensure(PROVENANCES.includes(provenance), 'provenance_unsupported', "the estimate's provenance is unknown")
  for (const [stated, expected] of BINDINGS) {
    ensure(Hash.is(input.estimate[stated]), 'digest_malformed', `${stated} is not a digest`)
    ensure(Hash.is(input[expected]), 'digest_malformed', `${expected} is not a digest`)
  }
  for (const [stated, expected, code] of BINDINGS)
    ensure(input.estimate[stated] === input[expected], code, `${stated} is not ${expected}`)
}

function decimal<Name extends string>(record: Record<NoInfer<Name>, string>, name: Name): bigint {
  ensure(/^(0|[1-9]\d*)$/.test(record[name]), 'invalid_decimal', `${name} is not a plain decimal`)
  const value = BigInt(record[name])
  ensure(value < 2n ** 64n, 'u64_overflow', `${name} is above 2^64-1`)
  return value
}

function basisPoints<Name extends string>(record: Record<NoInfer<Name>, string>, name: Name): bigint {
  const value = decimal(record, name)
  ensure(value <= WHOLE_BPS, 'basis_points_out_of_range', `${name} is above ${WHOLE_BPS}`)
  return value
}
