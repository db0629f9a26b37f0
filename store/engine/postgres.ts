import pg from 'pg'
import type { AnyRow } from '../../machines/framework/table.js'
import { errorCode } from '../../spec/errors.js'
import { abort } from '../../spec/result.js'
import type { Answer, Backend, Pool, Statement } from './backend.js'

const MAX_READERS = 4
const MAX_PREPARED = 500
const CONNECT_TIMEOUT_MS = 5000
/** A stalled replica must not hold the fence for ever. */
const IDLE_IN_TRANSACTION_MS = 30_000
/** A server that vanishes without closing its connections must not stall a replica for ever. */
const ANSWER_TIMEOUT_MS = 2 * IDLE_IN_TRANSACTION_MS

// A plan that is made while a table is small outlives that, so no plan may count on a table being small.
// The penalty on a scan that cannot be avoided would otherwise have the query compiled to machine code.
// The timeout is set here too, since PgBouncer refuses it as a start-up parameter.
const SESSION = `SET enable_seqscan = off; SET jit = off; SET idle_in_transaction_session_timeout = ${IDLE_IN_TRANSACTION_MS}`

/** Outside the subquery, so that the time is read after any wait for the lock. */
const timed = (fence: string): string =>
  `SELECT *, floor(extract(epoch FROM clock_timestamp()))::bigint AS now FROM (${fence}) AS fence`

/** Alters the foreign keys of the tables that this transaction made. */
const alterReferences = (how: string): string => `DO $$ DECLARE found record; BEGIN
  FOR found IN SELECT conrelid::regclass AS relation, conname FROM pg_constraint
    JOIN pg_namespace ON pg_namespace.oid = connamespace JOIN pg_class ON pg_class.oid = conrelid
    WHERE contype = 'f' AND nspname = current_schema() AND pg_class.xmin = pg_current_xact_id()::xid
  LOOP EXECUTE format('ALTER TABLE %s ALTER CONSTRAINT %I ${how}', found.relation, found.conname); END LOOP;
END $$`

/** The store lives in the first schema of the role's search path. */
export function postgres(url: string): Backend {
  // A pool would read the URL only at its first query.
  clientFor(url)
  const writer = poolOf(url, 1)
  const reader = poolOf(url, MAX_READERS)
  return {
    dialect: 'postgres',
    writer: lending(writer),
    reader: lending(reader),
    sql: {
      // One writer at a time, by the fence's row lock: the default isolation alone oversells,
      // and SERIALIZABLE is an order of magnitude slower.
      beginWrite: 'BEGIN ISOLATION LEVEL READ COMMITTED',
      beginRead: 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY',
      readFence: timed('SELECT * FROM fence'),
      lockFence: timed('SELECT * FROM fence FOR UPDATE'),
      hasFence: "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'fence'",
      triggers: `SELECT tgname AS name, prosrc AS source FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
        JOIN pg_namespace ON pg_namespace.oid = pronamespace
        WHERE nspname = current_schema() AND tgenabled IN ('O', 'A')`,
      dropTrigger: (name) => `DROP FUNCTION "${name}" CASCADE`,
      deferReferences: [alterReferences('DEFERRABLE INITIALLY DEFERRED')],
      resumeReferences: ['SET CONSTRAINTS ALL IMMEDIATE', alterReferences('NOT DEFERRABLE')],
    },
    isOutage,
    claim: () => true,
    async close() {
      await Promise.all([writer.end(), reader.end()])
    },
  }
}

/** A client that is not yet connected. The URL holds a password, so a refusal does not repeat it. */
export function clientFor(connectionString: string): pg.Client {
  try {
    return new pg.Client({ connectionString, connectionTimeoutMillis: CONNECT_TIMEOUT_MS }).on(
      'error',
      ignore,
    )
  } catch (error) {
    return abort('malformed', `the database URL cannot be used: ${String(error)}`)
  }
}

/** The driver's words for these name no remedy. */
const REMEDIES: readonly [RegExp, string][] = [
  [/password must be a/, 'the server asks for a password, and the URL has none'],
  [
    /does not support SSL/,
    'every sslmode but `disable` requires TLS, so give sslmode=disable or turn TLS on',
  ],
  [/self.signed|unable to (verify|get)/, "name the server's authority with sslrootcert=FILE in the URL"],
]

export function cannotConnect(error: unknown): never {
  const remedy = REMEDIES.find(([words]) => words.test(String(error)))?.[1]
  return abort('store_unavailable', `the database failed: ${String(error)}${remedy ? `; ${remedy}` : ''}`)
}

/** SQLSTATE: connection, a standby, idling, authorization, no such database, rollback, resources, shutdown, system. */
function isOutage(error: unknown): boolean {
  const code = errorCode(error)
  if (error instanceof pg.DatabaseError) return /^(08|25006|25P03|28|3D|40|53|55P03|57|58)/.test(code)
  return (
    /^E(?!RR_)[A-Z_]+$/.test(code) ||
    /Connection terminated|not queryable|timeout exceeded|read timeout/.test(String(error))
  )
}

function poolOf(connectionString: string, max: number): pg.Pool {
  // Every stored integer, and so every sum of money, is below 2^53.
  const types = new pg.TypeOverrides()
  types.setTypeParser(pg.types.builtins.INT8, Number)
  types.setTypeParser(pg.types.builtins.NUMERIC, Number)
  const pool = new pg.Pool({
    connectionString,
    max,
    types,
    pipeline: true,
    application_name: 'chio',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: ANSWER_TIMEOUT_MS,
    onConnect: (client) => client.on('error', ignore).query(SESSION),
  })
  return pool.on('error', ignore)
}

/** A lost connection fails its next query. Without a listener it would end the process first. */
function ignore(): void {}

const lending =
  (pool: pg.Pool): Pool =>
  async (use) => {
    const client = await pool.connect().catch(cannotConnect)
    // After an outage the connection may be mid-statement, or on a server that is now a standby.
    let outage: unknown
    async function run(statements: readonly Statement[]): Promise<Answer[]> {
      if (outage) throw outage
      try {
        // One packet for all of them, since each write wakes the server.
        const { stream } = client.connection
        stream.cork()
        const sent = statements.map((statement) => send(client, statement))
        stream.uncork()
        return await Promise.all(sent)
      } catch (error) {
        if (isOutage(error)) outage = error
        throw error
      }
    }
    try {
      return await use({ dialect: 'postgres', run })
    } finally {
      client.release(outage !== undefined)
    }
  }

async function send(client: pg.PoolClient, { sql, parameters = [] }: Statement): Promise<Answer> {
  const { rows = [], rowCount } = await client.query<AnyRow>({
    name: nameOf(sql),
    text: sql,
    values: [...parameters],
  })
  return { rows, changed: rowCount ?? 0 }
}

const prepared = new Map<string, string>()

function nameOf(statement: string): string | undefined {
  if (
    !prepared.has(statement) &&
    prepared.size < MAX_PREPARED &&
    /^(select|insert|update|with)\b/i.test(statement)
  )
    prepared.set(statement, `chio_${prepared.size}`)
  return prepared.get(statement)
}
