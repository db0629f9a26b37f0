// Tuples of small integers in flat arrays, with hash indexes that are built when they are first used.
import type { Value } from '../../../spec/argon/values.js'
import { MAX_ARGON_ARITY } from '../../../spec/limits/argon.js'
import { allColumns, hasColumn } from '../rules.js'

export const NONE = -1

/** A key is given as values, and the places among them of its columns: it is never copied out. */
export type Values = number[]
export type Places = readonly number[]

export const at = (numbers: readonly number[], place: number): number => numbers[place] as number

export const firstPlaces = (count: number): number[] => Array.from({ length: count }, (_, place) => place)

/** The places of a key that is a list of its own. */
export const IN_ORDER: Places = firstPlaces(MAX_ARGON_ARITY)

/** A list of 32-bit integers. */
export class Ints {
  private data: Int32Array

  constructor(
    public size = 0,
    fill = 0,
  ) {
    this.data = new Int32Array(Math.max(size, 8)).fill(fill)
  }

  get(place: number): number {
    return this.data[place] as number
  }

  set(place: number, value: number): void {
    this.data[place] = value
  }

  /** Adds to one member, and answers the sum. */
  add(place: number, amount: number): number {
    return (this.data[place] = this.get(place) + amount)
  }

  /** Answers the new member's place. */
  push(value: number): number {
    if (this.size === this.data.length) {
      const grown = new Int32Array(this.size * 2)
      grown.set(this.data)
      this.data = grown
    }
    this.data[this.size] = value
    return this.size++
  }
}

/** Gives each value a number. */
export class Symbols {
  private readonly numbers = new Map<Value, number>()
  private readonly values: Value[] = []

  get size(): number {
    return this.values.length
  }

  number(value: Value): number {
    let number = this.numbers.get(value)
    if (number === undefined) this.numbers.set(value, (number = this.values.push(value) - 1))
    return number
  }

  value(number: number): Value {
    return this.values[number] as Value
  }
}

export class Table {
  size = 0
  private readonly cells = new Ints()
  private readonly indexes = new Map<number, Index>()
  private readonly whole: Index

  constructor(readonly width: number) {
    this.whole = this.index(allColumns(Math.min(width, MAX_ARGON_ARITY)))
  }

  cell(row: number, column: number): number {
    return this.cells.get(row * this.width + column)
  }

  append(values: Values, places: Places): number {
    for (let column = 0; column < this.width; column++) this.cells.push(at(values, at(places, column)))
    return this.size++
  }

  find(values: Values, places: Places): number {
    return this.whole.first(values, places)
  }

  /** The row that holds this tuple, which is appended if none does. */
  add(values: Values, places: Places): number {
    const row = this.find(values, places)
    return row === NONE ? this.append(values, places) : row
  }

  index(mask: number): Index {
    let index = this.indexes.get(mask)
    if (!index) {
      const columns = firstPlaces(Math.min(this.width, MAX_ARGON_ARITY)).filter((column) =>
        hasColumn(mask, column),
      )
      this.indexes.set(mask, (index = new Index(this, columns)))
    }
    return index
  }
}

/** The last column is added unmixed, so that keys which differ only there fall in neighbouring buckets. */
function mix(hash: number, value: number): number {
  const product = Math.imul(hash, 0x9e3779b1)
  return ((product ^ (product >>> 15)) + value) | 0
}

/** Rows with one key are found newest first, so a walk is not disturbed by rows that arrive during it. */
export class Index {
  private buckets = new Ints(8, NONE)
  private readonly older = new Ints()

  constructor(
    private readonly table: Table,
    private readonly columns: readonly number[],
  ) {}

  first(values: Values, places: Places): number {
    if (this.columns.length === 0) return this.table.size - 1
    if (this.older.size < this.table.size) this.catchUp()
    let hash = 1
    for (let each = 0; each < this.columns.length; each++) hash = mix(hash, at(values, at(places, each)))
    return this.matching(this.buckets.get(hash & (this.buckets.size - 1)), values, places)
  }

  next(row: number, values: Values, places: Places): number {
    return this.columns.length === 0 ? row - 1 : this.matching(this.older.get(row), values, places)
  }

  private matching(row: number, values: Values, places: Places): number {
    const { table, columns } = this
    for (; row !== NONE; row = this.older.get(row)) {
      let each = 0
      while (each < columns.length && table.cell(row, at(columns, each)) === at(values, at(places, each)))
        each++
      if (each === columns.length) break
    }
    return row
  }

  private catchUp(): void {
    const { table, columns, older } = this
    if (table.size > this.buckets.size) {
      this.buckets = new Ints(2 ** Math.ceil(Math.log2(table.size) + 0.5), NONE)
      older.size = 0
    }
    for (let row = older.size; row < table.size; row++) {
      let hash = 1
      for (let each = 0; each < columns.length; each++) hash = mix(hash, table.cell(row, at(columns, each)))
      const bucket = hash & (this.buckets.size - 1)
      older.push(this.buckets.get(bucket))
      this.buckets.set(bucket, row)
    }
  }
}
