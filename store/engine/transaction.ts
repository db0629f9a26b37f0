// What a use case holds while it reads or writes: rows by key, and Kysely for every other query.
import { CompiledQuery, type DatabaseConnection, type Kysely } from 'kysely'
import { abort } from '../../spec/result.js'
import type { AnyTables } from './backend.js'
import type { Dialect, Table } from './table.js'

/** What every write answers. */
export type Write = 'inserted' | 'existing_same'

/** A row to insert: a nullable column may be left out. */
export type NewRow<Row> = Partial<Row> & {
  [Name in keyof Row as null extends Row[Name] ? never : Name]: Row[Name]
}

// Row access is on every hot path, and compiling a query costs more than SQLite takes to run it.
const compiled = new Map<string, CompiledQuery>()

/** One connection. Compiled queries go straight to its driver, past the layers of Kysely's executor. */
export interface Connection {
  readonly db: Kysely<AnyTables>
  readonly driver: DatabaseConnection
}

export const connected = <A>(
  pool: Kysely<AnyTables>,
  use: (connection: Connection) => Promise<A>,
): Promise<A> =>
  pool
    .connection()
    .execute(async (db) => use({ db, driver: await db.getExecutor().provideConnection(async (own) => own) }))

export class Transaction {
  /** The size of the large values that it has loaded, which its caller may hold until the commit. */
  loadedBytes = 0

  constructor(
    private readonly connection: Connection,
    readonly dialect: Dialect,
    /** The trusted time of everything that this transaction decides, in Unix seconds. */
    readonly now: number,
    /** Changes whenever configuration does, so that what is derived from it can be cached. */
    public revision: string,
  ) {}

  /** Kysely on this transaction's connection, typed by the format that the caller knows it has. */
  kysely<Tables>(): Kysely<Tables> {
    return this.connection.db as unknown as Kysely<Tables>
  }

  /** Marks configuration as changed. A token is never used twice. */
  async revise(token: string): Promise<void> {
    await this.connection.db.updateTable('fence').set({ revision: token }).execute()
    this.revision = token
  }

  /** The rows whose columns equal these values, in the order of the table's key. */
  async all<Row>(table: Table<Row>, match: Partial<NoInfer<Row>> = {}): Promise<Row[]> {
    const { rows } = await this.run<Row>(`all ${table.name} by ${table.key[0]}`, [match], (db) =>
      table.key.reduce(
        (query, column) => query.orderBy(column),
        db
          .selectFrom(table.name)
          .selectAll()
          .where((row) => row.and(match)),
      ),
    )
    return rows
  }

  async find<Row>(table: Table<Row>, match: Partial<NoInfer<Row>>): Promise<Row | undefined> {
    return (await this.all(table, match))[0]
  }

  async get<Row>(table: Table<Row>, match: Partial<NoInfer<Row>>): Promise<Row> {
    const row = (await this.all(table, match))[0]
    return row ?? abort('not_found', `nothing in ${table.name} has ${describe(match)}`)
  }

  async insert<Row>(table: Table<Row>, row: NewRow<NoInfer<Row>>): Promise<void> {
    await this.run(`insert ${table.name}`, [row], (db) => db.insertInto(table.name).values(row))
  }

  /** Returns how many rows matched. */
  async update<Row>(
    table: Table<Row>,
    match: Partial<NoInfer<Row>>,
    set: Partial<NoInfer<Row>>,
  ): Promise<number> {
    const result = await this.run(`update ${table.name}`, [set, match], (db) =>
      db
        .updateTable(table.name)
        .set(set)
        .where((row) => row.and(match)),
    )
    return Number(result.numAffectedRows)
  }

  /** Inserts a row once by its key. A repeat must carry the same content; its times are not content. */
  async record<Row>(table: Table<Row>, row: NewRow<NoInfer<Row>>): Promise<Write> {
    if (await this.isRecorded(table, row)) return 'existing_same'
    await this.insert(table, row)
    return 'inserted'
  }

  /** Whether this row is stored already. Another row under one of its keys is a conflict. */
  async isRecorded(table: Table, row: Readonly<Record<string, unknown>>): Promise<boolean> {
    for (const columns of [table.key, ...(table.unique ?? [])]) {
      const key = Object.fromEntries(columns.map((column) => [column, row[column]]))
      const stored = columns.every((column) => row[column] != null) && (await this.find(table, key))
      if (!stored) continue
      const differing = Object.keys(row).find((name) => !name.endsWith('_at') && stored[name] !== row[name])
      if (differing)
        abort('conflict', `${table.name} already has ${describe(key)} with a different ${differing}`)
      return true
    }
    return false
  }

  /** Runs a query that is compiled already. */
  query<Row>(query: CompiledQuery<Row>): Promise<{ rows: Row[]; numAffectedRows?: bigint }> {
    return this.connection.driver.executeQuery<Row>(query)
  }

  async execute<Row>(statement: string): Promise<Row[]> {
    return (await this.query<Row>(CompiledQuery.raw(statement))).rows
  }

  private run<Row>(
    verb: string,
    parts: object[],
    build: (db: Kysely<AnyTables>) => { compile(): CompiledQuery },
  ): Promise<{ rows: Row[]; numAffectedRows?: bigint }> {
    let name = this.dialect + verb
    const parameters: unknown[] = []
    for (const part of parts) {
      name += `;${Object.keys(part).join()}`
      parameters.push(...(Object.values(part) as unknown[]))
    }
    if (parameters.includes(undefined)) throw new Error(`an undefined value in: ${name}`)
    const query = compiled.get(name) ?? build(this.connection.db).compile()
    if (query.parameters.length !== parameters.length) throw new Error(`a null to match in: ${name}`)
    if (!compiled.has(name)) compiled.set(name, query)
    return this.query<Row>({ ...query, parameters })
  }
}

const describe = (match: object): string =>
  Object.entries(match)
    .map(([name, value]) => `${name} ${value}`)
    .join(' and ')
