import { setup } from 'xstate'
import { MAX_JOB_ATTEMPTS, MAX_JOBS_A_PRINCIPAL } from '../spec/limits/venue.js'
import { type Check, guard, lifecycle, type NoFacts } from './lifecycle.js'

interface Lease {
  now: number
  leaseUntil: number
  attempts: number
}

export type JobFacts = {
  /** How many unfinished jobs count against the one who asks. */
  CREATE: { waiting: number }
  LEASE: NoFacts
  COMPLETE: Lease & { heldAttempt: number }
  LAPSE: Lease
  APPLY: NoFacts
  REFUSE: NoFacts
}

const lapsed: Check<Lease> = {
  says: 'its lease has run out',
  code: 'job_pending',
  holds: ({ now, leaseUntil }) => now >= leaseUntil,
}

const machine = setup({
  guards: {
    roomInQueue: guard<JobFacts['CREATE']>({
      says: `its principal has fewer than ${MAX_JOBS_A_PRINCIPAL} others waiting`,
      code: 'queue_full',
      holds: ({ waiting }) => waiting < MAX_JOBS_A_PRINCIPAL,
    }),
    leaseHeld: guard<JobFacts['COMPLETE']>(
      {
        says: 'the worker holds the latest lease',
        code: 'stale_lease',
        holds: ({ heldAttempt, attempts }) => heldAttempt === attempts,
      },
      {
        says: 'that lease has not run out',
        code: 'stale_lease',
        holds: ({ now, leaseUntil }) => now < leaseUntil,
      },
    ),
    mayRetry: guard<Lease>(lapsed, {
      says: 'it has an attempt left',
      code: 'job_exhausted',
      holds: ({ attempts }) => attempts < MAX_JOB_ATTEMPTS,
    }),
    lapsed: guard(lapsed),
  },
}).createMachine({
  id: 'job',
  description: 'One replay in the sandbox. A worker runs it; only the venue signs what it found.',
  initial: 'queued',
  states: {
    queued: { description: 'Waiting for a worker.', on: { LEASE: 'leased' } },
    leased: {
      description: 'A worker is running it, and renewing its lease.',
      on: {
        COMPLETE: { target: 'ran', guard: 'leaseHeld' },
        LAPSE: [
          { target: 'queued', guard: 'mayRetry' },
          { target: 'exhausted', guard: 'lapsed' },
        ],
      },
    },
    ran: {
      description: 'Its run is stored, for the venue to act on.',
      on: { APPLY: 'done', REFUSE: 'failed' },
    },
    done: { description: 'The fix is admitted, or the reproduction is signed.', type: 'final' },
    failed: { description: 'Refused; the cause is stored.', type: 'final' },
    exhausted: { description: 'Every worker that took it was lost.', type: 'final' },
  },
})

export const job = lifecycle<JobFacts>({
  machine,
  entry: 'roomInQueue',
  storage: {
    table: 'jobs',
    noun: 'replay job',
    counters: ['attempt_count'],
    mutable: ['lease_until', 'progress'],
  },
})
