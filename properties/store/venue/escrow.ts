// A foreign buyer's purchases and remittances, in the model and in the product. The service's word is drawn.
import { recordRefund } from '../../../core/escrow/purchase.js'
import { addService, setBacking } from '../../../core/escrow/registry.js'
import { step } from '../../../store/engine/step.js'
import { endRemittance, Escrows, openEscrow, orderRemittance } from '../../../store/venue/escrows.js'
import { accept, capture, reserve } from '../../../store/venue/purchases.js'
import { admissions, escrow_services, reservations } from '../../../store/venue/tables/index.js'
import { type Action, only } from './model.js'
import { BUYERS, end, FILING_SECS, saleActions, salesOf, SELLER, withdrawn } from './sale.js'

const SERVICE = 'clearing'
const BACKING = 'backing:clearing'
const PRICE = 10
const WINDOW = 30

const anEscrow: Action['draw'] = (m, dice) => [m.some('escrow', dice)]
const listingSold = async (tx, reservation_id: string) =>
  tx.get(admissions, { finding_id: (await tx.get(reservations, { reservation_id })).finding_id })
const stepping = (tx, id, event, facts) =>
  step(tx, Escrows, id, { event, facts: ({ deadline }) => ({ now: tx.now, deadline, ...facts }) })

export const escrowActions: Record<string, Action> = {
  register: {
    weight: 1,
    draw: () => [],
    model(m) {
      only(m.balance(BACKING) === 0)
      m.move('backing', 'external', BACKING, 2 * PRICE)
    },
    async write(scope) {
      await addService(
        scope,
        SERVICE,
        { endpoint: 'http://127.0.0.1', key: scope.keys.policy('venue').key },
        WINDOW,
      )
      await setBacking(scope, SERVICE, 2 * PRICE)
    },
  },
  reserveAbroad: {
    weight: 1,
    draw: saleActions.reserve.draw,
    model(m, id, finding, buyer, secs) {
      only(m.balance(BACKING) > 0 && !m.find('reservation', id))
      saleActions.reserve.model(m, id, finding, buyer, secs, true)
      const live = m.all('escrow').filter(({ state }) => !state.startsWith('full'))
      const facts = () => ({ amount: PRICE, cover: m.balance(BACKING) - live.length * PRICE })
      return m.create('escrow', id, {}, facts, { deadline: m.now + secs + WINDOW })
    },
    async write({ tx, now }, id, finding_id, buyer, secs) {
      const { service } = await tx.get(escrow_services, {})
      const order = { reservation_id: id, request_id: id, buyer, payer: buyer, expires_at: now + secs }
      await reserve(tx, await tx.get(admissions, { finding_id }), { ...order, escrow_service: service })
      return openEscrow(tx, { reservation_id: id, service, units: PRICE, deadline: now + secs + WINDOW })
    },
  },
  witness: {
    draw: (m, dice) => [
      ...anEscrow(m, dice),
      dice.pick([PRICE, PRICE, PRICE - 1, PRICE + 1]),
      dice.chance(75),
    ],
    model(m, id, deposited, final) {
      m.step('escrow', id, 'WITNESS', {
        facts: ({ deadline }) => ({ deadline, amount: PRICE, deposited, final }),
      })
      const { finding, expiresAt } = m.get('reservation', id)
      return m.step('reservation', id, 'ACCEPT', { facts: () => ({ ...salesOf(m, finding), expiresAt }) })
    },
    async write({ tx }, id, deposited, final) {
      await stepping(tx, id, 'WITNESS', { amount: PRICE, deposited, final })
      return accept(tx, await listingSold(tx, id), id)
    },
  },
  match: {
    weight: 2,
    draw: (m, dice) => [...anEscrow(m, dice), dice.chance(75)],
    model(m, id, deliveryMatches) {
      only(m.state('reservation', id) === 'slot_reserved')
      return m.step('escrow', id, 'MATCH', { facts: ({ deadline }) => ({ deadline, deliveryMatches }) })
    },
    write: ({ tx }, id, deliveryMatches) => stepping(tx, id, 'MATCH', { deliveryMatches }),
  },
  hearOfRelease: {
    weight: 2,
    draw: (m, dice) => [...anEscrow(m, dice), dice.chance(75)],
    model(m, id, serviceReleased) {
      const write = m.step('escrow', id, 'RELEASE', { facts: () => ({ serviceReleased }) })
      const set = () => ({ filingDeadline: m.now + FILING_SECS })
      m.step('reservation', id, 'CONSUME', { content: 'key', facts: () => ({ payment: 'captured' }), set })
      m.move(`capture ${id}`, 'external', SELLER, PRICE)
      const { finding } = m.get('reservation', id)
      if (salesOf(m, finding).soldOut) end(m, finding)
      return write
    },
    async write({ tx }, id, serviceReleased) {
      await stepping(tx, id, 'RELEASE', { serviceReleased })
      return capture(tx, await listingSold(tx, id), id, {
        escrowed: true,
        deliveryMatches: true,
        purchaseKey: `${id} key`,
      })
    },
  },
  hearOfRefund: {
    weight: 1,
    draw: (m, dice) => [...anEscrow(m, dice), dice.chance(50)],
    model(m, id, serviceRefunded) {
      m.step('escrow', id, 'REFUND', { facts: ({ deadline }) => ({ deadline, serviceRefunded }) })
      if (['open', 'slot_reserved'].includes(m.state('reservation', id))) withdrawn(m, id, 'withdrawn')
    },
    write: ({ tx }, ...args) => recordRefund(tx, ...args),
  },
  remit: {
    weight: 0.3,
    draw: (m, dice) => [`r${m.all('remittance').length}`, dice.pick(BUYERS), dice.below(2)],
    model(m, id, buyer, inbound) {
      only(!m.find('remittance', id) && m.spendable(buyer) >= 1)
      m.create('remittance', id, { buyer, inbound })
      if (!inbound) m.move(`out ${id}`, buyer, 'external', 1)
    },
    write: ({ tx }, remittance_id, buyer, inbound) =>
      orderRemittance(tx, { remittance_id, buyer, inbound, units: 1, reference: '' }),
  },
  advise: {
    weight: 0.3,
    draw: (m, dice) => [m.some('remittance', dice), dice.chance(50)],
    model(m, id, paid) {
      m.step('remittance', id, paid ? 'PAY' : 'DECLINE')
      const { buyer, inbound } = m.get('remittance', id)
      if (inbound ? paid : !paid) m.move(`in ${id}`, 'external', buyer, 1)
    },
    write: ({ tx }, ...args) => endRemittance(tx, ...args),
  },
}
