// The model's one listing: its activation, its purchases, and the winding down of its collateral.
import { admission, allocation, hold, reservation, retraction } from '../index.js'
import type { Saleability } from '../reservation.js'
import { isIn, isLiveChallenge, prices } from '../world.js'
import {
  type Action,
  action,
  type Draft,
  EARLY,
  lapse,
  LATE,
  nowAt,
  only,
  PAST,
  type Timed,
} from './draft.js'

export const FINDING = 'fix'
export const COLLATERAL = `collateral:${FINDING}`
/** The stake is below the price, so that a penalty which misses one sale cannot hide behind it. */
export const STAKE = 3
export const PRICE = 10

export interface Terms {
  readonly maxSales: number
  readonly refundable: boolean
}

export function deposit(draft: Draft, account: string, units: number): void {
  draft.post(account, 'deposit', 'external', account, units)
}

/** What a careless activation gets wrong. */
type Flaw = Partial<{ maximumExposure: number; paid: number; unconsumed: boolean }>

export function activate(draft: Draft, { maxSales, refundable }: Terms, flaw: Flaw = {}): void {
  const locked = STAKE + PRICE * maxSales
  const { maximumExposure = PRICE * maxSales, paid = locked } = flaw
  const sizes = { locked, maximumExposure }
  draft.create(allocation, FINDING, sizes, { ...sizes, seller: 'seller', filingDeadline: EARLY })
  deposit(draft, 'seller', paid)
  draft.post(FINDING, 'collateral', 'seller', COLLATERAL, paid)
  if (!flaw.unconsumed)
    draft.step(allocation, FINDING, 'CONSUME', { locked, collateral: draft.balance(COLLATERAL) })
  const backed = draft.stateOf('allocations', FINDING) === 'consumed'
  draft.create(admission, FINDING, { backed, retracted: isRetracted(draft) }, { refundable, paidUntil: LATE })
}

export const listing = (terms: Terms): Action[] => [
  action('user', 'the seller lists the fix', (draft) => activate(draft, terms)),
  ...Object.entries<Flaw>({
    'backing no sale': { maximumExposure: 0 },
    'promising more than it locks': { maximumExposure: STAKE + PRICE * terms.maxSales + 1 },
    'with its collateral short': { paid: STAKE },
    'without consuming its allocation': { unconsumed: true },
  }).map(([words, flaw]) =>
    action('fault', `the fix is listed ${words}`, (draft) => activate(draft, terms, flaw)),
  ),
  lapse("the listing's paid epoch ends", 'admissions', FINDING, 'active'),
  action('user', 'the seller pays for the next epoch', (draft) => {
    only(draft.get('admissions', FINDING).late)
    draft.update('admissions', FINDING, { late: false })
  }),
]

export const withdrawal = (payer: string): Action =>
  action('user', `${payer} withdraws what is not promised`, (draft) => {
    only(spendable(draft, payer) > 0)
    draft.post(payer, 'withdrawal', payer, 'external', spendable(draft, payer))
  })

/** A purchase from its bid to its refund. The first three actions are a whole, paid sale. */
export function purchase(id: string, buyer: string): Action[] {
  const held = `hold:${buyer}`
  const payment = (draft: Draft): string | null => draft.stateOf('holds', id) ?? null

  function reserve(draft: Draft): void {
    only(!draft.find('reservations', id))
    const standing = reservation.storage.exclusive?.states ?? []
    only(!draft.all('reservations').some((other) => other.buyer === buyer && isIn(other, ...standing)))
    const listed = draft.get('admissions', FINDING)
    const facts = {
      ...saleability(draft),
      now: nowAt(listed),
      participationPaid: !listed.late,
      price: PRICE,
      exposure: exposureOf(draft),
      maximumExposure: draft.get('allocations', FINDING).maximumExposure,
      spendable: spendable(draft, buyer),
    }
    const columns = { finding: FINDING, buyer, payer: buyer, price: PRICE, expiresAt: LATE }
    draft.create(reservation, id, facts, { ...columns, slot: null, delivered: false })
  }

  function accept(draft: Draft): void {
    draft.expects(reservation, id, 'ACCEPT')
    const now = nowAt(draft.get('reservations', id))
    draft.step(reservation, id, 'ACCEPT', { ...saleability(draft), now, expiresAt: LATE })
    draft.update('reservations', id, { slot: highestSlot(draft) + 1 })
    takeHold(draft)
  }

  function takeHold(draft: Draft): void {
    draft.create(hold, id, { reservationState: draft.get('reservations', id).state })
    draft.post(id, 'hold', buyer, held, PRICE)
  }

  const deliver = (deliveryMatches: boolean) => (draft: Draft) => {
    draft.step(hold, id, 'CAPTURE', { deliveryMatches })
    draft.step(reservation, id, 'CONSUME', { payment: payment(draft) })
    draft.update('reservations', id, { delivered: deliveryMatches })
    draft.post(id, 'capture', held, 'seller', PRICE)
    // A new terminal starts a new filing window.
    draft.update('allocations', FINDING, { late: false })
  }

  const end = (event: 'RELEASE' | 'EXPIRE' | 'CONSUME', releasing: boolean) => (draft: Draft) => {
    if (releasing && payment(draft) === 'held') {
      draft.step(hold, id, 'RELEASE', {})
      draft.post(id, 'release', held, buyer, PRICE)
    }
    const now = nowAt(draft.get('reservations', id))
    draft.step(reservation, id, event, { payment: payment(draft), now, expiresAt: LATE })
  }

  function refund(draft: Draft): void {
    draft.expects(reservation, id, 'REFUND')
    draft.step(reservation, id, 'REFUND', refundTerms(draft))
    draft.post(id, 'refund', COLLATERAL, buyer, PRICE)
  }

  return [
    action('user', `${buyer} bids, as ${id}`, reserve),
    action('user', `${buyer} accepts the ask of ${id}`, accept),
    action('user', `the seller delivers ${id}`, deliver(true)),
    action('fault', `the seller delivers other bytes for ${id}`, deliver(false)),
    action('user', `${id} is denied or withdrawn`, end('RELEASE', true)),
    lapse(`the ask of ${id} expires`, 'reservations', id, 'open', 'slot_reserved'),
    action('venue', `the venue expires ${id}`, end('EXPIRE', true)),
    action('venue', `the venue refunds ${id}`, refund),
    action('fault', `the price of ${id} is held with no slot`, takeHold),
    ...(['CONSUME', 'RELEASE', 'EXPIRE'] as const).map((event) =>
      action('fault', `${id} takes ${event} and leaves its hold alone`, (draft) => {
        only(payment(draft) !== null || event === 'CONSUME')
        end(event, false)(draft)
      }),
    ),
  ]
}

export const voluntaryRetraction = action('user', 'the seller retracts the finding', (draft) =>
  draft.create(retraction, FINDING, {}, { voluntary: true }),
)

const ending = action('clock', 'the listing ends', (draft) => draft.step(admission, FINDING, 'END', {}))
const lastWindow = lapse('the last filing window closes', 'allocations', FINDING, 'consumed')

const release = action('venue', 'the venue releases the collateral', (draft) => {
  draft.expects(allocation, FINDING, 'RELEASE')
  const { promised, voluntarilyRetracted, disputed, slashed } = refundTerms(draft)
  const owed = promised && voluntarilyRetracted && !slashed
  draft.step(allocation, FINDING, 'RELEASE', {
    listingEnded: draft.stateOf('admissions', FINDING) === 'ended',
    now: nowAt(draft.get('allocations', FINDING)),
    filingDeadline: slashed ? PAST : EARLY,
    liveReservations: purchasesIn(draft, 'open', 'slot_reserved').length,
    disputed,
    refundsOwed: owed ? purchasesIn(draft, 'consumed').length : 0,
  })
  draft.post(FINDING, 'collateral_return', COLLATERAL, 'seller', draft.balance(COLLATERAL))
})

export const windingDown: Action[] = [ending, lastWindow, release]

/** The two deadlines pass together, and only once no purchase is live. */
export const promptWindingDown: Action[] = [
  action('clock', `${ending.says}, and ${lastWindow.says}`, (draft) => {
    only(purchasesIn(draft, 'open', 'slot_reserved').length === 0)
    ending.run(draft)
    lastWindow.run(draft)
  }),
  release,
]

export const purchasesIn = (draft: Draft, ...states: string[]): Timed<'reservations'>[] =>
  draft.all('reservations').filter((each) => isIn(each, ...states))

export const exposureOf = (draft: Draft): number =>
  prices(purchasesIn(draft, 'open', 'slot_reserved', 'consumed'))

export const highestSlot = (draft: Draft): number =>
  Math.max(0, ...draft.all('reservations').map(({ slot }) => slot ?? 0))

export const isSlashed = (draft: Draft): boolean =>
  draft.all('liabilities').some((head) => isIn(head, 'settled'))

const isRetracted = (draft: Draft): boolean => draft.find('retractions', FINDING) !== undefined

const spendable = (draft: Draft, payer: string): number =>
  draft.balance(payer) - prices(purchasesIn(draft, 'open').filter((each) => each.payer === payer))

export const saleability = (draft: Draft): Saleability => ({
  blocked: draft.all('blocks').some((block) => isIn(block, 'blocked')),
  retracted: isRetracted(draft),
  soldOut: prices(purchasesIn(draft, 'consumed')) >= draft.get('allocations', FINDING).maximumExposure,
  admitted: draft.stateOf('admissions', FINDING) === 'active',
})

const refundTerms = (draft: Draft) => ({
  promised: draft.get('admissions', FINDING).refundable,
  voluntarilyRetracted: draft.find('retractions', FINDING)?.voluntary === true,
  collateralHeld: draft.stateOf('allocations', FINDING) === 'consumed',
  disputed:
    draft.all('liabilities').some((head) => !isIn(head, 'settled', 'reversed_before_impairment')) ||
    draft.all('challenges').some(isLiveChallenge),
  slashed: isSlashed(draft),
})
