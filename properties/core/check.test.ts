// The laws on a real store. A sale is disputed to its settlement and is lawful after every commit.
// Then the store is damaged by plain SQL, behind its triggers, and each damage must be named.
import { expect, test } from 'vitest'
import { checkVenue, STORE_RULES } from '../../core/check.js'
import { must } from '../../spec/result.js'
import { formatTriggers } from '../../store/engine/format.js'
import { Store } from '../../store/engine/store.js'
import { create, noFacts } from '../../store/engine/step.js'
import { disposeOfBond, lockBond, reserveBond } from '../../store/venue/bonds.js'
import { recordCase } from '../../store/venue/cases.js'
import { beginEvaluation, recordVerdict, submit } from '../../store/venue/challenges.js'
import { releaseCollateral } from '../../store/venue/collateral.js'
import { confirm, dispatch, fence } from '../../store/venue/effects.js'
import { venueFormat } from '../../store/venue/format.js'
import { post } from '../../store/venue/ledger.js'
import { beginFinalizing, sealClaims, settle } from '../../store/venue/liabilities.js'
import { activate } from '../../store/venue/listings.js'
import { accept, capture, reserve } from '../../store/venue/purchases.js'
import { clearRetraction, markPublished, recordRetraction } from '../../store/venue/retractions.js'
import { tables } from '../../store/venue/tables/index.js'
import { freshDatabase } from '../support/postgres.js'

/** A row whose every column that the story does not name holds a filler. */
const filled = (table, id, named) => ({
  ...Object.fromEntries(
    Object.entries(table.columns)
      .filter(([name, { nullable }]) => !nullable && !['state', 'created_at', 'updated_at'].includes(name))
      .map(([name, { type }]) => [name, type === 'text' ? id : 1]),
  ),
  ...named,
})

const listed = (tx) => tx.get(tables.admissions, { finding_id: 'fix' })
const intent = (subject, purpose) => ({ key: purpose, digest: purpose, subject, purpose })
const proof = { tx_hash: 'hash', reconciliation_sha256: 'seen' }

const throughRail = (subject, kind, legs) => [
  (tx) => fence(tx, intent(subject, kind)),
  (tx) => dispatch(tx, kind, 1),
  async (tx) => {
    for (const [from, to, units] of legs) await post(tx, { subject, kind, from, to, units })
  },
  (tx) => confirm(tx, kind, true, proof),
]

/** Each is one transaction, ten seconds after the one before. */
const STORY = [
  async (tx) => {
    const Principals = venueFormat.tables.find(({ table }) => table === tables.principals)
    for (const [id, role] of [
      ['sam', 'seller'],
      ['alice', 'buyer'],
    ]) {
      await create(tx, Principals, filled(tables.principals, id, { role }), noFacts)
      await post(tx, { subject: id, kind: 'deposit', from: 'external', to: id, units: 100 })
    }
    await tx.insert(tables.findings, filled(tables.findings, 'fix'))
    const terms = { seller: 'sam', allocation_id: 'backing', price_units: 10, max_sales: 2 }
    const times = { filing_window_secs: 1000, epoch_secs: 1000, expires_at: 9000 }
    const { paid_epochs, due_at, ...listing } = filled(tables.admissions, 'fix', { ...terms, ...times })
    await activate(tx, { listing, stakeUnits: 3, publicationUnits: 1 })
  },
  async (tx) =>
    reserve(tx, await listed(tx), {
      reservation_id: 'p',
      request_id: 'p',
      buyer: 'alice',
      payer: 'alice',
      expires_at: 500,
    }),
  async (tx) => accept(tx, await listed(tx), 'p'),
  async (tx) => capture(tx, await listed(tx), 'p', { deliveryMatches: true, purchaseKey: 'p' }),
  async (tx) => {
    const branch = { authorization_branch: 'buyer_submission', evidence_class: 'replay_contradiction' }
    await submit(
      tx,
      { challenge_id: 'c', finding_id: 'fix', envelope_sha256: 'c', challenger: 'alice', ...branch },
      1000,
    )
    const { bond_class, ...terms } = filled(tables.bond_reservations, 'c', {
      owner: 'alice',
      units: 5,
      expires: 900,
    })
    await reserveBond(tx, terms)
  },
  ...throughRail('c', 'bond_funding', [['alice', 'bond:c', 5]]),
  (tx) => lockBond(tx, 'c'),
  (tx) => beginEvaluation(tx, 'c'),
  (tx) => {
    const head = {
      liability_key: 'h',
      generation: 1,
      encumbered_units: 10,
      penalty_units: 13,
      claimWindowSecs: 20,
    }
    return recordVerdict(tx, 'c', {
      verdict: 'upheld',
      round: 0,
      outcomeSha256: 'o',
      challengeSha256: 'c',
      head,
    })
  },
  ...throughRail('c', 'bond_return', [['bond:c', 'alice', 5]]),
  (tx) => disposeOfBond(tx, 'c', 'RETURN'),
  async (tx) => {
    await sealClaims(tx, 'h', {
      snapshot: filled(tables.claim_snapshots, 'h'),
      appealWindowSecs: 5,
      termsSha256: 't',
    })
    await recordCase(tx, { case_id: 's', liability_key: 'h', kind: 'sanction', supersedes_case_id: null })
  },
  async (tx) => {
    for (const purpose of ['root', 'impairment', 'retraction']) await fence(tx, intent('h', purpose))
    await beginFinalizing(tx, 'h', { sanctionCaseId: 's', outcomeLive: true, enforcementSha256: 'e' })
    await recordRetraction(tx, {
      finding_id: 'fix',
      intent_id: 'r',
      intent_sha256: 'r',
      source: 'enforcement',
    })
    await tx.insert(tables.anchors, filled(tables.anchors, 'root'))
  },
  ...throughRail('h', 'root', []),
  ...throughRail('h', 'impairment', [
    ['collateral:fix', 'alice', 10],
    ['collateral:fix', 'fund:community', 3],
  ]),
  async (tx) => {
    await clearRetraction(tx, 'fix')
    await tx.insert(tables.status_epochs, { map_epoch: 1, body: '{}' })
    await markPublished(tx, 'fix', 1)
  },
  ...throughRail('h', 'retraction', []),
  (tx) => settle(tx, 'h'),
  (tx) => releaseCollateral(tx, 'fix'),
]

async function told(t, location, afterEach = async () => {}) {
  let now = 0
  const store = must(await Store.open({ location, format: venueFormat, create: true, clock: () => now + 1 }))
  t.onTestFinished(() => store.close())
  for (const work of STORY) {
    now += 10
    must(await store.transact(work))
    await afterEach(store)
  }
  return store
}

test.for(['sqlite', 'postgres'])('on %s, the store is lawful after every commit', async (dialect, t) => {
  const location = dialect === 'sqlite' ? ':memory:' : await freshDatabase(t)
  const store = await told(t, location, async (open) =>
    expect(must(await checkVenue(open)).violations).toEqual([]),
  )
  expect(must(await checkVenue(store))).toMatchObject({ ok: true, checked: { transfers: 12 } })
})

const earlier = (machine, event) =>
  `UPDATE transitions SET taken_at = 1 WHERE machine = '${machine}' AND event = '${event}'`

test.for([
  [
    STORE_RULES.ledger,
    "UPDATE accounts SET units = units + 1 WHERE account = 'alice'",
    'alice holds 101, and its transfers sum to 100',
  ],
  [
    STORE_RULES.history,
    "UPDATE holds SET state = 'released'",
    'hold p is released, and its history ends in captured',
  ],
  [
    STORE_RULES.history,
    "DELETE FROM transitions WHERE event = 'OPEN_APPEAL'",
    'lacks a step before FINALIZE',
  ],
  [STORE_RULES.history, "UPDATE transitions SET event = 'FORFEIT' WHERE event = 'RETURN'", 'no edge'],
  [STORE_RULES.history, 'DELETE FROM holds', 'hold p has a history and no row'],
  ['money is conserved', "DELETE FROM accounts WHERE account = 'fund:community'", 'sum to -3'],
  ['a purchase is funded', "DELETE FROM transfers WHERE kind = 'capture'", '10 held'],
  ['charged once, on delivery', 'UPDATE reservations SET purchase_key = NULL', 'no matching delivery'],
  ['sold only while for sale', 'UPDATE blocks SET created_at = 1', 'under a block'],
  ['collateral stays while claimable', "UPDATE admissions SET state = 'active'", 'while fix is active'],
  [
    'repaid no more than spent',
    "UPDATE transfers SET to_account = 'sam' WHERE to_account = 'fund:community'",
    'sam spent 0',
  ],
  ['no bond, no hearing', 'DELETE FROM bonds', 'upheld with no bond'],
  ['a bond is disposed of once', "UPDATE bonds SET state = 'forfeited'", 'its challenge is upheld'],
  ['a challenge keeps its windows', 'UPDATE bond_reservations SET expires = 1', 'after its lock expired'],
  ['only upheld sanctions', "UPDATE challenges SET state = 'indeterminate_closed'", 'head h rests on c'],
  ['nothing is dispatched unfenced', "DELETE FROM effects WHERE purpose = 'bond_return'", 'bond_return of c'],
  [
    'collusion gains nothing',
    "UPDATE transfers SET from_account = 'pool:local-audit' WHERE kind = 'impairment'",
    'drew on pool',
  ],
  [
    'one head a defect',
    "INSERT INTO liabilities (liability_key, defect_key, finding_id, generation, encumbered_units, penalty_units, state, created_at, updated_at) VALUES ('i', 'd', 'fix', 2, 1, 1, 'open', 1, 1)",
    'h and i',
  ],
  ['no sale above a frozen cutoff', 'UPDATE reservations SET slot = 2', 'the last slot is 2'],
  ['payouts sum to the slash', 'UPDATE liabilities SET penalty_units = 14', 'paid out 13'],
  ['no slash before appeal finality', earlier('liability', 'FINALIZE'), 'inside the appeal window'],
  ['effects keep their order', 'DELETE FROM anchors', 'no anchor'],
  [
    'settled means confirmed',
    "INSERT INTO quarantines VALUES ('h', 'doubt', 'quarantined', 1, 1)",
    'and quarantined',
  ],
])('%s: %s', async ([law, damage, words], t) => {
  const store = await told(t, ':memory:')
  for (const { name } of formatTriggers('sqlite', venueFormat)) await store.raw(`DROP TRIGGER ${name}`)
  await store.raw(damage)
  const { ok, violations } = must(await checkVenue(store))
  expect(ok).toBe(false)
  expect(violations).toContainEqual({
    law: STORE_RULES.triggers,
    message: expect.stringContaining('bonds_lifecycle'),
  })
  expect(violations.filter((each) => each.law === law)).toContainEqual({
    law,
    message: expect.stringContaining(words),
  })
})
