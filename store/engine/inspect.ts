// Reads the rows and histories of any lifecycle.
import { abort, ensure } from '../../spec/result.js'
import type { AnyTables } from './backend.js'
import { type Format, transitions } from './format.js'
import { keyColumn } from './step.js'
import type { RowOf } from './table.js'
import type { Transaction } from './transaction.js'

export type AnyRow = Record<string, unknown> & { id: string }

export class Inspector {
  private readonly guarded

  constructor(
    private readonly tx: Transaction,
    format: Format,
    private readonly machine: string,
  ) {
    this.guarded =
      format.tables.find(({ lifecycle }) => lifecycle?.name === machine) ??
      abort('not_found', `this store has no ${machine}`)
  }

  /** Newest first. */
  async list({ state, limit }: { state?: string; limit: number }): Promise<AnyRow[]> {
    const states = this.guarded.lifecycle?.states.map(({ name }) => name) ?? []
    ensure(
      state === undefined || states.includes(state),
      'usage',
      `the states of ${this.machine} are ${states.join(', ')}`,
    )
    const rows = this.select().$if(state !== undefined, (query) => query.where('state', '=', state))
    return (await rows.orderBy('created_at', 'desc').orderBy(this.key).limit(limit).execute()).map((row) =>
      this.shown(row),
    )
  }

  /** The row with this id, or else the one whose id starts so. */
  async row(prefix: string): Promise<AnyRow> {
    const starting = this.select().where((row) => row.between(this.key, prefix, `${prefix}\u{10FFFF}`))
    const [first, second] = await starting.orderBy(this.key).limit(2).execute()
    ensure(first, 'not_found', `no ${this.machine} starts with ${prefix}`)
    ensure(
      !second || first[this.key] === prefix,
      'ambiguous_id',
      `more than one ${this.machine} starts with ${prefix}`,
    )
    return this.shown(first)
  }

  history(subject: string): Promise<RowOf<typeof transitions>[]> {
    return this.tx.all(transitions, { subject, machine: this.machine })
  }

  private get key(): string {
    return keyColumn(this.guarded.table)
  }

  private select() {
    return this.tx.kysely<AnyTables>().selectFrom(this.guarded.table.name).selectAll()
  }

  /** A key's salt and a token's digest are not for showing. */
  private shown({ salt, token_sha256, ...row }: Record<string, unknown>): AnyRow {
    return { id: String(row[this.key]), ...row }
  }
}
