// The service runs this machine over the money, and the venue runs it over what the service has signed.
import { setup } from 'xstate'
import { type Check, guard, lifecycle } from './lifecycle.js'

interface Deadline {
  now: number
  deadline: number
}

export type EscrowFacts = {
  /** `cover` is what can stand behind it: the depositor's balance, or the mediator's unreserved backing. */
  CREATE: { amount: number; cover: number }
  WITNESS: Deadline & { amount: number; deposited: number; final: boolean }
  MATCH: Deadline & { deliveryMatches: boolean }
  RELEASE: { serviceReleased: boolean }
  REFUND: Deadline & { serviceRefunded: boolean }
}

const inTime: Check<Deadline> = {
  says: 'its deadline is still to come',
  code: 'escrow_expired',
  holds: ({ now, deadline }) => now < deadline,
}

const machine = setup({
  guards: {
    covered: guard<EscrowFacts['CREATE']>({
      says: 'unreserved money covers its amount',
      code: 'mediator_backing_short',
      holds: ({ amount, cover }) => amount <= cover,
    }),
    exactAndFinal: guard<EscrowFacts['WITNESS']>(
      {
        says: 'its deposit is no less than the price',
        code: 'escrow_underfunded',
        holds: ({ deposited, amount }) => deposited >= amount,
      },
      {
        says: 'its deposit is no more than the price',
        code: 'escrow_overfunded',
        holds: ({ deposited, amount }) => deposited <= amount,
      },
      inTime,
      { says: 'its deposit is final', code: 'escrow_not_final', holds: (facts) => facts.final },
    ),
    delivered: guard<EscrowFacts['MATCH']>(inTime, {
      says: 'a matching delivery is checkpointed',
      code: 'release_invalid',
      holds: (facts) => facts.deliveryMatches,
    }),
    paidOut: guard<EscrowFacts['RELEASE']>({
      says: 'the service pays the beneficiary',
      code: 'release_invalid',
      holds: (facts) => facts.serviceReleased,
    }),
    overdue: guard<Deadline>({
      says: 'its deadline has passed',
      code: 'escrow_live',
      holds: ({ now, deadline }) => now >= deadline,
    }),
    paidBack: guard<EscrowFacts['REFUND']>({
      says: 'the service has repaid the depositor',
      code: 'escrow_live',
      holds: (facts) => facts.serviceRefunded,
    }),
  },
}).createMachine({
  id: 'escrow',
  description: 'The payment of one purchase across organizations: all of it is released, or all refunded.',
  initial: 'opened',
  states: {
    opened: {
      description: 'Its terms are fixed; no final deposit is witnessed.',
      on: {
        WITNESS: { target: 'funded', guard: 'exactAndFinal' },
        REFUND: { target: 'full_refunded', guard: 'overdue' },
      },
    },
    funded: {
      description: 'The service holds exactly the price, finally.',
      on: {
        MATCH: { target: 'matched_pending_escrow_settlement', guard: 'delivered' },
        REFUND: { target: 'full_refunded', guard: 'overdue' },
      },
    },
    matched_pending_escrow_settlement: {
      description: 'A release is signed; only the service can say how it ends.',
      on: {
        RELEASE: { target: 'full_released', guard: 'paidOut' },
        REFUND: { target: 'full_refunded', guard: 'paidBack' },
      },
    },
    full_released: { description: 'Paid to the beneficiary.', type: 'final' },
    full_refunded: { description: 'Whatever was deposited goes back to the depositor.', type: 'final' },
  },
})

export const escrow = lifecycle<EscrowFacts>({
  machine,
  entry: 'covered',
  storage: { table: 'escrows', noun: 'purchase escrow', writeOnce: ['witness_sha256'] },
})
