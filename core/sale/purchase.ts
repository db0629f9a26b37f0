// A purchase arrives as one request, or as a bid and an acceptance. Both take the same steps: reserve, hold the
// price, deliver, and then capture or release.
import type { Principal } from '../../machines/decisions/authority.js'
import { accept, cancel, standingPurchase } from '../../machines/decisions/purchase.js'
import { AcceptedBid, Bid } from '../../spec/artifacts/bid.js'
import type { EscrowWitness } from '../../spec/artifacts/escrow.js'
import { canonical, firstDifference } from '../../spec/canonical.js'
import { purchaseRequestId, reservationId } from '../../spec/ids.js'
import { MAX_PROVIDER_SECS } from '../../spec/limits/venue.js'
import { CURRENCY } from '../../spec/market.js'
import type * as message from '../../spec/messages/purchase.js'
import { catalogue } from '../../spec/refusals/index.js'
import { abort, attempt, ensure, isRefused, must, type Refusal } from '../../spec/result.js'
import { admissions, principals, reservations } from '../../store/venue/tables/index.js'
import { isMatched, presentRelease } from '../escrow/purchase.js'
import { sign, signToken, verify } from '../signing/envelope.js'
import { certificatesFor } from '../venue/authority.js'
import { Acceptances, Quotes, Terminals } from '../venue/documents.js'
import type { Scope, Venue } from '../venue/venue.js'
import { judgeDelivery } from './delivery.js'
import { acceptanceFor, bidFor } from './handshake.js'
import { papersFor } from './papers.js'
import { quote, type Quoted } from './quote.js'
import { readsOfPurchase } from './reads.js'
import { type Accepted, captureOrRelease, heldReveal, type Matched, storedResult } from './terminal.js'

/** The venue signs for the buyer, so a payload that it holds is sold in one transaction. */
export async function purchase(
  venue: Venue,
  buyer: Principal,
  request: message.PurchaseRequest,
): Promise<message.PurchaseResult> {
  const work = async (scope: Scope): Promise<Progress> => {
    const signer = scope.keys.custodial(buyer)
    // A nonce asks for a fresh purchase.
    const again = request.nonce === undefined && (await deliveredAgain(scope, buyer, request))
    if (again) return again
    const quoted = await quote(scope, buyer, request, () =>
      sign(Bid, bidFor(request, buyer, scope.now), signer),
    )
    return holdPrice(scope, buyer, quoted, () =>
      sign(AcceptedBid, acceptanceFor(quoted.quote, scope.now), signer),
    )
  }
  return callOutside(venue, await venue.writeFor(buyer, work, readsOfPurchase(buyer, request)))
}

/**
 * A request that differs from a paid one, such as in its ceiling, gets that one's result. No signature in a result
 * covers the request's id, so it can echo the new one.
 */
async function deliveredAgain(
  scope: Scope,
  buyer: Principal,
  request: message.PurchaseRequest,
): Promise<message.PurchaseResult | undefined> {
  const { requestId, findingId: finding_id, maxPrice } = request
  const paid = await scope.tx.look(standingPurchase, { buyer: buyer.principal_id, finding_id })
  if (paid?.state !== 'consumed' || paid.request_id === requestId) return undefined
  const isSound = requestId === purchaseRequestId(request) && request.payer === buyer.public_key
  if (!isSound || maxPrice.currency !== CURRENCY || maxPrice.units < paid.price_units) return undefined
  return { ...(await resultOf(scope, await quotedTo(scope, buyer, paid.request_id))), requestId }
}

/** The buyer has signed its own acceptance of an earlier quote. */
export async function acceptAsk(
  venue: Venue,
  buyer: Principal,
  findingId: string,
  { requestId, acceptedBid, witness }: message.Acceptance,
): Promise<message.PurchaseResult> {
  const body = must(verify(AcceptedBid, acceptedBid, buyer.public_key))
  const quoted = await venue.read((scope) => quotedTo(scope, buyer, requestId))
  ensure(quoted.listing.finding_id === findingId, 'path_mismatch', 'the request is for another finding')
  const differing = firstDifference(acceptanceFor(quoted.quote, body.acceptedAt), body)
  ensure(!differing, 'acceptance_mismatch', `the acceptance's ${differing} is not the ask's`)
  const held = await attempt(() =>
    venue.writeFor(buyer, (scope) => holdPrice(scope, buyer, quoted, () => acceptedBid, witness)),
  )
  if (isRefused(held) && endsTheAsk(held.left))
    await venue.write(({ tx }) => tx.decide(cancel, { reservation_id: quoted.id }))
  return callOutside(venue, must(held))
}

export function lookUp(venue: Venue, buyer: Principal, requestId: string): Promise<message.PurchaseLookup> {
  return venue.read(async (scope) => {
    const { id, quote } = await quotedTo(scope, buyer, requestId)
    const { state, finding_id } = await scope.tx.get(reservations, { reservation_id: id })
    const acceptedBid = await Acceptances.find(scope.tx, id)
    const terminal = await Terminals.find(scope.tx, id)
    return { requestId, findingId: finding_id, state, quote, acceptedBid, terminal }
  })
}

export async function quotedTo({ tx }: Scope, buyer: Principal, requestId: string): Promise<Quoted> {
  const id = reservationId(buyer.public_key, requestId)
  const quote =
    (await Quotes.find(tx, id)) ?? abort('not_found', `${buyer.principal_id} has no purchase ${requestId}`)
  return { id, quote, listing: await tx.get(admissions, { finding_id: quote.request.findingId }) }
}

interface ProviderSale extends Accepted {
  readonly url: string
  readonly call: message.ProviderCall
}

/** How far one transaction has taken a purchase. */
type Progress = message.PurchaseResult | ProviderSale | Matched

/** Makes the calls that no transaction may: to the seller's provider, and then to the escrow service. */
async function callOutside(venue: Venue, progress: Progress): Promise<message.PurchaseResult> {
  const delivered = 'call' in progress ? await callProvider(venue, progress) : progress
  if ('verdict' in delivered) return delivered
  await presentRelease(venue, delivered.matched.id)
  return venue.read((scope) => resultOf(scope, delivered.matched))
}

/** Takes a quoted purchase as far as one transaction can. */
async function holdPrice(
  scope: Scope,
  buyer: Principal,
  quoted: Quoted,
  acceptanceOf: () => AcceptedBid,
  witness?: EscrowWitness,
): Promise<Progress> {
  const { tx, now } = scope
  const { id, listing } = quoted
  const { state, updated_at } = await tx.get(reservations, { reservation_id: id })
  if (state === 'slot_reserved') {
    if (await isMatched(tx, id)) return { matched: quoted }
    // The first request is with the provider, unless a crash lost it.
    ensure(now > updated_at + MAX_PROVIDER_SECS + 1, 'purchase_pending', 'the delivery is under way')
    return providerSale(scope, { ...quoted, buyer, acceptedBid: await Acceptances.get(tx, id) })
  }
  if (state !== 'open') return resultOf(scope, quoted)

  const sale = { buyer, acceptedBid: acceptanceOf(), ...quoted }
  await tx.decide(accept, {
    reservation_id: id,
    witness: await papersFor(buyer).readWitness(scope, sale, witness),
  })
  Acceptances.add(tx, id, sale.acceptedBid)
  if (listing.by_provider) return providerSale(scope, sale)
  return deliverHeld(scope, sale)
}

/** Buys at once, on a bid that the buyer signed when it asked for a trial. */
export async function purchaseAfterTrial(
  scope: Scope,
  buyer: Principal,
  { request, bid }: message.BidSubmission,
): Promise<Progress> {
  const quoted = await quote(scope, buyer, request, () => bid)
  await scope.tx.decide(accept, { reservation_id: quoted.id })
  return deliverHeld(scope, { ...quoted, buyer, acceptedBid: bid })
}

/** The vault has checked the digest. A fault there is the venue's, so it refuses and signs no denial. */
async function deliverHeld(scope: Scope, sale: Accepted): Promise<message.PurchaseResult | Matched> {
  const reveal = await heldReveal(scope, sale.listing)
  const delivered = { digest: sale.listing.payload_sha256, mediaType: reveal.media_type }
  return captureOrRelease(scope, sale, { kind: 'matched', reveal, ...delivered })
}

const resultOf = async (scope: Scope, quoted: Quoted): Promise<message.PurchaseResult> =>
  (await storedResult(scope, quoted)) ??
  abort('ask_expired', 'this request ended with no delivery and no charge')

async function providerSale(scope: Scope, sale: Accepted): Promise<ProviderSale> {
  const { provider_url: url } = await scope.tx.get(principals, { principal_id: sale.listing.seller })
  ensure(url, 'provider_unregistered', `${sale.listing.seller} has no provider URL`)
  const signer = scope.keys.signerByKey(sale.listing.delivery_signer)
  const { id, subject, scope: grants } = sale.quote.ask.body.tokenOffer
  const window = { issued_at: scope.now, expires_at: scope.now + MAX_PROVIDER_SECS }
  const grant = signToken({ id, subject, scope: grants, ...window }, signer)
  return { ...sale, url, call: { grant, certificates: await certificatesFor(scope, [signer.key]) } }
}

async function callProvider(venue: Venue, sale: ProviderSale): Promise<message.PurchaseResult | Matched> {
  const delivery = judgeDelivery(sale.listing, await venue.ports.provider(sale.url, sale.call))
  return venue.write(async (scope) => {
    const { state } = await scope.tx.get(reservations, { reservation_id: sale.id })
    if (state !== 'slot_reserved') return resultOf(scope, sale)
    if (await isMatched(scope.tx, sale.id)) return { matched: sale }
    // A paid buyer can ask again, whatever becomes of the provider.
    if (delivery.kind === 'matched') await scope.vault.put(scope.tx, canonical(delivery.reveal))
    return captureOrRelease(scope, sale, delivery)
  })
}

/** After a refused escrow witness the reservation is kept, since the buyer can retry with a corrected one. */
const endsTheAsk = ({ code }: Refusal): boolean =>
  !catalogue[code].retry && catalogue[code].stage !== 'escrow'
