import type { Kysely } from 'kysely'
import type { Dialect } from './table.js'

/** A database's tables, where a query does not depend on which. */
export type AnyTables = Record<string, Record<string, unknown>>

/** All that differs between SQLite and PostgreSQL. */
export interface Backend {
  readonly dialect: Dialect
  readonly writer: Kysely<AnyTables>
  readonly reader: Kysely<AnyTables>
  readonly sql: {
    readonly beginWrite: string
    /** Starts a read that sees one snapshot. */
    readonly beginRead: string
    /** Reads the fence. A database with a clock of its own adds the column `now`. */
    readonly readFence: string
    /** Reads the fence, and by then has excluded every other writer. */
    readonly lockFence: string
    /** Has a row when the fence table exists. */
    readonly hasFence: string
    /** Lists installed triggers as `name` and `source`. */
    readonly triggers: string
    dropTrigger(name: string): string
  }
  /** Whether an error is the database's or the network's trouble, and not a bug. */
  isOutage(error: unknown): boolean
  /** Takes the right to serve. Where only one process may have it, a second gets false. */
  claim(): boolean
  close(): Promise<void>
}

export const isPostgresUrl = (location: string): boolean => /^postgres(ql)?:\/\//.test(location)

/** Each driver is loaded only when it is used. */
export async function connect(location: string, create: boolean): Promise<Backend> {
  if (isPostgresUrl(location)) return (await import('./postgres.js')).postgres(location)
  return (await import('./sqlite.js')).sqlite(location, create)
}
