// A venue's rows as the snapshot that the laws judge. Each table is read once.
import type { Row, Step, World } from '../../machines/world.js'
import { transitions } from '../engine/format.js'
import type { StateRow } from '../engine/step.js'
import type { Transaction } from '../engine/transaction.js'
import { latestEpoch } from './retractions.js'
import { type Database, tables } from './tables/index.js'

export interface Snapshot {
  readonly world: World
  /** Each row's steps in order, under the ids that the world gives its rows. */
  readonly history: Step[]
}

export async function loadWorld(tx: Transaction): Promise<Snapshot> {
  const allocations = await tx.all(tables.allocations)
  const findingOf = new Map(allocations.map((each) => [each.allocation_id, each.finding_id]))
  const history = await historyOf(tx, findingOf)
  const world = {
    ...(await ledger(tx)),
    ...(await sales(tx, allocations)),
    ...(await disputes(tx)),
    ...(await abroad(tx)),
    verdicts: [],
  }
  return { world, history }
}

export const historyOf = async (tx: Transaction, findingOf?: Map<string, string>): Promise<Step[]> =>
  (await tx.all(transitions)).map(({ machine, subject, event, ...step }) => ({
    machine,
    subject: (machine === 'allocation' && findingOf?.get(subject)) || subject,
    event,
    from: step.from_state,
    to: step.to_state,
    at: step.taken_at,
  }))

export const row = (id: string, { state, created_at, updated_at }: StateRow): Row => ({
  id,
  state,
  madeAt: created_at,
  since: updated_at,
})

export const ledger = async (tx: Transaction): Promise<Pick<World, 'accounts' | 'transfers'>> => ({
  accounts: (await tx.all(tables.accounts)).map(({ account, units }) => ({ id: account, units })),
  transfers: (await tx.all(tables.transfers)).map(({ subject, kind, from_account, to_account, units }) => ({
    id: `${subject} ${kind} ${to_account}`,
    subject,
    kind,
    from: from_account,
    to: to_account,
    units,
  })),
})

async function sales(tx: Transaction, allocations: Database['allocations'][]) {
  const admissions = await tx.all(tables.admissions)
  const reservations = await tx.all(tables.reservations)
  const windows = new Map(admissions.map((each) => [each.finding_id, each.filing_window_secs]))
  const filingDeadlines = new Map<string, number>()
  for (const { finding_id, closed_at } of reservations) {
    const own = closed_at === null ? 0 : closed_at + (windows.get(finding_id) ?? 0)
    filingDeadlines.set(finding_id, Math.max(own, filingDeadlines.get(finding_id) ?? 0))
  }
  const lastEpoch = (await latestEpoch(tx, {}))[0]?.map_epoch ?? -1
  return {
    allocations: allocations.map((each) => ({
      ...row(each.finding_id, each),
      seller: each.seller,
      locked: each.locked_units,
      maximumExposure: each.maximum_exposure_units,
      filingDeadline: filingDeadlines.get(each.finding_id) ?? 0,
    })),
    admissions: admissions.map((each) => ({
      ...row(each.finding_id, each),
      refundable: each.refundable === 1,
      paidUntil: each.created_at + each.paid_epochs * each.epoch_secs,
    })),
    retractions: (await tx.all(tables.retractions)).map((each) => ({
      ...row(each.finding_id, each),
      voluntary: each.source === 'voluntary',
      ...(each.state === 'published' && { inSignedEpoch: (each.map_epoch ?? Infinity) <= lastEpoch }),
    })),
    blocks: (await tx.all(tables.blocks)).map((each) => ({
      ...row(each.holder, each),
      finding: each.finding_id,
    })),
    reservations: reservations.map((each) => ({
      ...row(each.reservation_id, each),
      finding: each.finding_id,
      buyer: each.buyer,
      payer: each.payer,
      price: each.price_units,
      expiresAt: each.expires_at,
      slot: each.slot,
      delivered: each.purchase_key !== null,
      ...(each.escrow_service !== null && { escrowed: true }),
    })),
    holds: (await tx.all(tables.holds)).map((each) => row(each.reservation_id, each)),
  }
}

const abroad = async (tx: Transaction) => ({
  escrows: (await tx.all(tables.escrows)).map(({ units, deadline, service, ...each }) => ({
    ...row(each.reservation_id, each),
    units,
    deadline,
    service,
  })),
  remittances: (await tx.all(tables.remittances)).map((each) => ({
    ...row(each.remittance_id, each),
    units: each.units,
    inbound: each.inbound === 1,
  })),
})

async function disputes(tx: Transaction) {
  const terms = new Map((await tx.all(tables.bond_reservations)).map((each) => [each.challenge_id, each]))
  const anchored = new Set((await tx.all(tables.anchors)).map((each) => each.intent_key))
  return {
    challenges: (await tx.all(tables.challenges)).map((each) => ({
      ...row(each.challenge_id, each),
      finding: each.finding_id,
      challenger: each.challenger,
      retries: each.retry_count,
      retryDeadline: each.retry_deadline,
      head: each.liability_key,
    })),
    bonds: (await tx.all(tables.bonds)).map((each) => {
      const { owner = '', units = 0, expires = 0 } = terms.get(each.challenge_id) ?? {}
      return { ...row(each.challenge_id, each), owner, units, expiresAt: expires }
    }),
    liabilities: (await tx.all(tables.liabilities)).map((each) => ({
      ...row(each.liability_key, each),
      finding: each.finding_id,
      penalty: each.penalty_units,
      challenge: each.upheld_challenge_id,
      cutoff: each.purchase_cutoff_slot,
      claimDeadline: each.claim_deadline,
      appealWindow: each.appeal_deadline && each.appeal_deadline - Number(each.appeal_window_opened_at),
      appealDeadline: each.appeal_deadline,
    })),
    appeals: (await tx.all(tables.appeals)).map((each) => ({
      ...row(each.sanction_case_id, each),
      head: each.liability_key,
      bySeller: each.by_seller === 1,
    })),
    effects: (await tx.all(tables.effects)).map((each) => ({
      ...row(each.intent_key, each),
      subject: each.subject,
      purpose: each.purpose,
      attempted: each.attempt_count > 0,
      anchored: anchored.has(each.intent_key),
      voidedAt: each.voided_at,
    })),
    quarantines: (await tx.all(tables.quarantines)).map((each) => row(each.liability_key, each)),
  }
}
