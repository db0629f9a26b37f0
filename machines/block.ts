import { setup } from 'xstate'
import { guard, lifecycle, type NoFacts } from './lifecycle.js'

export type BlockFacts = { CREATE: NoFacts; LIFT: { holderReversed: boolean } }

const machine = setup({
  guards: {
    exonerated: guard<BlockFacts['LIFT']>({
      says: 'its holder is a reversed head',
      code: 'appeal_undecided',
      holds: (facts) => facts.holderReversed,
    }),
  },
}).createMachine({
  id: 'block',
  description: "One holder's bar on a listing's sales. The listing sells again when its last is lifted.",
  initial: 'blocked',
  states: {
    blocked: {
      description: 'No reservation or slot opens.',
      on: { LIFT: { target: 'lifted', guard: 'exonerated' } },
    },
    lifted: { description: 'This holder bars nothing.', type: 'final' },
  },
})

export const block = lifecycle<BlockFacts>({ machine, storage: { table: 'blocks', noun: 'sales block' } })
