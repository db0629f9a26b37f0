// Effect intents: the fence in front of the rail, and what came back through it.
import { effect } from '../../machines/effect.js'
import { quarantine } from '../../machines/quarantine.js'
import type { EffectKind } from '../../spec/artifacts/enforcement.js'
import { create, noFacts, step, type Stepped } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { anchors, type Database, effects, liabilities, quarantines } from './tables/index.js'

export type Effect = Database['effects']

const Effects = { lifecycle: effect, table: effects }
const Quarantines = { lifecycle: quarantine, table: quarantines }

const OF_A_CHALLENGE = {
  fee: 'fee',
  fee_return: 'fee',
  bond_funding: 'challenge_bond',
  bond_return: 'challenge_bond',
} as const

/** All of these are required for settlement. The two records move no money. */
const OF_A_HEAD = {
  root: 'root_intent',
  impairment: 'seller_impair',
  retraction: 'retraction',
  fee_record: 'fee',
  bond_record: 'challenge_bond',
} as const

export const KINDS: Record<Purpose, EffectKind> = { ...OF_A_CHALLENGE, ...OF_A_HEAD }
export type Purpose = keyof typeof OF_A_CHALLENGE | keyof typeof OF_A_HEAD

export interface Intent {
  readonly key: string
  readonly digest: string
  /** A challenge's id, or a head's key. */
  readonly subject: string
  readonly purpose: Purpose
}

export function fence(tx: Transaction, { key, digest, subject, purpose }: Intent): Promise<Write> {
  const ofHead = purpose in OF_A_HEAD
  const head = { liability_key: ofHead ? subject : null, settlement_required: Number(ofHead) }
  const intent = { intent_key: key, intent_digest: digest, kind: KINDS[purpose], subject, purpose }
  return create(tx, Effects, { ...intent, ...head }, noFacts)
}

export const effectFor = (tx: Transaction, subject: string, purpose: Purpose): Promise<Effect | undefined> =>
  tx.find(effects, { subject, purpose })

export const isConfirmed = async (tx: Transaction, subject: string, purpose: Purpose): Promise<boolean> =>
  (await effectFor(tx, subject, purpose))?.state === 'confirmed'

export const isQuarantined = async (tx: Transaction, liability_key: string): Promise<boolean> =>
  (await tx.find(quarantines, { liability_key }))?.state === 'quarantined'

export const dispatch = (tx: Transaction, key: string, attempt: number): Promise<Stepped<Effect>> =>
  step(tx, Effects, key, {
    event: 'DISPATCH',
    attempt,
    facts: async ({ kind, subject, voided_at, liability_key }) => ({
      kind,
      voided: voided_at !== null,
      headState: liability_key && (await tx.get(liabilities, { liability_key })).state,
      anchored: (await tx.find(anchors, { intent_key: key })) !== undefined,
      rootConfirmed: await isConfirmed(tx, subject, 'root'),
      impairmentConfirmed: await isConfirmed(tx, subject, 'impairment'),
      quarantined: await isQuarantined(tx, subject),
    }),
    set: (row) => ({ attempt_count: row.attempt_count + 1 }),
  })

/** What the rail showed. A repeat of a confirmation must show the same. */
export type Confirmation = { readonly tx_hash: string; readonly reconciliation_sha256: string }

export const confirm = (
  tx: Transaction,
  key: string,
  observationMatches: boolean,
  confirmation: Confirmation,
): Promise<Stepped<Effect>> =>
  step(tx, Effects, key, {
    event: 'CONFIRM',
    facts: () => ({ observationMatches }),
    content: confirmation,
    set: () => ({ ...confirmation, last_error: null }),
  })

export const fail = (tx: Transaction, key: string, attempt: number, why: string): Promise<Stepped<Effect>> =>
  step(tx, Effects, key, { event: 'FAIL', attempt, facts: noFacts, set: () => ({ last_error: why }) })

export const quarantineIntent = (tx: Transaction, key: string, why: string): Promise<Stepped<Effect>> =>
  step(tx, Effects, key, { event: 'QUARANTINE', facts: noFacts, set: () => ({ last_error: why }) })

/** Records that the rail has promised never to act on this key. */
export async function markVoid(tx: Transaction, intent_key: string): Promise<void> {
  const { state, attempt_count, voided_at } = await tx.get(effects, { intent_key })
  if (state !== 'failed') await fail(tx, intent_key, attempt_count, 'voided at the rail')
  if (voided_at === null) await tx.update(effects, { intent_key }, { voided_at: tx.now })
}

export const quarantineHead = (tx: Transaction, liability_key: string, reason: string): Promise<Write> =>
  create(tx, Quarantines, { liability_key, reason }, noFacts)

/** Clears a head's quarantine, if `seen` is exactly what was retained with its confirmed impairment. */
export async function reconcile(tx: Transaction, liability_key: string, seen?: Confirmation): Promise<Write> {
  const impairment = await effectFor(tx, liability_key, 'impairment')
  const facts = () => ({
    impairmentConfirmed: impairment?.state === 'confirmed',
    evidenceMatches:
      seen !== undefined &&
      seen.tx_hash === impairment?.tx_hash &&
      seen.reconciliation_sha256 === impairment.reconciliation_sha256,
  })
  return (await step(tx, Quarantines, liability_key, { event: 'RECONCILE', facts })).write
}
