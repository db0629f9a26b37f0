// Makes a slash final: signs the enforcement, fences every effect and stops the finding, in one transaction.
import { Enforcement } from '../../spec/artifacts/enforcement.js'
import { policyBlock } from '../../spec/artifacts/policy-block.js'
import { canonical, digestOf, hashParts } from '../../spec/canonical.js'
import { FEED_ID, usd, VENUE_ID } from '../../spec/market.js'
import { ensure } from '../../spec/result.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { effectFor, fence, type Intent, KINDS } from '../../store/venue/effects.js'
import { account, balanceOf } from '../../store/venue/ledger.js'
import { beginFinalizing } from '../../store/venue/liabilities.js'
import { recordRetraction } from '../../store/venue/retractions.js'
import { anchors, bond_reservations, claim_snapshots, retractions } from '../../store/venue/tables/index.js'
import { fenceInstruction } from '../rail/effects.js'
import { leafOf, treeOf } from '../receipts/merkle.js'
import { sealBondSnapshot, vaultOf } from '../sale/offer.js'
import { seal } from '../signing/envelope.js'
import { BondSnapshots, Enforcements } from '../venue/documents.js'
import type { Scope } from '../venue/venue.js'
import { payoutOf } from './claims.js'
import { type Matter, penalize } from './governance.js'

export async function finalize(scope: Scope, matter: Matter, sanctionCaseId: string): Promise<void> {
  const { tx, now, keys } = scope
  const { head, outcome, bundle, outcomeLive } = matter
  const { liability_key, finding_id } = head
  const payout = await payoutOf(tx, matter)
  const sealed = await tx.get(claim_snapshots, { liability_key })
  ensure(
    payout.allocationDigest === sealed.allocation_digest,
    'store_damaged',
    'the claims are not those that were sealed',
  )
  const slash = await penalize(scope, matter, 'slash_bond', sanctionCaseId)
  const snapshot = sealBondSnapshot(
    scope,
    bundle.bondBacking,
    await balanceOf(tx, account.collateral(finding_id)),
  )
  const { impairment, root, retraction, retractionId } = requiredIntents(
    matter,
    sealed.allocation_digest,
    digestOf(slash),
  )
  const records = await recordIntents(tx, matter)

  const order = {
    liability_key,
    finding_id,
    listing_id: outcome.body.listing_id,
    outcome_id: outcome.body.outcome_id,
    outcome_envelope_sha256: digestOf(outcome),
    penalty_envelope_sha256: digestOf(slash),
    bond_snapshot_envelope_sha256: digestOf(snapshot),
    purchase_snapshot_digest: sealed.snapshot_digest,
    deterministic_allocation_digest: sealed.allocation_digest,
    seller_allocation_id: outcome.body.backing_allocation_id,
    vault: vaultOf(finding_id),
    amount: usd(head.penalty_units),
    destinations: payout.entries.map(({ destination, units }) => ({ destination, amount: usd(units) })),
    effect_intents: [impairment, root, retraction, ...records].map(({ key, purpose }) => ({
      kind: KINDS[purpose],
      intent_id: key,
    })),
    ...policyBlock('finalization', keys.policy('venue-finalization')),
    ...policyBlock('penalty', keys.policy('market-penalty')),
    finalized_at: now,
  }
  const enforcement = seal(Enforcement, order, keys.signer('venue-finalization'))
  const enforcementSha256 = digestOf(enforcement)
  await Enforcements.put(tx, liability_key, enforcement)
  await BondSnapshots.put(tx, liability_key, snapshot)

  const anchor = {
    merkle_root: treeOf([outcome, slash, enforcement].map(leafOf)).root,
    evidence_hash: `0x${enforcementSha256}`,
  }
  const memo = canonical({ ...anchor, signature: keys.signer('anchor-publisher').sign(canonical(anchor)) })
  await fenceInstruction(tx, root, { legs: [], memo })
  await tx.record(anchors, { intent_key: root.key, ...anchor, bound_at: now })
  await fenceInstruction(tx, impairment, { legs: payout.legs })
  for (const intent of [retraction, ...records]) await fence(tx, intent)
  await beginFinalizing(tx, liability_key, { sanctionCaseId, outcomeLive, enforcementSha256 })
  // An earlier voluntary retraction serves as the outbox item.
  if (!(await tx.find(retractions, { finding_id })))
    await recordRetraction(tx, {
      finding_id,
      source: 'enforcement',
      intent_id: retractionId,
      intent_sha256: retraction.digest,
    })
}

const domain = (name: string): string => `chio.finding.effect.${name}.v1`

function requiredIntents({ head, outcome }: Matter, allocationDigest: string, slashSha256: string) {
  const { liability_key: subject, finding_id } = head
  const { outcome_id } = outcome.body
  const { chain_id, vault_contract, vault_id } = vaultOf(finding_id)
  const retractionId = hashParts('chio.finding.retraction-intent.v1', subject, outcome_id)
  const intent = <Purpose extends Intent['purpose']>(purpose: Purpose, key: string, digest: string) => ({
    subject,
    purpose,
    key,
    digest,
  })
  return {
    retractionId,
    impairment: intent(
      'impairment',
      hashParts(domain('seller-impair'), chain_id, vault_contract, subject, allocationDigest),
      hashParts(domain('seller-impair'), chain_id, vault_contract, vault_id, allocationDigest),
    ),
    root: intent(
      'root',
      hashParts(
        domain('root-intent'),
        VENUE_ID,
        'chio.finding.enforcement-root.v1',
        subject,
        outcome_id,
        allocationDigest,
      ),
      hashParts(hashParts(domain('root-intent'), subject, slashSha256)),
    ),
    retraction: intent(
      'retraction',
      hashParts(domain('retraction'), finding_id, FEED_ID, retractionId),
      hashParts(retractionId),
    ),
  }
}

/** A buyer's challenge adds two records: that its fee was collected, and that its bond came back. */
async function recordIntents(tx: Transaction, { head }: Matter): Promise<Intent[]> {
  const subject = head.liability_key
  const challenge_id = head.upheld_challenge_id ?? ''
  const terms = await tx.find(bond_reservations, { challenge_id })
  const fee = await effectFor(tx, challenge_id, 'fee')
  if (!terms || !fee) return []
  return [
    {
      subject,
      purpose: 'fee_record',
      key: hashParts(domain('fee'), subject, fee.intent_key),
      digest: hashParts(domain('fee'), 'collected', fee.intent_key, fee.intent_digest),
    },
    {
      subject,
      purpose: 'bond_record',
      key: hashParts(domain('challenge-bond'), challenge_id, terms.lock_id),
      digest: hashParts(hashParts(domain('challenge-bond'), 'returned', terms.units, terms.owner)),
    },
  ]
}
