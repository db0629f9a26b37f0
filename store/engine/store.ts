// Opens a store, and runs every read and write on it.
import { CompiledQuery, type Kysely } from 'kysely'
import { errorCode } from '../../spec/errors.js'
import { MAX_GROUP_BYTES, MAX_GROUP_COMMIT, MAX_QUEUED_WRITES } from '../../spec/limits/venue.js'
import { attempt, ensure, isRefused, must, refuse, type Result } from '../../spec/result.js'
import { type AnyTables, type Backend, connect } from './backend.js'
import { copySnapshot } from './copy.js'
import { faultyTriggers, type fence, type Format, storedVersion, upgrade } from './format.js'
import type { Dialect, RowOf } from './table.js'
import { connected, type Connection, Transaction } from './transaction.js'

export interface StoreOptions {
  /** A file's path, `:memory:`, or a PostgreSQL URL. */
  readonly location: string
  readonly format: Format
  /** Unix seconds. */
  readonly clock: () => number
  /** Prefers a database server's clock, so that replicas agree on the time whatever their own clocks say. */
  readonly sharedClock?: boolean
  /** Makes the store if there is none. */
  readonly create?: boolean
  /** Becomes the serving owner. */
  readonly serve?: boolean
  /** Opens a store whose triggers are not the generated ones, so that the damage can be reported. */
  readonly unverified?: boolean
  /** Runs around each commit. It is where a test injects a crash or a lost acknowledgement. */
  readonly aroundCommit?: (commit: () => Promise<unknown>) => Promise<unknown>
}

type Work<A> = (tx: Transaction) => Promise<A>
type Fence = RowOf<typeof fence> & { readonly now?: number }

/** Whether a caller's writes stay, and how to answer it once the commit is durable. */
type Ran = { keep: boolean; answer(): void }

/** A caller waiting for the next commit. */
interface Caller {
  run(tx: Transaction): Promise<Ran>
  fail(refusal: Result<never>): void
  crash(error: unknown): void
}

export class Store {
  /** Set when a commit's outcome was never seen. The owner then writes nothing until it `rejoin`s. */
  poisoned = false
  private epoch = 0
  private readonly queue: Caller[] = []
  private draining: Promise<void> | undefined

  private constructor(
    private readonly backend: Backend,
    private readonly options: StoreOptions,
  ) {}

  static open(options: StoreOptions): Promise<Result<Store>> {
    return attempt(async () => {
      const store = new Store(await connect(options.location, options.create ?? false), options)
      const ready = await store.guarded(() => store.prepare())
      if (isRefused(ready)) await store.close()
      must(ready)
      return store
    })
  }

  get dialect(): Dialect {
    return this.backend.dialect
  }

  /**
   * Runs `work` as the only writer, and answers once it is durable. A refusal rolls it back.
   * Callers that arrive together share one commit, each under a savepoint. Await only `tx` inside.
   */
  transact<A>(work: Work<A>): Promise<Result<A>> {
    if (this.queue.length >= MAX_QUEUED_WRITES) {
      return Promise.resolve(refuse('store_unavailable', `${MAX_QUEUED_WRITES} writes are already waiting`))
    }
    return new Promise((resolve, reject) => {
      const run: Caller['run'] = async (tx) => {
        const result = await attempt(() => work(tx))
        return { keep: !isRefused(result), answer: () => resolve(result) }
      }
      this.queue.push({ run, fail: resolve, crash: reject })
      this.draining ??= this.drain()
    })
  }

  /** Runs `work` on one snapshot of what is committed. */
  read<A>(work: Work<A>): Promise<Result<A>> {
    return this.guarded(() =>
      this.within(this.backend.reader, this.backend.sql.beginRead, async (connection) => {
        const [row] = await execute<Fence>(connection, this.backend.sql.readFence)
        return work(this.transactionOn(connection, row?.revision, row?.now))
      }),
    )
  }

  /** Ends a poisoning. Every use case resumes from what is stored, so the owner need only look again. */
  async rejoin(): Promise<Result<void>> {
    return this.read(async () => {
      this.poisoned = false
    })
  }

  faultyTriggers(): Promise<Result<string[]>> {
    return this.read((tx) => faultyTriggers(tx, this.backend, this.options.format))
  }

  /** Writes one snapshot to a new SQLite file, while others go on writing. */
  copyTo(path: string): Promise<Result<void>> {
    return this.read((tx) => copySnapshot(tx, this.options.format, path))
  }

  /** Runs one statement outside any transaction and any fence, as another SQL client would. */
  raw<Row>(statement: string, parameters: unknown[] = []): Promise<Row[]> {
    return connected(this.backend.writer, (connection) => execute(connection, statement, parameters))
  }

  async close(): Promise<void> {
    await this.draining
    await this.backend.close()
  }

  private async prepare(): Promise<void> {
    const { backend, options } = this
    const { format, serve, create, unverified } = options
    ensure(!serve || backend.claim(), 'already_served', `another process is serving ${options.location}`)
    await this.within(backend.writer, backend.sql.beginWrite, async (connection) => {
      const tx = this.transactionOn(connection)
      if ((await storedVersion(tx, backend, format)) > 0) await tx.execute(backend.sql.lockFence)
      const version = await storedVersion(tx, backend, format)
      ensure(version > 0 || create, 'store_damaged', `the database holds no ${format.name} store`)
      if (version < format.migrations.length) await upgrade(tx, backend, format, version)
      const faulty = unverified ? [] : await faultyTriggers(tx, backend, format)
      ensure(faulty.length === 0, 'store_damaged', `triggers are missing or altered: ${faulty.join(', ')}`)
      // Replicas share an epoch. On SQLite each new owner shuts out whatever the last one left running.
      if (serve && backend.dialect === 'sqlite') await tx.execute('UPDATE fence SET epoch = epoch + 1')
      this.epoch = (await tx.execute<Fence>(backend.sql.lockFence))[0]?.epoch ?? 0
    })
  }

  private async drain(): Promise<void> {
    do {
      // One turn of the event loop lets the requests that are already readable join this commit.
      await new Promise(setImmediate)
      const group = this.queue.splice(0, MAX_GROUP_COMMIT)
      try {
        const outcome = await this.guarded(() => this.commitGroup(group))
        if (isRefused(outcome)) group.forEach((caller) => caller.fail(outcome))
        else outcome.right.forEach((answer) => answer())
      } catch (error) {
        group.forEach((caller) => caller.crash(error))
      }
    } while (this.queue.length > 0)
    this.draining = undefined
  }

  /** Callers that it has no room for go from `group` back to the queue. */
  private async commitGroup(group: Caller[]): Promise<(() => void)[]> {
    ensure(!this.poisoned, 'outcome_unknown', 'this owner is poisoned by a commit whose outcome is unknown')
    const { aroundCommit = (commit) => commit() } = this.options
    const commit = (connection: Connection): Promise<unknown> =>
      aroundCommit(() => execute(connection, 'COMMIT')).catch((error: unknown) => {
        this.poisoned = true
        return must(refuse('outcome_unknown', `the outcome of a commit is unknown: ${String(error)}`))
      })
    const work = async (connection: Connection): Promise<(() => void)[]> => {
      const [row] = await execute<Fence>(connection, this.backend.sql.lockFence)
      ensure(row?.epoch === this.epoch, 'fenced', 'a newer serving owner holds the store')
      const answers = []
      let { revision } = row
      let loadedBytes = 0
      for (const caller of group) {
        const tx = this.transactionOn(connection, revision, row.now)
        const { keep, answer } = await this.underSavepoint(tx, caller)
        if (keep) revision = tx.revision
        answers.push(answer)
        loadedBytes += tx.loadedBytes
        if (loadedBytes > MAX_GROUP_BYTES) this.queue.unshift(...group.splice(answers.length))
      }
      return answers
    }
    return this.within(this.backend.writer, this.backend.sql.beginWrite, work, commit)
  }

  private async underSavepoint(tx: Transaction, caller: Caller): Promise<Ran> {
    await tx.execute('SAVEPOINT caller')
    const ran = await caller.run(tx).catch((error: unknown) => {
      // An outage ends the whole transaction; one caller's bug costs the others nothing.
      if (this.backend.isOutage(error)) throw error
      return { keep: false, answer: () => caller.crash(error) }
    })
    if (!ran.keep) await tx.execute('ROLLBACK TO caller')
    await tx.execute('RELEASE caller')
    return ran
  }

  private within<A>(
    db: Kysely<AnyTables>,
    begin: string,
    work: (connection: Connection) => Promise<A>,
    commit = (connection: Connection): Promise<unknown> => execute(connection, 'COMMIT'),
  ): Promise<A> {
    return connected(db, async (connection) => {
      await execute(connection, begin)
      try {
        const value = await work(connection)
        await commit(connection)
        return value
      } catch (error) {
        // The database may have ended the transaction already; the first error is the one to report.
        await execute(connection, 'ROLLBACK').catch(() => {})
        throw error
      }
    })
  }

  private transactionOn(connection: Connection, revision = '', databaseNow?: number): Transaction {
    const now = (this.options.sharedClock && databaseNow) || this.options.clock()
    return new Transaction(connection, this.backend.dialect, now, revision)
  }

  private guarded<A>(steps: () => Promise<A>): Promise<Result<A>> {
    return attempt(steps).catch((error: unknown) => {
      if (this.backend.isOutage(error))
        return refuse('store_unavailable', `the database failed: ${String(error)}`)
      if (/^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error))) return refuse('store_damaged', String(error))
      if (/^(42501|3F000)$/.test(errorCode(error))) return refuse('store_denied', String(error))
      throw error
    })
  }
}

const execute = async <Row>(
  { driver }: Connection,
  statement: string,
  parameters: unknown[] = [],
): Promise<Row[]> => (await driver.executeQuery<Row>(CompiledQuery.raw(statement, parameters))).rows
