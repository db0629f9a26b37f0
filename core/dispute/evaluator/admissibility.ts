// What a filing must satisfy before any evidence is weighed. Whoever files can check the first two alone.
import { type Challenge, type EvidenceKind, evidenceKindOf } from '../../../spec/artifacts/challenge.js'
import type { Finding } from '../../../spec/artifacts/finding.js'
import { digestOf } from '../../../spec/canonical.js'
import { ensure } from '../../../spec/result.js'

/** An audit has no purchase, and the format still asks for the digest of one. */
export const NO_PURCHASE = '0'.repeat(64)

const COMPATIBLE: Record<EvidenceKind, (finding: Finding) => boolean> = {
  digest_mismatch: () => true,
  evidence_invalid: (finding) => finding.evidence_class !== 'asserted',
  replay_contradiction: (finding) =>
    finding.guarantee_class === 'deterministic_replay' && finding.evidence_class === 'verified',
}

export function checkCompatible(kind: EvidenceKind, finding: Finding): void {
  const classes = `guarantee class ${finding.guarantee_class} and evidence class ${finding.evidence_class}`
  ensure(COMPATIBLE[kind](finding), 'class_incompatible', `${kind} cannot apply to a finding of ${classes}`)
}

/** The digest of the terminal that the evidence binds. */
export function terminalDigestIn({ evidence }: Challenge['body']): string {
  if ('digest_mismatch' in evidence) return evidence.digest_mismatch.failed_delivery_envelope_sha256
  return ('evidence_invalid' in evidence ? evidence.evidence_invalid : evidence.replay_contradiction)
    .purchase_record_envelope_sha256
}

export function checkFiling(challenge: Challenge['body'], finding: Finding): void {
  const { authorization, evidence } = challenge
  const kind = evidenceKindOf(evidence)
  const isOfFinding =
    challenge.finding_id === finding.finding_id && challenge.finding_artifact_sha256 === digestOf(finding)
  ensure(isOfFinding, 'id_mismatch', 'the challenge does not bind this finding')
  checkCompatible(kind, finding)
  if ('venue_audit' in authorization)
    return ensure(kind !== 'digest_mismatch', 'inadmissible', 'an audit has no failed delivery to stand on')

  const { standing } = authorization.buyer_submission
  const [branch, digest] =
    'failed_delivery' in standing
      ? ['failed_delivery', standing.failed_delivery.failed_delivery_envelope_sha256]
      : ['finalized_purchase', standing.finalized_purchase.purchase_record_envelope_sha256]
  const pairs = (branch === 'failed_delivery') === (kind === 'digest_mismatch')
  ensure(pairs, 'inadmissible', `${branch} standing does not pair with ${kind}`)
  ensure(
    digest === terminalDigestIn(challenge),
    'inadmissible',
    'the standing and the evidence name different terminals',
  )
  ensure(
    challenge.affected_deliveries.length > 0,
    'inadmissible',
    'a buyer names at least one affected delivery',
  )
}
