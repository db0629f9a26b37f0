// An appeal supersedes its sanction at once, so whichever of it and finalizing commits first decides.
import { appeal } from '../../machines/appeal.js'
import { ensure } from '../../spec/result.js'
import { create, noFacts, step } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { caseHead, recordCase } from './cases.js'
import { Liabilities } from './liabilities.js'
import { Blocks } from './listings.js'
import { appeals, type Database, liabilities } from './tables/index.js'

export type AppealRow = Database['appeals']

const Appeals = { lifecycle: appeal, table: appeals }

export async function recordAppeal(
  tx: Transaction,
  lodged: Pick<AppealRow, 'sanction_case_id' | 'liability_key' | 'by_seller' | 'reason'>,
  case_id: string,
): Promise<Write> {
  const { liability_key, sanction_case_id } = lodged
  const write = await create(tx, Appeals, lodged, async () => {
    const head = await tx.get(liabilities, { liability_key })
    return {
      headState: head.state,
      bySeller: lodged.by_seller === 1,
      now: tx.now,
      appealDeadline: head.appeal_deadline ?? 0,
      earlierAppeals: (await tx.all(appeals, { liability_key })).length,
    }
  })
  if (write === 'existing_same') return write
  const governing = await caseHead(tx, liability_key)
  const isLive = governing?.kind === 'sanction' && governing.case_id === sanction_case_id
  ensure(isLive, 'appeal_refused', `${sanction_case_id} is not the sanction that governs this liability`)
  return recordCase(tx, { case_id, liability_key, kind: 'appeal', supersedes_case_id: sanction_case_id })
}

/** Reverses the head and lifts its block. Any other holder's block stays. */
export async function grantAppeal(tx: Transaction, sanctionCaseId: string): Promise<Write> {
  const { write, row } = await step(tx, Appeals, sanctionCaseId, { event: 'GRANT', facts: noFacts })
  const head = await step(tx, Liabilities, row.liability_key, {
    event: 'REVERSE',
    facts: () => ({ appealGranted: row.state === 'granted' }),
  })
  await step(tx, Blocks, row.liability_key, {
    event: 'LIFT',
    facts: () => ({ holderReversed: head.row.state === 'reversed_before_impairment' }),
  })
  return write
}

/** A new sanction supersedes the appeal. */
export async function denyAppeal(
  tx: Transaction,
  sanctionCaseId: string,
  denial: { caseId: string; outcomeLive: boolean },
): Promise<Write> {
  const { write, row } = await step(tx, Appeals, sanctionCaseId, { event: 'DENY', facts: () => denial })
  if (write === 'existing_same') return write
  const { liability_key } = row
  const supersedes_case_id = (await caseHead(tx, liability_key))?.case_id ?? null
  return recordCase(tx, { case_id: denial.caseId, liability_key, kind: 'sanction', supersedes_case_id })
}
