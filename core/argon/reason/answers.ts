// What one model knows of a derived predicate: the questions that were put to it, and their answers.
import { entry } from '../graph.js'
import type { Predicate } from '../rules.js'
import { IS } from './residual.js'
import { Ints, type Places, Table, type Values } from './table.js'

/** The questions that give values for the same columns. */
export interface Goals {
  readonly mask: number
  readonly keys: Table
  started: number
}

/** All questions share one table, for a tuple's truth is the same whichever of them found it. */
export class Answers {
  readonly table: Table
  /** NOT, CAN, or for a true row IS plus its place in the order in which rows became true. */
  readonly marks = new Ints()
  readonly goals = new Map<number, Goals>()
  /** Rule instances that wait for rows, within a recursion. */
  readonly consumers: ((row: number) => void)[] = []
  /** Every tuple has been asked for. */
  whole = false
  /** How many rows a new consumer must look up for itself, and how many have their final truth. */
  released = 0
  settled = 0
  queued = false

  constructor(readonly predicate: Predicate) {
    this.table = new Table(predicate.arity)
  }

  truth(row: number): number {
    return Math.min(this.marks.get(row), IS)
  }

  /** Records a question, and answers whether it is new. */
  pose(mask: number, values: Values, key: Places): boolean {
    if (this.whole) return false
    this.whole = mask === 0
    const { keys } = entry(this.goals, mask, () => ({ mask, keys: new Table(key.length), started: 0 }))
    const known = keys.size
    return keys.add(values, key) === known
  }
}
