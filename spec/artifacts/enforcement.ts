// The order to slash, and the reading of the collateral that it rests on.
import { closed, distinct, list, literal, oneOf, pattern, rising, type TypeOf } from '../codec.js'
import { Key } from '../key.js'
import { MAX_ENFORCEMENT_DESTINATIONS } from '../limits/artifacts.js'
import { Currency, Hash, Positive, PositiveMoney, Text, Whole } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { policyMembers } from './policy-block.js'

const VAULT = { chain_id: Text, vault_contract: Text, vault_id: Text }
const ChainHash = pattern('64 lowercase hex digits, with or without 0x', /^(0x)?[0-9a-f]{64}$/)

export const Vault = closed(VAULT)
export type Vault = TypeOf<typeof Vault>

const REQUIRED_EFFECTS = ['seller_impair', 'root_intent', 'retraction'] as const
export const EffectKind = literal(...REQUIRED_EFFECTS, 'fee', 'challenge_bond')
export type EffectKind = TypeOf<typeof EffectKind>

export const Enforcement = artifact({
  schema: 'chio.finding.challenge-enforcement.v1',
  id: 'enforcement_id',
  members: {
    liability_key: Hash,
    finding_id: Hash,
    listing_id: Text,
    outcome_id: Hash,
    outcome_envelope_sha256: Hash,
    penalty_envelope_sha256: Hash,
    bond_snapshot_envelope_sha256: Hash,
    purchase_snapshot_digest: Hash,
    deterministic_allocation_digest: Hash,
    seller_allocation_id: Hash,
    vault: Vault,
    amount: PositiveMoney,
    destinations: distinct(
      list(closed({ destination: Text, amount: PositiveMoney }), 1, MAX_ENFORCEMENT_DESTINATIONS),
      ({ destination }) => destination,
    ),
    effect_intents: distinct(list(closed({ kind: EffectKind, intent_id: Hash }), 3, 5), ({ kind }) => kind),
    ...policyMembers('finalization'),
    ...policyMembers('penalty'),
    finalized_at: Positive,
  },
  rules: {
    ...rising('penalty_valid_from', 'penalty_valid_until'),
    'destinations that sum to the amount, in its currency': ({ amount, destinations }) =>
      destinations.every((paid) => paid.amount.currency === amount.currency) &&
      destinations.reduce((sum, paid) => sum + BigInt(paid.amount.units), 0n) === BigInt(amount.units),
    [`the effects ${REQUIRED_EFFECTS.join(', ')}`]: (body) =>
      REQUIRED_EFFECTS.every((required) => body.effect_intents.some(({ kind }) => kind === required)),
    "finalized_at inside the finalization key's validity": (body) =>
      body.finalization_valid_from <= body.finalized_at && body.finalized_at < body.finalization_valid_until,
  },
  signer: (body) => body.finalization_key,
})
export type Enforcement = Envelope<BodyOf<typeof Enforcement>>

export const BondSnapshot = artifact({
  schema: 'chio.finding.finalized-bond-snapshot.v1',
  id: 'snapshot_id',
  members: {
    ...VAULT,
    seller: Key,
    allocation_id: Hash,
    locked_amount: Positive,
    held_amount: Whole,
    slashed_amount: Whole,
    currency: Currency,
    block_number: Positive,
    block_hash: ChainHash,
    finality_policy: Text,
    observed_finality: oneOf(literal('finalized'), closed({ confirmations: closed({ depth: Positive }) })),
    identity_registry_record: Text,
    operator_key_hash: ChainHash,
    operator_key_epoch: Positive,
    observed_at: Positive,
  },
  rules: {
    'held plus slashed at most locked': (body) =>
      body.held_amount <= body.locked_amount - body.slashed_amount,
  },
})
export type BondSnapshot = Envelope<BodyOf<typeof BondSnapshot>>
