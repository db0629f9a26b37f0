import { setup } from 'xstate'
import { type Check, guard, lifecycle } from './lifecycle.js'

/** Whether a listing may sell. */
export interface Saleability {
  blocked: boolean
  retracted: boolean
  soldOut: boolean
  admitted: boolean
}
interface Expiry {
  now: number
  expiresAt: number
}
/** The state of the purchase's payment, or null before it is authorized. */
interface Payment {
  payment: string | null
}

export type ReservationFacts = {
  CREATE: Saleability & {
    participationPaid: boolean
    price: number
    exposure: number
    maximumExposure: number
    spendable: number
  }
  ACCEPT: Saleability & Expiry
  CONSUME: Payment
  RELEASE: Payment
  EXPIRE: Payment & Expiry
  REFUND: {
    promised: boolean
    voluntarilyRetracted: boolean
    collateralHeld: boolean
    disputed: boolean
    slashed: boolean
  }
}

const saleable: Check<Saleability>[] = [
  { says: 'the finding is not retracted', code: 'retracted', holds: (facts) => !facts.retracted },
  { says: "the listing's sales are not blocked", code: 'sales_blocked', holds: (facts) => !facts.blocked },
  { says: 'the listing is not sold out', code: 'sold_out', holds: (facts) => !facts.soldOut },
  { says: 'the admission is current', code: 'not_for_sale', holds: (facts) => facts.admitted },
]

const unpaid: Check<Payment> = {
  says: 'no payment is held or captured',
  code: 'illegal_transition',
  holds: ({ payment }) => payment === null || payment === 'released',
}

const machine = setup({
  guards: {
    backedAndFunded: guard<ReservationFacts['CREATE']>(
      ...saleable,
      {
        says: "the seller has paid this epoch's fee",
        code: 'participation_unpaid',
        holds: (facts) => facts.participationPaid,
      },
      {
        says: 'unreserved collateral backs one more sale',
        code: 'listing_busy',
        holds: ({ exposure, price, maximumExposure }) => exposure + price <= maximumExposure,
      },
      {
        says: "the payer's unreserved balance covers the price",
        code: 'insufficient_funds',
        holds: ({ spendable, price }) => price <= spendable,
      },
    ),
    stillForSale: guard<ReservationFacts['ACCEPT']>(
      {
        says: 'its ask has not expired',
        code: 'ask_expired',
        holds: ({ now, expiresAt }) => now < expiresAt,
      },
      ...saleable,
    ),
    paid: guard<Payment>({
      says: 'its payment is captured',
      code: 'delivery_mismatch',
      holds: ({ payment }) => payment === 'captured',
    }),
    unpaid: guard(unpaid),
    lapsed: guard<Payment & Expiry>(
      { says: 'its ask has expired', code: 'ask_live', holds: ({ now, expiresAt }) => now >= expiresAt },
      unpaid,
    ),
    refundDue: guard<ReservationFacts['REFUND']>(
      { says: 'the terms promise a refund', code: 'refund_not_due', holds: (facts) => facts.promised },
      { says: 'the seller retracted', code: 'refund_not_due', holds: (facts) => facts.voluntarilyRetracted },
      {
        says: 'the collateral is still held',
        code: 'refund_not_due',
        holds: (facts) => facts.collateralHeld,
      },
      { says: 'no challenge or head is live', code: 'refund_not_due', holds: (facts) => !facts.disputed },
      { says: 'no slash has repaid it', code: 'refund_not_due', holds: (facts) => !facts.slashed },
    ),
  },
}).createMachine({
  id: 'reservation',
  description: "One purchase: it encumbers the buyer's budget and the seller's collateral.",
  initial: 'open',
  states: {
    open: {
      description: 'Quoted; no money has moved.',
      on: {
        ACCEPT: { target: 'slot_reserved', guard: 'stillForSale' },
        RELEASE: { target: 'released', guard: 'unpaid' },
        EXPIRE: { target: 'expired', guard: 'lapsed' },
      },
    },
    slot_reserved: {
      description: "Accepted; it has a slot in the listing's line, and awaits delivery.",
      on: {
        CONSUME: { target: 'consumed', guard: 'paid' },
        RELEASE: { target: 'released', guard: 'unpaid' },
        EXPIRE: { target: 'expired', guard: 'lapsed' },
      },
    },
    consumed: {
      description: 'Delivered and paid; the sale stays encumbered.',
      on: { REFUND: { target: 'refunded', guard: 'refundDue' } },
    },
    released: { description: 'Denied or withdrawn, with no charge.', type: 'final' },
    expired: { description: 'Lapsed, with no charge.', type: 'final' },
    refunded: { description: 'Repaid from collateral after a voluntary retraction.', type: 'final' },
  },
})

export const reservation = lifecycle<ReservationFacts>({
  machine,
  entry: 'backedAndFunded',
  storage: {
    table: 'reservations',
    noun: 'purchase reservation',
    writeOnce: ['slot', 'purchase_key', 'closed_at'],
    exclusive: { columns: ['buyer', 'finding_id'], states: ['open', 'slot_reserved', 'consumed'] },
  },
})
