// Goal: a fact means the same in memory, in a transaction and in a trigger, and every check can refuse.
// Method: see guards.ts. It finds the lifecycles in the formats, and the due rules in the exports of their modules.
import { describe, expect, test } from 'vitest'
import * as chores from '../../machines/chores.js'
import { aRow, enforcedChecks } from '../../machines/framework/lifecycle.js'
import * as lifecycles from '../../machines/lifecycles.js'
import * as tasks from '../../machines/tasks.js'
import { scratch } from '../support/index.js'
import { seed } from '../support/seed.js'
import { DIALECTS, formats, locations, stored } from './formats.js'
import {
  assertSameValues,
  casesOf,
  checkCase,
  onRows,
  openUnguarded,
  tryBySql,
  updateTriggerOf,
} from './guards.js'
import { findWitness, valueIn } from './witnesses.js'

/** The checks that no rows can make the first to fail, each with its reason. */
const NEVER_FIRST = {}

const cases = new Map(stored.map(({ lifecycle }) => [lifecycle, casesOf(lifecycle, seed)]))

const selections = Object.values({ ...chores, ...chores.chores, ...tasks })
  .map((each) => each.due ?? each)
  .filter((each) => each.where)

test('each check is the first to fail on some rows', () => {
  const all = [...cases.values()].flat()
  const found = new Set(all.filter(({ witness }) => witness).map(({ label }) => label))
  expect(new Set(all.map(({ label }) => label).filter((label) => !found.has(label)))).toEqual(
    new Set(Object.keys(NEVER_FIRST)),
  )
})

test.for([
  ['allocation', 'RELEASE'],
  ['bond', 'RETURN'],
  ['bond', 'FORFEIT'],
  ['effect', 'DISPATCH'],
  ['liability', 'FINALIZE'],
  ['liability', 'REVERSE'],
  ['liability', 'SETTLE'],
  ['reservation', 'CONSUME'],
  ['reservation', 'RELEASE'],
  ['reservation', 'REFUND'],
])('the database enforces the guard of %s %s', ([name, event]) => {
  const { edges, enforced } = lifecycles[name]
  expect(enforced).toContain(edges.find((edge) => edge.event === event).guard)
})

describe.for(DIALECTS)('on %s', (dialect) => {
  test.for(formats)('the guards and due rules of $name', async (format, t) => {
    const store = await openUnguarded(await locations(dialect, scratch(), t)(), format)
    t.onTestFinished(() => store.close())

    for (const { lifecycle } of stored.filter((each) => each.format === format)) {
      const found = cases.get(lifecycle).filter(({ witness }) => witness)
      for (const each of found) await checkCase(store, lifecycle, each)
      const { refusals, faults } = await tryBySql(
        store,
        lifecycle,
        found,
        updateTriggerOf(dialect, lifecycle),
      )
      expect(faults).toEqual([])
      for (const { says } of lifecycle.enforced.flatMap((guard) => enforcedChecks(lifecycle, guard)))
        expect(refusals).toContain(`${aRow(lifecycle.storage)} requires that ${says}`)
    }

    for (const selection of selections.filter((each) =>
      format.tables.some(({ table }) => table === each.table),
    )) {
      const { table } = selection
      const conditions = selection.where.map(({ node }) => node)
      for (let failing = 0; failing <= conditions.length; failing++) {
        const witness = findWitness({ table, conditions }, failing, seed)
        await onRows(store, witness, async (tx) => {
          await assertSameValues(tx, table, witness, conditions)
          const isDue = (await tx.due(selection)).some(
            (row) => row[table.key[0]] === witness.own[table.key[0]],
          )
          expect(isDue).toBe(conditions.every((node) => valueIn(witness, node)))
        })
      }
    }
  })
})
