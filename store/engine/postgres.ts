import { Kysely, PostgresDialect } from 'kysely'
import pg from 'pg'
import { type AnyTables, type Backend, errorCode } from './backend.js'

const MAX_READERS = 4
const CONNECT_TIMEOUT_MS = 5000
/** A stalled replica must not hold the fence for ever. */
const IDLE_IN_TRANSACTION_MS = 30_000

/** The store lives in the first schema of the role's search path. */
export function postgres(url: string): Backend {
  const [writer, reader] = [kyselyOver(url, 1), kyselyOver(url, MAX_READERS)]
  return {
    dialect: 'postgres',
    writer,
    reader,
    sql: {
      // One writer at a time, by the fence's row lock: the default isolation alone oversells,
      // and SERIALIZABLE is an order of magnitude slower.
      beginWrite: 'BEGIN ISOLATION LEVEL READ COMMITTED',
      beginRead: 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY',
      lockFence: 'SELECT * FROM fence FOR UPDATE',
      hasFence: "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'fence'",
      triggers: `SELECT tgname AS name, prosrc AS source FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
        WHERE pronamespace = current_schema()::regnamespace AND tgenabled IN ('O', 'A')`,
      dropTrigger: (name) => `DROP FUNCTION "${name}" CASCADE`,
    },
    // SQLSTATE classes: connection, authorization, no such database, rollback, resources, shutdown, system.
    isOutage: (error) =>
      error instanceof pg.DatabaseError
        ? /^(08|25P03|28|3D|40|53|57|58)/.test(errorCode(error))
        : /^E[A-Z_]+$/.test(errorCode(error)) && !errorCode(error).startsWith('ERR_')
          ? true
          : /Connection terminated|not queryable|timeout exceeded/.test(String(error)),
    claim: () => true,
    async close() {
      await Promise.all([writer.destroy(), reader.destroy()])
    },
  }
}

function kyselyOver(connectionString: string, max: number): Kysely<AnyTables> {
  // Every stored integer, and so every sum of money, is below 2^53.
  const types = new pg.TypeOverrides()
  types.setTypeParser(pg.types.builtins.INT8, Number)
  types.setTypeParser(pg.types.builtins.NUMERIC, Number)
  const pool = new pg.Pool({
    connectionString,
    max,
    types,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    idle_in_transaction_session_timeout: IDLE_IN_TRANSACTION_MS,
  })
  // A lost connection fails its next query. Without listeners it would end the process first.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
  return new Kysely({ dialect: new PostgresDialect({ pool }) })
}
