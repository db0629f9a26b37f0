// One purchase, from its reservation to its one charge or none.
import { NO_MONEY, type Seconds } from '../../spec/brands.js'
import type { RefusalCode } from '../../spec/refusals/index.js'
import { abort, isRefused } from '../../spec/result.js'
import { account } from '../accounts.js'
import { admissions } from '../admission.js'
import { escrow, type EscrowState } from '../escrow.js'
import { decision, type Draft } from '../framework/decision.js'
import { transitions } from '../framework/history.js'
import { hasEnded } from '../framework/lifecycle.js'
import type { View } from '../framework/view.js'
import { hold } from '../hold.js'
import { listing, UNFINISHED } from '../listing.js'
import { isPaidUp, lapsedPurchases, reservation, reservations } from '../reservation.js'
import { balanceOf, spendable } from './ledger.js'
import { endListing, type Listing, renew } from './listing.js'
import { type Delivered, paySeller, type Purchase, settlementOf, type Witness } from './settlement.js'

type Named = Pick<Purchase, 'reservation_id'>

export type Order = Named &
  Pick<Purchase, 'request_id' | 'finding_id' | 'buyer' | 'payer' | 'escrow_service' | 'expires_at'>

type Parties = Omit<Order, 'request_id' | 'expires_at'>

/** Encumbers the payer's budget and the seller's collateral. No money of the buyer's moves. */
export const reserve = decision(
  'reserve a purchase',
  (draft, { releaseWindow, ...order }: Order & { releaseWindow?: Seconds }) => {
    const { finding_id, buyer, payer } = order
    const { price_units, seller } = draft.get(admissions, { finding_id })
    if (seller === buyer) abort('not_for_sale', `${buyer} cannot buy its own listing`)
    if (draft.isRecorded(reservations, order)) return
    // What the chores have yet to do must not stand in this buyer's way.
    if (!draft.value(isPaidUp, order)) renew(draft, order)
    for (const rival of rivalsOf(draft, order)) expireIfLapsed(draft, rival)

    const earlier = standingPurchase(draft, order)
    if (earlier) {
      const cause = `${buyer} has already ${earlier.state === 'consumed' ? 'paid for' : 'ordered'} this finding`
      abort('already_purchased', cause, { requestId: earlier.request_id })
    }
    const settlement = settlementOf(order)
    const given = { available: settlement.available(draft, payer, price_units) }
    settlement.reserve(draft, draft.create(reservation, { price_units, ...order }, { given }), releaseWindow)
  },
)

/** Takes the listing's next slot, and holds the price. */
export const accept = decision('accept an ask', (draft, command: Named & { witness?: Witness }) => {
  const purchase = draft.get(reservations, { reservation_id: command.reservation_id })
  const slot = (draft.value(listing.highestSlot, purchase) ?? 0) + 1
  settlementOf(purchase).hold(
    draft,
    draft.step(reservation, purchase, 'ACCEPT', { set: { slot } }),
    command.witness,
  )
})

/** Charges for a delivery that matches, and denies any other. */
export const deliver = decision('deliver', (draft, command: Named & Delivered & { purchaseKey: string }) => {
  const purchase = draft.get(reservations, { reservation_id: command.reservation_id })
  if (purchase.state !== 'slot_reserved') return
  const payment = settlementOf(purchase).capture(draft, purchase, command)
  if (payment === 'captured') completeSale(draft, purchase, command.purchaseKey)
  if (payment === 'refused') endUnpaid(draft, purchase, 'denied')
})

/** Ends a purchase as its service says that the escrow ended. */
export const endEscrow = decision(
  "record an escrow's ending",
  (
    draft,
    { reservation_id, attested, purchaseKey }: Named & { attested: EscrowState; purchaseKey: string },
  ) => {
    if (attested === 'full_refunded') return refundEscrow(draft, { reservation_id }, attested)
    draft.step(escrow, { reservation_id }, 'RELEASE', { given: { attested } })
    const purchase = draft.get(reservations, { reservation_id })
    paySeller(draft, purchase, account.external)
    completeSale(draft, purchase, purchaseKey)
  },
)

/** With no release signed, the deadline alone decides, and the service need not be asked. */
export const expireEscrow = decision('expire an escrow', (draft, overdue: Named) =>
  refundEscrow(draft, overdue, 'opened'),
)

/** Frees what an ask has reserved, rather than leave it to expire. */
export const cancel = decision('cancel an ask', (draft, { reservation_id }: Named) => {
  const purchase = draft.get(reservations, { reservation_id })
  if (purchase.state === 'open') endUnpaid(draft, purchase, 'cancelled')
})

export const expirePurchase = decision('expire a purchase', expireIfLapsed)

function expireIfLapsed(draft: Draft, { reservation_id }: Named): void {
  const purchase = draft.get(reservations, { reservation_id })
  if (draft.isSelected(lapsedPurchases, purchase)) endUnpaid(draft, purchase, 'expired')
}

/** The last permitted sale ends the listing. */
function completeSale(draft: Draft, purchase: Purchase, purchase_key: string): void {
  const set = { purchase_key, closed_at: draft.now }
  draft.step(reservation, purchase, 'CONSUME', { set, content: { purchase_key } })
  const { finding_id, max_sales } = draft.get(admissions, { finding_id: purchase.finding_id })
  if (draft.value(listing.paidPurchases, purchase) >= max_sales) endListing(draft, finding_id, 'sold_out')
}

/** Only a denial has a signed terminal, from which a filing window runs. */
function endUnpaid(draft: Draft, purchase: Purchase, ending: 'denied' | 'cancelled' | 'expired'): void {
  settlementOf(purchase).release(draft, purchase)
  const set = ending === 'denied' ? { closed_at: draft.now } : {}
  draft.step(reservation, purchase, ending === 'expired' ? 'EXPIRE' : 'RELEASE', { set, content: { ending } })
}

function refundEscrow(draft: Draft, { reservation_id }: Named, attested: EscrowState): void {
  draft.step(escrow, { reservation_id }, 'REFUND', { given: { attested } })
  const purchase = draft.get(reservations, { reservation_id })
  if (!hasEnded(reservation, purchase)) endUnpaid(draft, purchase, 'cancelled')
}

/** The unfinished purchases that draw on the same collateral, budget or backing. */
const rivalsOf = (view: View, { finding_id, payer, escrow_service }: Parties): Purchase[] =>
  [{ finding_id }, { payer }, ...(escrow_service === null ? [] : [{ escrow_service }])].flatMap((shared) =>
    view.all(reservations, { state: UNFINISHED, ...shared }),
  )

type Pair = Record<'buyer' | 'finding_id', string>

/** Newest first. */
export const purchasesOf = (view: View, { buyer, finding_id }: Pair): Purchase[] =>
  view
    .all(reservations, { buyer, finding_id })
    .sort((one, other) => other.created_at - one.created_at || (other.slot ?? 0) - (one.slot ?? 0))

/** The buyer's one unfinished or paid purchase of a finding. */
export const standingPurchase = (view: View, pair: Pair): Purchase | undefined =>
  purchasesOf(view, pair).find((purchase) => !hasEnded(reservation, purchase))

/** `for_sale`, or the code with which the reservation's own guard would refuse a buyer that has the money. */
export function saleOf(view: View, { finding_id }: Listing): RefusalCode | 'for_sale' {
  const entry = view.outcome(reservation, { finding_id, price_units: NO_MONEY }, 'CREATE', {
    available: NO_MONEY,
  })
  return isRefused(entry) ? entry.left.code : 'for_sale'
}

/** Reads what `reserve`, `accept` and `deliver` will, for a purchase from the ledger. */
export function readsOfOrder(view: View, order: Parties): unknown {
  const { reservation_id, payer } = order
  const { retracted, blocked, paidPurchases, exposure, highestSlot, collateralState } = listing
  return [
    [retracted, blocked, paidPurchases, exposure, highestSlot, collateralState].map((fact) =>
      view.value<unknown>(fact, order),
    ),
    [reservation, hold].map(({ name, table }) => [
      view.find<unknown>(table, { reservation_id }),
      view.all(transitions, { subject: reservation_id, machine: name }),
    ]),
    [
      rivalsOf(view, order),
      purchasesOf(view, order),
      spendable(view, payer),
      balanceOf(view, account.hold(payer)),
    ],
  ]
}
