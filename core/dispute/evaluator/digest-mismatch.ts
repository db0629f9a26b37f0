// Did the seller deliver something other than what the finding commits to? The first row that matches decides.
import type { DigestMismatch } from '../../../spec/artifacts/challenge.js'
import type { FailedDelivery } from '../../../spec/artifacts/purchase.js'
import { DeliveryContract, FindingDelivery } from '../../../spec/artifacts/receipt.js'
import { firstDifference } from '../../../spec/canonical.js'
import { ensure } from '../../../spec/result.js'
import type { Inputs, Reason } from './reasons.js'
import { isAuthentic, isLogged, isSignedAs, resolve } from './references.js'

export function judgeDenial(
  given: Inputs,
  evidence: DigestMismatch,
  { body: terminal }: FailedDelivery,
): Reason {
  const { deny_receipt_ref: receiptRef, deny_checkpoint_ref: checkpointRef } = evidence
  const named = {
    deny_receipt_id: receiptRef.receipt_id,
    deny_receipt_sha256: receiptRef.receipt_sha256,
    deny_checkpoint_ref: checkpointRef.checkpoint_ref,
    deny_checkpoint_sha256: checkpointRef.checkpoint_sha256,
  }
  ensure(
    !firstDifference(named, terminal),
    'inadmissible',
    "the evidence does not name the terminal's denial",
  )

  const logged = resolve(given, receiptRef)
  if (!logged || !isAuthentic(logged)) return 'delivery_evidence_not_established'
  if (!isSignedAs(given, 'delivery', logged)) return 'delivery_authority_not_established'
  if (!isLogged(given, logged, checkpointRef)) return 'delivery_checkpoint_not_established'
  const { delivery_contract: contract, finding_delivery: delivery } = logged.receipt.metadata ?? {}
  if (logged.receipt.decision.verdict !== 'deny' || !DeliveryContract.is(contract))
    return 'delivery_evidence_not_established'
  if (delivery === undefined) return 'denial_not_seller_origin'

  const { finding_id, listing_id, reservation_id, purchase_intent_id } = terminal
  const { accepted_bid_envelope_sha256, authoritative_payment_operation_id } = terminal
  const sale = { finding_id, listing_id, reservation_id, purchase_intent_id }
  const bound = {
    ...sale,
    accepted_bid_envelope_sha256,
    authoritative_payment_operation_id,
    digest_check: contract.result,
  }
  if (!FindingDelivery.is(delivery) || firstDifference(bound, delivery))
    return 'delivery_evidence_not_established'
  const expectedPayload = contract.expected_digest === given.bundle.finding.payload_sha256
  if (contract.result === 'mismatched')
    return expectedPayload ? 'seller_origin_digest_mismatch' : 'denial_output_policy_expectation'
  if (!expectedPayload) return 'delivery_evidence_not_established'
  return delivery.media_type_check === 'mismatched'
    ? 'denial_media_type_mismatch'
    : 'delivered_output_matches_commitment'
}
