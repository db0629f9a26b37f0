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

function resized(data: Int32Array, length: number): Int32Array {
  const grown = new Int32Array(length)
  grown.set(data)
  return grown
}

/** A list of 32-bit integers. */
export class Ints {
  private data: Int32Array

  constructor(
    public size = 0,
    fill = 0,
  ) {
    this.data = new Int32Array(Math.max(size, 8))
    if (fill !== 0) this.data.fill(fill)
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

  /** Returns the new member's place. */
  push(value: number): number {
    if (this.size === this.data.length) this.data = resized(this.data, this.size * 2)
    this.data[this.size] = value
    return this.size++
  }
}

/** Gives each value a number. It may continue another numbering, which must not grow afterwards. */
export class Symbols {
  private readonly numbers = new Map<Value, number>()
  private readonly values: Value[] = []
  private readonly first: number

  constructor(private readonly earlier?: Symbols) {
    this.first = earlier?.size ?? 0
  }

  get size(): number {
    return this.first + this.values.length
  }

  has(value: Value): boolean {
    return this.find(value) !== undefined
  }

  private find(value: Value): number | undefined {
    return this.earlier?.find(value) ?? this.numbers.get(value)
  }

  number(value: Value): number {
    let number = this.find(value)
    if (number === undefined) this.numbers.set(value, (number = this.first + this.values.push(value) - 1))
    return number
  }

  value(number: number): Value {
    return this.earlier && number < this.first
      ? this.earlier.value(number)
      : (this.values[number - this.first] as Value)
  }

  *[Symbol.iterator](): Generator<Value> {
    yield* this.earlier ?? []
    yield* this.values
  }
}

export class Table {
  size = 0
  /** Row after row. The array is replaced as the table grows. */
  cells: Int32Array = new Int32Array(16)
  private readonly indexes = new Map<number, Index>()
  private readonly whole: Index

  constructor(readonly width: number) {
    this.whole = this.index(allColumns(Math.min(width, MAX_ARGON_ARITY)))
  }

  cell(row: number, column: number): number {
    return this.cells[row * this.width + column] as number
  }

  append(values: Values, places: Places): number {
    const { width } = this
    const start = this.size * width
    if (start + width > this.cells.length) this.cells = resized(this.cells, 2 * (start + width))
    const { cells } = this
    for (let column = 0; column < width; column++) cells[start + column] = at(values, at(places, column))
    return this.size++
  }

  find(values: Values, places: Places): number {
    return this.whole.first(values, places)
  }

  /** The row that holds this tuple, which is appended if none does. */
  add(values: Values, places: Places): number {
    const found = this.whole.first(values, places)
    if (found !== NONE) return found
    const row = this.append(values, places)
    this.whole.linkLastSought(row)
    return row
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
  /** Each holds a row plus one, so that a new array is empty as it stands. */
  private buckets: Int32Array = new Int32Array(0)
  private older: Int32Array = this.buckets
  private indexed = 0
  private lastBucket = 0

  constructor(
    private readonly table: Table,
    private readonly columns: readonly number[],
  ) {}

  first(values: Values, places: Places): number {
    const { table, columns } = this
    if (columns.length === 0 || table.size === 0) return table.size - 1
    if (this.indexed < table.size) this.catchUp()
    let hash = 1
    for (let each = 0; each < columns.length; each++) hash = mix(hash, at(values, at(places, each)))
    this.lastBucket = hash & (this.buckets.length - 1)
    return this.matching((this.buckets[this.lastBucket] as number) - 1, values, places)
  }

  /** Indexes a new row whose key was the last to be sought, without hashing it again. */
  linkLastSought(row: number): void {
    if (row !== this.indexed || row >= this.buckets.length) return
    this.older[row] = this.buckets[this.lastBucket] as number
    this.buckets[this.lastBucket] = ++this.indexed
  }

  next(row: number, values: Values, places: Places): number {
    return this.columns.length === 0
      ? row - 1
      : this.matching((this.older[row] as number) - 1, values, places)
  }

  private matching(row: number, values: Values, places: Places): number {
    const { columns, older } = this
    const { cells, width } = this.table
    for (; row !== NONE; row = (older[row] as number) - 1) {
      let each = 0
      while (each < columns.length && cells[row * width + at(columns, each)] === at(values, at(places, each)))
        each++
      if (each === columns.length) break
    }
    return row
  }

  private catchUp(): void {
    const { cells, width, size } = this.table
    if (size > this.buckets.length) {
      // Growing means indexing every row again, so it is done in large strides.
      const length = Math.max(16, 4 ** Math.ceil(Math.log2(size) / 2))
      this.buckets = new Int32Array(length)
      this.older = new Int32Array(length)
      this.indexed = 0
    }
    const { columns, buckets, older } = this
    for (let row = this.indexed; row < size; row++) {
      let hash = 1
      for (let each = 0; each < columns.length; each++)
        hash = mix(hash, cells[row * width + at(columns, each)] as number)
      const bucket = hash & (buckets.length - 1)
      older[row] = buckets[bucket] as number
      buckets[bucket] = row + 1
    }
    this.indexed = size
  }
}
