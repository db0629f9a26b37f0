// The venue's word that a finding is for sale, binding every other sale artifact by digest.
import { canonical, digestOf } from '../canonical.js'
import { closed, distinct, list, literal, oneOf, type TypeOf } from '../codec.js'
import { Key } from '../key.js'
import { Destination, Hash, PositiveMoney, Text, Whole } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { KeyPolicy, Pool, WINDOW, WINDOW_RULE } from './common.js'

export const FeeTerminal = closed({
  event: oneOf(literal('publication'), closed({ participation_epoch: closed({ epoch_index: Whole }) })),
  amount: PositiveMoney,
  payer: Text,
  pool_principal_id: Text,
  rail_destination: Text,
  fee_schedule_envelope_sha256: Hash,
  instruction_sha256: Hash,
  observation_sha256: Hash,
})
export type FeeTerminal = TypeOf<typeof FeeTerminal>

type Fee = Omit<FeeTerminal, 'instruction_sha256' | 'observation_sha256'>

function feeIdempotencyKey(fee: Fee, findingId: string, listingId: string): string {
  const event =
    fee.event === 'publication'
      ? 'publication:0'
      : `participation_epoch:${fee.event.participation_epoch.epoch_index}`
  return [fee.fee_schedule_envelope_sha256, event, findingId, listingId].join(':')
}

/** Adds the digests of the instruction to pay a fee, and of the ledger's observation of it. */
export function feeTerminalOf(fee: Fee, findingId: string, listingId: string): FeeTerminal {
  const { amount, payer, pool_principal_id, rail_destination } = fee
  const paid = { amount_units: amount.units, currency: amount.currency, rail_destination }
  const idempotency_key = feeIdempotencyKey(fee, findingId, listingId)
  const instruction_sha256 = digestOf({ ...paid, idempotency_key, payer, pool_principal_id })
  const observation_sha256 = digestOf({ ...paid, instruction_sha256, rail: 'venue-ledger' })
  return { ...fee, instruction_sha256, observation_sha256 }
}

export const Admission = artifact({
  schema: 'chio.finding.admission.v1',
  id: 'admission_id',
  members: {
    venue: Key,
    venue_id: Text,
    finding_id: Hash,
    finding_artifact_sha256: Hash,
    listing_id: Text,
    server_id: Text,
    metadata_url: Text,
    capability_scope: Text,
    publisher_operator_id: Text,
    payee_destination: Text,
    status_feed_operator_ref: Text,
    verifier_report_id: Hash,
    backing_allocation_id: Hash,
    seller_authorization_envelope_sha256: Hash,
    listing_envelope_sha256: Hash,
    pricing_hint_envelope_sha256: Hash,
    fee_schedule_envelope_sha256: Hash,
    verifier_report_envelope_sha256: Hash,
    terms_envelope_sha256: Hash,
    profile_envelope_sha256: Hash,
    backing_envelope_sha256: Hash,
    fee_terminals: distinct(list(FeeTerminal, 2, 256), ({ event }) => canonical(event)),
    audit_pool: Pool,
    challenge_administration_pool: Pool,
    community_fund_destination: Destination,
    purchase_authority: KeyPolicy,
    failed_delivery_authority: KeyPolicy,
    ...WINDOW,
  },
  rules: {
    ...WINDOW_RULE,
    'the capability scope finding:<finding_id>': (body) =>
      body.capability_scope === `finding:${body.finding_id}`,
    'fees for publication and for epoch 0': ({ fee_terminals }) =>
      fee_terminals.filter(
        ({ event }) => event === 'publication' || event.participation_epoch.epoch_index === 0,
      ).length === 2,
    'two pools that differ in principal and destination': ({
      audit_pool: a,
      challenge_administration_pool: b,
    }) => a.principal_id !== b.principal_id && a.rail_destination !== b.rail_destination,
  },
  signer: (body) => body.venue,
})
export type Admission = Envelope<BodyOf<typeof Admission>>
