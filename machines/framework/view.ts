// Reads a snapshot at one moment: rows, totals, declared facts, and what a machine would do.
import type { UnixSeconds } from '../../spec/brands.js'
import { money, time } from '../../spec/figures.js'
import { abort, isRefused, ok, refuse, type Result } from '../../spec/result.js'
import { tables } from '../tables.js'
import { statesIn } from './chart.js'
import type { Figures } from './guard.js'
import { causeOf, type Lifecycle, type Typed } from './lifecycle.js'
import type { Selection } from './selection.js'
import type { AnyMatch, Snapshot } from './snapshot.js'
import { type AnyRow, asRowsOf, type Match, pick, type StateRow, type Table, type Unit } from './table.js'
import { evaluate, type Facts, isNode, type Node, type Read, type Term, type Value } from './terms.js'

/** An event's options, which must hold the values that its guards are to be given. */
export type Giving<Given, More> = unknown extends Given
  ? [options?: More]
  : [options: More & { given: Given }]

export class View {
  constructor(
    protected readonly seen: Snapshot,
    readonly now: UnixSeconds,
  ) {}

  /** In the order of the table's key. */
  all<Row>(table: Table<Row>, match: Match<NoInfer<Row>> = {}): Row[] {
    return asRowsOf(table, this.seen.rows(table, match))
  }

  find<Row>(table: Table<Row>, match: Match<NoInfer<Row>>): Row | undefined {
    return this.all(table, match)[0]
  }

  get<Row>(table: Table<Row>, match: Match<NoInfer<Row>>): Row {
    return this.find(table, match) ?? absent(table, match)
  }

  /** The row with the same key as this one. */
  at<Row>(table: Table<Row>, row: AnyRow): Row {
    const key = pick(row, table.key)
    return asRowsOf(table, this.seen.rows(table, key))[0] ?? absent(table, key)
  }

  count<Row>(table: Table<Row>, match: Match<NoInfer<Row>>): number {
    return this.seen.total(table, match, { form: 'count' }) ?? 0
  }

  sum<Row>(table: Table<Row>, column: keyof Row & string, match: Match<NoInfer<Row>>): number {
    return this.seen.total(table, match, { form: 'sum', column }) ?? 0
  }

  /** Zero if no row has a value. */
  highest<Row>(table: Table<Row>, column: keyof Row & string, match: Match<NoInfer<Row>>): number {
    return this.seen.total(table, match, { form: 'max', column }) ?? 0
  }

  /** Whether this row is stored already. Another row under one of its keys is a conflict. Times are not compared. */
  isRecorded(table: Table, row: AnyRow): boolean {
    for (const columns of [table.key, ...(table.unique ?? [])]) {
      if (columns.some((column) => (row[column] ?? null) === null)) continue
      const key = pick(row, columns)
      const stored = this.seen.rows(table, key)[0]
      if (!stored) continue
      const differing = Object.keys(row).find((name) => !name.endsWith('_at') && stored[name] !== row[name])
      if (!differing) return true
      abort('conflict', `${table.name} already has ${described(key)} with a different ${differing}`)
    }
    return false
  }

  /** The value of a declared fact, for a row with the columns that it reads. */
  value<V>({ node }: Term<V>, row: object): V {
    return evaluate(node, this.factsOf(row)) as V
  }

  isSelected<Row extends object>({ where }: Selection<Row>, row: Row): boolean {
    return where.every((condition) => this.value(condition, row))
  }

  /** Whether the machine would let a row take an event now. */
  allows<Row extends StateRow, Key extends keyof Row & string, Events, Event extends keyof Events & string>(
    lifecycle: Typed<Row, Key, Events>,
    key: Pick<NoInfer<Row>, NoInfer<Key>>,
    event: Event,
    ...options: Giving<Events[Event], unknown>
  ): boolean
  allows(lifecycle: Lifecycle, key: AnyRow, event: string, { given }: { given?: object } = {}): boolean {
    return !isRefused(this.outcome(lifecycle, this.at(lifecycle.table, key), event, given))
  }

  /** The state to which an event would take a row, or why it is refused. */
  outcome(lifecycle: Lifecycle, row: AnyRow, event: string, given: object = {}): Result<string> {
    const state = String(row.state)
    const facts = this.factsOf(row, given)
    const outcome = lifecycle.next(state, event, facts)
    if ('to' in outcome) return ok(outcome.to)
    const { unmet } = outcome
    if (!unmet?.figures)
      return refuse(unmet?.code ?? 'illegal_transition', causeOf(lifecycle, state, event, unmet))
    const stated = stateFigures(unmet.figures, facts)
    return refuse(unmet.code, unmet.refusal ? `${unmet.refusal}: ${stated}` : stated)
  }

  private factsOf(row: object, given: object = {}): Facts {
    const facts: Facts = (leaf) => {
      if (leaf.kind === 'now') return this.now
      if (leaf.kind === 'named') return evaluate(leaf.node, facts)
      if (leaf.kind === 'read') return this.read(leaf, facts)
      const value: unknown = Reflect.get(leaf.kind === 'own' ? row : given, leaf.name)
      if (value === undefined) throw new TypeError(`the fact ${leaf.name} is missing`)
      return value as Value
    }
    return facts
  }

  private read({ form, table: name, column = '', match: wanted }: Read, facts: Facts): Value {
    const table: Table = tables[name]
    const match: Record<string, unknown> = {}
    for (const key in wanted) {
      const each = wanted[key] ?? []
      match[key] = isNode(each) ? evaluate(each, facts) : valuesOf(table, each)
      // As in SQL, a fact that is null equals nothing.
      if (match[key] === null && isNode(each) && each.kind !== 'constant')
        return form === 'count' || form === 'sum' ? 0 : null
    }
    if (form !== 'lookUp') return this.seen.total(table, match, { form, column })
    return (this.seen.rows(table, match)[0]?.[column] ?? null) as Value
  }
}

/** The values that a fact allows in a column. */
export function valuesOf(
  { name, chart }: Table,
  wanted: Exclude<Read['match'][string], Node>,
): readonly Value[] {
  if (typeof wanted !== 'symbol') return wanted
  if (!chart) throw new TypeError(`${name} has no states`)
  return statesIn(chart, wanted)
}

export const absent = ({ name }: { name: string }, match: AnyMatch): never =>
  abort('not_found', `nothing in ${name} has ${described(match)}`)

export const described = (match: AnyMatch): string =>
  Object.entries(match)
    .map(([name, value]) => `${name} ${String(value)}`)
    .join(' and ')

const stateFigures = ({ words, terms }: Figures, facts: Facts): string =>
  String.raw({ raw: words }, ...terms.map(({ node }) => shown(evaluate(node, facts), unitOf(node))))

function shown(value: Value, unit: Unit | undefined): string {
  if (typeof value !== 'number') return String(value ?? 'none')
  return unit === 'money' ? money(value) : unit === 'time' ? time(value) : String(value)
}

function unitOf(node: Node | undefined): Unit | undefined {
  if (!node || node.kind === 'constant') return undefined
  if (node.kind === 'named') return unitOf(node.node)
  if (node.kind === 'apply') return unitOf(node.operands[0])
  if (node.kind !== 'read') return node.unit
  const { columns }: Table = tables[node.table]
  return columns[node.column ?? '']?.unit
}
