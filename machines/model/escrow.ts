// One purchase through escrow. The service and the venue each keep a row, and commit apart.
import { escrow, reservation } from '../index.js'
import { type Action, action, type Draft, EARLY, lapse, LATE, nowAt, only } from './draft.js'
import { exposureOf, FINDING, highestSlot, PRICE, saleability } from './sale.js'

const MATCHED = 'matched_pending_escrow_settlement'
const ID = 'p1'
const HELD = 'p1 at the service'
const POT = `escrow:${HELD}`
const BACKING = 'backing:service'
export const PARTIES = { depositor: 'alice at the service', beneficiary: 'the venue at the service' }

/** The two clocks are not synchronized: each side's deadline passes by itself. */
const timeOf = (draft: Draft, id: string) => ({ now: nowAt(draft.get('escrows', id)), deadline: LATE })

function payment(draft: Draft): string | null {
  const state = draft.stateOf('escrows', ID)
  return state === MATCHED ? 'held' : state === 'full_released' ? 'captured' : null
}

function quote(draft: Draft): void {
  const { maximumExposure } = draft.get('allocations', FINDING)
  const sized = { price: PRICE, exposure: exposureOf(draft), maximumExposure, spendable: PRICE }
  const columns = { finding: FINDING, buyer: 'alice', payer: 'alice', price: PRICE, expiresAt: LATE }
  const facts = { ...saleability(draft), ...sized, participationPaid: true }
  draft.create(reservation, ID, facts, { ...columns, slot: null, delivered: false, escrowed: true })
  const row = { units: PRICE, deadline: LATE, service: 'service' }
  draft.create(escrow, ID, { amount: PRICE, cover: draft.balance(BACKING) }, row)
}

const fund = (units: number) => (draft: Draft) => {
  only(draft.find('escrows', ID))
  const row = { units, deadline: LATE, parties: PARTIES, purchase: ID }
  draft.create(escrow, HELD, { amount: units, cover: draft.balance(PARTIES.depositor) }, row)
  draft.post(HELD, 'escrow_deposit', PARTIES.depositor, POT, units)
}

function finalize(draft: Draft): void {
  const facts = { amount: draft.get('escrows', HELD).units, deposited: draft.balance(POT), final: true }
  draft.step(escrow, HELD, 'WITNESS', { ...timeOf(draft, HELD), ...facts })
}

/** The witness may be stale: the service may have refunded since it signed. */
function accept(draft: Draft): void {
  const { units: deposited, state } = draft.get('escrows', HELD)
  draft.step(escrow, ID, 'WITNESS', {
    ...timeOf(draft, ID),
    amount: PRICE,
    deposited,
    final: state !== 'opened',
  })
  const now = nowAt(draft.get('reservations', ID))
  draft.step(reservation, ID, 'ACCEPT', { ...saleability(draft), now, expiresAt: LATE })
  draft.update('reservations', ID, { slot: highestSlot(draft) + 1 })
}

const deliver = (deliveryMatches: boolean) => (draft: Draft) => {
  only(draft.stateOf('reservations', ID) === 'slot_reserved')
  draft.step(escrow, ID, 'MATCH', { ...timeOf(draft, ID), deliveryMatches })
  draft.update('reservations', ID, { delivered: deliveryMatches })
}

function release(draft: Draft): void {
  draft.step(escrow, HELD, 'MATCH', {
    ...timeOf(draft, HELD),
    deliveryMatches: draft.stateOf('escrows', ID) === MATCHED,
  })
  draft.post(HELD, 'escrow_release', POT, PARTIES.beneficiary, draft.balance(POT))
  draft.step(escrow, HELD, 'RELEASE', { serviceReleased: true })
}

function refund(draft: Draft): void {
  draft.step(escrow, HELD, 'REFUND', { ...timeOf(draft, HELD), serviceRefunded: true })
  draft.post(HELD, 'escrow_refund', POT, PARTIES.depositor, draft.balance(POT))
}

function recordRelease(draft: Draft): void {
  draft.step(escrow, ID, 'RELEASE', { serviceReleased: draft.stateOf('escrows', HELD) === 'full_released' })
  draft.step(reservation, ID, 'CONSUME', { payment: payment(draft) })
  draft.post(ID, 'capture', 'external', 'seller', PRICE)
  draft.update('allocations', FINDING, { late: false })
}

function recordRefund(draft: Draft): void {
  const serviceRefunded = draft.stateOf('escrows', HELD) === 'full_refunded'
  draft.step(escrow, ID, 'REFUND', { ...timeOf(draft, ID), serviceRefunded })
}

const end = (event: 'RELEASE' | 'EXPIRE' | 'CONSUME') => (draft: Draft) => {
  const now = event === 'EXPIRE' ? nowAt(draft.get('reservations', ID)) : EARLY
  draft.step(reservation, ID, event, { payment: payment(draft), now, expiresAt: LATE })
}

export const escrowPurchase: Action[] = [
  action('user', 'the mediator posts its backing', (draft) =>
    draft.post(BACKING, 'deposit', 'external', BACKING, PRICE),
  ),
  action('user', 'alice bids, selecting escrow', quote),
  ...[PRICE - 1, PRICE, PRICE + 1].map((units) => action('user', `alice deposits ${units}`, fund(units))),
  action('clock', 'the deposit becomes final', finalize),
  action('user', 'alice accepts, with a witness', accept),
  action('user', 'the seller delivers', deliver(true)),
  action('fault', 'the seller delivers other bytes', deliver(false)),
  action('venue', 'the service is asked to release', release),
  action('venue', 'the service refunds', refund),
  action('venue', 'the venue records a release', recordRelease),
  action('venue', 'the venue records a refund', recordRefund),
  action('user', 'the purchase is denied or withdrawn', end('RELEASE')),
  action('venue', 'the venue expires the purchase', end('EXPIRE')),
  action('fault', 'the purchase is captured locally', end('CONSUME')),
  lapse('the ask expires', 'reservations', ID, 'open', 'slot_reserved'),
  lapse('the deadline passes at the venue', 'escrows', ID, 'opened', 'funded', MATCHED),
  lapse('the deadline passes at the service', 'escrows', HELD, 'opened', 'funded'),
]
