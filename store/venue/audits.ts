// Audit rounds, and the listings that they draw from.
import { audit } from '../../machines/audit.js'
import { create, step, type Stepped } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { type NoArgs, query } from './format.js'
import { audits, type Database } from './tables/index.js'

export type Audit = Database['audits']

const Audits = { lifecycle: audit, table: audits }

export const fixSnapshot = (
  tx: Transaction,
  round: Pick<Audit, 'audit_id' | 'epoch_index' | 'rate_bps' | 'eligible'>,
): Promise<Write> => create(tx, Audits, round, () => round)

export const commitSeed = (tx: Transaction, id: string, commitment: string): Promise<Stepped<Audit>> =>
  step(tx, Audits, id, {
    event: 'COMMIT',
    content: { commitment },
    facts: (row) => ({ now: tx.now, snapshotAt: row.created_at }),
  })

export const markReported = (tx: Transaction, id: string, unresolved: number): Promise<Stepped<Audit>> =>
  step(tx, Audits, id, { event: 'REPORT', facts: () => ({ unresolved }) })

export const latestAudit = query((db, _: NoArgs) =>
  db.selectFrom('audits').selectAll().orderBy('epoch_index', 'desc').limit(1),
)

/** Listings whose collateral is held, whose evidence can be contested, and which no head stands against. */
export const eligibleListings = query((db, _: NoArgs) =>
  db
    .selectFrom('allocations')
    .innerJoin('findings', 'findings.finding_id', 'allocations.finding_id')
    .select((listing) => [
      'findings.finding_id as findingId',
      listing
        .selectFrom('reservations')
        .select(db.fn.countAll<number>().as('count'))
        .where('reservations.state', '=', 'consumed')
        .whereRef('reservations.finding_id', '=', 'findings.finding_id')
        .as('sales'),
    ])
    .where('allocations.state', '=', 'consumed')
    .where('evidence_class', '<>', 'asserted')
    .where(
      'findings.finding_id',
      'not in',
      db.selectFrom('liabilities').select('finding_id').where('state', '<>', 'reversed_before_impairment'),
    )
    .orderBy('findings.finding_id'),
)
