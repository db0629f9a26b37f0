// Goal: callers that share a commit get the answers, and leave the rows, that they would one at a time.
// Method: the same real decisions go to two stores, together to one and singly to the other.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { enrol } from '../../machines/decisions/authority.js'
import { windDown } from '../../machines/decisions/collateral.js'
import { payExternally } from '../../machines/decisions/ledger.js'
import { activate } from '../../machines/decisions/listing.js'
import { accept, cancel, deliver, reserve } from '../../machines/decisions/purchase.js'
import { retractVoluntarily } from '../../machines/decisions/retraction.js'
import { abort, must } from '../../spec/result.js'
import { Store } from '../../store/engine/store.js'
import { venueFormat } from '../../store/venue/format.js'
import { tables } from '../../store/venue/tables/index.js'
import { scratch } from '../support/index.js'
import { contentsOf, DIALECTS, filled, locations, unsynced } from './formats.js'

const BUYERS = ['alice', 'bob', 'carol']
const FIXES = ['one', 'two', 'three']

/** Each run has names of its own, so that one pair of stores serves them all. */
async function stock(tx, run: string) {
  for (const id of ['sam', ...BUYERS].map((name) => run + name)) {
    const row = filled(tables.principals, id, { role: id.endsWith('sam') ? 'seller' : 'buyer' })
    await tx.decide(enrol, { row, openingBalance: id.endsWith('sam') ? 1000 : 25 })
  }
  for (const id of FIXES.map((name) => run + name)) {
    tx.insert(tables.findings, filled(tables.findings, id))
    const terms = { seller: `${run}sam`, price_units: 10, max_sales: 2, epoch_secs: 1000, expires_at: 9000 }
    await tx.decide(activate, { listing: filled(tables.admissions, id, terms), stake: 3, publicationFee: 1 })
  }
}

function stepsOf(run: string, { buyer: name, fix, nonce }) {
  const buyer = run + name
  const finding_id = run + fix
  const reservation_id = `${buyer} ${fix} ${nonce}`
  const order = { reservation_id, request_id: reservation_id, finding_id, buyer, payer: buyer }
  const delivering = (digest) => (tx) =>
    tx.decide(deliver, { reservation_id, digest, mediaType: finding_id, purchaseKey: reservation_id })
  return {
    reserve: (tx) => tx.decide(reserve, { ...order, escrow_service: null, expires_at: 500 }),
    accept: (tx) => tx.decide(accept, { reservation_id }),
    deliver: delivering(finding_id),
    deny: delivering('other'),
    cancel: (tx) => tx.decide(cancel, { reservation_id }),
    withdraw: (tx) =>
      tx.decide(payExternally, {
        subject: reservation_id,
        kind: 'withdrawal',
        from: buyer,
        to: 'external',
        units: 7,
      }),
    retract: (tx) => tx.decide(retractVoluntarily, { finding_id, intent_id: finding_id, intent_sha256: '' }),
    windDown: (tx) => tx.decide(windDown, { finding_id }),
    /** It sends the writes so far, so that undoing them takes a rollback. */
    query: (tx) => tx.query((db) => db.selectFrom('accounts').selectAll().where('account', '=', buyer)),
    totals: (tx) =>
      tx.look((view) => [
        view.count(tables.reservations, { finding_id, state: 'open' }),
        view.sum(tables.reservations, 'price_units', { buyer, state: ['open', 'consumed'] }),
        view.highest(tables.reservations, 'slot', { finding_id, state: 'slot_reserved' }),
      ]),
    refuse: () => abort('usage', 'undone'),
    orphan: (tx) =>
      tx.insert(tables.holds, { reservation_id: 'none', state: 'held', created_at: 1, updated_at: 1 }),
  }
}

const SALE = ['reserve', 'accept', 'deliver']
const callers = fc.record({
  buyer: fc.constantFrom(...BUYERS),
  fix: fc.constantFrom(...FIXES),
  nonce: fc.nat(1),
  first: fc.constantFrom(SALE, SALE, ['reserve'], ['reserve', 'accept'], []),
  then: fc.oneof(
    fc.constant([]),
    fc.array(fc.constantFrom(...Object.keys(stepsOf('', {}))), { maxLength: 3 }),
  ),
})

function send(store, run: string, caller) {
  const steps = stepsOf(run, caller)
  const work = async (tx) => {
    const answers = []
    for (const name of [...caller.first, ...caller.then]) answers.push(await steps[name](tx))
    return answers
  }
  return store
    .transact(work)
    .catch((error) => (/foreign key/i.test(error.message) ? 'orphan' : Promise.reject(error)))
}

describe.for(DIALECTS)('on %s', (dialect) => {
  async function opened(t) {
    const counted = { commits: 0 }
    const aroundCommit = (commit) => (counted.commits++, commit())
    const location = await locations(dialect, scratch(), t)()
    const store = must(
      await Store.open({ location, format: venueFormat, clock: () => 1, create: true, aroundCommit }),
    )
    t.onTestFinished(() => store.close())
    return Object.assign(await unsynced(store), { counted })
  }

  test('callers together leave what they would one at a time', async (t) => {
    const together = await opened(t)
    const singly = await opened(t)
    let runs = 0
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(callers, { maxLength: 8 }), { minLength: 1, maxLength: 3 }),
        async (groups) => {
          const run = `${runs++}.`
          for (const store of [together, singly]) must(await store.transact((tx) => stock(tx, run)))
          for (const group of groups) {
            const expected = []
            for (const caller of group) expected.push(await send(singly, run, caller))
            expect(await Promise.all(group.map((caller) => send(together, run, caller)))).toEqual(expected)
          }
        },
      ),
      { numRuns: 15 },
    )
    expect(await contentsOf(together, venueFormat)).toEqual(await contentsOf(singly, venueFormat))
    expect(together.counted.commits).toBeLessThan(singly.counted.commits)
  })

  test('a caller that the database refuses does not fail its group', async (t) => {
    const store = await opened(t)
    must(await store.transact((tx) => stock(tx, '')))
    const group = BUYERS.map((buyer, place) => ({
      ...{ buyer, fix: FIXES[place], nonce: 0, first: SALE },
      then: buyer === 'bob' ? ['orphan'] : [],
    }))
    const sold = { _tag: 'Right', right: ['inserted', 'inserted', 'inserted'] }
    expect(await Promise.all(group.map((caller) => send(store, '', caller)))).toEqual([sold, 'orphan', sold])
    expect(await store.raw('SELECT buyer FROM reservations ORDER BY buyer')).toEqual([
      { buyer: 'alice' },
      { buyer: 'carol' },
    ])
  })

  test('rows that are looked up together each reach their own caller', async (t) => {
    const store = await opened(t)
    must(await store.transact((tx) => stock(tx, '')))
    const nameOf = async (principal_id) =>
      must(await store.find(tables.principals, { principal_id }))?.principal_id
    const names = await Promise.all(['carol', 'nobody', 'alice', 'a\0b', 'carol'].map(nameOf))
    expect(names).toEqual(['carol', undefined, 'alice', undefined, 'carol'])
    expect([await nameOf('bob'), await nameOf('a\0b')]).toEqual(['bob', undefined])
  })

  test('reads that differ only in their lists of values have answers of their own', async (t) => {
    const store = await opened(t)
    must(await store.transact((tx) => stock(tx, '')))
    const lists = [[], [''], ['alice'], ['alice', 'bob'], ['alice,bob'], ['bob', 'alice', 'sam']]
    const counts = (view) => lists.map((principal_id) => view.count(tables.principals, { principal_id }))
    expect(must(await store.read((tx) => tx.look(counts)))).toEqual([0, 0, 1, 2, 0, 3])
  })
})
