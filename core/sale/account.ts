// What a principal has at the venue.
import { usd } from '../../spec/market.js'
import type { Account } from '../../spec/messages/catalogue.js'
import { account, balanceOf, spendable } from '../../store/venue/ledger.js'
import { salesOf } from '../../store/venue/listings.js'
import { admissions, findings, pools, reservations } from '../../store/venue/tables/index.js'
import { disputeOf } from '../dispute/progress.js'
import type { Principal } from '../operator/principals.js'
import { PoolAllocations } from '../venue/documents.js'
import type { Scope } from '../venue/venue.js'
import { saleOf } from './catalogue.js'

export async function accountOf(scope: Scope, { principal_id: id, role }: Principal): Promise<Account> {
  const { tx } = scope
  const oldestFirst = <Row extends { created_at: number }>(rows: Row[]): Row[] =>
    rows.sort((a, b) => a.created_at - b.created_at)
  const held: Account = {
    principalId: id,
    role,
    balance: usd(await balanceOf(tx, id)),
    spendable: usd(await spendable(tx, id)),
    listings: [],
    purchases: [],
    disputes: [],
    pools: [],
  }
  for (const listing of oldestFirst(await tx.all(admissions, { seller: id }))) {
    const { finding_id } = listing
    held.listings.push({
      findingId: finding_id,
      topic: (await tx.get(findings, { finding_id })).topic,
      sale: await saleOf(scope, listing),
      price: usd(listing.price_units),
      sold: (await salesOf(tx, listing)).paid,
      collateral: usd(await balanceOf(tx, account.collateral(finding_id))),
    })
  }
  for (const { finding_id, request_id, state, price_units, closed_at } of oldestFirst(
    await tx.all(reservations, { buyer: id }),
  )) {
    const { filing_window_secs } = await tx.get(admissions, { finding_id })
    const filingDeadline = closed_at && closed_at + filing_window_secs
    held.purchases.push({
      findingId: finding_id,
      requestId: request_id,
      state,
      price: usd(price_units),
      filingDeadline,
    })
  }
  for (const findingId of new Set([...held.listings, ...held.purchases].map((each) => each.findingId))) {
    const dispute = await disputeOf(tx, findingId)
    if (dispute.challenges.length > 0) held.disputes.push(dispute)
  }
  for (const { pool_id, funder } of await tx.all(pools)) {
    const allocation = await PoolAllocations.get(tx, pool_id)
    if (funder === id || allocation.body.purchasers.some((purchaser) => purchaser.id === id))
      held.pools.push({ allocation, remaining: usd(await spendable(tx, account.budget(pool_id))) })
  }
  return held
}
