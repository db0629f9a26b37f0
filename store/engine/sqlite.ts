import Database from 'better-sqlite3'
import { Kysely, SqliteDialect } from 'kysely'
import { LRUCache } from 'lru-cache'
import { errorCode } from '../../spec/errors.js'
import { abort } from '../../spec/result.js'
import { type AnyTables, type Backend } from './backend.js'

const BUSY_TIMEOUT_MS = 10_000

/** One file, or `:memory:`. Readers have their own connection, so they never see an open write. */
export function sqlite(path: string, create: boolean): Backend {
  const writer = kyselyOver(openFile(path, create))
  const reader = path === ':memory:' ? writer : kyselyOver(openFile(path, false))
  let lock: Database.Database | undefined
  return {
    dialect: 'sqlite',
    writer,
    reader,
    sql: {
      // A plain BEGIN fails at once beside another writer; this one waits its turn.
      beginWrite: 'BEGIN IMMEDIATE',
      beginRead: 'BEGIN',
      readFence: 'SELECT * FROM fence',
      lockFence: 'SELECT * FROM fence',
      hasFence: "SELECT 1 FROM sqlite_schema WHERE name = 'fence'",
      triggers: "SELECT name, sql AS source FROM sqlite_schema WHERE type = 'trigger'",
      dropTrigger: (name) => `DROP TRIGGER "${name}"`,
    },
    isOutage: (error) => /^SQLITE_(BUSY|FULL|IOERR|CANTOPEN|READONLY|NOMEM)/.test(errorCode(error)),
    claim() {
      // The kernel drops this file lock when its process dies, so a crash leaves nothing to clean up.
      lock = new Database(path === ':memory:' ? path : `${path}.lock`, { timeout: 0 })
      try {
        lock.pragma('journal_mode = MEMORY')
        lock.exec('BEGIN EXCLUSIVE')
        return true
      } catch (error) {
        if (errorCode(error) === 'SQLITE_BUSY') return false
        throw error
      }
    },
    async close() {
      await Promise.all([reader, writer].map(closeFile))
      lock?.close()
    },
  }
}

function openFile(path: string, create: boolean): Database.Database {
  try {
    const database = new Database(path, { fileMustExist: !create, timeout: BUSY_TIMEOUT_MS })
    // The journal mode is stored in the file, so someone else's database is never switched.
    if (database.pragma('page_count', { simple: true }) === 0) database.pragma('journal_mode = WAL')
    // WAL defaults to NORMAL, under which a power cut can drop an acknowledged capture.
    database.pragma('synchronous = FULL')
    database.pragma('foreign_keys = ON')
    // Each commit rewrites the same index pages, and a longer log folds more of them into one write.
    database.pragma('wal_autocheckpoint = 8192')
    // Savepoint journals need not outlive the process.
    database.pragma('temp_store = MEMORY')
    return database
  } catch (error) {
    const damaged = /^SQLITE_(NOTADB|CORRUPT)/.test(errorCode(error))
    return abort(damaged ? 'store_damaged' : 'file_unusable', `${path}: ${String(error)}`)
  }
}

function kyselyOver(database: Database.Database): Kysely<AnyTables> {
  // Kysely prepares each statement anew, which costs more than running it.
  const statements = new LRUCache<string, Database.Statement>({
    max: 500,
    // SQLite itself plans a statement again whenever a bare parameter is bound as its limit.
    memoMethod: (source) => database.prepare(source.replaceAll(' limit ?', ' limit ? + 0')),
  })
  const cached = { prepare: (source: string) => statements.memo(source), close: () => database.close() }
  return new Kysely({ dialect: new SqliteDialect({ database: cached }) })
}

// Kysely closes only a connection that it has used.
const closeFile = (db: Kysely<AnyTables>): Promise<void> =>
  db
    .connection()
    .execute(async () => {})
    .then(() => db.destroy())
