// What a venue, a foreign buyer and an escrow service sign. Each party is named by its key.
import { closed, literal, type TypeOf } from '../codec.js'
import { Key } from '../key.js'
import { Bool, Currency, Hash, Positive, PositiveMoney, Text, Whole } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'

/** Governance's terms for settling through one service. */
export const SettlementProfile = artifact({
  schema: 'chio.finding.settlement-profile.v1',
  members: {
    service_id: Text,
    /** The service, which signs witnesses. */
    mediator: Key,
    /** The venue's account at the service. It signs releases. */
    beneficiary: Key,
    beneficiary_epoch: Positive,
    currency: Currency,
    /** An escrow's deadline is this long after its ask expires. */
    release_window_secs: Positive,
    terminals: literal('full_only'),
    issued_at: Whole,
  },
})
export type SettlementProfile = Envelope<BodyOf<typeof SettlementProfile>>

/** The part of a mediator's bond that is reserved for one purchase, until its escrow ends. */
export const MediatorBacking = artifact({
  schema: 'chio.finding.mediator-backing.v1',
  members: {
    mediator: Key,
    settlement_profile_sha256: Hash,
    reservation_id: Hash,
    amount: PositiveMoney,
    expires_at: Whole,
  },
})
export type MediatorBacking = Envelope<BodyOf<typeof MediatorBacking>>

/** An escrow's id at its service is the digest of these. */
export const EscrowTerms = closed({
  reservation_id: Hash,
  finding_id: Hash,
  listing_id: Text,
  capability_id: Text,
  purchase_context_sha256: Hash,
  accepted_bid_envelope_sha256: Hash,
  settlement_profile_sha256: Hash,
  mediator_backing_sha256: Hash,
  /** The only account that a refund can go to. */
  depositor: Key,
  beneficiary: Key,
  mediator: Key,
  amount: PositiveMoney,
  deadline: Positive,
})
export type EscrowTerms = TypeOf<typeof EscrowTerms>

/** The depositor's order to lock the amount. */
export const EscrowDeposit = artifact({
  schema: 'chio.finding.escrow-deposit.v1',
  members: { terms: EscrowTerms },
})
export type EscrowDeposit = Envelope<BodyOf<typeof EscrowDeposit>>

/** The service's word on where an escrow stands. One that is `opened` is not yet final. */
export const EscrowWitness = artifact({
  schema: 'chio.finding.escrow-witness.v1',
  members: {
    terms: EscrowTerms,
    state: literal('opened', 'funded', 'full_released', 'full_refunded'),
    final_at: Whole,
  },
})
export type EscrowWitness = Envelope<BodyOf<typeof EscrowWitness>>

/** Binds one checkpointed delivery to the release of one escrow. */
export const SettlementRelease = artifact({
  schema: 'chio.finding.settlement-release.v1',
  members: {
    terms: EscrowTerms,
    escrow_witness_sha256: Hash,
    delivery_receipt_sha256: Hash,
    checkpoint_sha256: Hash,
    authority_epoch: Positive,
  },
})
export type SettlementRelease = Envelope<BodyOf<typeof SettlementRelease>>

/** The signer's order to pay another account outright. Its id is the digest of its envelope. */
export const Remittance = artifact({
  schema: 'chio.finding.escrow-remittance.v1',
  members: { mediator: Key, payee: Key, amount: PositiveMoney, reference: Text, nonce: Hash },
})
export type Remittance = Envelope<BodyOf<typeof Remittance>>

/** The service's one and final answer to a remittance. */
export const RemittanceAdvice = artifact({
  schema: 'chio.finding.escrow-remittance-advice.v1',
  members: { remittance_sha256: Hash, paid: Bool },
})
export type RemittanceAdvice = Envelope<BodyOf<typeof RemittanceAdvice>>

export const escrowFormats = [
  SettlementProfile,
  MediatorBacking,
  EscrowDeposit,
  EscrowWitness,
  SettlementRelease,
  Remittance,
  RemittanceAdvice,
]
