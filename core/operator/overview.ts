// What the operator's console reads, a page at a time and newest first.
import type { Lifecycle } from '../../machines/lifecycle.js'
import type { Dispute } from '../../spec/messages/dispute.js'
import { transitions } from '../../store/engine/format.js'
import type { RowOf } from '../../store/engine/table.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { account, balanceOf } from '../../store/venue/ledger.js'
import { salesOf } from '../../store/venue/listings.js'
import { appeals, type Database, effects, findings, liabilities } from '../../store/venue/tables/index.js'
import * as machines from '../../machines/index.js'
import { disputeOf } from '../dispute/progress.js'
import { saleOf } from '../sale/catalogue.js'
import type { Scope } from '../venue/venue.js'

export interface Window {
  readonly offset: number
  readonly limit: number
}

export interface Listed extends Pick<
  Database['admissions'],
  'finding_id' | 'seller' | 'price_units' | 'max_sales'
> {
  readonly topic: string
  readonly sale: string
  readonly sold: number
  readonly collateral: number
}

export async function listingsPage(scope: Scope, { offset, limit }: Window): Promise<Listed[]> {
  const { tx } = scope
  const rows = tx
    .kysely<Database>()
    .selectFrom('admissions')
    .selectAll()
    .orderBy('created_at', 'desc')
    .orderBy('finding_id')
  const listed = []
  for (const listing of await rows.limit(limit).offset(offset).execute())
    listed.push({
      ...listing,
      topic: await topicOf(tx, listing.finding_id),
      sale: await saleOf(scope, listing),
      sold: (await salesOf(tx, listing)).paid,
      collateral: await balanceOf(tx, account.collateral(listing.finding_id)),
    })
  return listed
}

export const purchasesPage = (
  { tx }: Scope,
  { offset, limit }: Window,
): Promise<Database['reservations'][]> =>
  tx
    .kysely<Database>()
    .selectFrom('reservations')
    .selectAll()
    .orderBy('created_at', 'desc')
    .orderBy('reservation_id')
    .limit(limit)
    .offset(offset)
    .execute()

export const balancesPage = ({ tx }: Scope, { offset, limit }: Window): Promise<Database['accounts'][]> =>
  tx
    .kysely<Database>()
    .selectFrom('accounts')
    .selectAll()
    .where('units', '<>', 0)
    .orderBy('account')
    .limit(limit)
    .offset(offset)
    .execute()

export const transfersPage = ({ tx }: Scope, { offset, limit }: Window): Promise<Database['transfers'][]> =>
  tx
    .kysely<Database>()
    .selectFrom('transfers')
    .selectAll()
    .orderBy('posted_at', 'desc')
    .orderBy('subject')
    .orderBy('kind')
    .orderBy('to_account')
    .limit(limit)
    .offset(offset)
    .execute()

export const topicOf = async (tx: Transaction, finding_id: string): Promise<string> =>
  (await tx.get(findings, { finding_id })).topic

/** One row of a dispute, on its machine. */
export interface Trail {
  readonly lifecycle: Lifecycle
  readonly id: string
  /** Who filed it, what it does, or what it pleads. */
  readonly about: string
  readonly steps: RowOf<typeof transitions>[]
}

export async function trailsOf(
  tx: Transaction,
  finding_id: string,
): Promise<{ dispute: Dispute; trails: Trail[] }> {
  const dispute = await disputeOf(tx, finding_id)
  const trails: Trail[] = []
  const follow = async (lifecycle: Lifecycle, id: string, about: string): Promise<void> => {
    const steps = await tx.all(transitions, { subject: id, machine: lifecycle.name })
    if (steps.length > 0) trails.push({ lifecycle, id, about, steps })
  }
  const followEffects = async (subject: string): Promise<void> => {
    for (const { intent_key, purpose, last_error } of await tx.all(effects, { subject }))
      await follow(
        machines.effect,
        intent_key,
        [purpose.replace('_', ' '), last_error].filter(Boolean).join(': '),
      )
  }
  for (const { liability_key, generation } of await tx.all(liabilities, { finding_id })) {
    await follow(machines.liability, liability_key, `generation ${generation}`)
    for (const plea of await tx.all(appeals, { liability_key }))
      await follow(machines.appeal, plea.sanction_case_id, plea.reason)
    await follow(machines.quarantine, liability_key, `generation ${generation}`)
    await followEffects(liability_key)
  }
  for (const { challengeId, challenger, evidenceClass, reason } of dispute.challenges) {
    await follow(
      machines.challenge,
      challengeId,
      [`${evidenceClass} by ${challenger ?? 'an audit'}`, reason].filter(Boolean).join(': '),
    )
    await follow(machines.bond, challengeId, `of ${challenger}`)
    await followEffects(challengeId)
  }
  return { dispute, trails }
}
