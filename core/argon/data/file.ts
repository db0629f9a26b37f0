// What the reader of each format is given.
import type { Cell, Dialect } from './cells.js'

export interface DataFile {
  /** The relation or concept that its rows are facts of. */
  readonly name: string
  /** Its path. The ending chooses the format: `.json`, `.jsonl` or `.ndjson`, and otherwise CSV. */
  readonly file: string
  readonly text: string
}

/** Takes the rows of one file. */
export interface Sink {
  readonly columns: readonly string[]
  /** Returns the place of each of `columns` among the file's names, or -1. */
  header(names: readonly string[], row?: number): number[]
  /** The cells are in the order of `columns`. */
  row(cells: readonly Cell[], row: number, dialect: Dialect): void
}

/** `Release Date` names the column `release_date`, and also `releaseDate`. */
export const columnKey = (name: string): string =>
  name
    .normalize()
    .toLowerCase()
    .replace(/[\s_"-]/g, '')
