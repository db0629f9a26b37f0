// Copies one snapshot of a store, on either database, into a new SQLite file.
import { sql } from 'kysely'
import { type AnyTables, connect } from './backend.js'
import { type Format, formatTriggers, guardedTables, tableDefinitions } from './format.js'
import type { Table } from './table.js'
import { connected, Transaction } from './transaction.js'
import { triggerStatements } from './triggers.js'

const PAGE_ROWS = 1000

export async function copySnapshot(source: Transaction, format: Format, path: string): Promise<void> {
  const backend = await connect(path, true)
  try {
    await connected(backend.writer, async (connection) => {
      const copy = new Transaction(connection, 'sqlite', source.now, '')
      for (const statement of [
        'BEGIN',
        'PRAGMA defer_foreign_keys = ON',
        ...tableDefinitions('sqlite', format),
      ])
        await copy.execute(statement)
      for (const { table } of guardedTables(format))
        for await (const row of rowsOf(source, table)) await copy.insert(table, row)
      // Only now, since rows arrive in their present states and not in their first.
      const triggers = formatTriggers('sqlite', format).flatMap((trigger) =>
        triggerStatements('sqlite', trigger),
      )
      for (const statement of [...triggers, 'COMMIT']) await copy.execute(statement)
    })
  } finally {
    await backend.close()
  }
}

/** In pages by key, so that memory holds one page. A row with bytes may be large, and comes alone. */
async function* rowsOf(tx: Transaction, table: Table): AsyncGenerator<Record<string, unknown>> {
  const size = Object.values(table.columns).some(({ type }) => type === 'bytes') ? 1 : PAGE_ROWS
  const key = sql.join(table.key.map((column) => sql.ref(column)))
  const all = tx.kysely<AnyTables>().selectFrom(table.name).selectAll().orderBy(key).limit(size)
  for (let page = await all.execute(); page.length > 0;) {
    yield* page
    const last = table.key.map((column) => page.at(-1)?.[column])
    page = await all.where(sql<boolean>`(${key}) > (${sql.join(last)})`).execute()
  }
}
