import { setup } from 'xstate'
import { guard, lifecycle, type NoFacts } from './lifecycle.js'

export type HoldFacts = {
  CREATE: { reservationState: string }
  CAPTURE: { deliveryMatches: boolean }
  RELEASE: NoFacts
}

const machine = setup({
  guards: {
    slotReserved: guard<HoldFacts['CREATE']>({
      says: 'its purchase has a slot',
      code: 'illegal_transition',
      holds: ({ reservationState }) => reservationState === 'slot_reserved',
    }),
    delivered: guard<HoldFacts['CAPTURE']>({
      says: 'the delivery matches the committed digest, shape and media type',
      code: 'delivery_mismatch',
      holds: (facts) => facts.deliveryMatches,
    }),
  },
}).createMachine({
  id: 'hold',
  description: 'The reversible payment of one purchase.',
  initial: 'held',
  states: {
    held: {
      description: "Out of the payer's account, and not yet the seller's.",
      on: { CAPTURE: { target: 'captured', guard: 'delivered' }, RELEASE: 'released' },
    },
    captured: { description: 'Paid to the seller.', type: 'final' },
    released: { description: 'Back with the payer.', type: 'final' },
  },
})

export const hold = lifecycle<HoldFacts>({
  machine,
  entry: 'slotReserved',
  storage: { table: 'holds', noun: 'payment hold' },
})
