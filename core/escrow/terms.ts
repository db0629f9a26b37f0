// The terms of a purchase's escrow. Buyer and venue each derive them, so neither takes the other's word.
import type { AcceptedBid } from '../../spec/artifacts/bid.js'
import type { EscrowTerms, SettlementProfile } from '../../spec/artifacts/escrow.js'
import type { Settlement } from '../../spec/artifacts/token.js'
import { digestOf } from '../../spec/canonical.js'
import type { Quote } from '../../spec/messages/purchase.js'
import { ensure } from '../../spec/result.js'

export const selectorOf = (profile: SettlementProfile): Settlement => ({
  mode: 'cross_org_escrow',
  settlement_profile_sha256: digestOf(profile),
})

export function termsOf(profile: SettlementProfile, quote: Quote, acceptedBid: AcceptedBid): EscrowTerms {
  const { mediator, beneficiary, release_window_secs } = profile.body
  const { listingId, tokenOffer, quotedPrice, expiresAt } = quote.ask.body
  ensure(quote.backing, 'mediator_backing_short', 'the quote reserves no mediator backing')
  return {
    reservation_id: quote.reservation.body.receiptId,
    finding_id: quote.request.findingId,
    listing_id: listingId,
    capability_id: tokenOffer.id,
    purchase_context_sha256: digestOf(quote),
    accepted_bid_envelope_sha256: digestOf(acceptedBid),
    settlement_profile_sha256: digestOf(profile),
    mediator_backing_sha256: digestOf(quote.backing),
    depositor: quote.bid.signerKey,
    beneficiary,
    mediator,
    amount: quotedPrice,
    deadline: expiresAt + release_window_secs,
  }
}
