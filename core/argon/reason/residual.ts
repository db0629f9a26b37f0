// The well-founded model of a ground program. Propagation settles most atoms, and an atom is false once it
// has no support that is free of positive loops (Simons, Niemelä and Soininen's source pointers).
import { Ints, NONE } from './table.js'

/** Truth values, in order. */
export const NOT = 0
export const CAN = 1
export const IS = 2

/** A list of numbers for each key, in flat arrays. */
class Lists {
  readonly heads = new Ints()
  readonly rest = new Ints()
  readonly items = new Ints()

  push(key: number, item: number): void {
    while (this.heads.size <= key) this.heads.push(NONE)
    this.items.push(item)
    this.heads.set(key, this.rest.push(this.heads.get(key)))
  }

  each(key: number, visit: (item: number) => void): void {
    if (key >= this.heads.size) return
    for (let link = this.heads.get(key); link !== NONE; link = this.rest.get(link))
      visit(this.items.get(link))
  }

  /** The first item that is wanted. Items that are spent are dropped on the way. */
  find(key: number, spent: (item: number) => boolean, wanted: (item: number) => boolean): number {
    if (key >= this.heads.size) return NONE
    for (let link = this.heads.get(key), kept = NONE; link !== NONE; link = this.rest.get(link)) {
      const item = this.items.get(link)
      if (!spent(item)) kept = link
      else if (kept === NONE) this.heads.set(key, this.rest.get(link))
      else this.rest.set(kept, this.rest.get(link))
      if (kept === link && wanted(item)) return item
    }
    return NONE
  }
}

export class Residual {
  // For each clause: its head, how many conditions are not yet true, and how many positive ones lack support.
  private readonly heads = new Ints()
  private readonly waiting = new Ints()
  private readonly unsupported = new Ints()
  private readonly defining = new Lists()
  private readonly positive = new Lists()
  private readonly negative = new Lists()

  /** Starts a clause. One that also rests on something `Can` never makes its head true. */
  clause(head: number, truth: number): void {
    this.defining.push(head, this.heads.push(head))
    this.waiting.push(truth === IS ? 0 : 1)
    this.unsupported.push(0)
  }

  /** Adds a condition to the last clause. */
  condition(atom: number, negated: boolean): void {
    const clause = this.heads.size - 1
    this.waiting.add(clause, 1)
    if (!negated) this.unsupported.add(clause, 1)
    ;(negated ? this.negative : this.positive).push(atom, clause)
  }

  /** Tells `settle` of each atom that is true or false, a true one after those that it rests on. The rest are `Can`. */
  solve(atoms: number, settle: (atom: number, truth: number) => void): void {
    const { heads, waiting, unsupported, defining, positive, negative } = this
    const truths = new Ints(atoms, CAN)
    const sources = new Ints(atoms, NONE)
    const dead = new Ints(heads.size)
    const settled = new Ints()
    const gained = new Ints()
    const losing = new Ints()
    const lost = new Ints()
    const isDead = (clause: number): boolean => dead.get(clause) === 1
    const isFounded = (clause: number): boolean => unsupported.get(clause) === 0 && !isDead(clause)

    function assign(atom: number, truth: number): void {
      if (truths.get(atom) !== CAN) return
      truths.set(atom, truth)
      settled.push(atom)
      settle(atom, truth)
    }

    function support(clause: number): void {
      if (sources.get(heads.get(clause)) !== NONE) return
      sources.set(heads.get(clause), clause)
      gained.push(heads.get(clause))
    }

    function withdraw(clause: number): void {
      const head = heads.get(clause)
      if (sources.get(head) !== clause || truths.get(head) === IS) return
      sources.set(head, NONE)
      losing.push(head)
    }

    function advance(clause: number): void {
      if (waiting.add(clause, -1) > 0) return
      support(clause)
      assign(heads.get(clause), IS)
    }

    function kill(clause: number): void {
      dead.set(clause, 1)
      withdraw(clause)
    }

    const strengthen = (clause: number): void =>
      void (unsupported.add(clause, -1) === 0 && !isDead(clause) && support(clause))
    const weaken = (clause: number): void => void (unsupported.add(clause, 1) && withdraw(clause))

    for (let atom = 0; atom < atoms; atom++) lost.push(atom)
    for (let clause = 0; clause < heads.size; clause++) if (waiting.add(clause, 1) > 0) advance(clause)
    do {
      drain(settled, (atom) => {
        positive.each(atom, truths.get(atom) === IS ? advance : kill)
        negative.each(atom, truths.get(atom) === IS ? kill : advance)
      })
      drain(losing, (atom) => {
        lost.push(atom)
        positive.each(atom, weaken)
      })
      for (let each = 0; each < lost.size; each++) {
        const clause = defining.find(lost.get(each), isDead, isFounded)
        if (clause !== NONE) support(clause)
      }
      drain(gained, (atom) => positive.each(atom, strengthen))
      drain(lost, (atom) => sources.get(atom) === NONE && assign(atom, NOT))
    } while (settled.size > 0)
  }
}

/** Visits a queue's members, and those that join it meanwhile, and empties it. */
function drain(queue: Ints, visit: (member: number) => unknown): void {
  for (let each = 0; each < queue.size; each++) visit(queue.get(each))
  queue.size = 0
}
