// Records that several artifacts share.
import { closed, type Codec, distinct, list, literal, rising, type TypeOf, where } from '../codec.js'
import { Key } from '../key.js'
import { Currency, type Money, Positive, Text, Whole } from '../scalars.js'

export const WINDOW = { issued_at: Whole, expires_at: Whole }
export const WINDOW_RULE = rising('issued_at', 'expires_at')
export const CAMEL_WINDOW = { issuedAt: Whole, expiresAt: Whole }
export const CAMEL_WINDOW_RULE = rising('issuedAt', 'expiresAt')
export const VALIDITY = { valid_from: Whole, valid_until: Whole }
export const VALIDITY_RULE = rising('valid_from', 'valid_until')

/** Windows are half open. */
export const isLive = (window: { issued_at: number; expires_at: number }, now: number): boolean =>
  window.issued_at <= now && now < window.expires_at

export const isValidAt = (validity: { valid_from: number; valid_until: number }, now: number): boolean =>
  validity.valid_from <= now && now < validity.valid_until

export const setOf = <A>(item: Codec<A>, minItems: number, maxItems: number): Codec<A[]> =>
  distinct(list(item, minItems, maxItems))

export const oneCurrency = (...amounts: Money[]): boolean =>
  amounts.every(({ currency }) => currency === amounts[0]?.currency)

export const atMost = (low: Money, high: Money): boolean => oneCurrency(low, high) && low.units <= high.units

export const KeyPolicy = where(
  closed({
    authority_id: Text,
    key: Key,
    key_epoch: Positive,
    ...VALIDITY,
    rotation_policy_ref: Text,
    revocation_status_ref: Text,
  }),
  VALIDITY_RULE,
)
export type KeyPolicy = TypeOf<typeof KeyPolicy>

export const Caps = closed({
  max_recipe_bytes: Positive,
  max_evidence_receipts: Positive,
  max_runtime_secs: Positive,
  max_memory_bytes: Positive,
})
export type Caps = TypeOf<typeof Caps>

export const Pool = closed({
  principal_id: Text,
  rail_destination: Text,
  currency: Currency,
  authority_epoch: Positive,
})
export type Pool = TypeOf<typeof Pool>

export const Guarantee = literal('deterministic_replay', 'metered_attested', 'asserted')
export type Guarantee = TypeOf<typeof Guarantee>

export const OutcomeClass = literal('null_result', 'verified_fix', 'positive_result')
export const Predicate = literal('baseline_fails_candidate_passes_v1')
