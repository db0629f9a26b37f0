// The double-entry ledger. Money only ever moves from one account to another.
import { abort, ensure } from '../../spec/result.js'
import type { Transaction, Write } from '../engine/transaction.js'
import { query } from './format.js'
import { accounts, transfers } from './tables/index.js'

/** A principal's own account is named by its id, which never holds a colon. */
export const account = {
  external: 'external',
  communityFund: 'fund:community',
  auditPool: 'pool:local-audit',
  challengePool: 'pool:local-challenge-administration',
  hold: (payer: string): string => `hold:${payer}`,
  collateral: (findingId: string): string => `collateral:${findingId}`,
  bond: (challengeId: string): string => `bond:${challengeId}`,
  backing: (service: string): string => `backing:${service}`,
  /** In an escrow service's ledger. */
  escrow: (escrowId: string): string => `escrow:${escrowId}`,
  budget: (poolId: string): string => `budget:${poolId}`,
}

export type TransferKind =
  | 'deposit'
  | 'withdrawal'
  | 'budget'
  | 'budget_return'
  | 'publication_fee'
  | 'participation_fee'
  | 'collateral'
  | 'collateral_return'
  | 'hold'
  | 'capture'
  | 'release'
  | 'refund'
  | 'fee'
  | 'fee_return'
  | 'bond_funding'
  | 'bond_return'
  | 'bond_forfeit'
  | 'impairment'
  | 'remittance_in'
  | 'remittance_out'
  | 'remittance'
  | 'escrow_deposit'
  | 'escrow_release'
  | 'escrow_refund'

export interface Leg {
  readonly from: string
  readonly to: string
  readonly units: number
}

export interface Transfer extends Leg {
  /** With the kind and the payee, it names the transfer, which is posted once. */
  readonly subject: string
  readonly kind: TransferKind
}

export async function post(tx: Transaction, transfer: Transfer): Promise<Write> {
  const { from, to, units } = transfer
  if ((await tx.record(transfers, rowOf(tx, transfer))) === 'existing_same') return 'existing_same'
  // Nothing holds more than has come in, so this bound keeps every balance and sum exact.
  const floor = from === account.external ? units - Number.MAX_SAFE_INTEGER : units
  if (from === account.external) await credit(tx, from, 0)
  if ((await debit(tx, { from, units, floor })).length === 0) {
    ensure(from !== account.external, 'too_large', 'the ledger would hold more than 2^53-1 units')
    abort('insufficient_funds', `${from} holds ${await balanceOf(tx, from)} units, and needs ${units}`)
  }
  await credit(tx, to, units)
  return 'inserted'
}

/** Posts a transfer that may not touch what the payer has promised to open purchases. */
export async function spend(tx: Transaction, transfer: Transfer): Promise<Write> {
  if (await tx.isRecorded(transfers, rowOf(tx, transfer))) return 'existing_same'
  await requireSpendable(tx, transfer.from, transfer.units)
  return post(tx, transfer)
}

export async function requireSpendable(
  tx: Transaction,
  payer: string,
  units: number,
  what = '',
): Promise<void> {
  const free = await spendable(tx, payer)
  ensure(
    free >= units,
    'insufficient_funds',
    `${payer} can spend ${free} units, and needs ${units} ${what}`.trim(),
  )
}

export const balanceOf = async (tx: Transaction, name: string): Promise<number> =>
  (await tx.find(accounts, { account: name }))?.units ?? 0

export async function spendable(tx: Transaction, payer: string): Promise<number> {
  const promised = await openPrices(tx, { payer })
  return promised.reduce((left, { price_units }) => left - price_units, await balanceOf(tx, payer))
}

const rowOf = (tx: Transaction, { subject, kind, from, to, units }: Transfer) => ({
  subject,
  kind,
  to_account: to,
  from_account: from,
  units,
  posted_at: tx.now,
})

async function credit(tx: Transaction, to: string, units: number): Promise<void> {
  if ((await add(tx, { to, units })).length === 0) await tx.insert(accounts, { account: to, units })
}

const add = query((db, { to, units }: { to: string; units: number }) =>
  db
    .updateTable('accounts')
    .set((row) => ({ units: row('units', '+', units) }))
    .where('account', '=', to)
    .returning('units'),
)

const debit = query((db, { from, units, floor }: { from: string; units: number; floor: number }) =>
  db
    .updateTable('accounts')
    .set((row) => ({ units: row('units', '-', units) }))
    .where('account', '=', from)
    .where('units', '>=', floor)
    .returning('units'),
)

const openPrices = query((db, { payer }: { payer: string }) =>
  db
    .selectFrom('reservations')
    .select('price_units')
    .where('state', '=', 'open')
    .where('payer', '=', payer)
    .where('escrow_service', 'is', null),
)
