// A table declared as data, from which come its row type and its DDL in each dialect.
export type Dialect = 'sqlite' | 'postgres'

export interface Column<Value = unknown> {
  readonly type: 'text' | 'integer' | 'bytes'
  readonly nullable?: true
  readonly references?: string
  /** Never set: it carries the column's type. */
  readonly value?: Value
}

export const text: Column<string> = { type: 'text' }
export const integer: Column<number> = { type: 'integer' }
export const bytes: Column<Buffer> = { type: 'bytes' }
export const optional = <Value>(column: Column<Value>): Column<Value | null> => ({
  ...column,
  nullable: true,
})
export const references = (table: string): Column<string> => ({ type: 'text', references: table })

/** The columns that `step` keeps on every row of a lifecycle. */
export const stateColumns = { state: text, created_at: integer, updated_at: integer }

export interface Table<Row = Record<string, unknown>> {
  readonly name: string
  readonly columns: { readonly [Name in keyof Row]: Column<Row[Name]> }
  readonly key: readonly string[]
  readonly unique?: readonly (readonly string[])[]
  readonly indexes?: readonly (readonly string[])[]
  /** Written so that no operand is NULL, which passes a CHECK. */
  readonly checks?: readonly string[]
  /** Rows hold documents. SQLite keeps those best outside the key's b-tree. */
  readonly wide?: true
}

export type RowOf<T> = T extends Table<infer Row> ? Row : never

export const table = <Row>(
  name: string,
  columns: Table<Row>['columns'],
  shape: Omit<Table, 'name' | 'columns'>,
): Table<Row> => ({ name, columns, ...shape })

const TYPES = {
  sqlite: { text: 'TEXT', integer: 'INTEGER', bytes: 'BLOB' },
  // Byte order, as in SQLite: cursors and payout order depend on it.
  postgres: { text: 'TEXT COLLATE "C"', integer: 'BIGINT', bytes: 'BYTEA' },
}

export function tableStatements(dialect: Dialect, shape: Table): string[] {
  const columns = Object.entries(shape.columns).map(([name, column]) =>
    [name, TYPES[dialect][column.type], !column.nullable && 'NOT NULL']
      .concat(column.references ? `REFERENCES ${column.references}` : [])
      .filter(Boolean)
      .join(' '),
  )
  const parts = [
    ...columns,
    `PRIMARY KEY (${shape.key.join(', ')})`,
    ...(shape.unique ?? []).map((key) => `UNIQUE (${key.join(', ')})`),
    ...(shape.checks ?? []).map((check) => `CHECK (${check})`),
  ]
  const options = dialect === 'postgres' ? '' : shape.wide ? ' STRICT' : ' STRICT, WITHOUT ROWID'
  const indexes = (shape.indexes ?? []).map(
    (key) =>
      `CREATE INDEX ${shape.name}_by_${key.slice(0, 2).join('_')} ON ${shape.name} (${key.join(', ')})`,
  )
  return [`CREATE TABLE ${shape.name} (\n  ${parts.join(',\n  ')}\n)${options}`, ...indexes]
}

/** The DDL of several tables, each after those that it references. */
export function schemaStatements(dialect: Dialect, shapes: readonly Table[]): string[] {
  const made = new Set<Table>()
  const make = (shape: Table | undefined): string[] => {
    if (!shape || made.has(shape)) return []
    made.add(shape)
    const parents = Object.values(shape.columns).map(({ references }) =>
      shapes.find(({ name }) => name === references),
    )
    return [...parents.flatMap(make), ...tableStatements(dialect, shape)]
  }
  return shapes.toSorted((a, b) => (a.name < b.name ? -1 : 1)).flatMap(make)
}
