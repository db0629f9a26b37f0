// The model checker must be able to fail: each test spoils a guard or a machine, and reads the counterexample.
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { setup } from 'xstate'
import { lifecycles } from '../../machines/index.js'
import { guard, lifecycle } from '../../machines/lifecycle.js'
import { checkedLaws, checkModel, storyOf } from '../../machines/model/check.js'
import { Draft } from '../../machines/model/draft.js'
import { composedParts } from '../../machines/model/parts.js'
import { apply, Space } from '../../machines/model/space.js'

/** The first counterexample once the check that says these words always gives one answer. */
function spoiled(machine, guardName, words, answer = true) {
  const { checks } = lifecycles.find(({ name }) => name === machine).guards[guardName]
  const index = checks.findIndex(({ says }) => says.includes(words))
  const original = checks[index]
  checks[index] = { ...original, holds: () => answer }
  onTestFinished(() => void (checks[index] = original))
  return checkModel({ machine, failFast: true }).violations[0]
}

test.each([
  ['hold', 'delivered', 'delivery matches', 'charged once, on delivery', 4],
  ['reservation', 'backedAndFunded', 'unreserved collateral', 'exposure never exceeds collateral', 3],
  ['reservation', 'backedAndFunded', 'unreserved balance', 'a purchase is funded', 3],
  ['reservation', 'stillForSale', 'ask has not expired', 'sold only while for sale', 4],
  ['reservation', 'refundDue', 'promise a refund', 'repaid no more than spent', 6],
  ['reservation', 'refundDue', 'still held', 'money is conserved', 8],
  ['allocation', 'unclaimable', 'filing window', 'collateral stays while claimable', 3],
  ['challenge', 'neverFunded', 'a buyer filed', 'no bond, no hearing', 2],
  ['liability', 'cutoffFrozen', 'is upheld', 'only upheld sanctions', 3],
  ['liability', 'cutoffFrozen', 'highest slot', 'no sale above a frozen cutoff', 3],
  ['liability', 'covered', 'nonzero penalty', 'payouts sum to the slash', 3],
  ['liability', 'appealFinal', 'appeal deadline', 'no slash before appeal finality', 6],
  ['liability', 'appealFinal', 'are fenced', 'settled means confirmed', 7],
  ['effect', 'ready', 'its confirmed root', 'effects keep their order', 8],
  ['bond', 'challengeRejected', 'was rejected', 'a bond is disposed of once', 9],
  ['verdict', 'blocks', 'is blocking', 'an undecided check never admits', 3],
])('%s without %s (%s) breaks: %s', (machine, guardName, words, law, moves) => {
  const counterexample = spoiled(machine, guardName, words)
  expect([counterexample?.law, counterexample?.trace.length]).toEqual([law, moves])
})

test('a counterexample reads as a story', () => {
  expect(
    storyOf(spoiled('hold', 'delivered', 'delivery matches'))
      .split('\n')
      .slice(-5),
  ).toEqual([
    '   4. the seller delivers other bytes for p1',
    '        hold p1: held --CAPTURE--> captured',
    '        reservation p1: slot_reserved --CONSUME--> consumed',
    '        capture: 10 from hold:alice to seller',
    '  So purchase p1 was charged with no matching delivery.',
  ])
})

test('a guard that is too strong strands money', () => {
  expect(spoiled('reservation', 'lapsed', 'has expired', false)).toMatchObject({
    law: 'money can always come to rest',
    message: expect.stringContaining('p1 is open'),
    trace: [{ says: 'the seller lists the fix' }, { says: 'alice bids, as p1' }],
  })
})

const parcel = (holds, stuck = {}) =>
  lifecycle({
    storage: { table: 'parcels', noun: 'parcel' },
    machine: setup({ guards: { due: guard({ says: 'it is due', code: 'conflict', holds }) } }).createMachine({
      id: 'parcel',
      initial: 'sent',
      states: {
        sent: { on: { OPEN: { target: 'opened', guard: 'due' }, LOSE: 'lost' } },
        opened: { type: 'final' },
        lost: { type: 'final', ...stuck },
      },
    }),
  })

test('a machine that is declared later is explored with no new code', () => {
  const checked = (machine) => checkModel({ machines: [machine] })
  const due = ({ now, deadline, kind, items }) => now > deadline && kind === 'gift' && items.every(Boolean)
  expect(checked(parcel(due))).toMatchObject({ ok: true, states: 4 })
  expect(checked(parcel(({ now, deadline }) => now > deadline && now < deadline))).toMatchObject({
    ok: false,
    unreached: ['parcel: opened', 'parcel: sent --OPEN--> opened'],
  })
  expect(checked(parcel(due, { type: undefined })).violations).toMatchObject([
    { message: expect.stringContaining('parcel is lost') },
  ])
})

test('each law names declared machines, and its step rules name declared events', () => {
  const events = lifecycles.flatMap(({ name, edges }) =>
    ['CREATE', ...edges.map(({ event }) => event)].map((event) => `${name} ${event}`),
  )
  for (const { covers, ofStep = {} } of checkedLaws) {
    expect(lifecycles.map(({ name }) => name)).toEqual(expect.arrayContaining(covers))
    expect(events).toEqual(expect.arrayContaining(Object.keys(ofStep)))
  }
})

test.each(composedParts)(
  'in the $name part, a remembered step equals a computed one, and moves a listed machine',
  (part) => {
    const space = new Space()
    const run = (action) => (read) => {
      const draft = new Draft(read)
      try {
        action(draft)
      } catch {
        return undefined
      }
      return { writes: space.encode(draft.written), moved: draft.steps.map(({ machine }) => machine) }
    }
    const remembered = part.actions.map((action) => space.memoize(run(action.run)))
    const first = apply('', run((draft) => part.setUp?.(draft))(() => undefined).writes)
    fc.assert(
      fc.property(fc.array(fc.nat(), { minLength: 20, maxLength: 20 }), (choices) => {
        let state = first
        for (const choice of choices) {
          const results = remembered.map((step) => step(state))
          expect(JSON.stringify(results)).toBe(
            JSON.stringify(part.actions.map((action) => space.memoize(run(action.run))(state))),
          )
          const possible = results.filter(Boolean)
          if (possible.length === 0) return
          const { writes, moved } = possible[choice % possible.length]
          expect(part.machines.map(({ name }) => name)).toEqual(expect.arrayContaining(moved))
          state = apply(state, writes)
        }
      }),
      { numRuns: 5 },
    )
  },
)
