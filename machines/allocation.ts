import { setup } from 'xstate'
import { guard, lifecycle } from './lifecycle.js'

export type AllocationFacts = {
  CREATE: { locked: number; maximumExposure: number }
  CONSUME: { collateral: number; locked: number }
  RELEASE: {
    listingEnded: boolean
    now: number
    /** The last moment at which any buyer may file. */
    filingDeadline: number
    liveReservations: number
    disputed: boolean
    refundsOwed: number
  }
}

const code = 'collateral_claimable'

const machine = setup({
  guards: {
    sized: guard<AllocationFacts['CREATE']>({
      says: 'the locked amount covers a nonzero maximum exposure',
      code: 'backing_short',
      holds: ({ locked, maximumExposure }) => maximumExposure > 0 && maximumExposure <= locked,
    }),
    funded: guard<AllocationFacts['CONSUME']>({
      says: 'its account holds the locked amount',
      code: 'backing_short',
      holds: ({ collateral, locked }) => collateral >= locked,
    }),
    unclaimable: guard<AllocationFacts['RELEASE']>(
      { says: 'the listing has ended', code, holds: (facts) => facts.listingEnded },
      {
        says: 'every filing window has closed',
        code,
        holds: ({ now, filingDeadline }) => now > filingDeadline,
      },
      { says: 'no reservation is live', code, holds: (facts) => facts.liveReservations === 0 },
      { says: 'no challenge or head is live', code, holds: (facts) => !facts.disputed },
      { says: 'every promised refund is paid', code, holds: (facts) => facts.refundsOwed === 0 },
    ),
  },
}).createMachine({
  id: 'allocation',
  description: "A seller's collateral behind one listing.",
  initial: 'live',
  states: {
    live: {
      description: 'Registered by an admission, in whose transaction it moves on.',
      on: { CONSUME: { target: 'consumed', guard: 'funded' } },
    },
    consumed: {
      description: 'It backs the listing and its sales.',
      on: { RELEASE: { target: 'released', guard: 'unclaimable' } },
    },
    released: { description: 'What was left is back with the seller.', type: 'final' },
  },
})

export const allocation = lifecycle<AllocationFacts>({
  machine,
  entry: 'sized',
  storage: { table: 'allocations', noun: 'collateral allocation', mutable: ['due_at'] },
})
