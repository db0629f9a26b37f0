// Bid, ask, reserve, accept. `bidDigest` and `askDigest` hash a body, not its envelope.
import { closed } from '../codec.js'
import { Key } from '../key.js'
import { Destination, Hash, line, Positive, PositiveMoney, Whole } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { CAMEL_WINDOW, CAMEL_WINDOW_RULE } from './common.js'
import { Token } from './token.js'

const Name = line(512)
const PARTIES = { agentId: Name, listingId: Name }

export const Bid = artifact({
  schema: 'chio.marketplace.bid-request.v1',
  members: {
    ...PARTIES,
    maxPricePerCall: PositiveMoney,
    windowSeconds: Positive,
    issuedAt: Whole,
    requestedScope: closed(
      { serverId: Name, toolName: Name, capabilityScopePrefix: Name },
      { maxInvocations: Positive },
    ),
  },
  optional: { payoutDestination: Destination, nonce: Name, poolId: Name },
})
export type Bid = Envelope<BodyOf<typeof Bid>>

export const Ask = artifact({
  schema: 'chio.marketplace.ask-response.v1',
  members: { ...PARTIES, bidDigest: Hash, quotedPrice: PositiveMoney, tokenOffer: Token, ...CAMEL_WINDOW },
  rules: CAMEL_WINDOW_RULE,
  signer: (body) => body.tokenOffer.issuer,
})
export type Ask = Envelope<BodyOf<typeof Ask>>

export const ReservationReceipt = artifact({
  schema: 'chio.marketplace.reservation-receipt.v1',
  members: { ...PARTIES, receiptId: Name, askDigest: Hash, reservedAmount: PositiveMoney },
})
export type ReservationReceipt = Envelope<BodyOf<typeof ReservationReceipt>>

export const AcceptedBid = artifact({
  schema: 'chio.marketplace.accepted-bid.v1',
  members: {
    ...PARTIES,
    bidDigest: Hash,
    askDigest: Hash,
    bidReceiptId: Name,
    quotedPrice: PositiveMoney,
    acceptedAt: Whole,
    tokenId: Name,
    tokenSubject: Key,
    tokenExpiresAt: Whole,
  },
  signer: (body) => body.tokenSubject,
})
export type AcceptedBid = Envelope<BodyOf<typeof AcceptedBid>>
