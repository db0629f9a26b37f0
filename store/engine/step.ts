// The only way in which a state is written: `create` makes a row, and `step` moves it along an edge.
import type { EventFacts, Lifecycle } from '../../machines/lifecycle.js'
import { abort, must } from '../../spec/result.js'
import { transitions } from './format.js'
import type { Table } from './table.js'
import type { NewRow, Transaction, Write } from './transaction.js'

export interface StateRow {
  state: string
  created_at: number
  updated_at: number
}

/** A counter's column. It starts at zero. */
type Counter = `${string}_count`

/** A lifecycle with the table that stores it. The table's key is one column. */
export interface Stored<Facts extends EventFacts, Row extends StateRow> {
  readonly lifecycle: Lifecycle<Facts>
  readonly table: Table<Row>
}

export interface Stepped<Row> {
  readonly write: Write
  readonly row: Row
}

export interface Step<Row, Event, Facts> {
  readonly event: Event
  /** Derives what the guard needs. It is not called for a replay. */
  readonly facts: (row: Row) => Facts | Promise<Facts>
  /** On a cycle, which time round this is. */
  readonly attempt?: number
  /** What a repeat must repeat in order to be a replay. Times are never part of it. */
  readonly content?: Readonly<Record<string, string | number>>
  readonly set?: (row: Row, to: string) => Partial<Row>
}

/** Makes a row in its initial state, unless the same row exists in any state. */
export async function create<Facts extends EventFacts, Row extends StateRow>(
  tx: Transaction,
  { lifecycle, table }: Stored<Facts, Row>,
  identity: Omit<NewRow<NoInfer<Row>>, keyof StateRow | Counter>,
  facts: () => Facts['CREATE'] | Promise<Facts['CREATE']>,
): Promise<Write> {
  const columns: Table = table
  if (await tx.isRecorded(columns, identity)) return 'existing_same'
  const state = must(lifecycle.enter(await facts()))
  const zeroed = Object.fromEntries((lifecycle.storage.counters ?? []).map((counter) => [counter, 0]))
  const row: Record<string, unknown> = {
    ...identity,
    ...zeroed,
    state,
    created_at: tx.now,
    updated_at: tx.now,
  }
  await tx.insert(columns, row)
  await tx.insert(transitions, {
    subject: String(row[keyColumn(table)]),
    machine: lifecycle.name,
    ordinal: 0,
    event: 'CREATE',
    attempt: 0,
    from_state: null,
    to_state: state,
    content: '{}',
    taken_at: tx.now,
  })
  return 'inserted'
}

/** Loads the row, recognises a replay, asks the machine, compares and sets, and appends to the history. */
export async function step<
  Facts extends EventFacts,
  Row extends StateRow,
  Event extends keyof Facts & string,
>(
  tx: Transaction,
  { lifecycle, table }: Stored<Facts, Row>,
  subject: string,
  { event, facts, attempt = 0, content = {}, set }: Step<NoInfer<Row>, Event, NoInfer<Facts>[Event]>,
): Promise<Stepped<Row>> {
  const key = { [keyColumn(table)]: subject } as Partial<Row>
  const row = await tx.get(table, key)
  const history = await tx.all(transitions, { subject, machine: lifecycle.name })
  const earlier = history.find((taken) => taken.event === event && taken.attempt === attempt)
  if (earlier) {
    const stored = JSON.parse(earlier.content) as Record<string, unknown>
    const differing = Object.keys({ ...stored, ...content }).find((name) => stored[name] !== content[name])
    if (differing)
      abort('conflict', `${lifecycle.storage.noun} already took ${event} with a different ${differing}`)
    return { write: 'existing_same', row }
  }

  const state = must(lifecycle.next(row.state, event, await facts(row)))
  const changes = {
    ...set?.(row, state),
    state,
    updated_at: Math.max(tx.now, row.updated_at),
  } as Partial<Row>
  const matched = await tx.update(table, { ...key, state: row.state }, changes)
  if (matched !== 1) throw new Error(`${lifecycle.name} ${subject} changed under the only writer`)
  await tx.insert(transitions, {
    subject,
    machine: lifecycle.name,
    ordinal: history.length,
    event,
    attempt,
    from_state: row.state,
    to_state: state,
    content: JSON.stringify(content),
    taken_at: tx.now,
  })
  return { write: 'inserted', row: { ...row, ...changes } }
}

export const noFacts = (): Record<never, never> => ({})

export const keyColumn = (table: Table): string => String(table.key[0])
