// One pass over everything that the venue owes. Each chore resumes from what is stored, so any may be repeated.
import { MAX_CHECKPOINT_RECEIPTS } from '../spec/limits/venue.js'
import { attempt, isRefused, type Refusal } from '../spec/result.js'
import type { Transaction } from '../store/engine/transaction.js'
import { unfinishedChallenges } from '../store/venue/challenges.js'
import { dueCollateral, windDown } from '../store/venue/collateral.js'
import { overdueEscrows, owedAbroad } from '../store/venue/escrows.js'
import { dueJobs } from '../store/venue/jobs.js'
import { liveHeads } from '../store/venue/liabilities.js'
import { dueListings, renew } from '../store/venue/listings.js'
import { expireLapsed, lapsedPurchases } from '../store/venue/purchases.js'
import { owedRetractions } from '../store/venue/retractions.js'
import { admissions } from '../store/venue/tables/index.js'
import { advanceAudit, isAuditDue } from './audit/round.js'
import { advanceChallenge } from './dispute/challenge.js'
import { advanceHead } from './dispute/head.js'
import { recordRefund } from './escrow/purchase.js'
import { catchUpWith, remitOut, waitingServices } from './escrow/remit.js'
import { advanceJob } from './jobs/apply.js'
import { dropStaleUploads, sellersWithStaleUploads } from './jobs/uploads.js'
import { checkpoint, isBehind } from './receipts/log.js'
import { expiredPools, sweepPool } from './sale/pools.js'
import { freshEpoch, publishStatus } from './status/feed.js'
import type { Scope, Venue } from './venue/venue.js'

interface Chore {
  /** What is due. No query reads finished sales or disputes, so an idle pass costs the same however many there are. */
  due(scope: Scope): Promise<readonly { id: string }[]>
  run(venue: Venue, id: string): Promise<unknown>
}

const rows =
  (query: (tx: Transaction, args: { now: number }) => Promise<{ id: string }[]>) =>
  ({ tx, now }: Scope) =>
    query(tx, { now })

const whenever = (isDue: (scope: Scope) => Promise<boolean>) => async (scope: Scope) =>
  (await isDue(scope)) ? [{ id: 'venue' }] : []

const writing =
  (act: (scope: Scope, id: string) => Promise<unknown>): Chore['run'] =>
  (venue, id) =>
    venue.write((scope) => act(scope, id))

const isFeedBehind = async (scope: Scope): Promise<boolean> =>
  !(await freshEpoch(scope)) || (await owedRetractions(scope.tx, {})).length > 0

async function laggingLogs({ tx, keys }: Scope): Promise<{ id: string }[]> {
  const lagging = []
  for (const { public_key: id, state } of keys.epochsOf('checkpoint'))
    if (state !== 'revoked' && (await isBehind(tx, id))) lagging.push({ id })
  return lagging
}

const CHORES: Readonly<Record<string, Chore>> = {
  jobs: { due: rows(dueJobs), run: advanceJob },
  purchases: {
    due: whenever(async ({ tx }) => (await lapsedPurchases(tx, tx)).length > 0),
    run: writing(({ tx }) => expireLapsed(tx)),
  },
  listings: {
    due: rows(dueListings),
    run: writing(async ({ tx }, finding_id) => renew(tx, await tx.get(admissions, { finding_id }))),
  },
  audits: { due: whenever(isAuditDue), run: advanceAudit },
  challenges: { due: rows(unfinishedChallenges), run: advanceChallenge },
  heads: { due: rows(liveHeads), run: advanceHead },
  status: {
    due: whenever(isFeedBehind),
    run: writing(async (scope) => (await isFeedBehind(scope)) && publishStatus(scope)),
  },
  collateral: { due: rows(dueCollateral), run: writing(({ tx }, id) => windDown(tx, id)) },
  pools: { due: rows(expiredPools), run: writing(sweepPool) },
  uploads: { due: rows(sellersWithStaleUploads), run: writing(dropStaleUploads) },
  escrows: { due: rows(overdueEscrows), run: writing(({ tx }, id) => recordRefund(tx, id)) },
  repayments: { due: rows(owedAbroad), run: writing(remitOut) },
  escrowServices: { due: waitingServices, run: catchUpWith },
  checkpoints: { due: laggingLogs, run: checkpointAll },
}

/** A busy log is taken a batch a transaction, so that sales run in between. */
async function checkpointAll(venue: Venue, log: string): Promise<void> {
  const next = (): Promise<boolean> =>
    venue.write(
      async (scope) =>
        (await isBehind(scope.tx, log)) &&
        (await checkpoint(scope, log)).body.tree_size === MAX_CHECKPOINT_RECEIPTS,
    )
  while (await next());
}

export interface Ticked {
  /** How many things each chore took up. */
  readonly taken: Record<string, number>
  readonly failures: { chore: string; id: string; refusal: Refusal }[]
}

/** Neither a refusal nor a bug in one chore stops another's work. The first bug is thrown at the end. */
export async function tick(venue: Venue): Promise<Ticked> {
  const ticked: Ticked = { taken: {}, failures: [] }
  const bugs: unknown[] = []
  async function apart<A>(chore: string, id: string, work: () => Promise<A>): Promise<A | undefined> {
    const done = await attempt(work).catch((bug: unknown) => void bugs.push(bug))
    if (done && isRefused(done)) return void ticked.failures.push({ chore, id, refusal: done.left })
    return done?.right
  }
  for (const [chore, { due, run }] of Object.entries(CHORES)) {
    const owed = (await apart(chore, 'venue', () => venue.read(due))) ?? []
    ticked.taken[chore] = owed.length
    for (const { id } of owed) await apart(chore, id, () => run(venue, id))
  }
  if (bugs.length > 0) throw bugs[0]
  return ticked
}
