// The one evaluator. It is pure: a refusal means that the filing is inadmissible, and gets no verdict.
import type {
  BuyerSubmission,
  ChallengeEvidence,
  EvidenceDocument,
  EvidenceKind,
} from '../../../spec/artifacts/challenge.js'
import type { OutcomeFacet, Verdict } from '../../../spec/artifacts/outcome.js'
import { DeliveryContract } from '../../../spec/artifacts/receipt.js'
import { digestOf, firstDifference, sha256 } from '../../../spec/canonical.js'
import type { Bundle } from '../../../spec/proof.js'
import {
  abort,
  decide,
  type Demand,
  demanding,
  ensure,
  isRefused,
  type Result,
} from '../../../spec/result.js'
import { checkTerminal, isRecord } from '../../verify/purchase.js'
import { checkFiling, terminalDigestIn } from './admissibility.js'
import { judgeDenial } from './digest-mismatch.js'
import { judgeEvidence } from './evidence-invalid.js'
import { type Inputs, type Reason, VERDICTS } from './reasons.js'
import { isAuthentic, isSignedAs, resolve } from './references.js'
import { judgeReplay, observationIn } from './replay-contradiction.js'

export interface Evaluation {
  readonly verdict: Verdict
  readonly reason: Reason
  readonly facet: OutcomeFacet
}

export const evaluate = (given: Inputs): Result<Evaluation> =>
  decide(() => {
    const { challenge, bundle, now } = given
    const { authorization } = challenge
    ensure(
      challenge.filed_at <= now,
      'inadmissible',
      `the filing is dated ${challenge.filed_at - now} s ahead`,
    )
    checkFiling(challenge, bundle.finding)
    const unbound = firstDifference(listingIn(bundle), challenge)
    ensure(!unbound, 'filing_mismatch', `the challenge's ${unbound} is not the admission's`)
    if ('buyer_submission' in authorization) checkStanding(given, authorization.buyer_submission)
    return evaluationOf(judge(given), challenge.evidence, bundle, deliveredIn(given))
  })

export const listingIn = ({ admission }: Bundle): EvidenceDocument['listing'] => ({
  listing_id: admission.body.listing_id,
  terms_envelope_sha256: admission.body.terms_envelope_sha256,
  profile_envelope_sha256: admission.body.profile_envelope_sha256,
  venue_admission_envelope_sha256: digestOf(admission),
  backing_envelope_sha256: admission.body.backing_envelope_sha256,
})

function checkStanding(given: Inputs, { challenger, standing: claimed }: BuyerSubmission): void {
  const { standing, bundle, trust, now } = given
  const demand: Demand = demanding('inadmissible')
  demand(
    standing && digestOf(standing) === terminalDigestIn(given.challenge),
    'the standing is not one that the venue signed',
  )
  const checked = decide(() => checkTerminal(bundle, standing))
  if (isRefused(checked)) abort('inadmissible', checked.left.cause)
  const { purchase_authority, failed_delivery_authority } = bundle.admission.body
  const [id, authority] = isRecord(standing)
    ? [standing.body.purchase_key, purchase_authority]
    : [standing.body.failed_delivery_id, failed_delivery_authority]
  const named =
    'failed_delivery' in claimed
      ? claimed.failed_delivery.failed_delivery_id
      : claimed.finalized_purchase.purchase_key
  demand(standing.body.buyer === challenger && id === named, "the standing is not the challenger's")
  demand(trust.wasLive(authority, standing.body.recorded_at, now), "the standing's authority was not live")
  if (!isRecord(standing)) return
  const paid = given.receipts.find(({ receipt }) => receipt.id === standing.body.delivery_receipt_id)
  const isDelivered = paid && isAuthentic(paid) && isSignedAs(given, 'delivery', paid)
  demand(
    isDelivered && paid.receipt.content_hash === bundle.finding.payload_sha256,
    'the purchase has no proved delivery',
  )
}

function judge(given: Inputs): Reason {
  const { standing, challenge } = given
  const { evidence } = challenge
  if ('replay_contradiction' in evidence) return judgeReplay(given, evidence.replay_contradiction)
  if ('evidence_invalid' in evidence) return judgeEvidence(given, evidence.evidence_invalid)
  ensure(standing && !isRecord(standing), 'inadmissible', 'a digest mismatch stands on a failed delivery')
  return judgeDenial(given, evidence.digest_mismatch, standing)
}

function deliveredIn(given: Inputs): string | undefined {
  const { evidence } = given.challenge
  const denial =
    'digest_mismatch' in evidence ? resolve(given, evidence.digest_mismatch.deny_receipt_ref) : undefined
  const contract = denial?.receipt.metadata?.delivery_contract
  return DeliveryContract.is(contract) ? contract.observed_digest : undefined
}

const INVALIDITIES = {
  evidence_signature_invalid: 'signature_invalid',
  evidence_semantic_cross_binding_failure: 'semantic_cross_binding_failure',
  evidence_key_revoked_at_publication: 'key_revoked_at_publication',
  challenged_evidence_valid: 'no_affirmative_invalidity',
} as const

const PREDICATE_RESULTS = {
  upheld: 'confirmed_contradiction',
  rejected: 'consistent',
  indeterminate: 'indeterminate',
} as const

/** A reason with its verdict, and the facet that says it in the terms of the evidence class. */
export function evaluationOf(
  reason: Reason,
  evidence: ChallengeEvidence,
  { finding }: Bundle,
  delivered?: string,
): Evaluation {
  const verdict = VERDICTS[reason]
  if ('digest_mismatch' in evidence) {
    const committed = finding.payload_sha256
    const digests = {
      committed_payload_sha256: committed,
      delivered_output_sha256: (verdict !== 'indeterminate' && delivered) || committed,
    }
    return {
      verdict,
      reason,
      facet: { digest_mismatch: { ...digests, transform_profile: 'identity', realized_spend_units: 0 } },
    }
  }
  if ('evidence_invalid' in evidence) {
    const challenged_receipt_ids = evidence.evidence_invalid.challenged_evidence_receipt_refs.map(
      (ref) => ref.receipt_id,
    )
    const invalidity =
      Object.entries(INVALIDITIES).find(([name]) => name === reason)?.[1] ?? 'inputs_unavailable'
    return { verdict, reason, facet: { evidence_invalid: { challenged_receipt_ids, invalidity } } }
  }
  const { reproduction, recipe_preimage } = evidence.replay_contradiction
  const replay_contradiction = {
    replay_run_id: reproduction.map(observationIn)[0]?.replay_run_id ?? '',
    recipe_sha256: sha256(recipe_preimage),
    predicate: 'baseline_fails_candidate_passes_v1' as const,
    observation_digests: [...new Set(reproduction.map((run) => sha256(run.observation_bytes)))],
    predicate_result: PREDICATE_RESULTS[verdict],
  }
  return { verdict, reason, facet: { replay_contradiction } }
}

/** For a filing whose signed bytes are lost. The format needs a facet, so it names the finding alone. */
export function unreadable(kind: EvidenceKind, { finding }: Bundle): Evaluation {
  const { finding_id: id, payload_sha256: digest } = finding
  const digests = { committed_payload_sha256: digest, delivered_output_sha256: digest }
  const run = {
    replay_run_id: id,
    recipe_sha256: finding.replay_recipe_sha256 ?? id,
    observation_digests: [id],
  }
  const facets: Record<EvidenceKind, OutcomeFacet> = {
    digest_mismatch: {
      digest_mismatch: { ...digests, transform_profile: 'identity', realized_spend_units: 0 },
    },
    evidence_invalid: {
      evidence_invalid: { challenged_receipt_ids: [id], invalidity: 'inputs_unavailable' },
    },
    replay_contradiction: {
      replay_contradiction: {
        ...run,
        predicate: 'baseline_fails_candidate_passes_v1',
        predicate_result: 'indeterminate',
      },
    },
  }
  return { verdict: 'indeterminate', reason: 'filing_not_established', facet: facets[kind] }
}
