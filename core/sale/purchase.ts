// Two doors onto one pipeline: reserve, accept, hold, deliver, check, and capture or release.
import { AcceptedBid, Bid } from '../../spec/artifacts/bid.js'
import type { EscrowWitness } from '../../spec/artifacts/escrow.js'
import { canonical, firstDifference } from '../../spec/canonical.js'
import { reservationId } from '../../spec/ids.js'
import { MAX_PROVIDER_SECS } from '../../spec/limits/venue.js'
import type * as message from '../../spec/messages/purchase.js'
import { catalogue } from '../../spec/refusals/index.js'
import { abort, attempt, ensure, isRefused, must, type Refusal } from '../../spec/result.js'
import { accept, withdraw } from '../../store/venue/purchases.js'
import { admissions, principals, reservations } from '../../store/venue/tables/index.js'
import { admitWitness, isMatched, settle } from '../escrow/purchase.js'
import type { Principal } from '../operator/principals.js'
import { seal, sealToken, verify } from '../signing/envelope.js'
import { certificatesFor } from '../venue/authority.js'
import { Acceptances, Quotes, Terminals } from '../venue/documents.js'
import type { Scope, Venue } from '../venue/venue.js'
import { judgeDelivery } from './delivery.js'
import { acceptanceFor, bidFor } from './handshake.js'
import { quote, type Quoted } from './quote.js'
import { type Accepted, conclude, heldReveal, type Matched, storedResult } from './terminal.js'

/** The venue signs for the buyer, so a payload that it holds is sold in one transaction. */
export async function purchase(
  venue: Venue,
  buyer: Principal,
  request: message.PurchaseRequest,
): Promise<message.PurchaseResult> {
  const taken = await venue.write(async (scope) => {
    const signer = scope.keys.custodial(buyer)
    const quoted = await quote(scope, buyer, request, () =>
      seal(Bid, bidFor(request, buyer, scope.now), signer),
    )
    return take(scope, buyer, quoted, () => seal(AcceptedBid, acceptanceFor(quoted.quote, scope.now), signer))
  })
  return finish(venue, taken)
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
  ensure(!witness || buyer.escrow_service, 'witness_unexpected', 'a local purchase takes no escrow witness')
  const taken = await attempt(() =>
    venue.write(async (scope) => {
      const listing = await scope.tx.get(admissions, { finding_id: findingId })
      return take(scope, buyer, { ...quoted, listing }, () => acceptedBid, witness)
    }),
  )
  if (isRefused(taken) && isHopeless(taken.left)) await giveUp(venue, quoted.id)
  return finish(venue, must(taken))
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

async function quotedTo({ tx }: Scope, buyer: Principal, requestId: string): Promise<Quoted> {
  const id = reservationId(buyer.public_key, requestId)
  const quote =
    (await Quotes.find(tx, id)) ?? abort('not_found', `${buyer.principal_id} has no purchase ${requestId}`)
  return { id, quote, listing: await tx.get(admissions, { finding_id: quote.request.findingId }) }
}

interface ProviderSale extends Accepted {
  readonly url: string
  readonly call: message.ProviderCall
}

type Taken = message.PurchaseResult | ProviderSale | Matched

/** Makes the calls that no transaction may: to the seller's provider, and then to the escrow service. */
async function finish(venue: Venue, taken: Taken): Promise<message.PurchaseResult> {
  const delivered = 'call' in taken ? await callProvider(venue, taken) : taken
  if ('verdict' in delivered) return delivered
  await settle(venue, delivered.matched.id)
  return venue.read((scope) => finished(scope, delivered.matched))
}

/** Takes a quoted purchase as far as one transaction can. */
async function take(
  scope: Scope,
  buyer: Principal,
  quoted: Quoted,
  sign: () => AcceptedBid,
  witness?: EscrowWitness,
): Promise<Taken> {
  const { tx, now } = scope
  const { id, listing } = quoted
  const { state, updated_at } = await tx.get(reservations, { reservation_id: id })
  if (state === 'slot_reserved') {
    if (buyer.escrow_service && (await isMatched(tx, id))) return { matched: quoted }
    // The first request is with the provider, unless a crash lost it.
    ensure(now > updated_at + MAX_PROVIDER_SECS + 1, 'purchase_pending', 'the delivery is under way')
    return providerSale(scope, { ...quoted, buyer, acceptedBid: await Acceptances.get(tx, id) })
  }
  if (state !== 'open') return finished(scope, quoted)

  const sale = { ...quoted, buyer, acceptedBid: sign() }
  if (buyer.escrow_service) await admitWitness(scope, sale, witness)
  await accept(tx, listing, id)
  await Acceptances.put(tx, id, sale.acceptedBid)
  if (listing.by_provider) return providerSale(scope, sale)
  // The vault has checked the digest. A fault there is the venue's, so it refuses and signs no denial.
  return conclude(scope, sale, { kind: 'matched', reveal: await heldReveal(scope, listing) })
}

const finished = async (scope: Scope, quoted: Quoted): Promise<message.PurchaseResult> =>
  (await storedResult(scope, quoted)) ??
  abort('ask_expired', 'this request ended with no delivery and no charge')

async function providerSale(scope: Scope, sale: Accepted): Promise<ProviderSale> {
  const { provider_url: url } = await scope.tx.get(principals, { principal_id: sale.listing.seller })
  ensure(url, 'provider_unregistered', `${sale.listing.seller} has no provider URL`)
  const signer = scope.keys.signerByKey(sale.listing.delivery_signer)
  const { id, subject, scope: grants } = sale.quote.ask.body.tokenOffer
  const window = { issued_at: scope.now, expires_at: scope.now + MAX_PROVIDER_SECS }
  const grant = sealToken({ id, subject, scope: grants, ...window }, signer)
  return { ...sale, url, call: { grant, certificates: await certificatesFor(scope, [signer.key]) } }
}

async function callProvider(venue: Venue, sale: ProviderSale): Promise<message.PurchaseResult | Matched> {
  const delivery = judgeDelivery(sale.listing, await venue.ports.provider(sale.url, sale.call))
  return venue.write(async (scope) => {
    const { state } = await scope.tx.get(reservations, { reservation_id: sale.id })
    if (state !== 'slot_reserved') return finished(scope, sale)
    if (sale.buyer.escrow_service && (await isMatched(scope.tx, sale.id))) return { matched: sale }
    // A paid buyer can ask again, whatever becomes of the provider.
    if (delivery.kind === 'matched') await scope.vault.put(scope.tx, canonical(delivery.reveal))
    return conclude(scope, sale, delivery)
  })
}

/** A better witness may follow a refused one. */
const isHopeless = ({ code }: Refusal): boolean =>
  !catalogue[code].retry && catalogue[code].stage !== 'escrow'

/** Frees what a refused acceptance had reserved, rather than leave it to expire. */
const giveUp = (venue: Venue, reservation_id: string): Promise<unknown> =>
  venue.write(async ({ tx }) => {
    const { state } = await tx.get(reservations, { reservation_id })
    return state === 'open' && withdraw(tx, reservation_id, 'withdrawn')
  })
