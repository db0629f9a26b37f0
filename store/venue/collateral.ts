// What becomes of collateral after a listing ends: promised refunds, then the rest goes back.
import { sql } from 'kysely'
import type { ReservationFacts } from '../../machines/reservation.js'
import { MAX_CHORE_ROWS } from '../../spec/limits/venue.js'
import { step } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { query } from './format.js'
import { account, balanceOf, post } from './ledger.js'
import { Allocations, type Listing, salesOf } from './listings.js'
import { Reservations } from './purchases.js'
import {
  admissions,
  allocations,
  challenges,
  liabilities,
  reservations,
  retractions,
} from './tables/index.js'

/** Does whatever the collateral of one listing is ready for, and notes when to look again. */
export async function windDown(tx: Transaction, finding_id: string): Promise<void> {
  const listing = await tx.get(admissions, { finding_id })
  const terms = await refundTerms(tx, listing)
  if (terms.disputed || (await salesOf(tx, listing)).live > 0 || listing.state === 'active') return
  if (isOwed(terms)) {
    for (const { reservation_id } of await tx.all(reservations, { finding_id, state: 'consumed' }))
      await refund(tx, reservation_id, terms)
  }
  const deadline = await lastFilingMoment(tx, listing)
  if (tx.now > deadline) await releaseCollateral(tx, finding_id)
  else await tx.update(allocations, { finding_id, state: 'consumed' }, { due_at: deadline + 1 })
}

/** The states in which a challenge or a head holds nothing up. */
const ENDED = ['upheld', 'rejected', 'indeterminate_closed', 'settled', 'reversed_before_impairment']

type RefundTerms = ReservationFacts['REFUND']

export async function refund(tx: Transaction, reservation_id: string, known?: RefundTerms): Promise<Write> {
  const { write, row } = await step(tx, Reservations, reservation_id, {
    event: 'REFUND',
    facts: async ({ finding_id }) => known ?? refundTerms(tx, await tx.get(admissions, { finding_id })),
  })
  const from = account.collateral(row.finding_id)
  await post(tx, { subject: reservation_id, kind: 'refund', from, to: row.payer, units: row.price_units })
  return write
}

export async function releaseCollateral(tx: Transaction, finding_id: string): Promise<Write> {
  const listing = await tx.get(admissions, { finding_id })
  const { write } = await step(tx, Allocations, listing.allocation_id, {
    event: 'RELEASE',
    async facts() {
      const terms = await refundTerms(tx, listing)
      const sales = await salesOf(tx, listing)
      return {
        listingEnded: listing.state === 'ended',
        now: tx.now,
        filingDeadline: await lastFilingMoment(tx, listing),
        liveReservations: sales.live,
        disputed: terms.disputed,
        refundsOwed: isOwed(terms) ? sales.paid : 0,
      }
    },
  })
  const from = account.collateral(finding_id)
  const units = await balanceOf(tx, from)
  if (units > 0)
    await post(tx, { subject: finding_id, kind: 'collateral_return', from, to: listing.seller, units })
  return write
}

const isOwed = (terms: RefundTerms): boolean => terms.promised && terms.voluntarilyRetracted && !terms.slashed

async function refundTerms(tx: Transaction, { finding_id, refundable }: Listing): Promise<RefundTerms> {
  const filed = await tx.all(challenges, { finding_id })
  const heads = await tx.all(liabilities, { finding_id })
  return {
    promised: refundable === 1,
    voluntarilyRetracted: (await tx.find(retractions, { finding_id }))?.source === 'voluntary',
    collateralHeld: (await tx.get(allocations, { finding_id })).state === 'consumed',
    disputed: [...filed, ...heads].some(({ state }) => !ENDED.includes(state)),
    slashed: heads.some(({ state }) => state === 'settled'),
  }
}

/** The last second at which any buyer of this listing may file. Once a head has settled, none may. */
async function lastFilingMoment(tx: Transaction, listing: Listing): Promise<number> {
  if (await tx.find(liabilities, { finding_id: listing.finding_id, state: 'settled' })) return 0
  const [last] = await lastTerminal(tx, listing)
  return last?.closed_at ? last.closed_at + listing.filing_window_secs : 0
}

const lastTerminal = query((db, { finding_id }: { finding_id: string }) =>
  db
    .selectFrom('reservations')
    .select(db.fn.max<number | null>('closed_at').as('closed_at'))
    .where('finding_id', '=', finding_id),
)

/** Disputed collateral is left out: it may wait for long, and would take the place of what can be returned. */
export const dueCollateral = query((db, { now }: { now: number }) => {
  const live = (table: 'challenges' | 'liabilities') =>
    db
      .selectFrom(table)
      .select('state')
      .where('finding_id', '=', sql.ref<string>('allocations.finding_id'))
      .where('state', 'not in', ENDED)
  return db
    .selectFrom('allocations')
    .select('finding_id as id')
    .where('state', '=', 'consumed')
    .where('due_at', '<=', now)
    .where(({ not, exists }) => not(exists(live('challenges')).or(exists(live('liabilities')))))
    .orderBy('due_at', 'desc')
    .limit(MAX_CHORE_ROWS)
})
