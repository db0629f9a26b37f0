// The case index: which sanction or appeal governs a head.
import { abort, ensure } from '../../spec/result.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { cases, type Database } from './tables/index.js'

export type Case = Database['cases']

/** A case and its supersession are one row, so a supersession is never half applied. */
export async function recordCase(tx: Transaction, row: Omit<Case, 'recorded_at'>): Promise<Write> {
  const { liability_key, supersedes_case_id: case_id } = row
  if (case_id !== null) {
    const earlier = await tx.find(cases, { case_id, liability_key })
    ensure(earlier, 'conflict', `${case_id} is not a case of this liability`)
  }
  return tx.record(cases, { ...row, recorded_at: tx.now })
}

/** The one case that no other supersedes. With two, it refuses rather than pick one. */
export async function caseHead(tx: Transaction, liability_key: string): Promise<Case | undefined> {
  const all = await tx.all(cases, { liability_key })
  const [live, rival] = all.filter((each) => !all.some((next) => next.supersedes_case_id === each.case_id))
  if (live && rival) {
    const named = `${live.case_id} and ${rival.case_id}`
    abort(
      'ambiguous_case_head',
      `liability ${liability_key} has two live governance cases ${named}; no case head can be resolved`,
    )
  }
  return live
}
