// Answers a bid: reserves the buyer's budget and the seller's collateral, and signs the ask.
import type { Principal } from '../../machines/decisions/authority.js'
import type { Listing } from '../../machines/decisions/listing.js'
import { reserve } from '../../machines/decisions/purchase.js'
import { Ask, Bid, ReservationReceipt } from '../../spec/artifacts/bid.js'
import { after, ReservationId } from '../../spec/brands.js'
import { digestOf, firstDifference } from '../../spec/canonical.js'
import { money } from '../../spec/figures.js'
import { listingId, purchaseRequestId, reservationId } from '../../spec/ids.js'
import { MAX_ASK_SECS } from '../../spec/limits/venue.js'
import { CURRENCY, usd } from '../../spec/market.js'
import type { BidSubmission, PurchaseRequest, Quote } from '../../spec/messages/purchase.js'
import { abort, ensure, must } from '../../spec/result.js'
import { admissions, findings, principals, reservations } from '../../store/venue/tables/index.js'
import { sign, signToken, verify } from '../signing/envelope.js'
import { Quotes } from '../venue/documents.js'
import { gate } from '../venue/policy.js'
import { asSeller } from '../venue/principals.js'
import { withinMonthlyBudget } from '../venue/quotas.js'
import { counted } from '../venue/storage.js'
import type { Scope, Venue } from '../venue/venue.js'
import { bidFor, grantFor } from './handshake.js'
import { papersFor } from './papers.js'
import { poolAccount } from './pools.js'

export interface Quoted {
  readonly id: ReservationId
  readonly listing: Listing
  readonly quote: Quote
}

/** For a buyer that signs its own bid. */
export async function placeBid(
  venue: Venue,
  buyer: Principal,
  { request, bid }: BidSubmission,
): Promise<Quote> {
  checkBid(buyer, { request, bid })
  // An ask that is left to expire costs nothing, so a stranger's count as its storage.
  const owner = buyer.joined ? buyer.principal_id : undefined
  const quoting = (scope: Scope) => counted(scope, owner, () => quote(scope, buyer, request, () => bid))
  return (await venue.writeFor(buyer, quoting)).quote
}

export function checkBid(buyer: Principal, { request, bid }: BidSubmission): void {
  const body = must(verify(Bid, bid, buyer.public_key))
  const differing = firstDifference(bidFor(request, buyer, body.issuedAt), body)
  ensure(!differing, 'bid_mismatch', `the bid's ${differing} is not that of this buyer and request`)
}

/** Checks that a request can buy this listing, and gives the account that would pay. */
export async function payerFor(
  scope: Scope,
  buyer: Principal,
  request: PurchaseRequest,
  listing: Listing,
): Promise<string> {
  const payer =
    request.poolId === undefined ? buyer.principal_id : await poolAccount(scope, request.poolId, buyer)
  const { units, currency } = request.maxPrice
  const affords = currency === CURRENCY && units >= listing.price_units
  ensure(
    affords,
    'bid_too_low',
    `the price is ${money(listing.price_units)}, and the ceiling is ${money(units, currency)}`,
  )
  return payer
}

export async function quote(
  scope: Scope,
  buyer: Principal,
  request: PurchaseRequest,
  bidOf: () => Bid,
): Promise<Quoted> {
  const { tx, now } = scope
  const id = reservationId(buyer.public_key, request.requestId)
  const earlier = await tx.find(reservations, { reservation_id: id })
  if (request.requestId !== purchaseRequestId(request)) {
    ensure(!earlier, 'conflict', 'this requestId is bound to another request')
    abort('id_mismatch', 'requestId is not the digest of the request')
  }
  const listing = await listingOf(scope, request.findingId)
  if (earlier) return { id, listing, quote: await Quotes.get(tx, id) }

  checkPayer(request, buyer)
  const papers = papersFor(buyer)
  const releaseWindow = await papers.checkRequest(scope, request)
  const bid = bidOf()
  const expires_at = after(now, Math.min(bid.body.windowSeconds, MAX_ASK_SECS))
  const payer = await payerFor(scope, buyer, request, listing)
  const order = {
    reservation_id: id,
    request_id: request.requestId,
    finding_id: listing.finding_id,
    buyer: buyer.principal_id,
    payer,
    escrow_service: buyer.escrow_service,
    expires_at,
    releaseWindow,
  }
  await withinMonthlyBudget(scope, () => tx.decide(reserve, order))
  await gate(scope, 'purchase', id)
  const quoted = {
    request,
    bid,
    ...(await papers.forQuote(scope, id)),
    ...(await signAsk(scope, listing, id, { request, bid }, expires_at)),
  }
  Quotes.add(tx, id, quoted)
  return { id, listing, quote: quoted }
}

export async function listingOf({ tx }: Scope, finding_id: string): Promise<Listing> {
  const listing = await tx.find(admissions, { finding_id })
  if (listing) return listing
  ensure(await tx.find(findings, { finding_id }), 'not_found', `no finding is ${finding_id}`)
  return abort('not_for_sale', 'the finding is published, and not admitted')
}

export function checkPayer({ payer, railMode }: PurchaseRequest, buyer: Principal): void {
  ensure(payer, 'payer_required', 'the request names no payer')
  ensure(payer === buyer.public_key, 'payer_mismatch', `the payer is not the key of ${buyer.principal_id}`)
  const isReversible = railMode === undefined || railMode === 'ReversibleHold'
  ensure(isReversible, 'rail_mode_refused', `${railMode} cannot be released if the delivery does not match`)
}

async function signAsk(
  { tx, now, keys }: Scope,
  listing: Listing,
  id: string,
  { request, bid }: BidSubmission,
  expiresAt: number,
): Promise<Pick<Quote, 'ask' | 'reservation'>> {
  const seller = keys.custodial(asSeller(await tx.get(principals, { principal_id: listing.seller })))
  const price = usd(listing.price_units)
  const parties = { agentId: bid.body.agentId, listingId: listingId(listing.finding_id) }
  const grants = [grantFor(request, listing.payload_sha256, price)]
  const token = {
    id: `grant-${id}`,
    subject: parties.agentId,
    scope: { grants },
    issued_at: now,
    expires_at: expiresAt,
  }
  const offer = { bidDigest: digestOf(bid.body), quotedPrice: price, tokenOffer: signToken(token, seller) }
  const ask = sign(Ask, { issuedAt: now, expiresAt, ...parties, ...offer }, seller)
  const reserved = { receiptId: id, askDigest: digestOf(ask.body), reservedAmount: price, ...parties }
  return { ask, reservation: sign(ReservationReceipt, reserved, keys.signerByKey(listing.purchase_signer)) }
}
