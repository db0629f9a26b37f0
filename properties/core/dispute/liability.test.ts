// A liability head's rules: the exposure fence, joining, each window from both sides, appeals, keys and the gate.
import { describe, expect, it } from 'vitest'
import { decideAppeal } from '../../../core/dispute/appeal.js'
import { sealAndHold } from '../../../core/dispute/claims.js'
import { finalize } from '../../../core/dispute/finalize.js'
import { matterOf } from '../../../core/dispute/governance.js'
import { ruleOn } from '../../../core/dispute/ruling.js'
import { revokeKey, rotateKey } from '../../../core/operator/keys.js'
import { tick } from '../../../core/tick.js'
import { Enforcements } from '../../../core/venue/documents.js'
import { must, ok, refuse } from '../../../spec/result.js'
import { caseHead, recordCase } from '../../../store/venue/cases.js'
import { beginEvaluation, recordVerdict } from '../../../store/venue/challenges.js'
import { fence } from '../../../store/venue/effects.js'
import { beginFinalizing, latestHead, sealClaims, settle } from '../../../store/venue/liabilities.js'
import { accept } from '../../../store/venue/purchases.js'
import { admissions, claim_snapshots } from '../../../store/venue/tables/index.js'
import { codeOf, refusalOf } from '../../support/market.js'
import { quoted } from '../sale/steps.js'
import { AROUND, FEE, lane, POOL, PRICE, STAKE, WINDOWS } from './lane.js'

async function upheld(test, options = {}) {
  const at = await lane(test, options)
  await at.file()
  await at.pass()
  const onHead = (act) =>
    at.venue.write(async (scope) => act(scope, await matterOf(scope, await latestHead(scope.tx, at.id))))
  return { ...at, onHead, state: async () => (await at.dispute()).liability.state }
}

it('rolls back an upheld verdict whose exposure a purchase has changed, and signs it afresh', async (test) => {
  const at = await lane(test)
  const id = await at.file()
  await at.venue.write(({ tx }) => beginEvaluation(tx, id))
  const stale = await at.venue.read((scope) => ruleOn(scope, id))
  await (await at.market.buyer('racer')).buy({ findingId: at.id, maxPrice: PRICE })
  expect((await refusalOf(at.venue.write(({ tx }) => recordVerdict(tx, id, stale)))).cause).toBe(
    'allocation exposure changed before the upheld verdict',
  )
  expect(await at.dispute()).toMatchObject({ challenges: [{ state: 'evaluating' }], liability: null })
  expect((await at.buyer.describe(at.id)).sale).toBe('for_sale')
  await at.pass()
  expect((await at.dispute()).liability.penaltyUnits).toBe(STAKE + 2 * PRICE)
})

it('lets a second challenge join the head, repeating its penalty, and slashes once', async (test) => {
  const at = await upheld(test, { buyers: 2 })
  const first = await at.dispute()
  at.jump(10)
  const joined = await at.file(at.buyers[1])
  await at.pass()
  const status = await at.buyers[1].challengeStatus(at.id, joined)
  expect(status).toMatchObject({ state: 'upheld', liability: first.liability, deadline: first.deadline })
  expect(status.outcome.body.penalty_calculation.penalty_amount.units).toBe(STAKE + 2 * PRICE)
  await at.runOut()
  expect(await at.changes()).toMatchObject({
    buyer1: PRICE - FEE,
    buyer2: PRICE - FEE,
    [POOL]: 2 * FEE,
    'fund:community': STAKE,
  })
  expect(await codeOf(at.file())).toBe('filing_window_closed')
  await at.expectLawful()
})

it('waits for a slot that was issued before the block, and repays nobody who was not charged', async (test) => {
  const at = await lane(test)
  const { id } = await quoted(at, await at.market.buyer('slow'), at.id)
  await at.venue.write(async ({ tx }) => accept(tx, await tx.get(admissions, { finding_id: at.id }), id))
  await at.file()
  await at.pass()
  await at.pass(599)
  expect((await at.dispute()).liability.state).toBe('upheld_pending_claims')
  await at.pass(1)
  await at.pass(WINDOWS.appealWindow + 1)
  expect(await at.changes()).toMatchObject({
    slow: 100_000,
    buyer1: PRICE - FEE,
    'fund:community': STAKE + PRICE,
  })
  await at.expectLawful()
})

describe.for(AROUND)('%i s from the deadline', (offset) => {
  it('claims are sealed from their deadline on', async (test) => {
    const at = await upheld(test)
    at.jump(WINDOWS.claimWindow + offset)
    if (offset < 0)
      expect((await refusalOf(at.onHead(sealAndHold))).cause).toBe(
        'claim window has not closed for this liability',
      )
    await at.pass()
    expect(await at.state()).toBe(offset < 0 ? 'upheld_pending_claims' : 'pending_appeal')
  })

  it('the seller may appeal up to its deadline, and the slash is final only after it', async (test) => {
    const at = await upheld(test)
    expect(await codeOf(at.seller.appeal(at.id, 'Too early.'))).toBe('appeal_refused')
    await at.pass(WINDOWS.claimWindow)
    at.jump(WINDOWS.appealWindow + offset)
    const finalizing = () =>
      at.onHead(async (scope, matter) =>
        finalize(scope, matter, (await caseHead(scope.tx, matter.head.liability_key)).case_id),
      )
    if (offset > 0) {
      expect(await codeOf(at.seller.appeal(at.id, 'Too late.'))).toBe('appeal_refused')
      await finalizing()
      expect(await at.state()).toBe('finalizing')
    } else {
      expect(await codeOf(finalizing())).toBe('appeal_window_open')
      expect((await at.seller.appeal(at.id, 'In time.')).state).toBe('undecided')
    }
  })
})

it('replays the sealing from a later clock, and refuses other figures or another window', async (test) => {
  const at = await upheld(test)
  await at.pass(WINDOWS.claimWindow)
  const { deadline } = await at.dispute()
  at.jump(20)
  await at.onHead(sealAndHold)
  const reseal = (change, more = {}) =>
    at.onHead(async ({ tx }, { head }) => {
      const sealing = {
        appealWindowSecs: WINDOWS.appealWindow,
        termsSha256: head.appeal_terms_envelope_sha256,
        ...more,
      }
      const snapshot = {
        ...(await tx.get(claim_snapshots, { liability_key: head.liability_key })),
        ...change,
      }
      return (await sealClaims(tx, head.liability_key, { ...sealing, snapshot })).write
    })
  expect(await reseal({})).toBe('existing_same')
  for (const conflicting of [[{ buyer_pool_units: 1 }], [{ cutoff_slot: 0 }], [{}, { appealWindowSecs: 1 }]])
    expect(await codeOf(reseal(...conflicting))).toBe('conflict')
  expect((await at.dispute()).deadline).toBe(deadline)
})

it('lets an appeal that commits first stop a finalizer that had read the sanction', async (test) => {
  const at = await upheld(test)
  await at.pass(WINDOWS.claimWindow)
  const sanction = await at.onHead(
    async ({ tx }, { head }) => (await caseHead(tx, head.liability_key)).case_id,
  )
  const first = await at.seller.appeal(at.id, 'In time.')
  at.jump(WINDOWS.appealWindow + 1)
  expect(await codeOf(at.onHead((scope, matter) => finalize(scope, matter, sanction)))).toBe(
    'appeal_undecided',
  )
  expect(await at.seller.appeal(at.id, 'In time.')).toEqual({ ...first, write: 'existing_same' })
  const decide = (decision) => at.venue.write((scope) => decideAppeal(scope, at.id, decision))
  expect([(await decide('granted')).write, (await decide('granted')).write]).toEqual([
    'inserted',
    'existing_same',
  ])
  expect(await codeOf(decide('denied'))).toBe('conflict')
})

it('refuses an appeal that commits after finalizing, even under a clock that is behind', async (test) => {
  const at = await upheld(test)
  await at.runOut()
  at.jump(-2)
  expect((await refusalOf(at.seller.appeal(at.id, 'In time, by my clock.'))).cause).toMatch(
    /the head is pending appeal/,
  )
  expect(await codeOf((await at.market.seller('other')).appeal(at.id, 'Not mine.'))).toBe('not_yours')
})

it('names no case head when two are live, and so never finalizes', async (test) => {
  const at = await upheld(test)
  await at.pass(WINDOWS.claimWindow)
  await at.onHead(({ tx }, { head }) =>
    recordCase(tx, {
      case_id: 'rival',
      liability_key: head.liability_key,
      kind: 'sanction',
      supersedes_case_id: null,
    }),
  )
  at.jump(WINDOWS.appealWindow + 1)
  const [{ refusal }] = (await tick(at.venue)).failures
  expect(refusal.cause).toMatch(
    /has two live governance cases case-[0-9a-f]{64} and rival; no case head can be resolved$/,
  )
  expect(await at.dispute()).toMatchObject({ liability: { state: 'pending_appeal' }, waitingFor: 'operator' })
})

it('lifts a block only with its last holder, and never sanctions a test known to be flaky', async (test) => {
  const at = await upheld(test)
  at.market.runs = () => ['holds', 'contradicts', 'holds']
  await at.buyer.evidence(at.id, 'replay_contradiction')
  await at.pass(WINDOWS.claimWindow)
  await at.seller.appeal(at.id, 'It is flaky.')
  await at.venue.write((scope) => decideAppeal(scope, at.id, 'granted'))
  expect((await at.buyer.describe(at.id)).sale).toBe('sales_blocked')
  at.market.runs = () => 'contradicts'
  expect((await at.buyer.evidence(at.id, 'replay_contradiction')).reason).toBe('replay_runs_mixed')
})

it.for([
  ['rotated', (venue, scope) => rotateKey(venue, scope, 'challenge-evaluator'), 'settled'],
  [
    'revoked from later',
    (venue, scope) => revokeKey(venue, scope, { role: 'challenge-evaluator' }),
    'settled',
  ],
  [
    'revoked from then',
    (venue, scope) => revokeKey(venue, scope, { role: 'challenge-evaluator', from: scope.now - 1 }),
    'pending_appeal',
  ],
])('an outcome whose key is %s', async ([, change, state], test) => {
  const at = await upheld(test)
  at.jump(1)
  await at.venue.write((scope) => change(at.venue, scope))
  await at.runOut()
  expect(await at.state()).toBe(state)
  if (state === 'settled') return at.expectLawful()
  expect(await codeOf(at.venue.write((scope) => decideAppeal(scope, at.id, 'denied')))).toBe(
    'outcome_revoked',
  )
  await at.venue.write((scope) => decideAppeal(scope, at.id, 'granted'))
  expect(await at.changes()).toEqual({ buyer1: -FEE, [POOL]: FEE })
})

it('settles only with the whole effect set confirmed, and no quarantine', async (test) => {
  const faults = { submit: true, observe: true }
  const rail = (ledger) => ({
    ...ledger,
    submit: async (order) =>
      faults.submit && order.kind === 'impairment' ? refuse('rail_failed', 'down') : ledger.submit(order),
    observe: async (key) => (faults.observe ? ok(undefined) : ledger.observe(key)),
  })
  const at = await upheld(test, { ports: { rail } })
  const causeOf = async (act) =>
    (await refusalOf(at.onHead(({ tx }, { head }) => act(tx, head.liability_key)))).cause
  await at.pass(WINDOWS.claimWindow)
  at.jump(WINDOWS.appealWindow + 1)
  const unfenced = async (tx, key) =>
    beginFinalizing(tx, key, {
      sanctionCaseId: (await caseHead(tx, key)).case_id,
      outcomeLive: true,
      enforcementSha256: '',
    })
  expect(await causeOf(unfenced)).toBe('liability does not carry the required finalization effect set')
  await at.pass()
  expect(await causeOf(settle)).toBe('liability still has unconfirmed required effects')
  const { body } = await at.onHead(({ tx }, { head }) => Enforcements.get(tx, head.liability_key))
  expect(body.effect_intents.map(({ kind }) => kind)).toEqual([
    'seller_impair',
    'root_intent',
    'retraction',
    'fee',
    'challenge_bond',
  ])
  const intent = { key: body.effect_intents[0].intent_id, digest: 'another', purpose: 'impairment' }
  expect(await causeOf((tx, subject) => fence(tx, { ...intent, subject }))).toMatch(/different intent_digest/)
  faults.submit = false
  await at.pass(10)
  expect(await causeOf(settle)).toBe('a quarantined liability cannot settle')
})

it('quarantines an intent under whose key the rail shows something else, for good', async (test) => {
  let calls = 0
  const foreign = { instruction_sha256: 'f'.repeat(64), tx_hash: `0x${'f'.repeat(64)}`, final: true }
  const rail = (ledger) => ({
    ...ledger,
    submit: async (order) => (order.kind === 'impairment' ? (calls++, ok(foreign)) : ledger.submit(order)),
  })
  const at = await upheld(test, { ports: { rail } })
  await at.runOut()
  await at.pass(10_000)
  expect(calls).toBe(1)
  expect(await at.dispute()).toMatchObject({
    liability: { state: 'finalizing' },
    waitingFor: 'operator',
    next: expect.stringContaining('quarantined impairment'),
  })
  expect((await at.changes()).collateral).toBeUndefined()
  await at.expectLawful()
})

it('poisons the owner when the outcome of a commit is unknown, until it looks again', async (test) => {
  let loses = false
  const aroundCommit = (commit) =>
    commit().then(() => loses && Promise.reject(new Error('the answer was lost')))
  const at = await lane(test, { aroundCommit })
  const { document } = await at.buyer.evidence(at.id, 'replay_contradiction')
  loses = true
  expect(await codeOf(at.buyer.challenge(at.id, document))).toBe('outcome_unknown')
  loses = false
  expect((await refusalOf(at.buyer.challenge(at.id, document))).cause).toMatch(/poisoned/)
  must(await at.venue.store.rejoin())
  expect((await at.buyer.challenge(at.id, document)).write).toBe('existing_same')
  expect((await at.changes())[POOL]).toBe(FEE)
})

it('goes on with the other chores when one meets a bug, and then throws it', async (test) => {
  const rail = (ledger) => ({
    ...ledger,
    submit: (order) =>
      order.kind === 'bond_return' ? Promise.reject(new TypeError('a bug')) : ledger.submit(order),
  })
  const at = await lane(test, { ports: { rail } })
  await at.file()
  for (const secs of [0, WINDOWS.claimWindow]) await expect(at.pass(secs)).rejects.toThrow('a bug')
  expect((await at.dispute()).liability.state).toBe('pending_appeal')
})
