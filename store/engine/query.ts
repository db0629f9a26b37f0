// Kysely queries that are compiled once, since compiling one costs more than SQLite takes to run it.
import type { Compilable, CompiledQuery, Kysely } from 'kysely'
import type { Dialect } from './table.js'
import type { Transaction } from './transaction.js'

/** Stands for an argument while its query is built. */
class Slot {
  constructor(readonly name: string | symbol) {}
}

type Build<Tables, Args, Row> = (db: Kysely<Tables>, args: Args) => Compilable<Row>

export type Query<Args, Row> = (tx: Transaction, args: Args) => Promise<Row[]>

/** `build` runs once, so it may pass its arguments to Kysely but never look at them. */
export function compiledOnce<Tables, Args extends object, Row>(
  build: Build<Tables, Args, Row>,
): Query<Args, Row> {
  const compiled: Partial<Record<Dialect, CompiledQuery<Row>>> = {}
  const slots = new Proxy({} as Args, { get: (_, name) => new Slot(name) })
  return async (tx, args) => {
    const query = (compiled[tx.dialect] ??= build(tx.kysely<Tables>(), slots).compile())
    const parameters = query.parameters.map((given): unknown =>
      given instanceof Slot ? Reflect.get(args, given.name) : given,
    )
    return (await tx.query<Row>({ ...query, parameters })).rows
  }
}
