import { setup } from 'xstate'
import { guard, lifecycle, type NoFacts } from './lifecycle.js'

export type QuarantineFacts = {
  CREATE: NoFacts
  RECONCILE: { impairmentConfirmed: boolean; evidenceMatches: boolean }
}

const machine = setup({
  guards: {
    exactEvidence: guard<QuarantineFacts['RECONCILE']>(
      {
        says: 'its impairment is confirmed',
        code: 'effects_incomplete',
        holds: (facts) => facts.impairmentConfirmed,
      },
      {
        says: 'the rail now shows exactly the retained evidence',
        code: 'observation_mismatch',
        holds: (facts) => facts.evidenceMatches,
      },
    ),
  },
}).createMachine({
  id: 'quarantine',
  description: 'A doubt about an impairment, which stops its head from settling.',
  initial: 'quarantined',
  states: {
    quarantined: {
      description: 'The rail no longer shows what was confirmed.',
      on: { RECONCILE: { target: 'reconciled', guard: 'exactEvidence' } },
    },
    reconciled: { description: 'The rail shows it again; the head may settle.', type: 'final' },
  },
})

export const quarantine = lifecycle<QuarantineFacts>({
  machine,
  storage: { table: 'quarantines', noun: 'liability quarantine' },
})
