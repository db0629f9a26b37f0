// Challenges, their bonds, and every effect's way through the rail, in the model and in the product.
import { fenceCharge } from '../../../core/dispute/funding.js'
import { abandon, drive } from '../../../core/rail/effects.js'
import { Instructions } from '../../../core/venue/documents.js'
import { must } from '../../../spec/result.js'
import { disposeOfBond, lockBond, reserveBond } from '../../../store/venue/bonds.js'
import * as filings from '../../../store/venue/challenges.js'
import * as intents from '../../../store/venue/effects.js'
import { effects, reservations } from '../../../store/venue/tables/index.js'
import { type Action, type Model, only } from './model.js'
import { FILING_SECS, headOf, salesOf, STAKE } from './sale.js'

const FEE = 2
const BOND = 5
const POOL = 'pool:local-challenge-administration'

const isClosed = (m: Model, id: string) =>
  ['upheld', 'rejected', 'indeterminate_closed'].includes(m.get('challenge', id).state)
export const isConfirmed = (m: Model, subject: string, purpose: string) =>
  m.state('effect', `${subject} ${purpose}`) === 'confirmed'
const isAtRest = ({ state, voided }) => voided || state === 'confirmed' || state === 'quarantined'

export const fence = (m: Model, subject: string, purpose: string, more: object) =>
  m.create('effect', `${subject} ${purpose}`, { subject, purpose }, undefined, {
    attempts: 0,
    voided: false,
    ...more,
  })

function charge(m: Model, id: string, purpose: string): undefined {
  const { buyer } = m.get('challenge', id)
  const [other, units] = purpose.startsWith('fee') ? [POOL, FEE] : [`bond:${id}`, BOND]
  const leg = purpose.endsWith('_return') ? [other, buyer, units] : [buyer, other, units]
  fence(m, id, purpose, { kind: purpose.startsWith('fee') ? 'fee' : 'challenge_bond', legs: [leg] })
}

function lockOf(m: Model, id: string) {
  const { buyer, fundBy = 0, expires = 0, retryDeadline = 0 } = m.get('challenge', id)
  const fee = m.find('effect', `${id} fee`)
  const funding = m.find('effect', `${id} bond_funding`)
  return {
    ...{
      buyer: buyer !== null,
      locked: m.state('bond', id) === 'locked',
      lockExpiresAt: expires,
      retryDeadline,
    },
    fundingClosed: m.now >= fundBy && (!funding || funding.voided),
    feeOwed: !!fee && !fee.voided && !isConfirmed(m, id, 'fee_return'),
  }
}

function openHead(m: Model, challenge: string, finding: string, head) {
  const { liability_key: id, encumbered_units: exposure, penalty_units: penalty, claimWindowSecs } = head
  const covered = () => ({ penalty, collateral: m.balance(`collateral:${finding}`) })
  m.create('liability', id, { finding, exposure, penalty }, covered, { cases: 0 })
  const accepted = m.all('reservation', { finding }).filter(({ taken }) => 'ACCEPT 0' in taken)
  const cutoff = accepted.length
  const claimDeadline = m.now + claimWindowSecs
  const facts = () => ({ challengeUpheld: true, cutoff, highestSlot: cutoff, claimDeadline })
  m.step('liability', id, 'UPHOLD', { content: challenge, facts, set: () => ({ claimDeadline }) })
  m.create('block', id, { finding })
}

function dispatch(m: Model, id: string, attempt: number) {
  const facts = ({ subject, kind, voided, anchored }) => ({
    ...{ kind, voided, anchored, headState: m.state('liability', subject) ?? null },
    rootConfirmed: isConfirmed(m, subject, 'root'),
    impairmentConfirmed: isConfirmed(m, subject, 'impairment'),
    quarantined: m.state('quarantine', subject) === 'quarantined',
  })
  return m.step('effect', id, 'DISPATCH', {
    attempt,
    facts,
    set: ({ attempts }) => ({ attempts: attempts + 1 }),
  })
}

/** The rail acts once, and only if the payer has the money. */
function railActs(m: Model, id: string): boolean {
  const { legs, posted } = m.get('effect', id)
  if (posted) return true
  if (legs.some(([from, , units]) => m.spendable(from) < units)) return false
  for (const [from, to, units] of legs) m.move(`${id} ${to}`, from, to, units)
  m.put('effect', id, { posted: true })
  return true
}

/** The model names an effect by its subject and purpose. */
export function effectOf(tx, id: string) {
  const [subject, purpose = ''] = id.split(' ')
  return tx.get(effects, { subject, purpose })
}
const keyOf = async (tx, id: string) => (await effectOf(tx, id)).intent_key

const aChallenge: Action['draw'] = (m, dice) => [m.some('challenge', dice)]
const anEffect: Action['draw'] = (m, dice) => [m.some('effect', dice)]
const anAttempt =
  (ahead: number): Action['draw'] =>
  (m, dice) => {
    const id = m.some('effect', dice)
    return [id, (m.find('effect', id)?.attempts ?? 0) + dice.mostly(ahead, 0)]
  }

export const challengeActions: Record<string, Action> = {
  file: {
    weight: 2,
    draw(m, dice) {
      const audit = { finding: m.some('allocation', dice), buyer: null }
      const { finding, buyer } = (dice.chance(75) && dice.pick(m.all('reservation'))) || audit
      const fundBy = m.now + dice.pick([10, 200])
      return [m.fresh('challenge', 'c', dice), finding, buyer, fundBy, fundBy + dice.pick([0, 500, 500])]
    },
    model(m, id, finding, buyer, fundBy, expires) {
      const deadlines = m
        .all('reservation', { finding, buyer })
        .map(({ filingDeadline = 0 }) => filingDeadline)
      const filingDeadline = buyer ? Math.max(0, ...deadlines) : Infinity
      const facts = () => ({
        ...{ now: m.now, filingDeadline, collateralHeld: m.get('allocation', finding).state === 'consumed' },
        headSettled: headOf(m, finding)?.state === 'settled',
      })
      const write = m.create('challenge', id, { finding, buyer }, facts, {
        retries: 0,
        ...(buyer && { fundBy, expires }),
      })
      if (buyer) charge(m, id, 'fee')
      return write
    },
    async write({ tx }, challenge_id, finding_id, challenger, fund_by, expires) {
      const bought = challenger && (await tx.all(reservations, { finding_id, buyer: challenger }))
      const deadline = bought
        ? Math.max(0, ...bought.map(({ closed_at }) => closed_at ?? 0)) + FILING_SECS
        : Infinity
      const authorization_branch = challenger ? 'buyer_submission' : 'venue_audit'
      const evidence = { envelope_sha256: challenge_id, evidence_class: 'replay_contradiction' }
      const filing = { challenge_id, finding_id, challenger, authorization_branch, ...evidence }
      const write = await filings.submit(tx, filing, deadline)
      if (!challenger || write === 'existing_same') return write
      const terms = { units: BOND, fee_units: FEE, forfeits: 1, fund_by, expires }
      await reserveBond(tx, { challenge_id, lock_id: challenge_id, owner: challenger, ...terms })
      return fenceCharge(tx, challenge_id, 'fee').then(() => write)
    },
  },
  charge: {
    weight: 6,
    draw: (m, dice) =>
      dice.chance(25)
        ? [m.some('bond', dice), 'bond_return']
        : [...aChallenge(m, dice), dice.pick(['bond_funding', 'bond_funding', 'fee_return'])],
    model(m, id, purpose) {
      only(m.find('challenge', id) && isConfirmed(m, id, 'fee'))
      const { locked, fundingClosed } = lockOf(m, id)
      const isDue = {
        bond_funding: m.now < m.get('challenge', id).fundBy,
        fee_return: fundingClosed,
        bond_return: locked && isClosed(m, id),
      }
      only(isDue[purpose])
      return charge(m, id, purpose)
    },
    write: ({ tx }, ...args) => fenceCharge(tx, ...args),
  },
  lock: {
    draw: aChallenge,
    model: (m, id) =>
      m.create('bond', id, {}, () => ({
        ownedByChallenger: m.get('challenge', id).buyer !== null,
        challengeClosed: isClosed(m, id),
        fundingConfirmed: isConfirmed(m, id, 'bond_funding'),
      })),
    write: ({ tx }, id) => lockBond(tx, id),
  },
  begin: {
    draw: aChallenge,
    model(m, id) {
      const { state, retries } = m.get('challenge', id)
      if (state === 'evaluating') return
      m.step('challenge', id, 'BEGIN', {
        attempt: isClosed(m, id) ? -1 : retries,
        facts: () => lockOf(m, id),
      })
    },
    write: ({ tx }, id) => filings.beginEvaluation(tx, id),
  },
  expire: {
    weight: 2,
    draw: aChallenge,
    model: (m, id) => m.step('challenge', id, 'EXPIRE', { facts: () => lockOf(m, id) }),
    write: ({ tx }, id) => filings.closeExpired(tx, id, 'outcome'),
  },
  compensate: {
    weight: 2,
    draw: aChallenge,
    model: (m, id) => m.step('challenge', id, 'COMPENSATE', { facts: () => lockOf(m, id) }),
    write: ({ tx }, id) => filings.closeUnfunded(tx, id),
  },
  rule: {
    weight: 6,
    draw(m, dice) {
      const id = m.some('challenge', dice)
      const verdict = dice.pick(['upheld', 'upheld', 'rejected', 'indeterminate'])
      const { finding, retries = 0 } = m.find('challenge', id) ?? {}
      const ruling = { verdict, round: dice.mostly(retries, 0, 1), outcomeSha256: dice.mostly('o', 'other') }
      const named = { ...ruling, challengeSha256: dice.mostly(id, 'other') }
      if (verdict !== 'upheld' || !finding)
        return [id, { ...named, retryDeadline: m.now + dice.pick([0, 5, 300]) }]
      const generation = m.all('liability', { finding }).length + 1
      const exposure = (headOf(m, finding)?.exposure ?? salesOf(m, finding).exposure) + dice.mostly(0, 10)
      const sums = { encumbered_units: exposure, penalty_units: dice.mostly(STAKE + exposure, 0, 999) }
      const head = { liability_key: `${finding}.${generation}`, generation, ...sums }
      return [id, { ...named, head: { ...head, claimWindowSecs: dice.mostly(10, 0) } }]
    },
    model(m, id, { verdict, round, outcomeSha256, challengeSha256, retryDeadline = 0, head }) {
      const { finding, retries } = m.get('challenge', id)
      const joined = headOf(m, finding)
      const event = { upheld: 'UPHOLD', rejected: 'REJECT', indeterminate: 'INDETERMINATE' }[verdict]
      const write = m.step('challenge', id, event, {
        attempt: round,
        content: outcomeSha256,
        facts: () => ({
          ...{
            outcomeBinds: challengeSha256 === id && round === retries,
            retryDeadline,
            retryCount: retries,
          },
          signedExposure: head?.encumbered_units,
          exposure: (joined ?? salesOf(m, finding)).exposure,
        }),
        set: (_, to) => to === 'indeterminate_retryable' && { retries: retries + 1, retryDeadline },
      })
      if (write === 'inserted' && head && !joined) openHead(m, id, finding, head)
      return write
    },
    write: ({ tx }, ...args) => filings.recordVerdict(tx, ...args),
  },
  dispose: {
    draw: (m, dice) => [m.some('bond', dice), dice.pick(['RETURN', 'FORFEIT'])],
    model(m, id, event) {
      const facts = () => ({
        ...{ challengeClosed: isClosed(m, id), challengeState: m.state('challenge', id) },
        returnFenced: m.find('effect', `${id} bond_return`) !== undefined,
        returnConfirmed: isConfirmed(m, id, 'bond_return'),
      })
      const write = m.step('bond', id, event, { facts })
      if (event === 'FORFEIT') m.move(`forfeit ${id}`, `bond:${id}`, POOL, BOND)
      return write
    },
    write: ({ tx }, ...args) => disposeOfBond(tx, ...args),
  },
}

export const railActions: Record<string, Action> = {
  dispatch: {
    weight: 3,
    draw: anAttempt(1),
    model: dispatch,
    write: async ({ tx }, id, attempt) => intents.dispatch(tx, await keyOf(tx, id), attempt),
  },
  railActs: {
    weight: 1,
    draw: anEffect,
    model(m, id) {
      const effect = m.get('effect', id)
      only(effect.legs && effect.attempts > 0 && !effect.voided && railActs(m, id))
    },
    run: async (venue, id) =>
      must(
        await venue.rail.submit(
          await venue.read(async ({ tx }) => Instructions.get(tx, await keyOf(tx, id))),
        ),
      ),
  },
  confirm: {
    weight: 3,
    draw: (m, dice) => [...anEffect(m, dice), dice.mostly(true, false), dice.mostly('seen', 'other')],
    model(m, id, observationMatches, content) {
      const { state, posted, legs, subject } = m.get('effect', id)
      const isDone = legs
        ? posted
        : m.state('retraction', m.get('liability', subject).finding) === 'published'
      only(isDone || !observationMatches || state !== 'dispatched')
      return m.step('effect', id, 'CONFIRM', { content, facts: () => ({ observationMatches }) })
    },
    write: async ({ tx }, id, matches, seen) =>
      intents.confirm(tx, await keyOf(tx, id), matches, { tx_hash: seen, reconciliation_sha256: seen }),
  },
  fail: {
    weight: 0.5,
    draw: anAttempt(0),
    model: (m, id, attempt) => m.step('effect', id, 'FAIL', { attempt }),
    write: async ({ tx }, id, attempt) => intents.fail(tx, await keyOf(tx, id), attempt, 'the rail failed'),
  },
  quarantine: {
    weight: 0.05,
    draw: anEffect,
    model: (m, id) => m.step('effect', id, 'QUARANTINE'),
    write: async ({ tx }, id) => intents.quarantineIntent(tx, await keyOf(tx, id), 'unknown'),
  },
  drive: {
    weight: 8,
    draw: anEffect,
    model(m, id) {
      const effect = m.get('effect', id)
      only(effect.legs)
      if (isAtRest(effect)) return
      const attempt = effect.attempts + (effect.state === 'dispatched' ? 0 : 1)
      dispatch(m, id, attempt)
      if (!railActs(m, id)) m.step('effect', id, 'FAIL', { attempt })
      else m.step('effect', id, 'CONFIRM', { content: 'rail', facts: () => ({ observationMatches: true }) })
    },
    run: async (venue, id) => drive(venue, await venue.read(({ tx }) => keyOf(tx, id)), { atOnce: true }),
  },
  abandon: {
    weight: 1,
    draw: anEffect,
    model(m, id) {
      const effect = m.get('effect', id)
      only(['fee', 'bond_funding'].includes(effect.purpose) && !effect.posted && !isAtRest(effect))
      only(m.now >= m.get('challenge', effect.subject).fundBy)
      if (effect.state !== 'failed') m.step('effect', id, 'FAIL', { attempt: effect.attempts })
      m.put('effect', id, { voided: true })
    },
    run: async (venue, id) => abandon(venue, await venue.read(({ tx }) => effectOf(tx, id))),
  },
}
