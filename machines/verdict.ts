import { setup } from 'xstate'
import { guard, lifecycle, type NoFacts } from './lifecycle.js'

/** Whether a check's body holds of a tuple under each of the two readings. */
export interface Readings {
  readonly definite: boolean
  readonly possible: boolean
}

export interface VerdictFacts {
  readonly CREATE: NoFacts
  readonly JUDGE: Readings
  readonly DISPOSE: { readonly blocking: boolean }
}

const machine = setup({
  guards: {
    firesDefinitely: guard<Readings>({
      says: 'the body holds with every positive atom Is and every negated atom Not',
      code: 'verdict_unsupported',
      holds: ({ definite }) => definite,
    }),
    firesOnlyPossibly: guard<Readings>({
      says: 'the body holds only if some Can atom is resolved in its favour',
      code: 'verdict_unsupported',
      holds: ({ definite, possible }) => possible && !definite,
    }),
    cannotFire: guard<Readings>({
      says: 'the body fails however the Can atoms are resolved',
      code: 'verdict_unsupported',
      holds: ({ definite, possible }) => !possible && !definite,
    }),
    blocks: guard<VerdictFacts['DISPOSE']>({
      says: 'the check is blocking',
      code: 'verdict_unsupported',
      holds: ({ blocking }) => blocking,
    }),
    reports: guard<VerdictFacts['DISPOSE']>({
      says: 'the check only reports',
      code: 'verdict_unsupported',
      holds: ({ blocking }) => !blocking,
    }),
  },
}).createMachine({
  id: 'verdict',
  description: 'What an Argon check says of one tuple, and what that does to the write that raised it.',
  initial: 'unjudged',
  states: {
    unjudged: {
      description: 'A write has reached this tuple of a check.',
      on: {
        JUDGE: [
          { guard: 'firesDefinitely', target: 'violation' },
          { guard: 'firesOnlyPossibly', target: 'inconclusive' },
          { guard: 'cannotFire', target: 'pass' },
        ],
      },
    },
    pass: {
      description: 'The check cannot fire for this tuple.',
      on: { DISPOSE: 'admitted' },
    },
    violation: {
      description: 'The check definitely fires.',
      on: {
        DISPOSE: [
          { guard: 'blocks', target: 'refused' },
          { guard: 'reports', target: 'reported' },
        ],
      },
    },
    inconclusive: {
      description: 'Whether the check fires depends on something undetermined.',
      on: {
        DISPOSE: [
          { guard: 'blocks', target: 'refused' },
          { guard: 'reports', target: 'reported' },
        ],
      },
    },
    admitted: { description: 'The tuple raises no objection to the write.', type: 'final' },
    reported: { description: 'The tuple is reported, and does not stop the write.', type: 'final' },
    refused: { description: 'The tuple stops the write, which commits nothing.', type: 'final' },
  },
})

export const verdict = lifecycle<VerdictFacts>({ machine, storage: { table: 'verdicts', noun: 'verdict' } })
