// A decision is a pure function that says what commits together. The product calls it between a load and a
// commit, and the model checker calls it on rows in memory.
import { UnixSeconds } from '../../spec/brands.js'
import { abort, decide, ensure, must, ok, type Result } from '../../spec/result.js'
import { transitions } from './history.js'
import type { Lifecycle, Typed } from './lifecycle.js'
import { type Change, Overlay, type Snapshot, type Write } from './snapshot.js'
import { type AnyRow, keyOf, type NewRow, type StateRow, type Table } from './table.js'
import { type Giving, View } from './view.js'

export interface Decision<Command> {
  /** An empty change means that the command has been carried out already, or has nothing to do. */
  (seen: Snapshot, command: Command, now: UnixSeconds): Result<Change>
  readonly title: string
  /** For a decision that takes this one as a part. */
  steps(draft: Draft, command: Command): unknown
}

/** `steps` writes to a draft, and may `abort`. */
export function decision<Command>(
  title: string,
  steps: (draft: Draft, command: Command) => unknown,
): Decision<Command> {
  function run(seen: Snapshot, command: Command, now: UnixSeconds): Result<Change> {
    const draft = new Draft(seen, now)
    try {
      return decide(() => {
        steps(draft, command)
        return draft.change
      })
    } catch (error) {
      if (error === REPEATED) return ok([])
      throw error
    }
  }
  return Object.assign(run, { title, steps })
}

/** Ends a decision whose first step is in the history already. */
const REPEATED = Symbol('repeated')

interface Options<Row extends StateRow> {
  /** Columns that the step sets. The guard sees them, unless they depend on the state that it leads to. */
  readonly set?: Partial<Row> | ((to: Row['state']) => Partial<Row>)
  /** On a cycle, which time round this is. */
  readonly attempt?: number
  /** What a repeat must repeat, or else be a conflict. Times are never part of it. */
  readonly content?: Readonly<Record<string, string | number>>
}

/** A counter's column. It starts at zero. */
type Counter = `${string}_count`
export type Identity<Row> = Omit<NewRow<Row>, keyof StateRow | Counter>

/** A change in the making. Each read sees the writes before it. */
export class Draft extends View {
  readonly change: Write[] = []
  private readonly overlay: Overlay

  constructor(seen: Snapshot, now: UnixSeconds) {
    const overlay = new Overlay(seen)
    super(overlay, now)
    this.overlay = overlay
  }

  /** Makes a row in its initial state, if the machine's entry guard allows it. */
  create<Row extends StateRow, Events extends { CREATE: unknown }>(
    lifecycle: Typed<Row, string, Events>,
    identity: Identity<NoInfer<Row>>,
    ...options: Giving<Events['CREATE'], unknown>
  ): Row
  create(lifecycle: Lifecycle, identity: AnyRow, { given }: { given?: object } = {}): AnyRow {
    const { table, storage, initial } = lifecycle
    if (this.isRecorded(table, identity)) this.repeated(`the ${storage.noun} exists already`)
    const row = whole(table, identity)
    for (const counter of storage.counters ?? []) row[counter] = 0
    Object.assign(row, { state: initial, created_at: this.now, updated_at: this.now })
    must(this.outcome(lifecycle, row, 'CREATE', given))
    this.write({ table, after: row })
    this.remember(lifecycle, row, {
      ordinal: 0,
      event: 'CREATE',
      attempt: 0,
      from_state: null,
      content: '{}',
    })
    return row
  }

  /** Moves a row along an edge, if the machine allows it. This is the only way in which a state changes. */
  step<Row extends StateRow, Key extends keyof Row & string, Events, Event extends keyof Events & string>(
    lifecycle: Typed<Row, Key, Events>,
    key: Pick<NoInfer<Row>, NoInfer<Key>>,
    event: Event,
    ...options: Giving<Events[Event], Options<NoInfer<Row>>>
  ): Row
  step(
    lifecycle: Lifecycle,
    key: AnyRow,
    event: string,
    { given, set, attempt = 0, content = {} }: Options<StateRow> & { given?: object } = {},
  ): AnyRow {
    const { table, name: machine, storage } = lifecycle
    const before = this.at<AnyRow>(table, key)
    const history = this.all(transitions, { subject: keyOf(table, before), machine })
    const earlier = history.find((taken) => taken.event === event && taken.attempt === attempt)
    if (earlier) {
      const stored = JSON.parse(earlier.content) as AnyRow
      const differing = Object.keys({ ...stored, ...content }).find((name) => stored[name] !== content[name])
      const cause = `${storage.noun} already took ${event}`
      ensure(!differing, 'conflict', `${cause} with a different ${differing}`)
      this.repeated(cause)
    }
    const judged = typeof set === 'function' ? before : { ...before, ...set }
    const state = must(this.outcome(lifecycle, judged, event, given))
    const updated_at = UnixSeconds.of(Math.max(this.now, Number(before.updated_at)))
    const after = { ...judged, ...(typeof set === 'function' && set(state)), state, updated_at }
    this.write({ table, before, after })
    const taken = { event, attempt, from_state: String(before.state), content: JSON.stringify(content) }
    this.remember(lifecycle, after, { ordinal: history.length, ...taken })
    return after
  }

  /** For a table with no lifecycle. */
  insert<Row>(table: Table<Row>, row: NewRow<NoInfer<Row>>): void {
    this.write({ table, after: whole(table, row) })
  }

  /** Inserts a row once by its key. False if it is there already. */
  record<Row>(table: Table<Row>, row: NewRow<NoInfer<Row>>): boolean {
    const isNew = !this.isRecorded(table, row)
    if (isNew) this.insert(table, row)
    return isNew
  }

  /** Sets columns that may change without a step. */
  update<Row, Key extends keyof Row & string>(
    table: Table<Row, Key>,
    key: Pick<NoInfer<Row>, NoInfer<Key>>,
    set: Partial<Omit<NoInfer<Row>, keyof StateRow>>,
  ): void {
    const before = this.at<AnyRow>(table, key)
    const after = { ...before, ...set }
    if (Object.keys(set).some((column) => before[column] !== Reflect.get(after, column)))
      this.write({ table, before, after })
  }

  /** A decision is repeated whole or not at all. */
  private repeated(cause: string): never {
    ensure(this.change.length === 0, 'conflict', cause)
    throw REPEATED
  }

  private remember({ table, name }: Lifecycle, row: AnyRow, step: AnyRow): void {
    const after = {
      subject: keyOf(table, row),
      machine: name,
      to_state: row.state,
      taken_at: this.now,
      ...step,
    }
    this.write({ table: transitions, after })
  }

  private write(write: Write): void {
    this.change.push(write)
    this.overlay.add(write)
  }
}

/** A row with each of its table's columns, and no other. */
export function whole(table: Table, row: AnyRow): Record<string, unknown> {
  const complete: Record<string, unknown> = {}
  for (const column in table.columns) {
    const value = (complete[column] = row[column] ?? null)
    if (typeof value === 'string' && value.includes('\0'))
      abort('malformed', `the ${column} of a row of ${table.name} holds NUL`)
  }
  return complete
}
