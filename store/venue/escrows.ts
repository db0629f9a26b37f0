// The venue's side of an escrow, and the money that crosses to and from a service.
import { escrow } from '../../machines/escrow.js'
import { remittance } from '../../machines/remittance.js'
import { MAX_REMITTANCE_WAIT_SECS } from '../../spec/limits/escrow.js'
import { MAX_CHORE_ROWS } from '../../spec/limits/venue.js'
import { create, noFacts, step, type StateRow } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { type NoArgs, query } from './format.js'
import { account, balanceOf, post } from './ledger.js'
import { type Database, escrows, remittances } from './tables/index.js'

export const Escrows = { lifecycle: escrow, table: escrows }
const Remittances = { lifecycle: remittance, table: remittances }

export const MATCHED = 'matched_pending_escrow_settlement'

/** Reserves the price out of the mediator's backing. */
export const openEscrow = (
  tx: Transaction,
  row: Omit<Database['escrows'], keyof StateRow | 'witness_sha256'>,
): Promise<Write> =>
  create(tx, Escrows, row, async () => ({ amount: row.units, cover: await freeBacking(tx, row.service) }))

export async function freeBacking(tx: Transaction, service: string): Promise<number> {
  const live = await liveAt(tx, { service })
  return live.reduce((left, { units }) => left - units, await balanceOf(tx, account.backing(service)))
}

/** An escrow's state, in the words that a reservation's guards use for a hold. */
export async function escrowPayment(tx: Transaction, reservation_id: string): Promise<string | null> {
  const { state } = await tx.get(escrows, { reservation_id })
  return state === MATCHED ? 'held' : state === 'full_released' ? 'captured' : null
}

/** Outbound money leaves the buyer's account at once, so that it is never ordered twice. */
export async function orderRemittance(
  tx: Transaction,
  row: Omit<Database['remittances'], keyof StateRow>,
): Promise<void> {
  const { remittance_id: subject, buyer: from, units, inbound } = row
  await create(tx, Remittances, row, noFacts)
  if (!inbound) await post(tx, { subject, kind: 'remittance_out', from, to: account.external, units })
}

export async function endRemittance(tx: Transaction, subject: string, paid: boolean): Promise<void> {
  const { row } = await step(tx, Remittances, subject, { event: paid ? 'PAY' : 'DECLINE', facts: noFacts })
  const leg = { from: account.external, to: row.buyer, units: row.units }
  if (paid === (row.inbound === 1)) await post(tx, { subject, kind: 'remittance_in', ...leg })
}

const liveAt = query((db, { service }: { service: string }) =>
  db
    .selectFrom('escrows')
    .select('units')
    .where('state', 'in', ['opened', 'funded', MATCHED])
    .where('service', '=', service),
)

/** Those for which no release was signed in time. */
export const overdueEscrows = query((db, { now }: { now: number }) =>
  db
    .selectFrom('escrows')
    .select('reservation_id as id')
    .where('state', 'in', ['opened', 'funded'])
    .where('deadline', '<=', now)
    .limit(MAX_CHORE_ROWS),
)

/** What a service has yet to answer. */
export const unanswered = query((db, _: NoArgs) =>
  db
    .selectFrom('escrows')
    .select(['service', 'reservation_id as id', 'state'])
    .where('state', '=', MATCHED)
    .unionAll(
      db
        .selectFrom('remittances')
        .innerJoin('principals', 'principal_id', 'buyer')
        .innerJoin('escrow_services', 'service', 'escrow_service')
        .select(['service', 'remittance_id as id', 'remittances.state'])
        .where('remittances.state', '=', 'ordered'),
    ),
)

/** Foreign buyers with money at the venue, unless it has just come for a filing or just come back. */
export const owedAbroad = (tx: Transaction): Promise<{ id: string }[]> =>
  idleBalances(tx, { since: tx.now - MAX_REMITTANCE_WAIT_SECS })

const idleBalances = query((db, { since }: { since: number }) =>
  db
    .selectFrom('principals')
    .innerJoin('accounts', 'account', 'principal_id')
    .select('principal_id as id')
    .where('escrow_service', '>', '')
    .where('units', '>', 0)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('remittances')
            .leftJoin('bonds', 'challenge_id', 'reference')
            .select('remittance_id')
            .whereRef('buyer', '=', 'principal_id')
            .where('remittances.updated_at', '>', since)
            .where('challenge_id', 'is', null)
            .where((row) =>
              row.or([
                row('inbound', '=', 1).and('remittances.state', '=', 'paid'),
                row('inbound', '=', 0).and('remittances.state', '=', 'declined'),
              ]),
            ),
        ),
      ),
    )
    .limit(MAX_CHORE_ROWS),
)
