// A liability head, from the upheld verdict that opens it to its settlement.
import { liability } from '../../machines/liability.js'
import { defectKey } from '../../spec/ids.js'
import { ensure } from '../../spec/result.js'
import { create, step, type Stepped } from '../engine/step.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { caseHead } from './cases.js'
import { effectFor, isQuarantined } from './effects.js'
import { type NoArgs, query } from './format.js'
import { account, balanceOf } from './ledger.js'
import { raiseBlock } from './listings.js'
import { highestSlot } from './purchases.js'
import {
  anchors,
  claim_snapshots,
  type Database,
  effects,
  liabilities,
  reservations,
} from './tables/index.js'

export type Head = Database['liabilities']

export const Liabilities = { lifecycle: liability, table: liabilities }

export const unreversedHead = async (tx: Transaction, finding_id: string): Promise<Head | undefined> =>
  (await tx.all(liabilities, { finding_id })).find(({ state }) => state !== 'reversed_before_impairment')

export const latestHead = async (tx: Transaction, finding_id: string): Promise<Head | undefined> =>
  (await tx.all(liabilities, { finding_id })).sort((a, b) => a.generation - b.generation).at(-1)

export interface HeadOpening extends Pick<
  Head,
  'liability_key' | 'generation' | 'encumbered_units' | 'penalty_units'
> {
  readonly claimWindowSecs: number
}

/** Opens the head, freezes its cutoff and its claim deadline, and blocks the listing. */
export async function openHead(
  tx: Transaction,
  { challenge_id, finding_id, state }: Database['challenges'],
  { claimWindowSecs, ...head }: HeadOpening,
): Promise<Write> {
  await create(tx, Liabilities, { ...head, finding_id, defect_key: defectKey(finding_id) }, async () => ({
    penalty: head.penalty_units,
    collateral: await balanceOf(tx, account.collateral(finding_id)),
  }))
  const cutoff = await highestSlot(tx, finding_id)
  const claimDeadline = tx.now + claimWindowSecs
  const { write } = await step(tx, Liabilities, head.liability_key, {
    event: 'UPHOLD',
    content: { challenge_id },
    facts: () => ({
      challengeUpheld: state === 'upheld',
      cutoff,
      highestSlot: cutoff,
      now: tx.now,
      claimDeadline,
    }),
    set: () => ({
      upheld_challenge_id: challenge_id,
      purchase_cutoff_slot: cutoff,
      claim_deadline: claimDeadline,
    }),
  })
  await raiseBlock(tx, head.liability_key, finding_id)
  return write
}

export const openSlots = async (tx: Transaction, { finding_id }: Head): Promise<number> =>
  (await tx.all(reservations, { finding_id, state: 'slot_reserved' })).length

/** Every paid purchase at or below the cutoff. Nobody files a claim. */
export const claimsOf = query((db, head: { finding_id: string; cutoff: number }) =>
  db
    .selectFrom('reservations')
    .innerJoin('principals', 'principal_id', 'buyer')
    .select(['purchase_key', 'payer', 'price_units', 'payout_destination'])
    .$narrowType<{ purchase_key: string }>()
    .where('finding_id', '=', head.finding_id)
    .where('slot', '<=', head.cutoff)
    .where('reservations.state', '=', 'consumed'),
)

export interface Sealing {
  readonly snapshot: Omit<Database['claim_snapshots'], 'liability_key' | 'sealed_at'>
  readonly appealWindowSecs: number
  readonly termsSha256: string
}

/** Seals the claim snapshot, and opens the appeal window from this transaction's time. */
export async function sealClaims(tx: Transaction, key: string, sealing: Sealing): Promise<Stepped<Head>> {
  const { snapshot, appealWindowSecs, termsSha256 } = sealing
  const opened = await step(tx, Liabilities, key, {
    event: 'OPEN_APPEAL',
    content: { appealWindowSecs, termsSha256 },
    facts: async (head) => ({
      now: tx.now,
      claimDeadline: head.claim_deadline ?? Infinity,
      openSlots: await openSlots(tx, head),
      appealWindowSecs,
    }),
    set: () => ({
      appeal_window_opened_at: tx.now,
      appeal_deadline: tx.now + appealWindowSecs,
      appeal_terms_envelope_sha256: termsSha256,
    }),
  })
  const frozen = opened.row.purchase_cutoff_slot
  ensure(
    snapshot.cutoff_slot === frozen,
    'conflict',
    `a claim snapshot must seal the frozen cutoff ${frozen}`,
  )
  await tx.record(claim_snapshots, { ...snapshot, liability_key: key, sealed_at: tx.now })
  return opened
}

export interface Finalizing {
  readonly sanctionCaseId: string
  readonly outcomeLive: boolean
  readonly enforcementSha256: string
}

export const beginFinalizing = (tx: Transaction, key: string, order: Finalizing): Promise<Stepped<Head>> =>
  step(tx, Liabilities, key, {
    event: 'FINALIZE',
    content: { sanction: order.sanctionCaseId, enforcement: order.enforcementSha256 },
    async facts(head) {
      const governing = await caseHead(tx, key)
      return {
        now: tx.now,
        appealDeadline: head.appeal_deadline ?? Infinity,
        sanctionGoverns: governing?.kind === 'sanction' && governing.case_id === order.sanctionCaseId,
        outcomeLive: order.outcomeLive,
        effects: await tx.all(effects, { subject: key }),
      }
    },
  })

export const settle = (tx: Transaction, key: string): Promise<Stepped<Head>> =>
  step(tx, Liabilities, key, {
    event: 'SETTLE',
    async facts() {
      const root = await effectFor(tx, key, 'root')
      return {
        effects: await tx.all(effects, { subject: key }),
        quarantined: await isQuarantined(tx, key),
        anchored:
          root !== undefined && (await tx.find(anchors, { intent_key: root.intent_key })) !== undefined,
      }
    },
  })

export const liveHeads = query((db, _: NoArgs) =>
  db
    .selectFrom('liabilities')
    .select('liability_key as id')
    .where('state', 'in', ['upheld_pending_claims', 'pending_appeal', 'finalizing'])
    .orderBy('id'),
)
