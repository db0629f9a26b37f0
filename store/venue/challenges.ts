// A challenge, from its filing to its verdict.
import { challenge } from '../../machines/challenge.js'
import type { Verdict } from '../../spec/artifacts/outcome.js'
import { must } from '../../spec/result.js'
import { create, step, type Stepped } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { effectFor, isConfirmed } from './effects.js'
import { type NoArgs, query } from './format.js'
import { type HeadOpening, openHead, unreversedHead } from './liabilities.js'
import { salesOf } from './listings.js'
import {
  admissions,
  allocations,
  bond_reservations,
  bonds,
  challenges,
  type Database,
} from './tables/index.js'

export type ChallengeRow = Database['challenges']

const Challenges = { lifecycle: challenge, table: challenges }

export type Filing = Pick<
  ChallengeRow,
  'challenge_id' | 'finding_id' | 'envelope_sha256' | 'authorization_branch' | 'evidence_class' | 'challenger'
>

export const submit = (tx: Transaction, filing: Filing, filingDeadline: number): Promise<Write> =>
  create(tx, Challenges, filing, () => filingFacts(tx, filing.finding_id, filingDeadline))

/** Aborts if a filing would be refused now. */
export async function checkFilingOpen(tx: Transaction, findingId: string, deadline: number): Promise<void> {
  must(challenge.enter(await filingFacts(tx, findingId, deadline)))
}

const filingFacts = async (tx: Transaction, finding_id: string, filingDeadline: number) => ({
  now: tx.now,
  filingDeadline,
  collateralHeld: (await tx.get(allocations, { finding_id })).state === 'consumed',
  headSettled: (await unreversedHead(tx, finding_id))?.state === 'settled',
})

export type Beginning = 'started' | 'already_evaluating' | 'retry_window_expired'

/** The only way into `evaluating`. */
export async function beginEvaluation(tx: Transaction, challenge_id: string): Promise<Beginning> {
  const before = await tx.get(challenges, { challenge_id })
  if (before.state === 'evaluating') return 'already_evaluating'
  // A closed challenge has no round that this could be a replay of.
  const round = { submitted: 0, indeterminate_retryable: before.retry_count }[before.state] ?? -1
  const { row } = await step(tx, Challenges, challenge_id, {
    event: 'BEGIN',
    attempt: round,
    facts: async (row) => ({ ...(await lockOf(tx, row)), retryDeadline: row.retry_deadline ?? 0 }),
  })
  return row.state === 'evaluating' ? 'started' : 'retry_window_expired'
}

/** Closes a filing whose bond expired before anything evaluated it. */
export const closeExpired = (
  tx: Transaction,
  id: string,
  outcomeSha256: string,
): Promise<Stepped<ChallengeRow>> =>
  step(tx, Challenges, id, {
    event: 'EXPIRE',
    facts: (row) => lockOf(tx, row),
    set: () => ({ outcome_envelope_sha256: outcomeSha256 }),
  })

/** Closes a filing whose bond was never funded. */
export const closeUnfunded = (tx: Transaction, id: string): Promise<Stepped<ChallengeRow>> =>
  step(tx, Challenges, id, {
    event: 'COMPENSATE',
    async facts(row) {
      const fee = await effectFor(tx, id, 'fee')
      const funding = await effectFor(tx, id, 'bond_funding')
      const overdue = tx.now >= ((await tx.find(bond_reservations, { challenge_id: id }))?.fund_by ?? 0)
      return {
        ...(await lockOf(tx, row)),
        fundingClosed: overdue && (!funding || funding.voided_at !== null),
        feeOwed: fee !== undefined && fee.voided_at === null && !(await isConfirmed(tx, id, 'fee_return')),
      }
    },
  })

export interface Ruling {
  readonly verdict: Verdict
  /** Which evaluation this is: the challenge's retry count when it began. */
  readonly round: number
  readonly outcomeSha256: string
  /** The filing that the outcome names. */
  readonly challengeSha256: string
  readonly retryDeadline?: number
  /** Exactly when upheld. */
  readonly head?: HeadOpening
}

const EVENTS = { upheld: 'UPHOLD', rejected: 'REJECT', indeterminate: 'INDETERMINATE' } as const

/** An upheld verdict opens or joins the defect's head, and so freezes the cutoff and blocks sales, with it. */
export async function recordVerdict(
  tx: Transaction,
  id: string,
  ruling: Ruling,
): Promise<Stepped<ChallengeRow>> {
  const { finding_id } = await tx.get(challenges, { challenge_id: id })
  const joined = await unreversedHead(tx, finding_id)
  const { head, retryDeadline = 0 } = ruling
  const decided = await step(tx, Challenges, id, {
    event: EVENTS[ruling.verdict],
    attempt: ruling.round,
    content: { outcome: ruling.outcomeSha256 },
    facts: async (row) => ({
      outcomeBinds: ruling.challengeSha256 === row.envelope_sha256 && ruling.round === row.retry_count,
      now: tx.now,
      retryDeadline,
      retryCount: row.retry_count,
      signedExposure: head?.encumbered_units ?? -1,
      exposure: joined?.encumbered_units ?? (await exposureOf(tx, finding_id)),
    }),
    set: (row, to) => ({
      outcome_envelope_sha256: ruling.outcomeSha256,
      ...(to === 'upheld' && { liability_key: (joined ?? head)?.liability_key }),
      ...(to === 'indeterminate_retryable' && {
        retry_count: row.retry_count + 1,
        retry_deadline: retryDeadline,
      }),
    }),
  })
  if (decided.write === 'inserted' && head && !joined) await openHead(tx, decided.row, head)
  return decided
}

export const exposureOf = async (tx: Transaction, finding_id: string): Promise<number> =>
  (await salesOf(tx, await tx.get(admissions, { finding_id }))).exposure

async function lockOf(tx: Transaction, { challenge_id, challenger }: ChallengeRow) {
  return {
    buyer: challenger !== null,
    locked: (await tx.find(bonds, { challenge_id }))?.state === 'locked',
    now: tx.now,
    lockExpiresAt: (await tx.find(bond_reservations, { challenge_id }))?.expires ?? 0,
  }
}

/** Challenges that are live, or whose bond is still to be disposed of. */
export const unfinishedChallenges = query((db, _: NoArgs) =>
  db
    .selectFrom('challenges')
    .select('challenge_id as id')
    .where('state', 'in', ['submitted', 'evaluating', 'indeterminate_retryable'])
    .union(db.selectFrom('bonds').select('challenge_id as id').where('state', '=', 'locked'))
    .orderBy('id'),
)
