// One purchase, from its reservation to its one charge or none.
import { hold } from '../../machines/hold.js'
import { reservation } from '../../machines/reservation.js'
import { MAX_CHORE_ROWS } from '../../spec/limits/venue.js'
import { abort } from '../../spec/result.js'
import { create, noFacts, step, type Stepped } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { escrowPayment, MATCHED } from './escrows.js'
import { query } from './format.js'
import { account, post, spendable } from './ledger.js'
import { endListing, isPaidUp, type Listing, salesOf } from './listings.js'
import { type Database, holds, reservations } from './tables/index.js'

export type Purchase = Database['reservations']

export const Reservations = { lifecycle: reservation, table: reservations }
const Holds = { lifecycle: hold, table: holds }

export type Order = Pick<Purchase, 'reservation_id' | 'request_id' | 'buyer' | 'payer' | 'expires_at'> &
  Partial<Pick<Purchase, 'escrow_service'>>

/** Encumbers the payer's budget and the seller's collateral. No money moves. */
export function reserve(tx: Transaction, listing: Listing, order: Order): Promise<Write> {
  const { finding_id, price_units: price, max_sales } = listing
  return create(tx, Reservations, { ...order, finding_id, price_units: price }, async () => {
    await expireLapsed(tx)
    const earlier = await standingPurchase(tx, order.buyer, finding_id)
    if (earlier) {
      const cause = `${order.buyer} has already ${earlier.state === 'consumed' ? 'paid for' : 'ordered'} this finding`
      abort('already_purchased', cause, { requestId: earlier.request_id })
    }
    return {
      ...(await salesOf(tx, listing)),
      participationPaid: isPaidUp(listing, tx.now),
      price,
      maximumExposure: price * max_sales,
      // An escrow's funds are judged by its witness.
      spendable: order.escrow_service ? price : await spendable(tx, order.payer),
    }
  })
}

/** The buyer's one live or paid purchase of a finding. */
export async function standingPurchase(
  tx: Transaction,
  buyer: string,
  finding_id: string,
): Promise<Purchase | undefined> {
  const standing = reservation.storage.exclusive?.states ?? []
  return (await purchasesOf(tx, { buyer, finding_id })).find(({ state }) => standing.includes(state))
}

/** Takes the listing's next slot, and holds the price unless an escrow does. */
export async function accept(tx: Transaction, listing: Listing, id: string): Promise<Stepped<Purchase>> {
  const slot = (await highestSlot(tx, listing.finding_id)) + 1
  const accepted = await step(tx, Reservations, id, {
    event: 'ACCEPT',
    facts: async (row) => ({ ...(await salesOf(tx, listing)), now: tx.now, expiresAt: row.expires_at }),
    set: () => ({ slot }),
  })
  const { payer, price_units: units, state, escrow_service } = accepted.row
  if (escrow_service) return accepted
  await create(tx, Holds, { reservation_id: id }, () => ({ reservationState: state }))
  await post(tx, { subject: id, kind: 'hold', from: payer, to: account.hold(payer), units })
  return accepted
}

export interface Capture {
  readonly deliveryMatches: boolean
  readonly purchaseKey: string
  /** The service has paid the venue, so the price enters the ledger from outside. */
  readonly escrowed?: boolean
}

/** Pays the seller. The last permitted sale ends the listing. */
export async function capture(tx: Transaction, listing: Listing, id: string, sale: Capture): Promise<Write> {
  const payment = sale.escrowed
    ? await escrowPayment(tx, id)
    : (await step(tx, Holds, id, { event: 'CAPTURE', facts: () => sale })).row.state
  const { write, row } = await step(tx, Reservations, id, {
    event: 'CONSUME',
    facts: () => ({ payment }),
    content: { purchase_key: sale.purchaseKey },
    set: () => ({ purchase_key: sale.purchaseKey, closed_at: tx.now }),
  })
  const from = sale.escrowed ? account.external : account.hold(row.payer)
  await post(tx, { subject: id, kind: 'capture', from, to: listing.seller, units: row.price_units })
  const mayBeLast = (await highestSlot(tx, listing.finding_id)) >= listing.max_sales
  if (mayBeLast && (await salesOf(tx, listing)).soldOut) await endListing(tx, listing.finding_id, 'sold_out')
  return write
}

/** Ends a purchase with no charge. Only a denial has a signed terminal, from which a filing window runs. */
export async function withdraw(
  tx: Transaction,
  id: string,
  ending: 'denied' | 'withdrawn' | 'expired',
): Promise<Write> {
  const {
    payer,
    price_units: units,
    expires_at,
    escrow_service,
  } = await tx.get(reservations, { reservation_id: id })
  let payment = (await tx.find(holds, { reservation_id: id }))?.state ?? null
  if (payment === 'held') {
    payment = (await step(tx, Holds, id, { event: 'RELEASE', facts: noFacts })).row.state
    await post(tx, { subject: id, kind: 'release', from: account.hold(payer), to: payer, units })
  }
  if (escrow_service) payment = await escrowPayment(tx, id)
  const { write } = await step(tx, Reservations, id, {
    event: ending === 'expired' ? 'EXPIRE' : 'RELEASE',
    facts: () => ({ payment, now: tx.now, expiresAt: expires_at }),
    content: { ending },
    set: () => (ending === 'denied' ? { closed_at: tx.now } : {}),
  })
  return write
}

export async function expireLapsed(tx: Transaction): Promise<void> {
  for (const { id } of await lapsedPurchases(tx, tx)) await withdraw(tx, id, 'expired')
}

/** One whose escrow may have been released waits for the service's answer. */
export const lapsedPurchases = query((db, { now }: { now: number }) =>
  db
    .selectFrom('reservations')
    .select('reservation_id as id')
    .where('state', 'in', ['open', 'slot_reserved'])
    .where('expires_at', '<=', now)
    .where(
      'reservation_id',
      'not in',
      db.selectFrom('escrows').select('reservation_id').where('state', '=', MATCHED),
    )
    .limit(MAX_CHORE_ROWS),
)

export const highestSlot = async (tx: Transaction, finding_id: string): Promise<number> =>
  (await lastSlot(tx, { finding_id }))[0]?.slot ?? 0

const lastSlot = query((db, { finding_id }: { finding_id: string }) =>
  db
    .selectFrom('reservations')
    .select(db.fn.max<number | null>('slot').as('slot'))
    .where('finding_id', '=', finding_id),
)

/** Newest first. */
export const purchasesOf = query((db, { buyer, finding_id }: { buyer: string; finding_id: string }) =>
  db
    .selectFrom('reservations')
    .selectAll()
    .where('buyer', '=', buyer)
    .where('finding_id', '=', finding_id)
    .orderBy('created_at', 'desc')
    .orderBy('slot', (order) => order.desc().nullsLast()),
)
