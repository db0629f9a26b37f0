// A liability head, from its claims to its settlement, in the model and in the product.
import { fenceInstruction } from '../../../core/rail/effects.js'
import { sha256 } from '../../../spec/canonical.js'
import { denyAppeal, grantAppeal, recordAppeal } from '../../../store/venue/appeals.js'
import { recordCase } from '../../../store/venue/cases.js'
import * as intents from '../../../store/venue/effects.js'
import { beginFinalizing, claimsOf, sealClaims, settle } from '../../../store/venue/liabilities.js'
import { recordRetraction } from '../../../store/venue/retractions.js'
import { anchors, claim_snapshots, liabilities, retractions } from '../../../store/venue/tables/index.js'
import { fence, isConfirmed } from './challenge.js'
import { type Action, type Model, only } from './model.js'
import { filled, retract } from './sale.js'

const FUND = 'fund:community'

/** A head's cases are numbered from 0. Sanctions are even, and each odd one appeals the one before. */
const caseId = (head: string, index: number) => `${head}/${index}`

const headRow = (tx, liability_key: string) => tx.get(liabilities, { liability_key })
const intentOf = (subject: string, purpose) => ({
  key: sha256(subject + purpose),
  digest: purpose,
  subject,
  purpose,
})

const aHead: Action['draw'] = (m, dice) => [m.some('liability', dice)]
const aSanction: Action['draw'] = (m, dice) => {
  const id = m.some('liability', dice)
  const last = Math.max(0, (m.find('liability', id)?.cases ?? 0) - 1)
  return [id, dice.mostly(last - (last % 2), 0)]
}
const effectsOf = (m: Model, subject: string) => m.all('effect', { subject })

export const headActions: Record<string, Action> = {
  seal: {
    draw: (m, dice) => [...aHead(m, dice), dice.mostly(30, 0, 31)],
    model(m, id, appealWindowSecs) {
      const openSlots = m.all('reservation', {
        finding: m.get('liability', id).finding,
        state: 'slot_reserved',
      }).length
      return m.step('liability', id, 'OPEN_APPEAL', {
        content: appealWindowSecs,
        facts: ({ claimDeadline }) => ({ claimDeadline, openSlots, appealWindowSecs }),
        set: () => ({ appealDeadline: m.now + appealWindowSecs, cases: 1 }),
      })
    },
    async write({ tx }, liability_key, appealWindowSecs) {
      const cutoff_slot = (await headRow(tx, liability_key)).purchase_cutoff_slot
      const snapshot = filled(claim_snapshots, 'sealed', { cutoff_slot })
      const sealed = await sealClaims(tx, liability_key, { snapshot, appealWindowSecs, termsSha256: 'terms' })
      const case_id = caseId(liability_key, 0)
      await recordCase(tx, { case_id, liability_key, kind: 'sanction', supersedes_case_id: null })
      return sealed
    },
  },
  appeal: {
    weight: 1,
    draw: (m, dice) => [...aSanction(m, dice), dice.pick([1, 1, 1, 0])],
    model(m, head, index, bySeller) {
      const { state: headState, appealDeadline, cases } = m.get('liability', head)
      only(index <= cases)
      const earlierAppeals = m.all('appeal', { head }).length
      const facts = () => ({ headState, bySeller, now: m.now, appealDeadline, earlierAppeals })
      const write = m.create('appeal', caseId(head, index), { head, bySeller }, facts)
      if (write === 'existing_same') return write
      only(index === cases - 1)
      m.put('liability', head, { cases: cases + 1 })
      return write
    },
    write: ({ tx }, liability_key, index, by_seller) =>
      recordAppeal(
        tx,
        { sanction_case_id: caseId(liability_key, index), liability_key, by_seller, reason: 'unjust' },
        caseId(liability_key, index + 1),
      ),
  },
  grant: {
    weight: 1,
    draw: aSanction,
    model(m, head, index) {
      const write = m.step('appeal', caseId(head, index), 'GRANT')
      m.step('liability', head, 'REVERSE', { facts: () => ({ appealGranted: true }) })
      m.step('block', head, 'LIFT', { facts: () => ({ holderReversed: true }) })
      return write
    },
    write: ({ tx }, head, index) => grantAppeal(tx, caseId(head, index)),
  },
  deny: {
    weight: 3,
    draw: (m, dice) => [...aSanction(m, dice), dice.mostly(true, false)],
    model(m, head, index, outcomeLive) {
      const write = m.step('appeal', caseId(head, index), 'DENY', { facts: () => ({ outcomeLive }) })
      if (write === 'inserted') m.put('liability', head, { cases: index + 3 })
      return write
    },
    write: ({ tx }, head, index, outcomeLive) =>
      denyAppeal(tx, caseId(head, index), { caseId: caseId(head, index + 2), outcomeLive }),
  },
  fenceRetraction: {
    draw: aHead,
    model(m, head) {
      only(['pending_appeal', 'finalizing'].includes(m.state('liability', head)))
      return fence(m, head, 'retraction', { kind: 'retraction' })
    },
    write: ({ tx }, head) => intents.fence(tx, intentOf(head, 'retraction')),
  },
  finalize: {
    draw: (m, dice) => [...aSanction(m, dice), dice.mostly(true, false)],
    model(m, head, index, outcomeLive) {
      const { finding, penalty, cases, appealDeadline } = m.get('liability', head)
      const paid = m.all('reservation', { finding, state: 'consumed' })
      const legs = [...paid.map(({ buyer, price }) => [buyer, price]), [FUND, penalty - 10 * paid.length]]
      fence(m, head, 'root', { kind: 'root_intent', legs: [] })
      fence(m, head, 'impairment', {
        kind: 'seller_impair',
        legs: legs.map((leg) => [`collateral:${finding}`, ...leg]),
      })
      const sanctionGoverns = index === cases - 1
      const facts = () => ({ appealDeadline, sanctionGoverns, outcomeLive, effects: effectsOf(m, head) })
      const write = m.step('liability', head, 'FINALIZE', { content: index, facts })
      if (!m.find('retraction', finding)) retract(m, finding, 'enforcement')
      return write
    },
    async write({ tx }, head, index, outcomeLive) {
      const { finding_id, penalty_units, purchase_cutoff_slot: cutoff } = await headRow(tx, head)
      const from = `collateral:${finding_id}`
      const claims = await claimsOf(tx, { finding_id, cutoff })
      const legs = claims.map(({ payer: to, price_units: units }) => ({ from, to, units }))
      const units = legs.reduce((left, leg) => left - leg.units, penalty_units)
      if (!(await intents.effectFor(tx, head, 'root'))) {
        await fenceInstruction(tx, intentOf(head, 'root'), { legs: [] })
        await fenceInstruction(tx, intentOf(head, 'impairment'), {
          legs: [...legs, { from, to: FUND, units }],
        })
      }
      const order = { sanctionCaseId: caseId(head, index), outcomeLive, enforcementSha256: 'order' }
      const finalizing = await beginFinalizing(tx, head, order)
      if (!(await tx.find(retractions, { finding_id })))
        await recordRetraction(tx, { finding_id, intent_id: 'i', intent_sha256: 'i', source: 'enforcement' })
      return finalizing
    },
  },
  anchor: {
    draw: aHead,
    model(m, head) {
      only(m.find('effect', `${head} root`))
      if (m.get('effect', `${head} root`).anchored) return 'existing_same'
      m.put('effect', `${head} root`, { anchored: true })
      return 'inserted'
    },
    write: ({ tx }, head) => tx.record(anchors, filled(anchors, intentOf(head, 'root').key, {})),
  },
  doubt: {
    weight: 0.5,
    draw: aHead,
    model(m, head) {
      const { state, finding } = m.find('liability', head) ?? {}
      only(state === 'finalizing' && m.state('retraction', finding) === 'waiting_finality')
      only(m.get('effect', `${head} retraction`).attempts === 0)
      return m.create('quarantine', head)
    },
    write: ({ tx }, head) => intents.quarantineHead(tx, head, 'gone'),
  },
  reconcile: {
    weight: 2,
    draw: (m, dice) => [m.some('quarantine', dice), dice.chance(70)],
    model: (m, head, evidenceMatches) =>
      m.step('quarantine', head, 'RECONCILE', {
        facts: () => ({ impairmentConfirmed: isConfirmed(m, head, 'impairment'), evidenceMatches }),
      }),
    async write({ tx }, head, isSame) {
      const retained = await intents.effectFor(tx, head, 'impairment')
      return intents.reconcile(tx, head, { ...retained, ...(!isSame && { tx_hash: 'another' }) })
    },
  },
  settle: {
    draw: aHead,
    model: (m, head) =>
      m.step('liability', head, 'SETTLE', {
        facts: () => ({
          effects: effectsOf(m, head),
          quarantined: m.state('quarantine', head) === 'quarantined',
          anchored: m.find('effect', `${head} root`)?.anchored,
        }),
      }),
    write: ({ tx }, head) => settle(tx, head),
  },
}
