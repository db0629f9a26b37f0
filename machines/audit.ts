import { setup } from 'xstate'
import { guard, lifecycle } from './lifecycle.js'

export type AuditFacts = {
  CREATE: { eligible: number }
  COMMIT: { now: number; snapshotAt: number }
  REPORT: { unresolved: number }
}

const code = 'audit_not_ready'

const machine = setup({
  guards: {
    somethingEligible: guard<AuditFacts['CREATE']>({
      says: 'some listing is eligible',
      code,
      holds: ({ eligible }) => eligible > 0,
    }),
    afterSnapshot: guard<AuditFacts['COMMIT']>({
      says: 'the seed is made after the snapshot',
      code,
      holds: ({ now, snapshotAt }) => now > snapshotAt,
    }),
    allResolved: guard<AuditFacts['REPORT']>({
      says: 'each selected listing has an outcome or a reported miss',
      code,
      holds: ({ unresolved }) => unresolved === 0,
    }),
  },
}).createMachine({
  id: 'audit',
  description: 'One round in which the venue challenges a random draw of its own listings.',
  initial: 'snapshot_fixed',
  states: {
    snapshot_fixed: {
      description: 'The eligible listings are fixed; there is no seed yet.',
      on: { COMMIT: { target: 'committed', guard: 'afterSnapshot' } },
    },
    committed: {
      description: 'The seed is committed and withheld; the drawn listings are being challenged.',
      on: { REPORT: { target: 'reported', guard: 'allResolved' } },
    },
    reported: {
      description: 'The signed report reveals the seed, the attempts and the misses.',
      type: 'final',
    },
  },
})

export const audit = lifecycle<AuditFacts>({
  machine,
  entry: 'somethingEligible',
  storage: { table: 'audits', noun: 'venue audit' },
})
