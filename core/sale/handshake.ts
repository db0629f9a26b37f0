// The buyer's half of bid, ask and accept. The buyer runs it, or the venue does for a buyer whose key it holds.
import type { DraftOf } from '../../spec/artifacts/artifact.js'
import { type AcceptedBid, Ask, type Bid, ReservationReceipt } from '../../spec/artifacts/bid.js'
import type { Grant } from '../../spec/artifacts/token.js'
import { canonical, digestOf } from '../../spec/canonical.js'
import { listingId } from '../../spec/ids.js'
import { HOUR_SECS } from '../../spec/limits/units.js'
import { READ_TOOL, SERVER_ID } from '../../spec/market.js'
import type { PurchaseRequest, Quote } from '../../spec/messages/purchase.js'
import type { Bundle } from '../../spec/proof.js'
import { type Demand, demanding, must } from '../../spec/result.js'
import type { Money } from '../../spec/scalars.js'
import { verify, verifyToken } from '../signing/envelope.js'
import type { Payee } from './authorization.js'

export const bidFor = (request: PurchaseRequest, buyer: Payee, issuedAt: number): DraftOf<typeof Bid> => ({
  agentId: buyer.public_key,
  listingId: listingId(request.findingId),
  maxPricePerCall: request.maxPrice,
  windowSeconds: request.deadlineSecs ?? HOUR_SECS,
  issuedAt,
  requestedScope: {
    serverId: SERVER_ID,
    toolName: READ_TOOL,
    capabilityScopePrefix: `finding:${request.findingId}`,
    maxInvocations: 1,
  },
  payoutDestination: buyer.payout_destination,
  nonce: request.requestId,
  poolId: request.poolId,
})

/** One invocation, one output digest and one purchase marker. */
export function grantFor(
  { findingId, settlement }: PurchaseRequest,
  payloadSha256: string,
  price: Money,
): Grant {
  const marker = {
    finding_id: findingId,
    listing_id: listingId(findingId),
    settlement: settlement ?? ({ mode: 'local_reversible_hold' } as const),
  }
  return {
    server_id: SERVER_ID,
    tool_name: READ_TOOL,
    operations: ['invoke'],
    constraints: [
      { type: 'output_digest_sha256', value: payloadSha256 },
      { type: 'require_finding_purchase', value: marker },
    ],
    max_invocations: 1,
    max_cost_per_invocation: price,
    max_total_cost: price,
  }
}

export function acceptanceFor({ ask, reservation }: Quote, acceptedAt: number): DraftOf<typeof AcceptedBid> {
  const { listingId, agentId, bidDigest, quotedPrice, tokenOffer: token } = ask.body
  const { askDigest, receiptId } = reservation.body
  const offered = { tokenId: token.id, tokenSubject: token.subject, tokenExpiresAt: token.expires_at }
  return {
    listingId,
    agentId,
    bidDigest,
    askDigest,
    bidReceiptId: receiptId,
    quotedPrice,
    acceptedAt,
    ...offered,
  }
}

/** What a buyer checks before it accepts: the seller's ask is for this bid, at the advertised price. */
export function checkQuote(
  bundle: Bundle,
  { request, bid, ask, reservation }: Quote,
  buyerKey: string,
): void {
  const asked = must(verify(Ask, ask, bundle.sellerAuthorization.body.seller))
  const reserved = must(verify(ReservationReceipt, reservation, bundle.admission.body.purchase_authority.key))
  const token = must(verifyToken(asked.tokenOffer, ask.signerKey))
  const price = bundle.listing.pricing.body.pricePerCall
  const grant = grantFor(request, bundle.finding.payload_sha256, price)
  const demand: Demand = demanding('acceptance_mismatch')
  demand(asked.bidDigest === digestOf(bid.body) && token.subject === buyerKey, 'the ask answers another bid')
  demand(canonical(asked.quotedPrice) === canonical(price), 'the quote is not the advertised price')
  demand(
    canonical(token.scope.grants) === canonical([grant]),
    'the grant is not for one read of this finding',
  )
  demand(reserved.askDigest === digestOf(asked), 'the reservation is for another ask')
}
