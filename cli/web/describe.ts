// What a reviewer is told about one machine, on the site and on its Markdown page alike.
import { arrowsOf, branches, conditionOf } from '../../machines/diagram.js'
import type { Check, Edge, Lifecycle } from '../../machines/lifecycle.js'
import { checkedLaws } from '../../machines/model/check.js'
import { argonFormat } from '../../store/argon/format.js'
import { stateColumns, table, text } from '../../store/engine/table.js'
import { type Trigger, triggersOf } from '../../store/engine/triggers.js'
import { venueFormat } from '../../store/venue/format.js'

export interface Arrow extends Edge {
  /** Its guard, or `otherwise`. */
  readonly condition: string | null
  readonly checks: readonly Check[]
  /** The guards of the branches that are tried before it. */
  readonly after: readonly string[]
  /** Where the event leads when this guard fails. Without one, it is refused. */
  readonly orElse: string | undefined
}

export const arrows = (lifecycle: Lifecycle): Arrow[] =>
  arrowsOf(lifecycle).map((edge) => {
    const rivals = branches(lifecycle, edge.from, edge.event)
    const place = rivals.indexOf(edge)
    return {
      ...edge,
      condition: conditionOf(lifecycle, edge),
      checks: lifecycle.guards[edge.guard ?? '']?.checks ?? [],
      after: rivals.slice(0, place).flatMap(({ guard }) => guard ?? []),
      orElse: rivals[place + 1]?.to,
    }
  })

export const lawsOf = ({ name }: Lifecycle): typeof checkedLaws =>
  checkedLaws.filter(({ covers }) => covers.includes(name))

/** SQLite's. A machine that another store keeps shows only those that its own declaration fixes. */
export function triggers(lifecycle: Lifecycle): Trigger[] {
  const stored = [venueFormat, argonFormat]
    .flatMap(({ tables }) => tables)
    .find((each) => each.lifecycle === lifecycle)
  if (stored) return triggersOf('sqlite', stored)
  const bare = table(lifecycle.storage.table, { id: text, ...stateColumns }, { key: ['id'] })
  return triggersOf('sqlite', { table: bare, lifecycle }).filter(
    ({ name }) => !/_(identity|no_replace)$/.test(name),
  )
}

export const anchorOf = (words: string): string =>
  words
    .toLowerCase()
    .replaceAll(' ', '-')
    .replace(/[^\w-]/g, '')
