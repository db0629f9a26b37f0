// What is said to an escrow service, and the files that describe one. Signatures are its only access control.
import * as signed from '../artifacts/escrow.js'
import { Checkpoint, InclusionProof, Receipt } from '../artifacts/receipt.js'
import { closed, integer, literal, type TypeOf } from '../codec.js'
import { Key } from '../key.js'
import { MAX_FINALITY_SECS } from '../limits/escrow.js'
import { Endpoint } from '../profiles.js'
import { Hash, line } from '../scalars.js'

export const ReleaseClaim = closed({
  release: signed.SettlementRelease.envelope,
  delivery: closed({ receipt: Receipt, inclusionProof: InclusionProof, checkpoint: Checkpoint }),
})
export type ReleaseClaim = TypeOf<typeof ReleaseClaim>

export const ESCROW_PATH = '/v1/escrow'

/** Each is a POST to its name, and can be repeated. */
export const escrowCalls = {
  deposit: { input: signed.EscrowDeposit.envelope, output: signed.EscrowWitness.envelope },
  release: { input: ReleaseClaim, output: signed.EscrowWitness.envelope },
  remit: { input: signed.Remittance.envelope, output: signed.RemittanceAdvice.envelope },
}

export const Finality = integer(0, MAX_FINALITY_SECS)

/** What a service gives a venue's operator. */
export const ServiceCard = closed({ schema: literal('chio.escrow.service.v1'), endpoint: Endpoint, key: Key })
export type ServiceCard = TypeOf<typeof ServiceCard>

export const ServiceProfile = closed({
  schema: literal('chio.escrow.profile.v1'),
  listen: line(512),
  finalitySecs: Finality,
  signingSeed: Hash,
})
export type ServiceProfile = TypeOf<typeof ServiceProfile>
