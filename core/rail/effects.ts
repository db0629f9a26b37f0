// Takes a fenced intent through the rail: dispatch, commit, call, commit. A crash anywhere is resumed.
import { digestOf } from '../../spec/canonical.js'
import { MAX_BACKOFF_SECS } from '../../spec/limits/venue.js'
import { isRefused, must, type Result } from '../../spec/result.js'
import type { Transaction } from '../../store/engine/transaction.js'
import * as intents from '../../store/venue/effects.js'
import { effects } from '../../store/venue/tables/index.js'
import { Instructions } from '../venue/documents.js'
import type { Venue } from '../venue/venue.js'
import type { Instruction, Observation } from './port.js'

type Effect = intents.Effect

/** Fences an intent together with the instruction that it commits to. */
export async function fenceInstruction(
  tx: Transaction,
  {
    key,
    digest,
    subject,
    purpose,
  }: Omit<intents.Intent, 'digest'> & { digest?: string; purpose: Instruction['kind'] },
  order: Pick<Instruction, 'legs' | 'memo'>,
): Promise<void> {
  const instruction = { idempotency_key: key, subject, kind: purpose, ...order }
  await intents.fence(tx, { key, digest: digest ?? digestOf(instruction), subject, purpose })
  await Instructions.put(tx, key, instruction)
}

/** Each failure doubles the wait. */
export const retryAt = ({ state, updated_at, attempt_count }: Effect): number =>
  state === 'failed' ? updated_at + Math.min(2 ** (attempt_count - 1), MAX_BACKOFF_SECS) : updated_at

export const confirmationOf = (seen: Observation): intents.Confirmation => ({
  tx_hash: seen.tx_hash,
  reconciliation_sha256: digestOf(seen),
})

const isAtRest = (effect: Effect): boolean =>
  ['confirmed', 'quarantined'].includes(effect.state) || effect.voided_at !== null

/** Makes one attempt if one is due, and gives the intent as it then stands. */
export async function drive(venue: Venue, intent_key: string, { atOnce = false } = {}): Promise<Effect> {
  const { effect, instruction } = await venue.write(async ({ tx, now }) => {
    const row = await tx.get(effects, { intent_key })
    if (isAtRest(row) || (!atOnce && now < retryAt(row))) return { effect: row }
    // One that a crash left dispatched goes to the rail again, as the same attempt.
    const attempt = row.attempt_count + Number(row.state !== 'dispatched')
    const { row: effect } = await intents.dispatch(tx, intent_key, attempt)
    return { effect, instruction: await Instructions.get(tx, intent_key) }
  })
  if (!instruction) return effect
  const seen = await venue.rail.submit(instruction)
  const again = instruction.kind === 'impairment' ? await venue.rail.observe(intent_key) : seen
  return venue.write(({ tx }) => record(tx, effect, instruction, seen, again))
}

async function record(
  tx: Transaction,
  { intent_key, attempt_count, subject }: Effect,
  instruction: Instruction,
  seen: Result<Observation>,
  again: Result<Observation | undefined>,
): Promise<Effect> {
  const current = await tx.get(effects, { intent_key })
  // Another driver of the same intent got here first.
  if (current.state !== 'dispatched' || current.attempt_count !== attempt_count) return current
  const failed = async (why: string): Promise<Effect> =>
    (await intents.fail(tx, intent_key, attempt_count, why)).row
  if (isRefused(seen)) return failed(seen.left.cause)
  if (!seen.right.final) return failed('the transaction is not final')
  if (isRefused(again)) return failed(again.left.cause)

  const matches = seen.right.instruction_sha256 === digestOf(instruction)
  if (!matches)
    return (await intents.quarantineIntent(tx, intent_key, 'the rail shows another transaction')).row
  const { row } = await intents.confirm(tx, intent_key, matches, confirmationOf(seen.right))
  // In the same transaction, so that no finalizer can see the confirmation without the doubt.
  if (digestOf(again.right ?? null) !== digestOf(seen.right))
    await intents.quarantineHead(tx, subject, 'the rail no longer shows the confirmed impairment')
  return row
}

/** Ends an intent that is no longer wanted: void if the rail never acted, and otherwise confirmed. */
export async function abandon(venue: Venue, effect: Effect): Promise<Effect> {
  if (isAtRest(effect)) return effect
  const { intent_key } = effect
  if (must(await venue.rail.cancel(intent_key))) return drive(venue, intent_key)
  return venue.write(async ({ tx }) => {
    await intents.markVoid(tx, intent_key)
    return tx.get(effects, { intent_key })
  })
}
