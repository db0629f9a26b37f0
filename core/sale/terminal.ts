// Ends an accepted purchase: one charge and a purchase record, or none and a failed-delivery terminal.
import type { Principal } from '../../machines/decisions/authority.js'
import type { Listing } from '../../machines/decisions/listing.js'
import { deliver } from '../../machines/decisions/purchase.js'
import { type AcceptedBid, Bid } from '../../spec/artifacts/bid.js'
import { Reveal } from '../../spec/artifacts/finding.js'
import { FailedDelivery, PurchaseRecord } from '../../spec/artifacts/purchase.js'
import type { DeliveryContract, FindingDelivery, Receipt } from '../../spec/artifacts/receipt.js'
import { digestOf, hashParts } from '../../spec/canonical.js'
import { listingId, paymentOperationId, purchaseIntentId, purchaseKey } from '../../spec/ids.js'
import { CURRENCY, READ_TOOL, usd } from '../../spec/market.js'
import type { Output, PurchaseResult, Terminal } from '../../spec/messages/purchase.js'
import { ensure } from '../../spec/result.js'
import { stored } from '../../store/venue/documents.js'
import { reservations } from '../../store/venue/tables/index.js'
import { signRelease } from '../escrow/purchase.js'
import { checkpointRef } from '../receipts/inclusion.js'
import { logReceipt, logTogether, receiptById } from '../receipts/log.js'
import { sign } from '../signing/envelope.js'
import { Terminals } from '../venue/documents.js'
import type { Scope } from '../venue/venue.js'
import { isRecord } from '../verify/purchase.js'
import type { Delivery } from './delivery.js'
import { receiptFor } from './evidence.js'
import { papersFor } from './papers.js'
import type { Quoted } from './quote.js'

export interface Accepted extends Quoted {
  readonly buyer: Principal
  /** After a trial, the bid with which the buyer asked for it. */
  readonly acceptedBid: AcceptedBid | Bid
}

/** A matching delivery that is neither charged nor handed over until its escrow is released. */
export interface Matched {
  readonly matched: Quoted
}

export async function captureOrRelease(
  scope: Scope,
  sale: Accepted,
  delivery: Delivery,
): Promise<PurchaseResult | Matched> {
  const bound = bindingsOf(sale)
  const receipt = deliveryReceipt(scope, sale, bound, delivery)
  const common = {
    buyer: sale.buyer.public_key,
    seller_backing_envelope_sha256: sale.listing.backing_sha256,
    recorded_at: scope.now,
    ...bound,
  }
  const { tx } = scope
  const { digest, mediaType } = delivery
  const key = purchaseKey(bound.accepted_bid_envelope_sha256, bound.authoritative_payment_operation_id)
  await tx.decide(deliver, { reservation_id: sale.id, digest, mediaType, purchaseKey: key })
  const { state } = await tx.get(reservations, { reservation_id: sale.id })
  if (delivery.kind !== 'matched') {
    if (state !== 'released')
      throw new Error(`a purchase is ${state} after the delivery was judged ${delivery.kind}`)
    return signDenial(scope, sale, { common, receipt })
  }
  ensure(state !== 'released', 'escrow_expired', 'the payment can no longer be taken for this delivery')
  const record = signRecord(scope, sale, { common, receipt })
  if (state !== 'consumed') {
    await signRelease(scope, sale.id, { log: sale.listing.log_signer, receipt, record })
    return { matched: sale }
  }
  await logReceipt(tx, sale.listing.log_signer, receipt)
  Terminals.add(tx, sale.id, record)
  return resultFor(sale, receipt, allowed(record, outputOf(delivery.reveal)))
}

interface Ending {
  /** The members that both terminals have. */
  readonly common: Pick<
    PurchaseRecord['body'],
    keyof Bindings | 'buyer' | 'seller_backing_envelope_sha256' | 'recorded_at'
  >
  readonly receipt: Receipt
}

function signRecord(
  { keys }: Scope,
  { id, listing, buyer }: Accepted,
  { common, receipt }: Ending,
): PurchaseRecord {
  const price = usd(listing.price_units)
  const paid = {
    payer: buyer.public_key,
    accepted_price: price,
    realized_spend: price,
    payment_reference: `${papersFor(buyer).reference}:${id}`,
    encumbrance_id: id,
    payout_destination: buyer.payout_destination,
    delivery_receipt_id: receipt.id,
    ...common,
  }
  return sign(PurchaseRecord, paid, keys.signerByKey(listing.purchase_signer))
}

async function signDenial(
  scope: Scope,
  sale: Accepted,
  { common, receipt }: Ending,
): Promise<PurchaseResult> {
  const { tx, keys } = scope
  const { id, listing } = sale
  const checkpoint = await logTogether(scope, listing.log_signer, [receipt])
  const denial = {
    reservation_id: id,
    hold_attempt_reference: `hold:${id}`,
    deny_receipt_id: receipt.id,
    deny_receipt_sha256: digestOf(receipt),
    deny_checkpoint_ref: checkpointRef(checkpoint),
    deny_checkpoint_sha256: digestOf(checkpoint.body),
    release_terminal: 'released',
    realized_spend_units: 0,
    payout_eligible: false,
    currency: CURRENCY,
  } as const
  const failed = sign(FailedDelivery, { ...common, ...denial }, keys.signerByKey(listing.denial_signer))
  await Terminals.put(tx, id, failed)
  return resultFor(sale, receipt, denied(failed))
}

/** The result that a purchase has had, byte for byte, if it has one. */
export async function storedResult(scope: Scope, sale: Quoted): Promise<PurchaseResult | undefined> {
  const terminal = await Terminals.find(scope.tx, sale.id)
  if (!terminal) return undefined
  const receipt = await receiptById(scope.tx, receiptIdOf(terminal))
  const ending = isRecord(terminal)
    ? allowed(terminal, await heldOutput(scope, sale.listing))
    : denied(terminal)
  return resultFor(sale, receipt, ending)
}

export const receiptIdOf = (terminal: Terminal): string =>
  isRecord(terminal) ? terminal.body.delivery_receipt_id : terminal.body.deny_receipt_id

export async function heldReveal({ tx, vault }: Scope, { payload_sha256 }: Listing): Promise<Reveal> {
  return stored(Reveal, (await vault.get(tx, payload_sha256)).toString(), 'the payload')
}

export const heldOutput = async (scope: Scope, listing: Listing): Promise<Output> =>
  outputOf(await heldReveal(scope, listing))

const outputOf = ({ media_type, payload_b64 }: Reveal): Output => ({
  mediaType: media_type,
  payloadB64: payload_b64,
})

const allowed = (purchaseRecord: PurchaseRecord, output: Output) =>
  ({
    verdict: 'allow',
    settlement: 'captured',
    realizedSpend: purchaseRecord.body.realized_spend,
    purchaseRecord,
    output,
  }) as const

const denied = (failedDelivery: FailedDelivery) =>
  ({ verdict: 'deny', settlement: 'released', realizedSpend: usd(0), failedDelivery }) as const

const resultFor = (
  { id, listing, quote }: Quoted,
  deliveryReceipt: Receipt,
  ending: ReturnType<typeof allowed | typeof denied>,
): PurchaseResult => ({
  schema: 'chio.finding.purchase-result.v1',
  requestId: quote.request.requestId,
  findingId: listing.finding_id,
  payer: quote.bid.signerKey,
  payerKey: quote.bid.signerKey,
  reservationId: id,
  purchaseIntentId: purchaseIntentId(id),
  authoritativePaymentOperationId: paymentOperationId(id),
  acceptedPrice: usd(listing.price_units),
  deliveryReceipt,
  ...ending,
})

type Bindings = ReturnType<typeof bindingsOf>

const bindingsOf = ({ id, listing, acceptedBid }: Accepted) => ({
  finding_id: listing.finding_id,
  listing_id: listingId(listing.finding_id),
  accepted_bid_envelope_sha256: digestOf(acceptedBid),
  venue_admission_envelope_sha256: listing.envelope_sha256,
  purchase_intent_id: purchaseIntentId(id),
  authoritative_payment_operation_id: paymentOperationId(id),
})

function deliveryReceipt(scope: Scope, sale: Accepted, bound: Bindings, delivery: Delivery): Receipt {
  const { id, listing, quote } = sale
  const { kind } = delivery
  const isCommitted = kind !== 'digest_mismatch' && kind !== 'provider_unavailable'
  const result = isCommitted ? 'matched' : 'mismatched'
  // What was wrongly delivered may be someone's secret, so its digest is only committed to.
  const observed = isCommitted
    ? listing.payload_sha256
    : hashParts('chio.finding.redacted-output.v1', scope.nonce(), delivery.digest ?? '')
  const delivery_contract: DeliveryContract = {
    schema: 'chio.delivery-contract.v1',
    expected_digest: listing.payload_sha256,
    observed_digest: observed,
    result,
  }
  const finding_delivery: FindingDelivery = {
    schema: 'chio.finding.delivery.v1',
    ...bound,
    reservation_id: id,
    transform_profile: 'identity',
    settlement_mode: quote.request.settlement?.mode ?? 'local_reversible_hold',
    digest_check: result,
    media_type_check:
      kind === 'matched' ? 'matched' : kind === 'media_type_mismatch' ? 'mismatched' : 'not_evaluated',
  }
  return receiptFor(scope, scope.keys.signerByKey(listing.delivery_signer), {
    tool: READ_TOOL,
    capabilityId: quote.ask.body.tokenOffer.id,
    parameters: { finding_id: listing.finding_id },
    contentSha256: observed,
    decision:
      kind === 'matched'
        ? { verdict: 'allow' }
        : { verdict: 'deny', reason: kind, guard: 'finding-delivery' },
    // Nothing came from a provider that did not answer, so the receipt says nothing of the seller.
    metadata:
      kind === 'provider_unavailable' ? { delivery_contract } : { delivery_contract, finding_delivery },
  })
}
