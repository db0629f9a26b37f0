// One lifecycle's guards on a real database. For each check there are rows on which it is the first to fail.
// On those rows, SQL and memory must give each fact the same value, a decision must be refused in that check's
// words, and so must a plain UPDATE, where the check is one that the database enforces.
import assert from 'node:assert/strict'
import { sql } from 'kysely'
import { aRow } from '../../machines/framework/lifecycle.js'
import { arrowsOf } from '../../machines/framework/diagram.js'
import type { Lifecycle } from '../../machines/framework/lifecycle.js'
import { type Node, nodesIn } from '../../machines/framework/terms.js'
import { abort } from '../../spec/result.js'
import type { Format } from '../../store/engine/format.js'
import type { Store } from '../../store/engine/store.js'
import { sqlOf } from '../../store/engine/terms.js'
import { type Trigger, triggersOf, triggerStatements } from '../../store/engine/triggers.js'
import { declared } from './declared.js'
import { openStore } from './formats.js'
import { findWitness, valueIn, viewOf, type Witness } from './witnesses.js'

/** It has no triggers, so that a row can be put in any state. */
export const openUnguarded = (location: string, format: Format): Promise<Store> =>
  openStore(location, { ...declared(format), tables: [] })

const run = (tx, text: string) => tx.query((db) => ({ compile: () => sql.raw(text).compile(db) }))

/** Runs `work` on a witness's rows, and leaves nothing behind. */
export async function onRows(store: Store, { rows, now }: Witness, work) {
  let value
  await store.transact(async (tx) => {
    Object.assign(tx, { now })
    for (const { table, row } of rows) tx.insert(table, row)
    await run(tx, 'SELECT 1')
    value = await work(tx)
    abort('usage', 'undone')
  })
  return value
}

const isOfRows = (node: Node) => nodesIn(node).every(({ kind }) => kind !== 'given')

/** Every term within these conditions has the same value in SQL as in memory. */
export async function assertSameValues(tx, table, witness: Witness, conditions: Node[]): Promise<void> {
  const terms = conditions.flatMap(nodesIn).filter((node) => node.kind !== 'constant' && isOfRows(node))
  if (terms.length === 0) return
  const literal = (value) => (typeof value === 'string' ? `'${value}'` : String(value))
  const own = Object.entries(table.columns).map(
    ([name, { type }]) =>
      `CAST(${literal(witness.own[name])} AS ${type === 'text' ? 'TEXT' : 'BIGINT'}) AS ${name}`,
  )
  const selected = terms.map(
    (node, place) => `${sqlOf(node, { own: 'own', now: `${witness.now}` })} AS t${place}`,
  )
  const [answers] = await run(tx, `SELECT ${selected} FROM (SELECT ${own}) AS own`)
  for (const [place, node] of terms.entries()) {
    const wanted = valueIn(witness, node)
    const answer = answers[`t${place}`]
    const read =
      typeof wanted === 'boolean'
        ? Boolean(answer)
        : typeof wanted === 'number'
          ? Number(answer ?? NaN)
          : answer
    assert.equal(read, wanted, `${selected[place]} on ${JSON.stringify(witness.rows.map(({ row }) => row))}`)
  }
}

const checksOf = ({ guards }: Lifecycle, { guard }) => guards[guard]?.checks ?? []

/** For each edge, a witness of each check's failure and one of success. `witness` is absent if none was found. */
export const casesOf = (lifecycle: Lifecycle, seed: number) =>
  arrowsOf(lifecycle).flatMap((edge) => {
    const checks = checksOf(lifecycle, edge)
    const conditions = checks.map(({ condition }) => condition.node)
    return [...checks, undefined].map((check, place) => ({
      label: `${lifecycle.name}: ${edge.guard}: ${check?.says ?? 'every check holds'}`,
      edge,
      conditions,
      witness: findWitness({ table: lifecycle.table, conditions, state: edge.from }, place, seed + place),
    }))
  })

export async function checkCase(store: Store, lifecycle: Lifecycle, { edge, conditions, witness }) {
  const outcomeIn = (view) => view.outcome(lifecycle, witness.own, edge.event, witness.given)
  await onRows(store, witness, async (tx) => {
    await assertSameValues(tx, lifecycle.table, witness, conditions)
    // The other branches of an event may need values that this one does not.
    if (lifecycle.edges.filter(({ from, event }) => from === edge.from && event === edge.event).length < 2)
      assert.deepEqual(await tx.look(outcomeIn), outcomeIn(viewOf(witness)))
  })
}

export const updateTriggerOf = (dialect, lifecycle: Lifecycle): Trigger =>
  triggersOf(dialect, { table: lifecycle.table, lifecycle }).find(({ on }) => on === 'UPDATE')

/** Takes each case's edge by plain SQL, under this trigger. Gives the refusals, and whatever was not as declared. */
export async function tryBySql(store: Store, lifecycle: Lifecycle, cases, trigger: Trigger) {
  const { table, storage, enforced, edges } = lifecycle
  const refusals = new Set<string>()
  const faults: string[] = []
  for (const statement of triggerStatements(store.dialect, trigger)) await store.raw(statement)
  for (const { edge, witness } of cases.filter((each) => each.witness && each.edge.from)) {
    // SQL names no event, so a move passes if any edge between the two states would.
    const unmet = edges
      .filter(({ from, to }) => from === edge.from && to === edge.to)
      .map((way) =>
        checksOf(lifecycle, way).find(
          ({ condition: { node } }) =>
            enforced.includes(way.guard) && isOfRows(node) && !valueIn(witness, node),
        ),
      )
    const wanted = unmet.every(Boolean)
      ? unmet.map(({ says }) => `${aRow(storage)} requires that ${says}`)
      : ['success']
    const [key] = table.key
    const update = `UPDATE ${table.name} SET state = '${edge.to}', updated_at = ${witness.now} WHERE ${key} = '${witness.own[key]}'`
    const answer = await onRows(store, witness, (tx) => run(tx, update)).then(
      () => 'success',
      (error) => error.message,
    )
    refusals.add(answer)
    if (!wanted.includes(answer)) faults.push(`${update}: ${answer}, and not ${wanted[0]}`)
  }
  await store.raw(
    store.dialect === 'sqlite' ? `DROP TRIGGER ${trigger.name}` : `DROP FUNCTION ${trigger.name} CASCADE`,
  )
  return { refusals, faults }
}
