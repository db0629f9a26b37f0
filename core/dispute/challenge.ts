// Takes one challenge as far as it can go now: funded, evaluated, and its bond disposed of.
import { MAX_BACKOFF_SECS } from '../../spec/limits/venue.js'
import { attempt, isRefused, must } from '../../spec/result.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { isClosed } from '../../store/venue/bonds.js'
import {
  beginEvaluation,
  type ChallengeRow,
  closeExpired,
  recordVerdict,
} from '../../store/venue/challenges.js'
import { bond_reservations, bonds, challenges } from '../../store/venue/tables/index.js'
import { Outcomes } from '../venue/documents.js'
import type { Scope, Venue } from '../venue/venue.js'
import { fund, settleBond } from './funding.js'
import { type Ruled, ruleOn } from './ruling.js'

export async function advanceChallenge(venue: Venue, id: string): Promise<void> {
  const look = () => venue.read(({ tx, now }) => stageOf(tx, id, now))
  if ((await look()) === 'unfunded') await fund(venue, id)
  if ((await look()) === 'due' && (await venue.write((scope) => begin(scope, id)))) await rule(venue, id)
  if ((await look()) === 'closed') await settleBond(venue, id)
}

async function stageOf(
  tx: Transaction,
  challenge_id: string,
  now: number,
): Promise<'unfunded' | 'due' | 'waiting' | 'closed'> {
  const row = await tx.get(challenges, { challenge_id })
  if (isClosed(row.state)) return 'closed'
  if (row.challenger !== null && !(await tx.find(bonds, { challenge_id }))) return 'unfunded'
  return row.state === 'indeterminate_retryable' && now < (await retryTime(tx, row)) ? 'waiting' : 'due'
}

/** What the venue could not establish may be repaired, so that retry waits. Runs that were inconclusive stay so. */
async function retryTime(
  tx: Transaction,
  { outcome_envelope_sha256, updated_at, retry_deadline }: ChallengeRow,
): Promise<number> {
  const outcome = await Outcomes.find(tx, outcome_envelope_sha256 ?? '')
  if (!outcome?.body.reason.endsWith('_not_established')) return updated_at
  return updated_at + Math.min(MAX_BACKOFF_SECS, Math.floor(((retry_deadline ?? 0) - updated_at) / 2))
}

/** Whether an evaluation is now in progress. A lapsed lock or retry window closes the challenge instead. */
async function begin(scope: Scope, challenge_id: string): Promise<boolean> {
  const { tx, now } = scope
  if ((await stageOf(tx, challenge_id, now)) !== 'due') return false
  const { state } = await tx.get(challenges, { challenge_id })
  const expires = (await tx.find(bond_reservations, { challenge_id }))?.expires ?? Infinity
  if (state !== 'submitted' || now < expires)
    return (await beginEvaluation(tx, challenge_id)) !== 'retry_window_expired'
  const { outcome, outcomeSha256 } = await ruleOn(scope, challenge_id)
  await Outcomes.put(tx, outcomeSha256, outcome)
  await closeExpired(tx, challenge_id, outcomeSha256)
  return false
}

/** Evaluates without holding up sales. If one of them moves the exposure meanwhile, it evaluates again as the writer. */
async function rule(venue: Venue, id: string): Promise<void> {
  const ruled = await venue.read((scope) => ruleOn(scope, id))
  const recorded = await attempt(() => venue.write(({ tx }) => record(tx, id, ruled)))
  if (isRefused(recorded) && recorded.left.code === 'exposure_changed')
    await venue.write(async (scope) => record(scope.tx, id, await ruleOn(scope, id)))
  else must(recorded)
}

async function record(tx: Transaction, challenge_id: string, ruled: Ruled): Promise<void> {
  const { state, retry_count } = await tx.get(challenges, { challenge_id })
  // Another process has ruled on this round already.
  if (state !== 'evaluating' || retry_count !== ruled.round) return
  await Outcomes.put(tx, ruled.outcomeSha256, ruled.outcome)
  await recordVerdict(tx, challenge_id, ruled)
}
