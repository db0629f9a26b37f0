import { setup } from 'xstate'
import { guard, lifecycle, type NoFacts } from './lifecycle.js'

export type AppealFacts = {
  CREATE: {
    headState: string
    /** Otherwise the venue appeals, because the evaluator's key proved to be revoked. */
    bySeller: boolean
    now: number
    appealDeadline: number
    earlierAppeals: number
  }
  GRANT: NoFacts
  DENY: { outcomeLive: boolean }
}

const machine = setup({
  guards: {
    timely: guard<AppealFacts['CREATE']>(
      {
        says: 'the head is pending appeal',
        code: 'appeal_refused',
        holds: ({ headState }) => headState === 'pending_appeal',
      },
      {
        says: 'the appeal window is open',
        code: 'appeal_refused',
        holds: ({ bySeller, now, appealDeadline }) => !bySeller || now <= appealDeadline,
      },
      {
        says: 'the head has had no other appeal',
        code: 'appeal_refused',
        holds: ({ bySeller, earlierAppeals }) => !bySeller || earlierAppeals === 0,
      },
    ),
    outcomeLive: guard<AppealFacts['DENY']>({
      says: 'a sanction stands only on an outcome whose key was live',
      code: 'outcome_revoked',
      holds: (facts) => facts.outcomeLive,
    }),
  },
}).createMachine({
  id: 'appeal',
  description: 'An objection to a sanction, which the operator decides.',
  initial: 'undecided',
  states: {
    undecided: {
      description: 'It supersedes the sanction, so nothing can finalize.',
      on: { GRANT: 'granted', DENY: { target: 'denied', guard: 'outcomeLive' } },
    },
    granted: { description: 'The head is reversed.', type: 'final' },
    denied: { description: 'A new sanction governs.', type: 'final' },
  },
})

export const appeal = lifecycle<AppealFacts>({
  machine,
  entry: 'timely',
  storage: { table: 'appeals', noun: 'sanction appeal' },
})
