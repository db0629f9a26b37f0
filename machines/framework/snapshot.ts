// What a decision reads, and what it writes. The store answers from SQL, and the model checker from memory.
import { type AnyRow, keyOf, type Table } from './table.js'

/** Each column has this value, or one of these values. */
export type AnyMatch = Readonly<Record<string, unknown>>

export interface Total {
  readonly form: 'count' | 'sum' | 'max'
  readonly column?: string
}

export interface Snapshot {
  /** In the order of the table's key. */
  rows(table: Table, match: AnyMatch): readonly AnyRow[]
  /** Over no rows, a count or a sum is 0, and a maximum is null. */
  total(table: Table, match: AnyMatch, total: Total): number | null
}

/** One row, inserted or updated. No row is ever deleted. */
export interface Write {
  readonly table: Table
  readonly before?: AnyRow
  readonly after: AnyRow
}

/** What commits together, in order. */
export type Change = readonly Write[]

export function matches(row: AnyRow, match: AnyMatch): boolean {
  for (const column in match) {
    const wanted = match[column]
    if (Array.isArray(wanted) ? !wanted.includes(row[column]) : wanted !== row[column]) return false
  }
  return true
}

export function totalOf(rows: readonly AnyRow[], { form, column = '' }: Total): number | null {
  if (form === 'count') return rows.length
  const values = rows.filter((row) => row[column] !== null).map((row) => Number(row[column]))
  if (form === 'sum') return values.reduce((sum, value) => sum + value, 0)
  return values.length === 0 ? null : values.reduce((top, value) => Math.max(top, value))
}

export const inKeyOrder = ({ key }: Table, rows: AnyRow[]): AnyRow[] =>
  rows.sort((one, other) => {
    const column = key.find((name) => one[name] !== other[name])
    return column === undefined ? 0 : (one[column] ?? '') < (other[column] ?? '') ? -1 : 1
  })

const isOneValue = (wanted: unknown): boolean => wanted !== undefined && !Array.isArray(wanted)

export const namesOneRow = ({ key }: Table, match: AnyMatch): boolean =>
  key.every((column) => isOneValue(match[column]))

/** The net writes to one table. */
class Written {
  readonly byKey = new Map<string, { before?: AnyRow; after: AnyRow }>()
  /** By the first column of the key, so that a long change does not read in quadratic time. */
  private readonly byFirstColumn = new Map<unknown, Omit<Write, 'table'>[]>()

  constructor(private readonly table: Table) {}

  add({ before, after }: Write): void {
    const key = keyOf(this.table, after)
    const earlier = this.byKey.get(key)
    if (earlier) return void (earlier.after = after)
    const net = { before, after }
    const first = after[this.table.key[0] ?? '']
    this.byKey.set(key, net)
    if (!this.byFirstColumn.get(first)?.push(net)) this.byFirstColumn.set(first, [net])
  }

  /** The written rows that match, as they were or as they are. */
  matching(match: AnyMatch, side: 'before' | 'after'): AnyRow[] {
    const first = match[this.table.key[0] ?? '']
    const rows = []
    for (const net of isOneValue(first) ? (this.byFirstColumn.get(first) ?? []) : this.byKey.values()) {
      const row = side === 'before' ? net.before : net.after
      if (row && matches(row, match)) rows.push(row)
    }
    return rows
  }
}

/** A snapshot with writes on top of it. */
export class Overlay implements Snapshot {
  private readonly written = new Map<Table, Written>()

  constructor(private readonly base: Snapshot) {}

  add(write: Write): void {
    let written = this.written.get(write.table)
    if (!written) this.written.set(write.table, (written = new Written(write.table)))
    written.add(write)
  }

  rows(table: Table, match: AnyMatch): readonly AnyRow[] {
    const written = this.written.get(table)
    if (!written) return this.base.rows(table, match)
    if (namesOneRow(table, match)) {
      const row = written.byKey.get(keyOf(table, match))?.after
      return row ? (matches(row, match) ? [row] : []) : this.base.rows(table, match)
    }
    const unwritten = this.base.rows(table, match).filter((row) => !written.byKey.has(keyOf(table, row)))
    const others = written.matching(match, 'after')
    return others.length === 0 ? unwritten : inKeyOrder(table, [...unwritten, ...others])
  }

  total(table: Table, match: AnyMatch, total: Total): number | null {
    const base = this.base.total(table, match, total)
    const written = this.written.get(table)
    if (!written) return base
    const removed = totalOf(written.matching(match, 'before'), total)
    const added = totalOf(written.matching(match, 'after'), total)
    if (total.form !== 'max') return (base ?? 0) - (removed ?? 0) + (added ?? 0)
    // The row that held the maximum may have left.
    if (removed !== null) return totalOf(this.rows(table, match), total)
    return base === null || added === null ? (base ?? added) : Math.max(base, added)
  }
}
