// The queue of replays, and the leases under which workers run them.
import { job } from '../../machines/job.js'
import { hashParts } from '../../spec/canonical.js'
import { JOB_LEASE_SECS, MAX_CHORE_ROWS } from '../../spec/limits/venue.js'
import { create, noFacts, step, type Stepped } from '../engine/step.js'
import type { Transaction } from '../engine/transaction.js'
import { type NoArgs, query } from './format.js'
import { type Database, jobs } from './tables/index.js'

export type Job = Database['jobs']

const Jobs = { lifecycle: job, table: jobs }

/** The owner of the venue's own replays. A round is bounded by its draw, not by a queue limit. */
export const AUDITOR = 'venue:audit'

export const isAbandoned = ({ state }: Job): boolean => state === 'failed' || state === 'exhausted'

export async function latestJob(
  tx: Transaction,
  owner: string,
  request_id: string,
): Promise<Job | undefined> {
  return (await tx.all(jobs, { owner, request_id })).sort((a, b) => a.round - b.round).at(-1)
}

/** Queues the next round of a request. */
export async function enqueue(
  tx: Transaction,
  request: Pick<Job, 'owner' | 'request_id' | 'finding_id'>,
): Promise<Job> {
  const { owner, request_id } = request
  const round = ((await latestJob(tx, owner, request_id))?.round ?? -1) + 1
  const job_id = hashParts('chio.job.v1', owner, request_id, round)
  await create(tx, Jobs, { ...request, job_id, round, lease_until: 0, progress: '' }, async () => ({
    waiting:
      owner === AUDITOR ? 0 : (await unfinishedJobs(tx, {})).filter((each) => each.owner === owner).length,
  }))
  return tx.get(jobs, { job_id })
}

/** Leases the oldest job of an owner that has none running, so that no owner can starve the others. */
export async function lease(tx: Transaction, maxLeased?: number): Promise<Job | undefined> {
  const waiting = nextJob(tx, maxLeased)
  const [next] = await (tx.dialect === 'postgres' ? waiting.forUpdate().skipLocked() : waiting).execute()
  if (!next) return undefined
  const attempts = next.attempt_count + 1
  const set = () => ({ attempt_count: attempts, lease_until: tx.now + JOB_LEASE_SECS })
  return (await step(tx, Jobs, next.job_id, { event: 'LEASE', attempt: attempts, facts: noFacts, set })).row
}

export const hasLeasableJob = async (tx: Transaction, maxLeased?: number): Promise<boolean> =>
  (await nextJob(tx, maxLeased).execute()).length > 0

function nextJob(tx: Transaction, maxLeased = Number.MAX_SAFE_INTEGER) {
  const db = tx.kysely<Database>()
  const leased = db.selectFrom('jobs').where('state', '=', 'leased')
  return db
    .selectFrom('jobs')
    .selectAll()
    .where('state', '=', 'queued')
    .where('owner', 'not in', leased.select('owner'))
    .where(leased.select(db.fn.countAll<number>().as('count')), '<', maxLeased)
    .orderBy('created_at')
    .orderBy('job_id')
    .limit(1)
}

/** Renews a lease that is still held. */
export async function heartbeat(
  tx: Transaction,
  { job_id, attempt_count }: Job,
  progress: string,
): Promise<void> {
  const held = { job_id, attempt_count, state: 'leased' }
  if (((await tx.find(jobs, held))?.lease_until ?? 0) > tx.now)
    await tx.update(jobs, held, { lease_until: tx.now + JOB_LEASE_SECS, progress })
}

const leaseOf = (tx: Transaction, row: Job) => ({
  now: tx.now,
  leaseUntil: row.lease_until,
  attempts: row.attempt_count,
})

export const complete = (tx: Transaction, { job_id, attempt_count: attempts }: Job): Promise<Stepped<Job>> =>
  step(tx, Jobs, job_id, {
    event: 'COMPLETE',
    attempt: attempts,
    facts: (row) => ({ ...leaseOf(tx, row), heldAttempt: attempts }),
  })

export const lapse = (tx: Transaction, { job_id, attempt_count: attempts }: Job): Promise<Stepped<Job>> =>
  step(tx, Jobs, job_id, { event: 'LAPSE', attempt: attempts, facts: (row) => leaseOf(tx, row) })

export const finish = (tx: Transaction, id: string, event: 'APPLY' | 'REFUSE'): Promise<Stepped<Job>> =>
  step(tx, Jobs, id, { event, facts: noFacts })

export const unfinishedJobs = query((db, _: NoArgs) =>
  db.selectFrom('jobs').selectAll().where('state', 'in', ['queued', 'leased', 'ran']),
)

/** Jobs that have run, or whose lease has run out. */
export const dueJobs = query((db, { now }: { now: number }) =>
  db
    .selectFrom('jobs')
    .select('job_id as id')
    .where('state', 'in', ['leased', 'ran'])
    .where((row) => row('state', '=', 'ran').or('lease_until', '<=', now))
    .limit(MAX_CHORE_ROWS),
)
