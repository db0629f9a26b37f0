// Budget pools: one funded, signed allocation that several buyers draw on. Its account is what bounds them.
import { isLive } from '../../spec/artifacts/common.js'
import { PoolAllocation } from '../../spec/artifacts/purchase.js'
import { digestOf } from '../../spec/canonical.js'
import { MAX_CHORE_ROWS } from '../../spec/limits/venue.js'
import { CURRENCY, VENUE_ID } from '../../spec/market.js'
import { ensure } from '../../spec/result.js'
import { query } from '../../store/venue/format.js'
import { account, spend, spendable } from '../../store/venue/ledger.js'
import { pools } from '../../store/venue/tables/index.js'
import { activePrincipal, type Principal } from '../operator/principals.js'
import { seal } from '../signing/envelope.js'
import { PoolAllocations } from '../venue/documents.js'
import type { Scope } from '../venue/venue.js'

export interface PoolTerms {
  readonly id: string
  /** Whose money it is, and who gets back what is left. */
  readonly funder: string
  readonly units: number
  readonly buyers: readonly string[]
  readonly lifetimeSecs: number
}

export async function createPool(
  scope: Scope,
  { id, funder, units, buyers, lifetimeSecs }: PoolTerms,
): Promise<PoolAllocation> {
  const { tx, now, keys } = scope
  await activePrincipal(tx, funder)
  const purchasers = []
  for (const buyer of new Set(buyers))
    purchasers.push({ id: buyer, key: (await activePrincipal(tx, buyer, 'buyer')).public_key })
  const pool_sha256 = digestOf({ id, funder, units, purchasers })
  const earlier = await PoolAllocations.find(tx, id)
  if (earlier) {
    ensure(earlier.body.pool_sha256 === pool_sha256, 'conflict', `the pool ${id} exists, on other terms`)
    return earlier
  }
  const expires_at = now + lifetimeSecs
  await tx.insert(pools, { pool_id: id, funder, units, expires_at })
  await spend(tx, { subject: id, kind: 'budget', from: funder, to: account.budget(id), units })
  const body = {
    ledger_domain: VENUE_ID,
    pool_id: id,
    pool_sha256,
    purpose: 'cognition_market_finding_purchase_v1' as const,
    purchasers,
    currency: CURRENCY,
    amount_units: units,
    nonce: scope.nonce(),
    authority: keys.policy('purchase').key,
    issued_at: now,
    expires_at,
  }
  const allocation = seal(PoolAllocation, body, keys.signer('purchase'))
  await PoolAllocations.put(tx, id, allocation)
  return allocation
}

export async function poolAccount({ tx, now }: Scope, poolId: string, buyer: Principal): Promise<string> {
  const allocation = (await PoolAllocations.find(tx, poolId))?.body
  const isMember = allocation?.purchasers.some(({ key }) => key === buyer.public_key)
  ensure(allocation && isMember, 'pool_unavailable', `no pool ${poolId} names ${buyer.principal_id}`)
  ensure(
    isLive(allocation, now),
    'pool_unavailable',
    `the pool ${poolId} expired at ${allocation.expires_at}`,
  )
  return account.budget(poolId)
}

/** Returns what an expired pool holds. A later refund or payout to it comes back the same way. */
export async function sweepPool({ tx, now }: Scope, pool_id: string): Promise<void> {
  const { funder } = await tx.get(pools, { pool_id })
  const from = account.budget(pool_id)
  const units = await spendable(tx, from)
  if (units > 0)
    await spend(tx, { subject: `${pool_id}:${now}`, kind: 'budget_return', from, to: funder, units })
}

/** It reads every pool, since a refund can reach one at any time after it expires. Only the operator makes them. */
export const expiredPools = query((db, { now }: { now: number }) =>
  db
    .selectFrom('pools')
    .select('pool_id as id')
    .where('expires_at', '<=', now)
    .where((pool) =>
      pool(
        pool
          .selectFrom('accounts')
          .select('units')
          .where('account', '=', pool(pool.val(account.budget('')), '||', pool.ref('pool_id'))),
        '>',
        0,
      ),
    )
    .limit(MAX_CHORE_ROWS),
)
