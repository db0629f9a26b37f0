// A program with a store on disk. The log is replayed into memory, and each write first catches up with it.
import { randomUUID } from 'node:crypto'
import * as E from 'fp-ts/lib/Either.js'
import { fail } from '../../spec/argon/diagnostics.js'
import { isMinted, kindOf } from '../../spec/argon/values.js'
import { isRefused } from '../../spec/result.js'
import { appendEvents, eventsAfter, recordVerdict, signatures } from '../../store/argon/log.js'
import { argonFormat, type EventRow } from '../../store/argon/format.js'
import { Store } from '../../store/engine/store.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { readLiteral } from './arguments.js'
import type { Outcome } from './diagnostics.js'
import type { Trial } from './gate/index.js'
import type { Event, Program } from './program.js'
import { conforms } from './reason/operations.js'
import { type Predicate, typeName } from './rules.js'
import { type Invocation, Reader, type Settings, tryMutation, type Written } from './session.js'

const signatureOf = ({ types }: Predicate): string =>
  `(${types.map((type) => (type ? typeName(type) : '_')).join(', ')})`

export class StoredSession extends Reader {
  private turn: Promise<unknown> = Promise.resolve()

  private constructor(
    program: Program,
    settings: Settings,
    private readonly store: Store,
    private readonly path: string,
  ) {
    super(program, settings)
  }

  /** Opens an SQLite file, which is made if it is not there. */
  static async open(program: Program, path: string, settings: Settings): Promise<Outcome<StoredSession>> {
    const clock = (): number => Math.floor(Date.now() / 1000)
    const store = await Store.open({ location: path, format: argonFormat, clock, create: true })
    if (isRefused(store)) return unusable(path, store.left.cause)
    const session = new StoredSession(program, settings, store.right, path)
    const loaded = await session.refresh()
    if (E.isLeft(loaded)) await session.close()
    return E.isLeft(loaded) ? loaded : E.right(session)
  }

  /** Reads what other processes have written since. */
  refresh(): Promise<Outcome<void>> {
    return this.inTurn(async () => {
      const read = await this.store.read((tx) => this.catchUp(tx))
      return isRefused(read) ? unusable(this.path, read.left.cause) : read.right
    })
  }

  /** As `Session.mutate`, as the store's only writer. It answers once the events and verdicts are durable. */
  mutate(mutation: string, args: Invocation['args'] = {}): Promise<Outcome<Written>> {
    return this.inTurn(async () => {
      const done = await this.store.transact(async (tx) => {
        const current = await this.catchUp(tx)
        const tried = E.isLeft(current)
          ? current
          : this.run((state) => tryMutation(state, { mutation, args }))
        if (E.isRight(tried)) await this.record(tx, tried.right.written.mutation, tried.right.trial)
        return tried
      })
      const tried = isRefused(done) ? unusable(this.path, done.left.cause) : done.right
      if (E.isLeft(tried)) return tried
      if (tried.right.trial.admitted) this.world.commit(tried.right.trial.events)
      return E.right(tried.right.written)
    })
  }

  async close(): Promise<void> {
    await this.turn
    await this.store.close()
  }

  private inTurn<A>(steps: () => Promise<A>): Promise<A> {
    const result = this.turn.then(steps)
    this.turn = result.catch(() => {})
    return result
  }

  private async record(
    tx: Transaction,
    mutation: string,
    { admitted, events, verdicts }: Trial,
  ): Promise<void> {
    const { time } = this.world
    const rows = events.map(({ action, relation, tuple, window, standpoint }, place) => ({
      ...{ number: time + place + 1, time: time + events.length, action, standpoint },
      ...{
        relation: relation.name,
        tuple: JSON.stringify(tuple),
        valid_from: window.from,
        valid_to: window.to,
      },
    }))
    if (admitted)
      await appendEvents(
        tx,
        rows,
        new Map(events.map(({ relation }) => [relation.name, signatureOf(relation)])),
      )
    for (const { check, standpoint, point, tuple, code, message, verdict, disposition } of verdicts)
      await recordVerdict(tx, {
        ...{
          id: randomUUID(),
          mutation,
          after_time: time,
          check_path: check,
          standpoint,
          point,
          code,
          message,
        },
        ...{
          tuple: JSON.stringify(tuple),
          definite: Number(verdict === 'violation'),
          blocking: Number(disposition === 'refused'),
        },
      })
  }

  private async catchUp(tx: Transaction): Promise<Outcome<void>> {
    const rows = await eventsAfter(tx, this.world.time)
    const stored = rows.length > 0 ? await signatures(tx) : []
    return this.run(() => {
      for (const { name, signature } of stored) {
        const relation = this.program.stored.get(name)
        if (!relation || signatureOf(relation) !== signature)
          fail(
            'OE9010',
            `${this.path} holds \`${name}\` as ${signature}, which this program ${relation ? `declares as ${signatureOf(relation)}` : 'does not store'}`,
          )
      }
      let write: Event[] = []
      for (const row of rows) {
        write.push(this.eventOf(row, this.world.time + write.length + 1))
        if (row.number !== row.time) continue
        this.world.commit(write)
        write = []
      }
      if (write.length > 0) fail('OE9011', `${this.path} is damaged: its last write is incomplete`)
    })
  }

  private eventOf(row: EventRow, number: number): Event {
    const { action, standpoint } = row
    if (!this.program.standpoints.includes(standpoint))
      fail('OE9010', `${this.path} holds facts of the standpoint \`${standpoint}\`, which this program lacks`)
    const relation = this.program.stored.get(row.relation)
    const tuple = parseTuple(row.tuple)
    const fits =
      tuple?.length === relation?.arity &&
      relation?.types.every((type, column) => !type || conforms(tuple?.[column] ?? '', type))
    if (
      row.number !== number ||
      !relation ||
      !tuple ||
      !fits ||
      (action !== 'assert' && action !== 'retract')
    )
      fail('OE9011', `${this.path} is damaged: event ${number} is missing or malformed`)
    return { action, relation, tuple, standpoint, window: { from: row.valid_from, to: row.valid_to } }
  }
}

function parseTuple(json: string): string[] | undefined {
  const isValue = (value: unknown): value is string =>
    typeof value === 'string' &&
    (kindOf(value) === 'individual'
      ? !isMinted(value) || readLiteral(value.slice(1)) === value
      : readLiteral(value) === value)
  const parsed = E.tryCatch((): unknown => JSON.parse(json), String)
  return E.isRight(parsed) && Array.isArray(parsed.right) && parsed.right.every(isValue)
    ? parsed.right
    : undefined
}

const unusable = (path: string, cause: string): Outcome<never> =>
  E.left([{ code: 'OE9011', severity: 'error', message: cause.includes(path) ? cause : `${path}: ${cause}` }])
