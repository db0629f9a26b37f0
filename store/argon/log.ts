// Appends to an Argon store, and reads its log.
import { create, noFacts, type StateRow, step } from '../engine/step.js'
import type { RowOf } from '../engine/table.js'
import type { Transaction } from '../engine/transaction.js'
import { type EventRow, events, relations, type VerdictRow, verdicts } from './format.js'

export const signatures = (tx: Transaction): Promise<RowOf<typeof relations>[]> => tx.all(relations)

/** The SQLite driver takes more than linear time over one very long result. */
const PAGE = 4096

export async function eventsAfter(tx: Transaction, number: number): Promise<EventRow[]> {
  const rows: EventRow[] = []
  for (;;) {
    const page = await tx
      .kysely<{ events: EventRow }>()
      .selectFrom('events')
      .selectAll()
      .where('number', '>', rows.at(-1)?.number ?? number)
      .orderBy('number')
      .limit(PAGE)
      .execute()
    rows.push(...page)
    if (page.length < PAGE) return rows
  }
}

export async function appendEvents(
  tx: Transaction,
  rows: readonly EventRow[],
  signatures: ReadonlyMap<string, string>,
): Promise<void> {
  for (const [name, signature] of signatures) await tx.record(relations, { name, signature })
  for (const row of rows) await tx.insert(events, row)
}

/** Takes a verdict through its machine, to `reported` or `refused`. */
export async function recordVerdict(tx: Transaction, row: Omit<VerdictRow, keyof StateRow>): Promise<void> {
  await create(tx, verdicts, row, noFacts)
  await step(tx, verdicts, row.id, {
    event: 'JUDGE',
    facts: ({ definite }) => ({ definite: definite === 1, possible: true }),
  })
  await step(tx, verdicts, row.id, {
    event: 'DISPOSE',
    facts: ({ blocking }) => ({ blocking: blocking === 1 }),
  })
}
