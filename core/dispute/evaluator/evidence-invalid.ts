// Was the finding's own evidence invalid when it was published? The first row that matches decides.
import { KeyRevocation } from '../../../spec/artifacts/authority.js'
import type { EvidenceInvalid } from '../../../spec/artifacts/challenge.js'
import { isValidAt } from '../../../spec/artifacts/common.js'
import type { Receipt } from '../../../spec/artifacts/receipt.js'
import { ensure, isRefused } from '../../../spec/result.js'
import { verify, verifyReceipt } from '../../signing/envelope.js'
import { signerIn } from '../../verify/receipts.js'
import type { Inputs, Reason } from './reasons.js'
import { isLogged, resolve } from './references.js'

export function judgeEvidence(given: Inputs, evidence: EvidenceInvalid): Reason {
  const { finding } = given.bundle
  const { challenged_evidence_receipt_refs: refs, challenged_checkpoint_ref: checkpoint } = evidence
  const areItsOwn = refs.every(({ receipt_id }) => finding.evidence_receipt_ids.includes(receipt_id))
  ensure(areItsOwn, 'inadmissible', "a challenged receipt is not among the finding's evidence")
  ensure(
    checkpoint.checkpoint_ref === finding.evidence_checkpoint_ref,
    'inadmissible',
    "the checkpoint is not the finding's",
  )

  const logged = refs.flatMap((ref) => resolve(given, ref) ?? [])
  const receipts = logged.map(({ receipt }) => receipt)
  if (logged.length < refs.length || receipts.some((receipt) => faultOf(receipt) === 'id_mismatch'))
    return 'evidence_receipt_not_established'
  // A bad receipt counts against the seller only once a signed checkpoint shows that it is the published one.
  if (!logged.every((each) => isLogged(given, each, checkpoint)))
    return receipts.some(faultOf) ? 'evidence_receipt_not_established' : 'evidence_checkpoint_not_established'
  const first = (judge: (given: Inputs, receipt: Receipt) => Reason | undefined): Reason | undefined =>
    receipts.map((receipt) => judge(given, receipt)).find(Boolean)
  return first(invalidity) ?? first(doubt) ?? 'challenged_evidence_valid'
}

function faultOf(receipt: Receipt): string | undefined {
  const verified = verifyReceipt(receipt)
  return isRefused(verified) ? verified.left.code : undefined
}

function invalidity(given: Inputs, receipt: Receipt): Reason | undefined {
  const { issued_at } = given.bundle.finding
  const fault = faultOf(receipt)
  if (fault === 'bad_signature') return 'evidence_signature_invalid'
  if (fault || receipt.timestamp > issued_at) return 'evidence_semantic_cross_binding_failure'
  const revokedFrom = revocationOf(given, receipt.kernel_key)
  const wasRevoked = typeof revokedFrom === 'number' && revokedFrom <= issued_at
  // The loss of the venue's own production key is the venue's fault, and no evidence against a seller.
  return wasRevoked && !given.trust.find('production', receipt.kernel_key)
    ? 'evidence_key_revoked_at_publication'
    : undefined
}

function doubt(given: Inputs, receipt: Receipt): Reason | undefined {
  const { bundle, trust, now } = given
  const producer = signerIn(bundle.verifierProfile.body, 'production')
  if (receipt.kernel_key !== producer.key || !isValidAt(producer, receipt.timestamp))
    return 'evidence_authority_not_established'
  const revokedFrom = revocationOf(given, producer.key)
  if (typeof revokedFrom === 'number')
    return revokedFrom > bundle.finding.issued_at
      ? 'evidence_key_revoked_after_publication'
      : 'evidence_authority_not_established'
  const isShownLive = revokedFrom === 'none' && trust.wasLive(producer, bundle.finding.issued_at, now)
  return isShownLive ? undefined : 'evidence_key_revocation_not_established'
}

/** A revocation is authentic when governance signed it and a fresh reading agrees. One that is not cancels the rest. */
function revocationOf({ revocations, trust, now }: Inputs, key: string): number | 'none' | 'inauthentic' {
  const offered = revocations.filter(({ body }) => body.key === key)
  const isAuthentic = (revocation: KeyRevocation): boolean =>
    !!trust.find('governance-root', revocation.signerKey) &&
    !isRefused(verify(KeyRevocation, revocation)) &&
    trust.revokedFrom(key, now) === revocation.body.revoked_from
  return offered.every(isAuthentic) ? (offered[0]?.body.revoked_from ?? 'none') : 'inauthentic'
}
