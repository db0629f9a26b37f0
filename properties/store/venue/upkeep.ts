// The clock, jobs, audits, keys and principals. No law of the venue reads these, so each has its own here.
import { startAudit } from '../../../core/audit/round.js'
import { revokeKey, rotateKey } from '../../../core/operator/keys.js'
import { addPrincipal, revokePrincipal } from '../../../core/operator/principals.js'
import { hashParts } from '../../../spec/canonical.js'
import { JOB_LEASE_SECS, MAX_JOB_ATTEMPTS, MAX_JOBS_A_PRINCIPAL } from '../../../spec/limits/venue.js'
import { commitSeed, markReported } from '../../../store/venue/audits.js'
import * as queue from '../../../store/venue/jobs.js'
import { audits, jobs, keys } from '../../../store/venue/tables/index.js'
import { type Action, type Model, only, refuse } from './model.js'
import { headOf } from './sale.js'

export const ROLE = 'challenge-evaluator'

const DEADLINES = {
  reservation: ['expiresAt', 'filingDeadline'],
  challenge: ['fundBy', 'expires', 'retryDeadline'],
  liability: ['claimDeadline', 'appealDeadline'],
  admission: ['expiresAt', 'paidUntil'],
  job: ['leaseUntil'],
  escrow: ['deadline'],
}

const jobId = (name: string) => hashParts('chio.job.v1', name.split('/')[0], name, 0)
const jobOf = (tx, name: string) => tx.get(jobs, { job_id: jobId(name) })
const held = (name: string, attempt_count: number) => ({ job_id: jobId(name), attempt_count })
const auditId = (index: string) => hashParts('chio.finding.audit.v1', index)

const aLease: Action['draw'] = (m, dice) => {
  const id = (dice.chance(70) && dice.pick(m.all('job', { state: 'leased' }))?.id) || m.some('job', dice)
  return [id, (m.find('job', id)?.attempts ?? 0) - dice.mostly(0, 1)]
}

const newKey = (m: Model): undefined => void m.create('key', String(m.all('key').length + 1))

export const upkeepActions: Record<string, Action> = {
  at: {
    weight: 2,
    /** One of the next few deadlines, or a second to either side of it. */
    draw(m, dice) {
      const ahead = Object.entries(DEADLINES)
        .flatMap(([table, names]) => m.all(table).flatMap((row) => names.map((name) => row[name])))
        .filter((deadline) => deadline >= m.now)
        .sort((one, other) => one - other)
      return [(dice.pick(ahead.slice(0, dice.mostly(1, 3))) ?? m.now) + dice.pick([-1, 0, 1, 1])]
    },
    model: (m, time) => void (m.now = Math.max(m.now, time)),
  },
  reopen: { weight: 0.2, draw: () => [], model: () => undefined },
  enqueue: {
    weight: 0.7,
    draw: (m, dice) => [`${dice.mostly('alice', 'bob')}/${m.all('job').length}`],
    model(m, id) {
      only(!m.find('job', id))
      const owner = id.split('/')[0]
      const waiting = m
        .all('job', { owner })
        .filter(({ state }) => ['queued', 'leased', 'ran'].includes(state))
      m.create('job', id, { owner }, () => ({ waiting: waiting.length }), { attempts: 0, rank: jobId(id) })
    },
    write: ({ tx }, request_id) =>
      queue.enqueue(tx, { owner: request_id.split('/')[0], request_id, finding_id: null }),
    law: {
      says: 'a principal has a bounded number of unfinished jobs',
      holds: async ({ tx }, id) =>
        (await queue.unfinishedJobs(tx, {})).filter(({ owner }) => id.startsWith(owner)).length <=
        MAX_JOBS_A_PRINCIPAL,
    },
  },
  lease: {
    weight: 1,
    draw: () => [],
    model(m) {
      const [next] = m
        .all('job', { state: 'queued' })
        .filter(({ owner }) => m.all('job', { owner, state: 'leased' }).length === 0)
        .sort((one, other) => one.madeAt - other.madeAt || (one.rank < other.rank ? -1 : 1))
      if (!next) return
      const set = () => ({ attempts: next.attempts + 1, leaseUntil: m.now + JOB_LEASE_SECS })
      m.step('job', next.id, 'LEASE', { attempt: next.attempts + 1, set })
    },
    write: ({ tx }) => queue.lease(tx),
    law: {
      says: 'a job is leased a bounded number of times',
      holds: async ({ tx }) => (await tx.all(jobs)).every((job) => job.attempt_count <= MAX_JOB_ATTEMPTS),
    },
  },
  heartbeat: {
    weight: 0.3,
    draw: aLease,
    model(m, id, attempt) {
      const { state, attempts, leaseUntil } = m.find('job', id) ?? {}
      if (state === 'leased' && attempts === attempt && m.now < leaseUntil)
        m.put('job', id, { leaseUntil: m.now + JOB_LEASE_SECS })
    },
    write: ({ tx }, ...lease) => queue.heartbeat(tx, held(...lease), 'running'),
  },
  complete: {
    weight: 0.3,
    draw: aLease,
    model: (m, id, attempt) =>
      m.step('job', id, 'COMPLETE', { attempt, facts: (job) => ({ ...job, heldAttempt: attempt }) }),
    write: ({ tx }, ...lease) => queue.complete(tx, held(...lease)),
    law: {
      says: 'a run counts only under the latest lease, before it runs out',
      holds: ({ tx, now }, id, attempt) =>
        jobOf(tx, id).then((job) => job.attempt_count === attempt && now < job.lease_until),
    },
  },
  lapse: {
    weight: 2,
    draw: (m, dice) => aLease(m, dice).slice(0, 1),
    model: (m, id) => m.step('job', id, 'LAPSE', { attempt: m.get('job', id).attempts, facts: (job) => job }),
    write: async ({ tx }, id) => queue.lapse(tx, await jobOf(tx, id)),
    law: {
      says: 'a job is taken from its worker only once the lease has run out',
      holds: async ({ tx, now }, id) => now >= (await jobOf(tx, id)).lease_until,
    },
  },
  finish: {
    weight: 1,
    draw: (m, dice) => [m.some('job', dice), dice.pick(['APPLY', 'REFUSE'])],
    model: (m, id, event) => m.step('job', id, event),
    write: ({ tx }, id, event) => queue.finish(tx, jobId(id), event),
  },
  startAudit: {
    weight: 0.2,
    draw: () => [],
    model(m) {
      if (m.all('audit').some(({ state }) => state !== 'reported')) return
      const eligible = m.all('allocation', { state: 'consumed' }).filter(({ id }) => !headOf(m, id)).length
      m.create('audit', String(m.all('audit').length), {}, () => ({ eligible }))
    },
    write: (scope) => startAudit(scope, 1000),
    law: {
      says: 'an audit has something to draw from',
      holds: async ({ tx }) => (await tx.all(audits)).every(({ eligible }) => eligible > 0),
    },
  },
  commitSeed: {
    weight: 0.5,
    draw: (m, dice) => [m.some('audit', dice), dice.mostly('seed', 'other')],
    model: (m, id, content) =>
      m.step('audit', id, 'COMMIT', { content, facts: ({ madeAt }) => ({ snapshotAt: madeAt }) }),
    write: ({ tx }, id, commitment) => commitSeed(tx, auditId(id), commitment),
    law: {
      says: "an audit's seed is younger than its snapshot",
      holds: async ({ tx, now }, id) => now > (await tx.get(audits, { audit_id: auditId(id) })).created_at,
    },
  },
  report: {
    weight: 0.5,
    draw: (m, dice) => [m.some('audit', dice), dice.below(2)],
    model: (m, id, unresolved) => m.step('audit', id, 'REPORT', { facts: () => ({ unresolved }) }),
    write: ({ tx }, id, unresolved) => markReported(tx, auditId(id), unresolved),
    law: {
      says: 'an audit reports on every listing that it drew',
      holds: async (_, id, unresolved) => !!id && !unresolved,
    },
  },
  rotateKey: {
    weight: 0.1,
    draw: () => [],
    model(m) {
      m.step('key', m.all('key').at(-1).id, 'RETIRE')
      return newKey(m)
    },
    run: (venue) => venue.write((scope) => rotateKey(venue, scope, ROLE)),
  },
  revokeKey: {
    weight: 0.1,
    draw: (m, dice) => [m.some('key', dice), m.now + dice.pick([-1, 0, 1])],
    model(m, id, revokedFrom) {
      const { state } = m.get('key', id)
      m.step('key', id, 'REVOKE', { content: revokedFrom, facts: () => ({ revokedFrom }) })
      if (state === 'active') newKey(m)
    },
    run: (venue, id, from) =>
      venue.write((scope) => revokeKey(venue, scope, { role: ROLE, epoch: Number(id), from })),
    law: {
      says: 'a revoked key is distrusted at once',
      holds: async ({ tx, now }) =>
        (await tx.all(keys, { state: 'revoked' })).every((key) => key.revoked_from <= now),
    },
  },
  enrol: {
    weight: 0.1,
    draw: (_, dice) => [dice.pick(['dan', 'eve']), 'buyer'],
    model: (m, id) => (m.find('principal', id) ? refuse('conflict') : void m.create('principal', id)),
    run: (venue, id, role) => venue.write((scope) => addPrincipal(venue, scope, { id, role })),
  },
  dismiss: {
    weight: 0.1,
    draw: (_, dice) => [dice.pick(['dan', 'eve'])],
    model: (m, id) => m.step('principal', id, 'REVOKE'),
    write: ({ tx }, id) => revokePrincipal(tx, id),
  },
}
