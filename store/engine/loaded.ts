// The answers that a transaction has loaded, as a snapshot that a decision can read.
import {
  type AnyMatch,
  matches,
  namesOneRow,
  type Snapshot,
  type Total,
} from '../../machines/framework/snapshot.js'
import { type AnyRow, keyOf, type Table } from '../../machines/framework/table.js'
import type { Connection } from './backend.js'
import { load, type Request } from './load.js'

/** The answer to one read. It is found by the read's parts in turn, since making one key of them costs far more. */
class Slot {
  rows: readonly AnyRow[] | undefined
  private next: Map<unknown, Slot> | undefined

  at(part: unknown): Slot {
    let slot = (this.next ??= new Map<unknown, Slot>()).get(part)
    if (!slot) this.next.set(part, (slot = new Slot()))
    return slot
  }

  for({ table, match, total }: Request): Slot {
    let slot = this.at(table).at(total?.form).at(total?.column)
    for (const column in match) {
      const wanted = match[column]
      const values: readonly unknown[] = Array.isArray(wanted) ? wanted : [wanted]
      slot = slot.at(column).at(values.length)
      for (const value of values) slot = slot.at(value)
    }
    return slot
  }
}

/** A read that is not loaded is noted, and answered with no rows. Whatever was computed from that is discarded. */
export class Loaded implements Snapshot {
  private readonly answers = new Slot()
  /** Every row in any answer, so that it is not loaded again by its key. */
  private readonly byKey = new Map<Table, Map<string, AnyRow>>()
  private missing = new Map<Slot, Request>()

  rows(table: Table, match: AnyMatch): readonly AnyRow[] {
    const row = namesOneRow(table, match) && this.byKey.get(table)?.get(keyOf(table, match))
    return row ? (matches(row, match) ? [row] : []) : this.answer({ table, match })
  }

  total(table: Table, match: AnyMatch, total: Total): number | null {
    const value = this.answer({ table, match, total })[0]?.total ?? null
    return value === null ? null : Number(value)
  }

  get isComplete(): boolean {
    return this.missing.size === 0
  }

  async loadMissing(connection: Connection): Promise<void> {
    const wanted = [...this.missing]
    this.missing = new Map()
    const loaded = await load(
      connection,
      wanted.map(([, request]) => request),
    )
    for (const [place, [slot, { table, total }]] of wanted.entries()) {
      const rows = loaded[place] ?? []
      slot.rows = rows
      if (!total) this.remember(table, rows)
    }
  }

  private remember(table: Table, rows: readonly AnyRow[]): void {
    const known = this.byKey.get(table) ?? new Map<string, AnyRow>()
    this.byKey.set(table, known)
    for (const row of rows) known.set(keyOf(table, row), row)
  }

  private answer(request: Request): readonly AnyRow[] {
    const slot = this.answers.for(request)
    if (!slot.rows) this.missing.set(slot, request)
    return slot.rows ?? []
  }
}
