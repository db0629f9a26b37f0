// Money, listings, purchases and retractions, in the model and in the product.
import { deposit, withdrawal } from '../../../core/operator/payments.js'
import { refund, releaseCollateral, windDown } from '../../../store/venue/collateral.js'
import { activate, endListing, raiseBlock, renew } from '../../../store/venue/listings.js'
import { accept, capture, reserve, withdraw } from '../../../store/venue/purchases.js'
import * as outbox from '../../../store/venue/retractions.js'
import { admissions, findings, reservations, status_epochs } from '../../../store/venue/tables/index.js'
import { type Action, type Model, only, refuse } from './model.js'

export const SELLER = 'sam'
export const BUYERS = ['alice', 'bob', 'carol']
export const STAKE = 3
export const FINDINGS = ['f0', 'f1', 'f2', 'f3']
export const FILING_SECS = 150
const EPOCH_SECS = 400
const AUDIT_POOL = 'pool:local-audit'

/** A row whose every required column that is not named holds a filler. */
export const filled = (table, filler: string, named: object, omitted: string[] = []) => ({
  ...Object.fromEntries(
    Object.entries(table.columns)
      .filter(([name, { nullable }]) => !nullable && !omitted.includes(name))
      .map(([name, { type }]) => [name, type === 'text' ? filler : 1]),
  ),
  ...named,
})

export const headOf = (m: Model, finding: string) =>
  m.all('liability', { finding }).find(({ state }) => state !== 'reversed_before_impairment')

export function salesOf(m: Model, finding: string) {
  const { state, price, maxSales, expiresAt } = m.get('admission', finding)
  const count = (state: string) => m.all('reservation', { finding, state }).length
  const live = count('open') + count('slot_reserved')
  const paid = count('consumed')
  return {
    ...{ live, paid, exposure: (live + paid) * price, soldOut: paid >= maxSales },
    blocked: m.all('block', { finding, state: 'blocked' }).length > 0,
    retracted: m.find('retraction', finding) !== undefined,
    admitted: state === 'active' && m.now < expiresAt,
  }
}

export function end(m: Model, finding: string): undefined {
  if (m.state('admission', finding) === 'active') m.step('admission', finding, 'END')
}

export function retract(m: Model, finding: string, source: string) {
  const write = m.create('retraction', finding, { source })
  end(m, finding)
  return write
}

const ESCROWED = { matched_pending_escrow_settlement: 'held', full_released: 'captured' }

export function withdrawn(m: Model, id: string, ending: string) {
  const { buyer, price, expiresAt } = m.get('reservation', id)
  if (m.state('hold', id) === 'held') {
    m.step('hold', id, 'RELEASE')
    m.move(`release ${id}`, `hold:${buyer}`, buyer, price)
  }
  return m.step('reservation', id, ending === 'expired' ? 'EXPIRE' : 'RELEASE', {
    content: ending,
    facts: () => ({ payment: m.state('hold', id) ?? ESCROWED[m.state('escrow', id)] ?? null, expiresAt }),
    set: () => ending === 'denied' && { filingDeadline: m.now + FILING_SECS },
  })
}

function termsOf(m: Model, finding: string) {
  const some = (table: string, ...states: string[]) =>
    m.all(table, { finding }).some(({ state }) => states.includes(state))
  const terms = {
    promised: m.get('admission', finding).refundable === 1,
    voluntarilyRetracted: m.find('retraction', finding)?.source === 'voluntary',
    collateralHeld: m.state('allocation', finding) === 'consumed',
    disputed:
      some('challenge', 'submitted', 'evaluating', 'indeterminate_retryable') ||
      some('liability', 'upheld_pending_claims', 'pending_appeal', 'finalizing'),
    slashed: some('liability', 'settled'),
  }
  const deadlines = m.all('reservation', { finding }).map(({ filingDeadline = 0 }) => filingDeadline)
  return {
    ...terms,
    owed: terms.promised && terms.voluntarilyRetracted && !terms.slashed,
    filingDeadline: terms.slashed ? 0 : Math.max(0, ...deadlines),
  }
}

function refunded(m: Model, id: string) {
  const { finding, buyer, price } = m.get('reservation', id)
  const write = m.step('reservation', id, 'REFUND', { facts: () => termsOf(m, finding) })
  m.move(`refund ${id}`, `collateral:${finding}`, buyer, price)
  return write
}

function released(m: Model, finding: string) {
  const terms = termsOf(m, finding)
  const { live, paid } = salesOf(m, finding)
  const listingEnded = m.state('admission', finding) === 'ended'
  const facts = () => ({ ...terms, listingEnded, liveReservations: live, refundsOwed: terms.owed ? paid : 0 })
  const write = m.step('allocation', finding, 'RELEASE', { facts })
  const left = m.balance(`collateral:${finding}`)
  if (left > 0) m.move(`return ${finding}`, `collateral:${finding}`, SELLER, left)
  return write
}

const listingOf = (tx, finding_id: string) => tx.get(admissions, { finding_id })
const listingSold = async (tx, reservation_id: string) =>
  listingOf(tx, (await tx.get(reservations, { reservation_id })).finding_id)

const aListing: Action['draw'] = (m, dice) => [m.some('allocation', dice)]
const aPurchase: Action['draw'] = (m, dice) => [m.some('reservation', dice)]
const aTransfer: Action['draw'] = (_, dice) => [
  dice.pick([SELLER, ...BUYERS]),
  dice.pick([5, 40]),
  `r${dice.below(9)}`,
]

export const saleActions: Record<string, Action> = {
  deposit: {
    weight: 1,
    draw: aTransfer,
    model: (m, who, units, reference) => m.move(`deposit ${who} ${reference}`, 'external', who, units),
    write: ({ tx }, ...args) => deposit(tx, ...args),
  },
  withdraw: {
    weight: 1,
    draw: aTransfer,
    model: (m, who, units, reference) => m.move(`withdraw ${who} ${reference}`, who, 'external', units),
    write: ({ tx }, ...args) => withdrawal(tx, ...args),
  },
  publish: {
    weight: 0,
    draw: () => [],
    model: () => 'inserted',
    write: ({ tx }, id) => tx.record(findings, filled(findings, id, {})),
  },
  list: {
    weight: 1,
    draw: (m, dice) => [
      dice.pick(FINDINGS),
      dice.mostly(2, 0, 1, 3),
      dice.pick([0, 1, 1]),
      m.now + dice.pick([15, 300, 3000, 3000]),
    ],
    model(m, id, maxSales, refundable, expiresAt) {
      const price = 10
      const locked = STAKE + 10 * maxSales
      const sized = () => ({ locked, maximumExposure: price * maxSales })
      if (m.create('allocation', id, { maxSales, refundable }, sized) === 'existing_same')
        return 'existing_same'
      m.move(`collateral ${id}`, SELLER, `collateral:${id}`, locked)
      m.move(`fees ${id}`, SELLER, AUDIT_POOL, 2)
      m.step('allocation', id, 'CONSUME', {
        facts: () => ({ locked, collateral: m.balance(`collateral:${id}`) }),
      })
      const facts = () => ({ backed: true, retracted: m.find('retraction', id) !== undefined })
      return m.create('admission', id, { price, maxSales, refundable, expiresAt }, facts, {
        paidUntil: m.now + EPOCH_SECS,
      })
    },
    write({ tx }, id, max_sales, refundable, expires_at) {
      const terms = { seller: SELLER, price_units: 10, max_sales, refundable, expires_at }
      const times = { filing_window_secs: FILING_SECS, epoch_secs: EPOCH_SECS }
      const kept = ['state', 'created_at', 'updated_at', 'paid_epochs', 'due_at']
      const listing = filled(admissions, id, { ...terms, ...times }, kept)
      return activate(tx, { listing, stakeUnits: STAKE, publicationUnits: 1 })
    },
  },
  renew: {
    weight: 2,
    draw: aListing,
    model(m, id) {
      const { state, expiresAt, paidUntil } = m.get('admission', id)
      if (m.now >= expiresAt) return end(m, id)
      const owed = Math.floor((m.now - paidUntil) / EPOCH_SECS) + 1
      if (state !== 'active' || owed < 1 || owed > m.balance(SELLER)) return undefined
      m.move(`epoch ${id} ${paidUntil}`, SELLER, AUDIT_POOL, owed)
      m.put('admission', id, { paidUntil: paidUntil + owed * EPOCH_SECS })
    },
    write: async ({ tx }, id) => renew(tx, await listingOf(tx, id)),
  },
  unreproducible: {
    weight: 0.05,
    draw: aListing,
    model(m, finding) {
      only(m.find('admission', finding))
      m.create('block', `replay:${finding}`, { finding })
      return end(m, finding)
    },
    write: ({ tx }, id) =>
      raiseBlock(tx, `replay:${id}`, id).then(() => endListing(tx, id, 'unreproducible')),
  },
  reserve: {
    draw: (m, dice) => [
      m.fresh('reservation', 'p', dice),
      ...aListing(m, dice),
      dice.pick(BUYERS),
      dice.pick([20, 400]),
    ],
    model(m, id, finding, buyer, secs, isEscrowed = false) {
      only(!m.find('escrow', id))
      const { price, maxSales, paidUntil } = m.get('admission', finding)
      function facts() {
        for (const { id, state, expiresAt } of m.all('reservation'))
          if (
            ['open', 'slot_reserved'].includes(state) &&
            expiresAt <= m.now &&
            !ESCROWED[m.state('escrow', id)]
          )
            withdrawn(m, id, 'expired')
        const standing = ['open', 'slot_reserved', 'consumed']
        if (m.all('reservation', { buyer, finding }).some(({ state }) => standing.includes(state)))
          refuse('already_purchased')
        const money = {
          price,
          maximumExposure: price * maxSales,
          spendable: isEscrowed ? price : m.spendable(buyer),
        }
        return { ...salesOf(m, finding), ...money, participationPaid: m.now < paidUntil }
      }
      return m.create('reservation', id, { finding, buyer, price }, facts, { expiresAt: m.now + secs })
    },
    async write({ tx, now }, id, finding, buyer, secs) {
      const order = { reservation_id: id, request_id: id, buyer, payer: buyer, expires_at: now + secs }
      return reserve(tx, await listingOf(tx, finding), order)
    },
  },
  accept: {
    draw: aPurchase,
    model(m, id) {
      only(!m.find('escrow', id))
      const { finding, buyer, price, expiresAt } = m.get('reservation', id)
      const write = m.step('reservation', id, 'ACCEPT', {
        facts: () => ({ ...salesOf(m, finding), expiresAt }),
      })
      m.create('hold', id, {}, () => ({ reservationState: m.state('reservation', id) }), { finding })
      m.move(`hold ${id}`, buyer, `hold:${buyer}`, price, m.balance(buyer))
      return write
    },
    write: async ({ tx }, id) => accept(tx, await listingSold(tx, id), id),
  },
  capture: {
    draw: (m, dice) => [...aPurchase(m, dice), dice.mostly(true, false), dice.mostly('key', 'other')],
    model(m, id, deliveryMatches, content) {
      const { finding, buyer, price } = m.get('reservation', id)
      m.step('hold', id, 'CAPTURE', { facts: () => ({ deliveryMatches }) })
      const write = m.step('reservation', id, 'CONSUME', {
        content,
        facts: () => ({ payment: m.state('hold', id) }),
        set: () => ({ filingDeadline: m.now + FILING_SECS }),
      })
      m.move(`capture ${id}`, `hold:${buyer}`, SELLER, price)
      if (salesOf(m, finding).soldOut) end(m, finding)
      return write
    },
    write: async ({ tx }, id, deliveryMatches, key) =>
      capture(tx, await listingSold(tx, id), id, { deliveryMatches, purchaseKey: `${id} ${key}` }),
  },
  giveUp: {
    weight: 1,
    draw: (m, dice) => [...aPurchase(m, dice), dice.pick(['denied', 'withdrawn', 'expired', 'expired'])],
    model: withdrawn,
    write: ({ tx }, ...args) => withdraw(tx, ...args),
  },
  refund: { weight: 0.5, draw: aPurchase, model: refunded, write: ({ tx }, id) => refund(tx, id) },
  release: { weight: 1, draw: aListing, model: released, write: ({ tx }, id) => releaseCollateral(tx, id) },
  windDown: {
    weight: 0.3,
    draw: aListing,
    model(m, finding) {
      const { disputed, owed, filingDeadline } = termsOf(m, finding)
      only(m.state('allocation', finding) === 'consumed')
      if (disputed || salesOf(m, finding).live > 0 || m.state('admission', finding) === 'active') return
      for (const { id } of owed ? m.all('reservation', { finding, state: 'consumed' }) : []) refunded(m, id)
      if (m.now > filingDeadline) released(m, finding)
    },
    write: ({ tx }, id) => windDown(tx, id),
  },
  retract: {
    weight: 0.5,
    draw: (m, dice) => [
      dice.mostly(m.find('liability', m.some('liability', dice))?.finding ?? 'f0', ...FINDINGS),
    ],
    model: (m, id) => retract(m, id, 'voluntary'),
    write: ({ tx }, finding_id) =>
      outbox.recordRetraction(tx, { finding_id, intent_id: 'i', intent_sha256: 'i', source: 'voluntary' }),
  },
  clear: {
    weight: 2,
    draw: (m, dice) => [m.some('retraction', dice)],
    model(m, finding) {
      const head = headOf(m, finding)?.id
      const impairmentFinal =
        m.state('effect', `${head} impairment`) === 'confirmed' &&
        m.state('quarantine', head) !== 'quarantined'
      const facts = ({ source }) => ({ voluntary: source === 'voluntary', impairmentFinal })
      return m.step('retraction', finding, 'CLEAR', { facts })
    },
    write: ({ tx }, id) => outbox.clearRetraction(tx, id),
  },
  announce: {
    weight: 2,
    draw: (m, dice) => [m.some('retraction', dice), dice.mostly(true, false)],
    model: (m, id, inSignedEpoch) =>
      m.step('retraction', id, 'PUBLISH', { facts: () => ({ inSignedEpoch }) }),
    async write({ tx }, id, isSigned) {
      const map_epoch = (await outbox.latestEpoch(tx, {}))[0].map_epoch + 1
      if (isSigned) await tx.insert(status_epochs, { map_epoch, body: '{}' })
      return outbox.markPublished(tx, id, map_epoch)
    },
  },
}
