import { setup } from 'xstate'
import { lifecycle, type NoFacts } from './lifecycle.js'

export type RemittanceFacts = { CREATE: NoFacts; PAY: NoFacts; DECLINE: NoFacts }

const machine = setup({}).createMachine({
  id: 'remittance',
  description: "Money crossing between a foreign buyer's accounts at its escrow service and at the venue.",
  initial: 'ordered',
  states: {
    ordered: { description: 'Signed, and not yet answered.', on: { PAY: 'paid', DECLINE: 'declined' } },
    paid: { description: 'Both ledgers show it.', type: 'final' },
    declined: { description: 'The service will never pay it.', type: 'final' },
  },
})

export const remittance = lifecycle<RemittanceFacts>({
  machine,
  storage: { table: 'remittances', noun: 'remittance order' },
})
