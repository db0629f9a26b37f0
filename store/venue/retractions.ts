// The outbox of the status feed, and the feed's own rows.
import { retraction } from '../../machines/retraction.js'
import { MAX_CHORE_ROWS } from '../../spec/limits/venue.js'
import { create, noFacts, step } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { isConfirmed, isQuarantined } from './effects.js'
import { type NoArgs, query } from './format.js'
import { unreversedHead } from './liabilities.js'
import { endListing } from './listings.js'
import { type Database, retractions } from './tables/index.js'

export type Retraction = Database['retractions']

const Retractions = { lifecycle: retraction, table: retractions }

/** Sales stop here, before anything is published. */
export async function recordRetraction(
  tx: Transaction,
  item: Pick<Retraction, 'finding_id' | 'intent_id' | 'intent_sha256'> & {
    source: 'voluntary' | 'enforcement'
  },
): Promise<Write> {
  const write = await create(tx, Retractions, item, noFacts)
  if (write === 'inserted') await endListing(tx, item.finding_id, 'retracted')
  return write
}

export async function clearRetraction(tx: Transaction, finding_id: string): Promise<Write> {
  const key = (await unreversedHead(tx, finding_id))?.liability_key
  const impairmentFinal =
    !!key && (await isConfirmed(tx, key, 'impairment')) && !(await isQuarantined(tx, key))
  const facts = ({ source }: Retraction) => ({ voluntary: source === 'voluntary', impairmentFinal })
  return (await step(tx, Retractions, finding_id, { event: 'CLEAR', facts })).write
}

export async function markPublished(tx: Transaction, finding_id: string, map_epoch: number): Promise<Write> {
  const { write } = await step(tx, Retractions, finding_id, {
    event: 'PUBLISH',
    facts: async () => ({ inSignedEpoch: (await latestEpoch(tx, {}))[0]?.map_epoch === map_epoch }),
    set: () => ({ map_epoch }),
  })
  return write
}

export const owedRetractions = query((db, _: NoArgs) =>
  db.selectFrom('retractions').selectAll().where('state', '=', 'dispatch_eligible').limit(MAX_CHORE_ROWS),
)

export const latestEpoch = query((db, _: NoArgs) =>
  db.selectFrom('status_epochs').selectAll().orderBy('map_epoch', 'desc').limit(1),
)
