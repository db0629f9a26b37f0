import { setup } from 'xstate'
import { guard, lifecycle, type NoFacts } from './lifecycle.js'

export type RetractionFacts = {
  CREATE: NoFacts
  CLEAR: { voluntary: boolean; impairmentFinal: boolean }
  PUBLISH: { inSignedEpoch: boolean }
}

const machine = setup({
  guards: {
    final: guard<RetractionFacts['CLEAR']>({
      says: 'it is voluntary, or its impairment is confirmed and not in doubt',
      code: 'retraction_pending',
      holds: ({ voluntary, impairmentFinal }) => voluntary || impairmentFinal,
    }),
    signed: guard<RetractionFacts['PUBLISH']>({
      says: 'a signed epoch has the root that includes it',
      code: 'retraction_pending',
      holds: (facts) => facts.inSignedEpoch,
    }),
  },
}).createMachine({
  id: 'retraction',
  description: 'The outbox item that takes a finding into the status feed. Sales stop when it is made.',
  initial: 'waiting_finality',
  states: {
    waiting_finality: {
      description: 'Recorded; an enforced one waits for its impairment.',
      on: { CLEAR: { target: 'dispatch_eligible', guard: 'final' } },
    },
    dispatch_eligible: {
      description: 'Owed to the status feed.',
      on: { PUBLISH: { target: 'published', guard: 'signed' } },
    },
    published: { description: 'Anyone can prove it.', type: 'final' },
  },
})

export const retraction = lifecycle<RetractionFacts>({
  machine,
  storage: { table: 'retractions', noun: 'finding retraction', writeOnce: ['map_epoch'] },
})
