// Writes the changes of a group of callers in one round trip, and on PostgreSQL in few statements.
import { groupBy } from '../../machines/framework/group.js'
import type { Change, Write } from '../../machines/framework/snapshot.js'
import { keyOf, type Table } from '../../machines/framework/table.js'
import { ARRAY_TYPES, type Connection, type Dialect, placeholder, type Statement } from './backend.js'

/** Writes of one shape, to different rows. */
type Batch = readonly [Write, ...Write[]]

/** `before` are statements to run first. */
export async function write(
  connection: Connection,
  changes: readonly Change[],
  before: readonly Statement[] = [],
): Promise<void> {
  const { dialect } = connection
  const ordered = changes.map((change) => change.filter(({ table }) => !table.standalone))
  const standalone = netOf(changes)
  const batches: Batch[] =
    dialect === 'sqlite'
      ? [...ordered.flat(), ...standalone].map((each) => [each])
      : [...runsOf(ordered).flatMap(sideBySide), ...groupBy(standalone, shapeOf).values()]
  const answers = await connection.run([...before, ...batches.map((batch) => statementOf(dialect, batch))])
  for (const [place, batch] of batches.entries())
    if (answers[before.length + place]?.changed !== batch.length)
      throw new Error(`a row of ${batch[0].table.name} changed under the only writer`)
}

/** The last value of each row of the standalone tables. They have no lifecycle, so no state is skipped. */
function netOf(changes: readonly Change[]): Write[] {
  const net: Write[] = []
  const places = new Map<string, number>()
  for (const change of changes)
    for (const each of change) {
      if (!each.table.standalone) continue
      const name = rowOf(each)
      // A second insert of a row is kept, for the database to refuse.
      const place = (each.before && places.get(name)) ?? net.length
      places.set(name, place)
      net[place] = { table: each.table, before: (net[place] ?? each).before, after: each.after }
    }
  return net.filter((each) => !each.before || columnsOf(each).length > 0)
}

/** Neighbours that make the same kinds of write, each to rows of its own, such as a run of purchases. */
function runsOf(changes: readonly Change[]): Change[][] {
  const runs: { shape: string; rows: Set<string>; changes: Change[] }[] = []
  for (const change of changes.filter(({ length }) => length > 0)) {
    const shape = change.map(shapeOf).join()
    const rows = change.map(rowOf)
    let run = runs.at(-1)
    if (run?.shape !== shape || rows.some((row) => run?.rows.has(row)))
      runs.push((run = { shape, rows: new Set(), changes: [] }))
    run.changes.push(change)
    for (const row of rows) run.rows.add(row)
  }
  return runs.map((run) => run.changes)
}

/** Every caller's first write, then every caller's second, and so on. */
const sideBySide = ([first = [], ...others]: Change[]): Batch[] =>
  first.map((each, place) => [each, ...others.flatMap((change) => change[place] ?? [])])

const rowOf = ({ table, after }: Write): string => `${table.name} ${keyOf(table, after)}`

const shapeOf = (each: Write): string =>
  `${each.table.name} ${each.before ? columnsOf(each).join(' ') : 'insert'}`

/** A role may have leave to update only some columns, so an update names no others. */
function columnsOf({ table, before, after }: Write): string[] {
  const all = Object.keys(table.columns)
  if (!before) return all
  const hasMoved = before.state !== after.state
  return all.filter((column) => before[column] !== after[column] || (hasMoved && column === 'updated_at'))
}

function statementOf(dialect: Dialect, batch: Batch): Statement {
  const [{ table, before }] = batch
  const isOne = batch.length === 1
  const columns = columnsOf(batch[0])
  // An update also requires the state that its decision saw.
  const tested = before ? [...table.key, ...(table.chart ? ['state'] : [])] : []
  const rows = batch.map((each) => [
    ...columns.map((column) => each.after[column]),
    ...tested.map((column) => each.before?.[column]),
  ])
  let known = texts.get(table)
  if (!known) texts.set(table, (known = new Map<string, string>()))
  const shape = `${dialect} ${isOne} ${before ? columns.join() : ''}`
  let sql = known.get(shape)
  if (!sql) known.set(shape, (sql = textOf(dialect, { table, columns, tested, isOne })))
  return { sql, parameters: isOne ? rows[0] : rows[0]?.map((_, place) => rows.map((row) => row[place])) }
}

/** Writing out a statement costs SQLite's caller more than running it. */
const texts = new WeakMap<Table, Map<string, string>>()

interface Shape {
  readonly table: Table
  readonly columns: readonly string[]
  /** An insert has none. */
  readonly tested: readonly string[]
  readonly isOne: boolean
}

function textOf(dialect: Dialect, { table, columns, tested, isOne }: Shape): string {
  const names = [...columns, ...tested]
  const slots = names.map((_, place) => (isOne ? placeholder(dialect, place) : `given.v${place}`))
  const arrays = names.map(
    (name, place) => `$${place + 1}::${ARRAY_TYPES[table.columns[name]?.type ?? 'text']}`,
  )
  const from = isOne
    ? ''
    : ` FROM unnest(${arrays.join()}) WITH ORDINALITY AS given (${names.map((_, place) => `v${place}`).join()}, place)`
  const pairs = names.map((name, place) => `${name} = ${slots[place]}`)
  // There is one writer, so the next number is free. A copied row keeps the number that it has.
  const next = `(SELECT coalesce(max(${table.serial}), 0) FROM ${table.name}) + ${isOne ? 1 : 'given.place'}`
  const inserted = slots.map((slot, place) =>
    names[place] === table.serial ? `coalesce(${slot}, ${next})` : slot,
  )
  return tested.length > 0
    ? `UPDATE ${table.name} SET ${pairs.slice(0, columns.length).join()}${from} WHERE ${pairs.slice(columns.length).join(' AND ')}`
    : `INSERT INTO ${table.name} (${columns.join()}) ${isOne ? `VALUES (${inserted.join()})` : `SELECT ${inserted.join()}${from}`}`
}
