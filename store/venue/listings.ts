// A listing from activation to its end, and the collateral behind it.
import { admission, type EndReason } from '../../machines/admission.js'
import { allocation } from '../../machines/allocation.js'
import { block } from '../../machines/block.js'
import type { Saleability } from '../../machines/reservation.js'
import { HOUR_SECS } from '../../spec/limits/units.js'
import { MAX_CHORE_ROWS } from '../../spec/limits/venue.js'
import { create, noFacts, type StateRow, step } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { query } from './format.js'
import { account, balanceOf, spend, spendable } from './ledger.js'
import { admissions, allocations, blocks, type Database, retractions } from './tables/index.js'

export type Listing = Database['admissions']

const Admissions = { lifecycle: admission, table: admissions }
export const Allocations = { lifecycle: allocation, table: allocations }
export const Blocks = { lifecycle: block, table: blocks }

export interface Activation {
  readonly listing: Omit<Listing, keyof StateRow | 'paid_epochs' | 'due_at' | 'end_reason'>
  readonly stakeUnits: number
  readonly publicationUnits: number
}

/** Takes the collateral and both first fees, consumes the backing, and lists the finding. */
export async function activate(tx: Transaction, activation: Activation): Promise<Write> {
  const { listing, stakeUnits, publicationUnits } = activation
  const { finding_id, allocation_id, seller, expires_at } = listing
  const maximumExposure = listing.price_units * listing.max_sales
  const locked = stakeUnits + maximumExposure
  const collateral = account.collateral(finding_id)
  const sizes = { locked_units: locked, maximum_exposure_units: maximumExposure }
  const backing = { allocation_id, finding_id, seller, ...sizes, due_at: expires_at }
  if ((await create(tx, Allocations, backing, () => ({ locked, maximumExposure }))) === 'existing_same') {
    await tx.isRecorded(admissions, listing)
    return 'existing_same'
  }

  const paying = { subject: finding_id, from: seller }
  await spend(tx, { ...paying, kind: 'collateral', to: collateral, units: locked })
  await spend(tx, { ...paying, kind: 'publication_fee', to: account.auditPool, units: publicationUnits })
  await payEpoch(tx, listing, 0)
  const { row } = await step(tx, Allocations, allocation_id, {
    event: 'CONSUME',
    facts: async () => ({ locked, collateral: await balanceOf(tx, collateral) }),
  })
  const due_at = Math.min(expires_at, tx.now + listing.epoch_secs)
  return create(tx, Admissions, { ...listing, paid_epochs: 1, due_at }, async () => ({
    backed: row.state === 'consumed',
    retracted: (await tx.find(retractions, { finding_id })) !== undefined,
  }))
}

/** Ends the sales of a finding, if it is still listed, and has `tick` look at its collateral. */
export async function endListing(tx: Transaction, finding_id: string, reason: EndReason): Promise<Write> {
  await tx.update(allocations, { finding_id, state: 'consumed' }, { due_at: tx.now })
  if ((await tx.find(admissions, { finding_id }))?.state !== 'active') return 'existing_same'
  const end = { event: 'END', facts: noFacts, set: () => ({ end_reason: reason }) } as const
  return (await step(tx, Admissions, finding_id, end)).write
}

export const raiseBlock = (tx: Transaction, holder: string, finding_id: string): Promise<Write> =>
  create(tx, Blocks, { holder, finding_id }, noFacts)

export const isPaidUp = (listing: Listing, now: number): boolean =>
  now < listing.created_at + listing.paid_epochs * listing.epoch_secs

/** Expires a listing, or pays every epoch up to the current one. A seller without the money is asked again. */
export async function renew(tx: Transaction, listing: Listing): Promise<Listing> {
  const { finding_id, created_at, epoch_secs, expires_at, participation_units } = listing
  if (listing.state !== 'active') return listing
  if (tx.now >= expires_at) {
    await endListing(tx, finding_id, 'expired')
    return tx.get(admissions, { finding_id })
  }
  const epochs = Math.floor((tx.now - created_at) / epoch_secs) + 1
  const owed = Math.max(0, epochs - listing.paid_epochs)
  const affordable = owed * participation_units <= (await spendable(tx, listing.seller))
  if (affordable && owed > 0) await payEpoch(tx, listing, epochs - 1, owed)
  const paid_epochs = listing.paid_epochs + (affordable ? owed : 0)
  const next = affordable ? created_at + paid_epochs * epoch_secs : tx.now + Math.min(epoch_secs, HOUR_SECS)
  const renewed = { paid_epochs, due_at: Math.min(expires_at, next) }
  await tx.update(admissions, { finding_id }, renewed)
  return { ...listing, ...renewed }
}

const payEpoch = (
  tx: Transaction,
  listing: Activation['listing'],
  epoch: number,
  epochs = 1,
): Promise<Write> =>
  spend(tx, {
    subject: `${listing.finding_id}:${epoch}`,
    kind: 'participation_fee',
    from: listing.seller,
    to: account.auditPool,
    units: listing.participation_units * epochs,
  })

export interface Sales extends Saleability {
  /** Reservations that are open or hold a slot. */
  readonly live: number
  readonly paid: number
  /** What the collateral stands behind: every live reservation, and every paid sale that is not refunded. */
  readonly exposure: number
}

export async function salesOf(tx: Transaction, listing: Listing): Promise<Sales> {
  const [{ live = 0, paid = 0, blocks = 0, retractions = 0 } = {}] = await standing(tx, listing)
  return {
    live,
    paid,
    exposure: (live + paid) * listing.price_units,
    blocked: blocks > 0,
    retracted: retractions > 0,
    soldOut: paid >= listing.max_sales,
    admitted: listing.state === 'active' && tx.now < listing.expires_at,
  }
}

const standing = query((db, { finding_id }: { finding_id: string }) => {
  const counted = (table: 'reservations' | 'blocks' | 'retractions') =>
    db.selectFrom(table).select(db.fn.countAll<number>().as('count')).where('finding_id', '=', finding_id)
  return db.selectNoFrom([
    counted('reservations').where('state', 'in', ['open', 'slot_reserved']).$asScalar().as('live'),
    counted('reservations').where('state', '=', 'consumed').$asScalar().as('paid'),
    counted('blocks').where('state', '=', 'blocked').$asScalar().as('blocks'),
    counted('retractions').$asScalar().as('retractions'),
  ])
})

export const dueListings = query((db, { now }: { now: number }) =>
  db
    .selectFrom('admissions')
    .select('finding_id as id')
    .where('state', '=', 'active')
    .where('due_at', '<=', now)
    .limit(MAX_CHORE_ROWS),
)
