// One transaction of the model: rows in memory, moved only by the real machines under their real guards.
import { isRefused, type Result } from '../../spec/result.js'
import type { EventFacts, Lifecycle } from '../lifecycle.js'
import type { Row, Rows, Step, Table, Transfer, World } from '../world.js'
import type { Read } from './space.js'

/**
 * The clock. A row waits on at most one deadline in each state, and is either just before it or just after.
 * Any row's deadline may pass at any moment, which covers every length of every window.
 */
export const EARLY = 1
export const LATE = 2
/** The time of everything that an earlier transaction did. */
export const PAST = 0

export type Timed<Name extends Table> = Rows[Name] & { readonly late?: boolean }
type Stateful = { [Name in Table]: Rows[Name] extends Row ? Name : never }[Table]

export const nowAt = (row: { late?: boolean } | undefined): number => (row?.late ? LATE : EARLY)

/** Ends a transaction with no effect. It is made once, because a stack trace costs more than a step. */
export const ROLLED_BACK = new Error('rolled back')

export function only(condition: unknown): asserts condition {
  if (!condition) throw ROLLED_BACK
}

/** Something that one party may try, in any state. */
export interface Action {
  /** Money must be able to come to rest by the venue and the clock alone. The venue includes its rail. */
  readonly by: 'venue' | 'clock' | 'user' | 'fault'
  readonly says: string
  run(draft: Draft): void
}

export const action = (by: Action['by'], says: string, run: Action['run']): Action => ({ by, says, run })

export class Draft {
  readonly written = new Map<string, unknown>()
  readonly steps: Step[] = []
  readonly posted: Transfer[] = []

  constructor(private readonly stored: Read) {}

  /** A snapshot that reads a table only when a law asks for it. */
  world(): World {
    const tables = new Map<string, unknown>()
    const get = (_: object, table: Table): unknown =>
      tables.get(table) ?? tables.set(table, this.all(table)).get(table)
    return new Proxy({}, { get }) as World
  }

  find<Name extends Table>(table: Name, id: string): Timed<Name> | undefined {
    return this.read(`${table}/${id}`) as Timed<Name> | undefined
  }

  get<Name extends Table>(table: Name, id: string): Timed<Name> {
    const row = this.find(table, id)
    only(row)
    return row
  }

  all<Name extends Table>(table: Name): Timed<Name>[] {
    return this.keys(table).map((key) => this.read(key) as Timed<Name>)
  }

  stateOf(table: Stateful, id: string): string | undefined {
    return this.find(table, id)?.state
  }

  update<Name extends Table>(table: Name, id: string, changes: Partial<Timed<Name>>): void {
    this.written.set(`${table}/${id}`, { ...this.get(table, id), ...changes })
  }

  /** Makes a row, if the machine's entry guard allows it. */
  create<Facts extends EventFacts>(
    lifecycle: Lifecycle<Facts>,
    id: string,
    facts: Facts['CREATE'],
    columns: object = {},
  ): void {
    const table = tableOf(lifecycle)
    only(!this.find(table, id))
    const state = taken(lifecycle.enter(facts))
    this.insert(table, id, { id, ...columns, state, late: false, madeAt: PAST, since: PAST })
    this.steps.push({
      machine: lifecycle.name,
      subject: id,
      event: 'CREATE',
      from: null,
      to: state,
      at: timeOf(facts),
    })
  }

  /** Moves a row, if the machine allows it, and starts the wait of its new state. */
  step<Facts extends EventFacts, Event extends keyof Facts & string>(
    lifecycle: Lifecycle<Facts>,
    id: string,
    event: Event,
    facts: Facts[Event],
  ): string {
    const from = this.get(tableOf(lifecycle), id).state
    const to = taken(lifecycle.next(from, event, facts))
    this.update(tableOf(lifecycle), id, { state: to, late: false })
    this.steps.push({ machine: lifecycle.name, subject: id, event, from, to, at: timeOf(facts) })
    return to
  }

  /** Whether a row has an edge for this event. Asking first keeps the facts of a hopeless one unread. */
  expects({ storage, edges }: Lifecycle, id: string, event: string): void {
    const { state } = this.get(storage.table as Stateful, id)
    only(edges.some((edge) => edge.from === state && edge.event === event))
  }

  balance(account: string): number {
    return this.find('accounts', account)?.units ?? 0
  }

  /** Unlike the store's ledger, this one allows an overdraft, so that only a guard can prevent it. */
  post(subject: string, kind: string, from: string, to: string, units: number): void {
    const id = `${subject} ${kind} ${to}`
    if (units === 0 || this.find('transfers', id)) return
    const transfer = { id, subject, kind, from, to, units }
    this.insert('transfers', id, transfer)
    this.posted.push(transfer)
    for (const [account, change] of [
      [from, -units],
      [to, units],
    ] as const)
      this.insert('accounts', account, { id: account, units: this.balance(account) + change })
  }

  private insert(table: Table, id: string, row: object): void {
    if (!this.find(table, id)) this.written.set(table, [...this.keys(table), `${table}/${id}`].sort())
    this.written.set(`${table}/${id}`, row)
  }

  private keys(table: Table): string[] {
    return (this.read(table) ?? []) as string[]
  }

  private read(name: string): unknown {
    return this.written.get(name) ?? this.stored(name)
  }
}

/** The deadline that a row waits on in these states passes. */
export const lapse = (says: string, table: Stateful, id: string, ...states: string[]): Action =>
  action('clock', says, (draft) => {
    const { state, late } = draft.get(table, id)
    only(!late && states.includes(state))
    draft.update(table, id, { late: true })
  })

export const tableOf = ({ storage }: Pick<Lifecycle, 'storage'>): Stateful => storage.table as Stateful

function taken(result: Result<string>): string {
  only(!isRefused(result))
  return result.right
}

const timeOf = (facts: unknown): number =>
  facts instanceof Object && 'now' in facts ? Number(facts.now) : EARLY
