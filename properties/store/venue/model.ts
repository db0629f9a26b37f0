// A venue as maps in memory. It shares the machines with the product, and no query, write or use case.
import { lifecycles } from '../../../machines/index.js'
import { consult, type Dice } from '../stories.js'

const machines = Object.fromEntries(lifecycles.map((each) => [each.name, each]))

/** One kind of command: how to draw its arguments, what it does to the model, and what it calls in the product. */
export interface Action {
  /** How often it is drawn. The default is 4. */
  weight?: number
  draw(model: Model, dice: Dice): unknown[]
  /** Gives `inserted` or `existing_same`, where the product's answer is to be compared. */
  model(model: Model, ...args): string | undefined
  /** Runs in one transaction. */
  write?(scope, ...args): Promise<unknown>
  /** For a use case that makes its own transactions. */
  run?(venue, ...args): Promise<unknown>
  /** What must be true of the real store once the command is accepted, whatever the guards say. */
  law?: { says: string; holds(scope, ...args): Promise<boolean> }
}

/** Not an Error: the search for stories makes a great many. */
class Stop {
  constructor(
    readonly code: string,
    readonly cause?: string,
    readonly labels = [code],
  ) {}
}

export function refuse(code: string): never {
  throw new Stop(code)
}

/** Leaves out a command that no use case would give in this state. */
export function only(holds: unknown): void {
  if (!holds) refuse('skipped')
}

export class Model {
  now = 1000
  private readonly tables = new Map<string, Map<string, object>>()
  private undo: (() => void)[] = []
  private labels: string[] = []

  /** Runs a transaction. A refused or `dry` one leaves nothing behind. */
  transact(work: () => string | undefined, dry = false) {
    const { now } = this
    ;[this.undo, this.labels] = [[], []]
    let outcome: { write?: string; refusal?: Stop; labels: string[]; changes?: boolean }
    try {
      const write = work()
      const labels = write === 'existing_same' ? [write] : this.labels
      outcome = { write, labels, changes: this.undo.length > 0 || this.now !== now }
    } catch (stop) {
      if (!(stop instanceof Stop)) throw stop
      outcome = { refusal: stop, labels: stop.labels }
    }
    if (!dry && !outcome.refusal) return outcome
    for (const revert of this.undo.reverse()) revert()
    this.now = now
    return outcome
  }

  /** The rows of a table that have these values. */
  all(table: string, match = {}) {
    const names = Object.keys(match)
    return [...this.table(table).values()].filter((row) => names.every((name) => row[name] === match[name]))
  }

  find(table: string, id: string) {
    return this.table(table).get(id)
  }

  get(table: string, id: string) {
    return this.find(table, id) ?? refuse('not_found')
  }

  state = (table: string, id: string) => this.find(table, id)?.state

  put(table: string, id: string, changes: object): void {
    const rows = this.table(table)
    const before = this.find(table, id)
    this.undo.push(() => (before ? rows.set(id, before) : rows.delete(id)))
    rows.set(id, { ...before, ...changes, id })
  }

  /** Whether a row exists already. It is a conflict if it has other values. */
  has(table: string, id: string, identity: object): boolean {
    const row = this.find(table, id)
    if (row && Object.keys(identity).some((name) => row[name] !== identity[name])) refuse('conflict')
    return row !== undefined
  }

  create(machine: string, id: string, identity = {}, facts = () => ({}), more = {}) {
    if (this.has(machine, id, identity)) return 'existing_same'
    const state = this.ask(machine, '', 'CREATE', facts())
    this.put(machine, id, { ...identity, ...more, state, madeAt: this.now, taken: {} })
    return 'inserted'
  }

  step(
    machine: string,
    id: string,
    event: string,
    { facts = () => ({}), set = () => ({}), attempt = 0, content = '' } = {},
  ) {
    const row = this.get(machine, id)
    const name = `${event} ${attempt}`
    if (name in row.taken) return row.taken[name] === content ? 'existing_same' : refuse('conflict')
    const state = this.ask(machine, row.state, event, { now: this.now, ...facts(row) })
    this.put(machine, id, { ...set(row, state), state, taken: { ...row.taken, [name]: content } })
    return 'inserted'
  }

  balance = (account: string): number => this.find('account', account)?.units ?? 0

  spendable = (payer: string): number =>
    this.all('reservation', { buyer: payer, state: 'open' })
      .filter(({ id }) => !this.find('escrow', id))
      .reduce((left, { price }) => left - price, this.balance(payer))

  /** Moves money once under a name. Only an acceptance may use what its payer has promised. */
  move(name: string, from: string, to: string, units: number, free = this.spendable(from)) {
    if (this.has('transfer', name, { from, to, units })) return 'existing_same'
    if (from !== 'external' && free < units) refuse('insufficient_funds')
    this.put('transfer', name, { from, to, units })
    this.put('account', from, { units: this.balance(from) - units })
    this.put('account', to, { units: this.balance(to) + units })
    return 'inserted'
  }

  /** The id of some row: usually one that has not ended, and now and then one that does not exist. */
  some(table: string, dice: Dice): string {
    const rows = this.all(table)
    const live = rows.filter(({ state }) => machines[table].edges.some(({ from }) => from === state))
    return (dice.pick(dice.chance(80) && live.length > 0 ? live : rows) ?? { id: 'none' }).id
  }

  /** An id that no row has, or else one that is taken. */
  fresh = (table: string, letter: string, dice: Dice): string =>
    letter + dice.mostly(this.table(table).size, dice.below(this.table(table).size))

  private ask(machine: string, from: string, event: string, facts: object): string {
    const { to, refusal, labels } = consult(machines[machine], from, event, facts)
    if (refusal) throw new Stop(refusal.code, refusal.cause, labels)
    this.labels.push(...labels)
    return to
  }

  private table(name: string) {
    return this.tables.get(name) ?? this.tables.set(name, new Map()).get(name)
  }
}
