// Opens a store, and runs every read and write on it.
import * as E from 'fp-ts/lib/Either.js'
import { transitions } from '../../machines/framework/history.js'
import { type AnyRow, asRowsOf, type Match, type RowOf, type Table } from '../../machines/framework/table.js'
import type { View } from '../../machines/framework/view.js'
import { UnixSeconds } from '../../spec/brands.js'
import { errorCode } from '../../spec/errors.js'
import { MAX_GROUP_BYTES, MAX_GROUP_COMMIT, MAX_QUEUED_WRITES } from '../../spec/limits/venue.js'
import { attempt, ensure, isRefused, must, refuse, type Result } from '../../spec/result.js'
import { type Backend, connect, type Connection, type Dialect, execute, type Pool } from './backend.js'
import { copySnapshot } from './copy.js'
import { faultyTriggers, type Format, storedVersion, upgrade } from './format.js'
import { load, type Request } from './load.js'
import { type Announce, insertedInto, Transaction } from './transaction.js'
import { Workspace } from './workspace.js'

export interface StoreOptions {
  /** A file's path, `:memory:`, or a PostgreSQL URL. */
  readonly location: string
  readonly format: Format
  readonly announce?: Announce
  /** Unix seconds. */
  readonly clock: () => number
  /** Prefers a database server's clock, so that replicas agree on the time whatever their own clocks say. */
  readonly sharedClock?: boolean
  /** Gives the time to act on, for a reading of the clock. */
  readonly steady?: (reading: number) => number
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

/** Reads what a caller's work is likely to read, so that a whole group's rows are loaded together. */
export type Expected = (view: View) => unknown

/** Whether a caller's writes stay, and how to answer it once the commit is durable. */
type Ran = { keep: boolean; answer(): void }

/** A caller waiting for the next commit. */
interface Caller {
  readonly expected: Expected | undefined
  run(tx: Transaction): Promise<Ran>
  fail(refusal: Result<never>): void
  crash(error: unknown): void
}

interface LookUps {
  readonly requests: Request[]
  readonly answers: Promise<Result<AnyRow[][]>>
}

export class Store {
  /** Set when a commit's outcome was never seen. The owner then writes nothing until it `rejoin`s. */
  poisoned = false
  /** Hears each step of a lifecycle that this process takes, once it is durable. */
  onStep: ((step: RowOf<typeof transitions>) => void) | undefined
  private epoch = 0
  private readonly queue: Caller[] = []
  private draining: Promise<void> | undefined
  private lookUps: LookUps | undefined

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
   * Callers that arrive together share one commit, and each sees the writes before its own. Await only `tx` inside.
   */
  transact<A>(work: Work<A>, expected?: Expected): Promise<Result<A>> {
    if (this.queue.length >= MAX_QUEUED_WRITES) {
      return Promise.resolve(refuse('store_unavailable', `${MAX_QUEUED_WRITES} writes are already waiting`))
    }
    return new Promise((resolve, reject) => {
      const run: Caller['run'] = async (tx) => {
        const result = await attempt(() => work(tx))
        return { keep: !isRefused(result), answer: () => resolve(result) }
      }
      this.queue.push({ expected, run, fail: resolve, crash: reject })
      this.draining ??= this.drain()
    })
  }

  /** Runs `work` on one snapshot of what is committed. */
  read<A>(work: Work<A>): Promise<Result<A>> {
    const { reader, sql } = this.backend
    return this.guarded(() =>
      within(reader, [sql.beginRead, sql.readFence], (connection, fence) =>
        work(this.transactionOn(new Workspace(connection), fence)),
      ),
    )
  }

  /** One row, in no transaction. Those asked for in one turn of the event loop are loaded together. */
  async find<Row>(table: Table<Row>, match: Match<NoInfer<Row>>): Promise<Result<Row | undefined>> {
    const { requests, answers } = (this.lookUps ??= this.nextLookUps())
    const place = requests.push({ table, match }) - 1
    return E.map((rows: AnyRow[][]) => asRowsOf(table, rows[place] ?? [])[0])(await answers)
  }

  /** Ends a poisoning. Every use case resumes from what is stored, so the owner need only look again. */
  async rejoin(): Promise<Result<void>> {
    return this.read(async () => {
      this.poisoned = false
    })
  }

  faultyTriggers(): Promise<Result<string[]>> {
    return this.guarded(() =>
      this.backend.reader((connection) => faultyTriggers(connection, this.backend, this.options.format)),
    )
  }

  /** What the database itself finds wrong with its pages and indexes. */
  fileFaults(): Promise<Result<string[]>> {
    const { reader, sql } = this.backend
    return this.guarded(() =>
      reader(async (connection) =>
        (sql.fileFaults ? await execute(connection, sql.fileFaults) : []).map(({ fault }) => String(fault)),
      ),
    )
  }

  /** Writes one snapshot to a new SQLite file or an empty PostgreSQL schema, while others go on writing. */
  async copyTo(location: string): Promise<Result<void>> {
    const target = await connect(location, true)
    const copy = (tx: Transaction) =>
      this.guarded(() => copySnapshot(tx, this.options.format, target), target)
    return this.read(async (tx) => must(await copy(tx))).finally(() => target.close())
  }

  /** Runs one statement outside any transaction and any fence, as another SQL client would. */
  async raw(sql: string, parameters: unknown[] = []): Promise<AnyRow[]> {
    const [answer] = await this.backend.writer((connection) => connection.run([{ sql, parameters }]))
    return answer?.rows ?? []
  }

  async close(): Promise<void> {
    await Promise.all([this.draining, this.lookUps?.answers])
    await this.backend.close()
  }

  private async prepare(): Promise<void> {
    const { backend, options } = this
    const { format, serve, create, unverified } = options
    ensure(!serve || backend.claim(), 'already_served', `another process is serving ${options.location}`)
    await within(backend.writer, [backend.sql.beginWrite], async (connection) => {
      if ((await storedVersion(connection, backend, format)) > 0)
        await execute(connection, backend.sql.lockFence)
      const version = await storedVersion(connection, backend, format)
      ensure(version > 0 || create, 'store_damaged', `the database holds no ${format.name} store`)
      if (version < format.migrations.length) await upgrade(connection, backend, format, version)
      const faulty = unverified ? [] : await faultyTriggers(connection, backend, format)
      ensure(faulty.length === 0, 'store_damaged', `triggers are missing or altered: ${faulty.join(', ')}`)
      // Replicas share an epoch. On SQLite each new owner shuts out whatever the last one left running.
      if (serve && backend.dialect === 'sqlite')
        await execute(connection, 'UPDATE fence SET epoch = epoch + 1')
      this.epoch = Number((await execute(connection, backend.sql.lockFence))[0]?.epoch)
    })
  }

  private nextLookUps(): LookUps {
    const requests: Request[] = []
    const answers = this.guarded(async () => {
      await new Promise(setImmediate)
      this.lookUps = undefined
      return this.backend.reader((connection) => load(connection, requests))
    })
    return { requests, answers }
  }

  private async drain(): Promise<void> {
    do {
      // One turn of the event loop lets the requests that are already readable join this commit.
      await new Promise(setImmediate)
      await this.serve(this.queue.splice(0, MAX_GROUP_COMMIT))
    } while (this.queue.length > 0)
    this.draining = undefined
  }

  private async serve(group: Caller[]): Promise<void> {
    try {
      const outcome = await this.guarded(() => this.commitGroup(group))
      if (isRefused(outcome)) group.forEach((caller) => caller.fail(outcome))
      else outcome.right.forEach((answer) => answer())
    } catch (error) {
      // The database refused a statement. Taken one at a time, only the caller at fault fails.
      if (group.length === 1) group[0]?.crash(error)
      else for (const caller of group) await this.serve([caller])
    }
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
    const { writer, sql } = this.backend
    const work = (connection: Connection, fence: AnyRow) =>
      this.runGroup(new Workspace(connection), fence, group)
    return within(writer, [sql.beginWrite, sql.lockFence], work, commit)
  }

  private async runGroup(workspace: Workspace, fence: AnyRow, group: Caller[]): Promise<(() => void)[]> {
    ensure(fence.epoch === this.epoch, 'fenced', 'a newer serving owner holds the store')
    await this.transactionOn(workspace, fence).look((view) =>
      group.forEach(({ expected }) => expected?.(view)),
    )
    const answers = []
    let { revision } = fence
    let loadedBytes = 0
    for (const caller of group) {
      const tx = this.transactionOn(workspace, { ...fence, revision })
      // One caller's bug costs the others nothing.
      const crashed = (error: unknown): Ran => ({ keep: false, answer: () => caller.crash(error) })
      const { keep, answer } = await caller.run(tx).catch(crashed)
      await workspace.endCaller(keep)
      if (keep) revision = tx.revision
      answers.push(() => {
        if (keep && this.onStep) insertedInto(transitions, tx.written).forEach(this.onStep)
        answer()
      })
      loadedBytes += tx.loadedBytes
      if (loadedBytes > MAX_GROUP_BYTES) this.queue.unshift(...group.splice(answers.length))
    }
    await workspace.flush()
    return answers
  }

  private transactionOn(workspace: Workspace, fence: AnyRow): Transaction {
    const { sharedClock, clock, steady } = this.options
    const reading = sharedClock && fence.now ? Number(fence.now) : clock()
    const now = steady?.(reading) ?? reading
    return new Transaction(workspace, UnixSeconds.of(now), String(fence.revision), this.options.announce)
  }

  private guarded<A>(steps: () => Promise<A>, backend = this.backend): Promise<Result<A>> {
    return attempt(steps).catch((error: unknown) => {
      if (backend.isOutage(error)) return refuse('store_unavailable', `the database failed: ${String(error)}`)
      if (/^(SQLITE_(CORRUPT|NOTADB)|XX00[12])/.test(errorCode(error)))
        return refuse('store_damaged', String(error))
      if (/^(42501|3F000)$/.test(errorCode(error))) return refuse('store_denied', String(error))
      throw error
    })
  }
}

/** `work` is given the first row of the last statement of `begin`. */
function within<A>(
  pool: Pool,
  begin: readonly string[],
  work: (connection: Connection, row: AnyRow) => Promise<A>,
  commit = (connection: Connection): Promise<unknown> => execute(connection, 'COMMIT'),
): Promise<A> {
  return pool(async (connection) => {
    try {
      const [row = {}] = await execute(connection, ...begin)
      const value = await work(connection, row)
      await commit(connection)
      return value
    } catch (error) {
      // The database may have ended the transaction already; the first error is the one to report.
      await execute(connection, 'ROLLBACK').catch(() => {})
      throw error
    }
  })
}
