// Loads the answers to many reads in one round trip. On PostgreSQL, reads of the same shape share a statement.
import { groupBy } from '../../machines/framework/group.js'
import { type AnyMatch, inKeyOrder, type Total } from '../../machines/framework/snapshot.js'
import type { AnyRow, Table } from '../../machines/framework/table.js'
import { ARRAY_TYPES, type Connection, placeholder, type Statement } from './backend.js'
import { totalOf, whereAll } from './terms.js'

/** Its answer is the matching rows, or one row with their `total`. */
export interface Request {
  readonly table: Table
  readonly match: AnyMatch
  readonly total?: Total
}

export async function load(connection: Connection, requests: readonly Request[]): Promise<AnyRow[][]> {
  const answers = await (connection.dialect === 'sqlite' ? singly : byShape)(connection, requests)
  return requests.map(({ table, total }, place) =>
    total ? (answers[place] ?? []) : inKeyOrder(table, answers[place] ?? []),
  )
}

async function singly(connection: Connection, requests: readonly Request[]): Promise<AnyRow[][]> {
  const statements = requests.map((request): Statement => {
    const parameters: unknown[] = []
    const slot = (value: unknown): string => placeholder('sqlite', parameters.push(value) - 1)
    const sql = selectOf(request, (_, wanted) =>
      Array.isArray(wanted) ? `IN (${wanted.map(slot).join()})` : `= ${slot(wanted)}`,
    )
    return { sql, parameters }
  })
  return (await connection.run(statements)).map(({ rows }) => rows)
}

async function byShape(connection: Connection, requests: readonly Request[]): Promise<AnyRow[][]> {
  const placed = requests.map((request, place) => ({ place, ...request }))
  const groups = [...groupBy(placed, shapeOf).values()]
  const results = await connection.run(groups.map(statementFor))
  const answers = requests.map((): AnyRow[] => [])
  for (const [index, group] of groups.entries())
    for (const { wanted_by = 1, ...row } of results[index]?.rows ?? [])
      answers[group[Number(wanted_by) - 1]?.place ?? -1]?.push(row)
  return answers
}

/** All of a request but its single values. */
const shapeOf = (request: Request): string =>
  selectOf(request, (_, wanted) => (Array.isArray(wanted) ? JSON.stringify(wanted) : ''))

function statementFor(group: readonly [Request, ...Request[]]): Statement {
  const [{ table }] = group
  const parameters: unknown[] = []
  const varying = new Map<string, string>()
  const select = selectOf(group[0], (column, wanted) => {
    // PostgreSQL would plan a join with a list of one afresh each time.
    if (group.length === 1 && !Array.isArray(wanted)) return `= $${parameters.push(storable(wanted))}`
    const values = Array.isArray(wanted) ? wanted : group.map(({ match }) => storable(match[column]))
    const array = `$${parameters.push(values)}::${ARRAY_TYPES[table.columns[column]?.type ?? 'text']}`
    if (Array.isArray(wanted)) return `= ANY (${array})`
    varying.set(column, array)
    return `= wanted.${column}`
  })
  if (varying.size === 0) return { sql: select, parameters }
  const wanted = `unnest(${[...varying.values()].join()}) WITH ORDINALITY AS wanted (${[...varying.keys()].join()}, wanted_by)`
  // OFFSET 0 keeps the plan to one index lookup for each request.
  return {
    sql: `SELECT wanted_by, found.* FROM ${wanted}, LATERAL (${select} OFFSET 0) AS found`,
    parameters,
  }
}

/** PostgreSQL refuses text with NUL. No row holds any, so it may stand as a value that matches nothing. */
const storable = (value: unknown): unknown =>
  typeof value === 'string' && value.includes('\0') ? null : value

function selectOf(
  { table, match, total }: Request,
  test: (column: string, wanted: unknown) => string,
): string {
  const conditions = Object.entries(match).map(([column, wanted]) => {
    if (wanted === undefined) throw new TypeError(`no value to match ${table.name}.${column} with`)
    return `${column} ${wanted === null ? 'IS NULL' : test(column, wanted)}`
  })
  return `SELECT ${total ? `${totalOf(total.form, total.column)} AS total` : '*'} FROM ${table.name}${whereAll(conditions)}`
}
