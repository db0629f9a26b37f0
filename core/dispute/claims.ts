// Seals who was harmed and what each is owed, and holds the bond while the seller may appeal.
import { digestOf } from '../../spec/canonical.js'
import { usd } from '../../spec/market.js'
import { must } from '../../spec/result.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { recordCase } from '../../store/venue/cases.js'
import { account, type Leg } from '../../store/venue/ledger.js'
import { claimsOf, sealClaims } from '../../store/venue/liabilities.js'
import type { Scope } from '../venue/venue.js'
import { type Matter, openCase, penalize } from './governance.js'
import { distribute, type Distribution } from './payout.js'

export async function sealAndHold(scope: Scope, matter: Matter): Promise<void> {
  const { tx } = scope
  const { liability_key, purchase_cutoff_slot } = matter.head
  const { marketTerms } = matter.bundle
  const { claims, pool, fund, purchaseSnapshotDigest, allocationDigest } = await payoutOf(tx, matter)
  const snapshot = {
    cutoff_slot: purchase_cutoff_slot ?? 0,
    snapshot_digest: purchaseSnapshotDigest,
    allocation_digest: allocationDigest,
    total_spend_units: claims.reduce((sum, { spend }) => sum + spend, 0),
    buyer_pool_units: pool,
    community_fund_units: fund,
  }
  const window = { appealWindowSecs: marketTerms.body.appeal_window_secs, termsSha256: digestOf(marketTerms) }
  if ((await sealClaims(tx, liability_key, { snapshot, ...window })).write === 'existing_same') return
  const case_id = await openCase(scope, matter, { kind: 'sanction', state: 'enforced' })
  await recordCase(tx, { case_id, liability_key, kind: 'sanction', supersedes_case_id: null })
  await penalize(scope, matter, 'hold_bond', case_id)
}

/** The distribution by destination, and the transfers that pay each share to the account that paid. */
export async function payoutOf(
  tx: Transaction,
  { head, bundle }: Matter,
): Promise<Distribution & { legs: Leg[] }> {
  const purchases = await claimsOf(tx, {
    finding_id: head.finding_id,
    cutoff: head.purchase_cutoff_slot ?? 0,
  })
  const claims = purchases.map((paid) => ({
    purchaseKey: paid.purchase_key,
    destination: paid.payout_destination,
    spend: paid.price_units,
  }))
  const distribution = must(
    distribute(usd(head.penalty_units), claims, bundle.admission.body.community_fund_destination),
  )
  const payers = new Map(purchases.map(({ payout_destination, payer }) => [payout_destination, payer]))
  const owed = new Map<string, number>()
  for (const { destination, units } of distribution.entries) {
    const to = payers.get(destination) ?? account.communityFund
    owed.set(to, (owed.get(to) ?? 0) + units)
  }
  const from = account.collateral(head.finding_id)
  return { ...distribution, legs: [...owed].map(([to, units]) => ({ from, to, units })) }
}
