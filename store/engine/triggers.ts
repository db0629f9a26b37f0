// Generates the triggers that hold a table to its lifecycle against any SQL client.
import type { Lifecycle } from '../../machines/lifecycle.js'
import type { Dialect, Table } from './table.js'

/** How a table may change: by a lifecycle, in the named columns, or else not at all. */
export interface Guarded {
  readonly table: Table
  readonly lifecycle?: Lifecycle
  readonly mutable?: readonly string[]
}

export interface Trigger {
  readonly name: string
  readonly table: string
  readonly on: 'INSERT' | 'UPDATE' | 'DELETE' | 'TRUNCATE'
  /** The condition under which the statement is refused. */
  readonly when: string
  readonly message: string
}

type Rule = readonly [suffix: string, on: Trigger['on'], when: string, message: string]

/** The rules do not overlap, so a single fault has one message whatever order the database fires them in. */
export function triggersOf(dialect: Dialect, guarded: Guarded): Trigger[] {
  const { table, lifecycle } = guarded
  const noun = lifecycle?.storage.noun ?? `${table.name} row`
  const rules: Rule[] = [
    ...(lifecycle ? lifecycleRules(table, lifecycle) : []),
    ['identity', 'UPDATE', anyChanged(identityOf(dialect, guarded)), `${noun} identity is immutable`],
    ['no_delete', 'DELETE', 'TRUE', `${noun} cannot be deleted`],
    ...(dialect === 'sqlite'
      ? replaceRules(guarded, `${noun} cannot be replaced`)
      : [['no_truncate', 'TRUNCATE', 'TRUE', `${noun} cannot be deleted`] as const]),
  ]
  return rules
    .filter(([, , when]) => when !== '')
    .map(([suffix, on, when, message]) => ({
      name: `${table.name}_${suffix}`,
      table: table.name,
      on,
      when,
      message,
    }))
}

function lifecycleRules(table: Table, { storage, states, edges, initial }: Lifecycle): Rule[] {
  const { noun, writeOnce = [], counters = [], latest = [], exclusive } = storage
  const pairs = [...new Set(edges.map(({ from, to }) => `('${from}', '${to}')`))].join(', ')
  const terminals = quoted(states.filter(({ terminal }) => terminal).map(({ name }) => name))
  const moves = 'NEW.state <> OLD.state'
  const stays = 'NEW.state = OLD.state'
  const rewritten = writeOnce.map((column) => `OLD.${column} IS NOT NULL AND ${changed(column)}`)
  const leaps = counters.map((column) => `NEW.${column} - OLD.${column} NOT IN (0, 1)`)
  const preset = [
    ...[...writeOnce, ...latest].map((column) => `NEW.${column} IS NOT NULL`),
    ...counters.map((column) => `NEW.${column} <> 0`),
  ]
  const rival = exclusive && exists(table, exclusive.columns, `state IN (${quoted(exclusive.states)})`)
  const stepped = anyChanged([...writeOnce, ...counters, ...latest, 'updated_at'])
  return [
    [
      'initial',
      'INSERT',
      either([`NEW.state <> '${initial}'`, ...preset]),
      `${noun} must start as ${initial}`,
    ],
    [
      'exclusive',
      'INSERT',
      rival ?? '',
      `${noun} already stands for this ${exclusive?.columns.join(' and ')}`,
    ],
    [
      'lifecycle',
      'UPDATE',
      `${moves} AND (OLD.state, NEW.state) NOT IN (VALUES ${pairs})`,
      `invalid ${noun} lifecycle`,
    ],
    [
      'terminal',
      'UPDATE',
      both(stays, terminals && `OLD.state IN (${terminals})`),
      `terminal ${noun} is immutable`,
    ],
    [
      'at_rest',
      'UPDATE',
      both(terminals ? `${stays} AND OLD.state NOT IN (${terminals})` : stays, stepped),
      `${noun} changes only by a transition`,
    ],
    ['write_once', 'UPDATE', both(moves, either(rewritten)), `${noun} column is write-once`],
    ['counter', 'UPDATE', both(moves, either(leaps)), `${noun} counter advances by at most one`],
  ]
}

// SQLite's OR REPLACE removes the row in the way and fires no delete trigger, so each key is guarded.
function replaceRules({ table, lifecycle }: Guarded, message: string): Rule[] {
  const keys = [table.key, ...(table.unique ?? []), ...(table.wide ? [['rowid']] : [])]
  const filledLater = keys.filter((key) =>
    key.some((column) => lifecycle?.storage.writeOnce?.includes(column)),
  )
  const taken = filledLater.map((key) => both(exists(table, key), anyChanged(key)))
  return [
    ['no_replace', 'INSERT', either(keys.map((key) => exists(table, key))), message],
    ['no_overwrite', 'UPDATE', either(taken), message],
  ]
}

function identityOf(dialect: Dialect, { table, lifecycle, mutable = [] }: Guarded): string[] {
  const { writeOnce = [], counters = [], latest = [], mutable: anyTime = [] } = lifecycle?.storage ?? {}
  const free = [...mutable, ...anyTime, ...writeOnce, ...counters, ...latest]
  if (lifecycle) free.push('state', 'updated_at')
  const columns = Object.keys(table.columns).concat(dialect === 'sqlite' && table.wide ? 'rowid' : [])
  return columns.filter((column) => !free.includes(column))
}

const quoted = (names: readonly string[]): string => names.map((name) => `'${name}'`).join(', ')
const changed = (column: string): string => `NEW.${column} IS DISTINCT FROM OLD.${column}`
const either = (conditions: readonly string[]): string => conditions.join('\n    OR ')
const both = (first: string, second: string): string => second && `${first} AND (${second})`
const anyChanged = (columns: readonly string[]): string => either(columns.map(changed))

function exists(table: Table, columns: readonly string[], ...more: string[]): string {
  const match = [...columns.map((column) => `${column} = NEW.${column}`), ...more]
  return `EXISTS (SELECT 1 FROM ${table.name} WHERE ${match.join(' AND ')})`
}

/** The text that the database's catalogue keeps for a trigger, by which opening recognises it. */
export function triggerSource(dialect: Dialect, { name, table, on, when, message }: Trigger): string {
  return dialect === 'sqlite'
    ? `CREATE TRIGGER ${name} BEFORE ${on} ON ${table}\n  WHEN ${when}\n  BEGIN SELECT RAISE(ABORT, '${message}'); END`
    : `BEGIN\n  IF ${when}\n  THEN RAISE EXCEPTION '${message}'; END IF;\n  RETURN NEW;\nEND`
}

export function triggerStatements(dialect: Dialect, trigger: Trigger): string[] {
  const { name, table, on } = trigger
  const source = triggerSource(dialect, trigger)
  if (dialect === 'sqlite') return [source]
  const each = on === 'TRUNCATE' ? 'STATEMENT' : 'ROW'
  return [
    `CREATE FUNCTION ${name}() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$${source}$$`,
    `CREATE TRIGGER ${name} BEFORE ${on} ON ${table} FOR EACH ${each} EXECUTE FUNCTION ${name}()`,
  ]
}
