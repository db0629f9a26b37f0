// What escrow puts in the place of the hold and the capture. The rest of a purchase is the usual pipeline.
import type { AcceptedBid } from '../../spec/artifacts/bid.js'
import { EscrowWitness, MediatorBacking, SettlementRelease } from '../../spec/artifacts/escrow.js'
import { PurchaseRecord } from '../../spec/artifacts/purchase.js'
import type { Receipt } from '../../spec/artifacts/receipt.js'
import { digestOf, firstDifference } from '../../spec/canonical.js'
import { closed } from '../../spec/codec.js'
import { usd } from '../../spec/market.js'
import { ReleaseClaim } from '../../spec/messages/escrow.js'
import type { PurchaseRequest, Quote } from '../../spec/messages/purchase.js'
import { abort, ensure, isRefused, must } from '../../spec/result.js'
import { step } from '../../store/engine/step.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { documentsOf } from '../../store/venue/documents.js'
import { Escrows, MATCHED, openEscrow } from '../../store/venue/escrows.js'
import { capture, withdraw } from '../../store/venue/purchases.js'
import { admissions, escrows, reservations } from '../../store/venue/tables/index.js'
import type { Principal } from '../operator/principals.js'
import { loggedReceipt, logTogether } from '../receipts/log.js'
import { seal, verify } from '../signing/envelope.js'
import { Terminals } from '../venue/documents.js'
import type { Scope, Venue } from '../venue/venue.js'
import { railTo, serviceNamed } from './registry.js'
import { termsOf } from './terms.js'

// By reservation.
const Witnesses = documentsOf('escrow witness', EscrowWitness.envelope)
const Endings = documentsOf('escrow ending', EscrowWitness.envelope)
/** The record is signed with the release, so that no later revocation can keep a paid purchase from ending. */
const Matches = documentsOf('escrow match', closed({ claim: ReleaseClaim, record: PurchaseRecord.envelope }))

/** The buyer's registration decides how it settles. The request must only agree. */
export async function checkSelector(scope: Scope, request: PurchaseRequest, buyer: Principal): Promise<void> {
  const { principal_id: name, escrow_service: service } = buyer
  const selected = request.settlement?.mode === 'cross_org_escrow' ? request.settlement : undefined
  if (service === null) return ensure(!selected, 'settlement_mismatch', `${name} settles by a local hold`)
  ensure(selected, 'settlement_mismatch', `${name} settles through the escrow service ${service}`)
  ensure(request.poolId === undefined, 'settlement_mismatch', 'a pool cannot pay for an escrow purchase')
  const { profile } = await serviceNamed(scope, service)
  const isOurs = selected.settlement_profile_sha256 === digestOf(profile)
  ensure(isOurs, 'settlement_profile_mismatch', `the selector does not name the profile of ${service}`)
}

export async function reserveBacking(
  scope: Scope,
  service: string,
  { reservation_id, expires_at }: { reservation_id: string; expires_at: number },
  units: number,
): Promise<MediatorBacking> {
  const { profile } = await serviceNamed(scope, service)
  const { mediator, beneficiary, release_window_secs } = profile.body
  scope.keys.unrevoked(beneficiary)
  const deadline = expires_at + release_window_secs
  await openEscrow(scope.tx, { reservation_id, service, units, deadline })
  const backed = { mediator, settlement_profile_sha256: digestOf(profile), reservation_id }
  const signer = scope.keys.signer('collateral')
  return seal(MediatorBacking, { ...backed, amount: usd(units), expires_at: deadline }, signer)
}

/** The gate before an escrow purchase is accepted. */
export async function admitWitness(
  scope: Scope,
  { id, quote, acceptedBid }: { id: string; quote: Quote; acceptedBid: AcceptedBid },
  witness: EscrowWitness | undefined,
): Promise<void> {
  const { tx, now } = scope
  ensure(witness, 'witness_missing', 'the acceptance carries no escrow witness')
  const { service, units, deadline } = await tx.get(escrows, { reservation_id: id })
  const due = termsOf((await serviceNamed(scope, service)).profile, quote, acceptedBid)
  const verified = verify(EscrowWitness, witness, due.mediator)
  if (isRefused(verified)) abort('witness_mismatch', verified.left.cause)
  const { terms, state } = verified.right
  const isOfProfile = terms.settlement_profile_sha256 === due.settlement_profile_sha256
  ensure(isOfProfile, 'settlement_profile_mismatch', 'the witness is under another settlement profile')
  ensure(state !== 'full_refunded' && now < terms.deadline, 'escrow_expired', 'the escrow has expired')
  // The machine judges the amount.
  const differing = firstDifference({ ...due, amount: usd(terms.amount.units) }, terms)
  ensure(!differing, 'witness_mismatch', `the witness's ${differing} is not that of this purchase`)
  await step(tx, Escrows, id, {
    event: 'WITNESS',
    facts: () => ({ now, deadline, amount: units, deposited: terms.amount.units, final: state === 'funded' }),
    set: () => ({ witness_sha256: digestOf(witness) }),
  })
  await Witnesses.put(tx, id, witness)
}

/** Checkpoints a matching delivery, and signs its release. The payload stays here until the service has paid. */
export async function signRelease(
  scope: Scope,
  id: string,
  { log, receipt, record }: { log: string; receipt: Receipt; record: PurchaseRecord },
): Promise<void> {
  const { tx, now, keys } = scope
  const facts = { now, deliveryMatches: receipt.decision.verdict === 'allow' }
  await step(tx, Escrows, id, { event: 'MATCH', facts: ({ deadline }) => ({ ...facts, deadline }) })
  await logTogether(scope, log, [receipt])
  const delivery =
    (await loggedReceipt(tx, receipt.id)) ?? abort('store_damaged', 'the receipt is not logged')
  const witness = await Witnesses.get(tx, id)
  const { terms } = witness.body
  const bound = {
    terms,
    escrow_witness_sha256: digestOf(witness),
    delivery_receipt_sha256: digestOf(receipt),
    checkpoint_sha256: digestOf(delivery.checkpoint),
    authority_epoch: keys.unrevoked(terms.beneficiary).epoch,
  }
  const release = seal(SettlementRelease, bound, keys.signerByKey(terms.beneficiary))
  await Matches.put(tx, id, { claim: { release, delivery }, record })
}

export const isMatched = async (tx: Transaction, reservation_id: string): Promise<boolean> =>
  (await tx.get(escrows, { reservation_id })).state === MATCHED

/** Presents a signed release, and ends the purchase as the service says that its escrow ended. */
export async function settle(venue: Venue, id: string): Promise<void> {
  const { service, claim, record } = await venue.read(async (scope) => ({
    service: await serviceNamed(scope, (await scope.tx.get(escrows, { reservation_id: id })).service),
    ...(await Matches.get(scope.tx, id)),
  }))
  const ending = must(await railTo(venue, service).release(claim))
  const { terms, state } = must(verify(EscrowWitness, ending, service.profile.body.mediator))
  const isOurs = digestOf(terms) === digestOf(claim.release.body.terms)
  ensure(isOurs, 'witness_mismatch', 'the service answered about another escrow')
  await venue.write(async ({ tx }) => {
    await Endings.put(tx, id, ending)
    if (state === 'full_refunded') return recordRefund(tx, id, true)
    const facts = () => ({ serviceReleased: state === 'full_released' })
    if ((await step(tx, Escrows, id, { event: 'RELEASE', facts })).write === 'existing_same') return
    const listing = await tx.get(admissions, { finding_id: terms.finding_id })
    await capture(tx, listing, id, {
      escrowed: true,
      deliveryMatches: true,
      purchaseKey: record.body.purchase_key,
    })
    await Terminals.put(tx, id, record)
  })
}

/** With no release signed, the deadline alone decides, and the service need not be asked. */
export async function recordRefund(tx: Transaction, id: string, serviceRefunded = false): Promise<void> {
  const facts = ({ deadline }: { deadline: number }) => ({ now: tx.now, deadline, serviceRefunded })
  await step(tx, Escrows, id, { event: 'REFUND', facts })
  const { state } = await tx.get(reservations, { reservation_id: id })
  if (state === 'open' || state === 'slot_reserved') await withdraw(tx, id, 'withdrawn')
}
