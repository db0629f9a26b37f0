// The evaluator's signed answer to a challenge.
import { canonical, hashParts } from '../canonical.js'
import { closed, keyOf, literal, oneOf, type TypeOf, where } from '../codec.js'
import { Hash, Positive, PositiveMoney, Text, Whole } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { AuthorizationKind, EvidenceKind } from './challenge.js'
import { Predicate, setOf } from './common.js'
import { policyMembers } from './policy-block.js'

export const Verdict = literal('upheld', 'rejected', 'indeterminate')
export type Verdict = TypeOf<typeof Verdict>

const INVALIDITY_VERDICTS = {
  signature_invalid: 'upheld',
  checkpoint_contradiction: 'upheld',
  semantic_cross_binding_failure: 'upheld',
  key_revoked_at_publication: 'upheld',
  no_affirmative_invalidity: 'rejected',
  inputs_unavailable: 'indeterminate',
} as const

const REPLAY_VERDICTS = {
  confirmed_contradiction: 'upheld',
  consistent: 'rejected',
  indeterminate: 'indeterminate',
} as const

export const OutcomeFacet = oneOf(
  closed({
    digest_mismatch: closed({
      committed_payload_sha256: Hash,
      delivered_output_sha256: Hash,
      transform_profile: literal('identity'),
      realized_spend_units: literal(0),
    }),
  }),
  closed({
    evidence_invalid: closed({
      challenged_receipt_ids: setOf(Text, 1, 64),
      invalidity: keyOf(INVALIDITY_VERDICTS),
    }),
  }),
  closed({
    replay_contradiction: closed({
      replay_run_id: Text,
      recipe_sha256: Hash,
      predicate: Predicate,
      observation_digests: setOf(Hash, 1, 16),
      predicate_result: keyOf(REPLAY_VERDICTS),
    }),
  }),
)
export type OutcomeFacet = TypeOf<typeof OutcomeFacet>

function supports(facet: OutcomeFacet, verdict: Verdict): boolean {
  if ('evidence_invalid' in facet) return INVALIDITY_VERDICTS[facet.evidence_invalid.invalidity] === verdict
  if ('replay_contradiction' in facet)
    return REPLAY_VERDICTS[facet.replay_contradiction.predicate_result] === verdict
  const differs =
    facet.digest_mismatch.committed_payload_sha256 !== facet.digest_mismatch.delivered_output_sha256
  return verdict === 'rejected' || differs === (verdict === 'upheld')
}

export const PenaltyCalculation = where(
  closed({
    base_finding_stake_units: Whole,
    open_per_sale_encumbrance_units: Whole,
    computed_exposure_units: Whole,
    listing_required_amount_units: Whole,
    live_allocated_collateral_units: Whole,
    penalty_amount: PositiveMoney,
  }),
  {
    'an exposure of stake plus encumbrances': (sums) =>
      sums.computed_exposure_units === sums.base_finding_stake_units + sums.open_per_sale_encumbrance_units,
    'an exposure within the listing requirement': (sums) =>
      sums.computed_exposure_units <= sums.listing_required_amount_units,
    'a penalty of the exposure, capped by live collateral': (sums) =>
      sums.penalty_amount.units ===
      Math.min(sums.computed_exposure_units, sums.live_allocated_collateral_units),
  },
)
export type PenaltyCalculation = TypeOf<typeof PenaltyCalculation>

export const ChallengeOutcome = artifact({
  schema: 'chio.finding.challenge-outcome.v1',
  id: 'outcome_id',
  members: {
    challenge_envelope_sha256: Hash,
    finding_id: Hash,
    listing_id: Text,
    backing_allocation_id: Hash,
    verifier_profile_envelope_sha256: Hash,
    authorization: AuthorizationKind,
    evidence_kind: EvidenceKind,
    verdict: Verdict,
    reason: Text,
    facet: OutcomeFacet,
    evidence_bundle_digest: Hash,
    trigger_digest: Hash,
    ...policyMembers('evaluator'),
    evaluated_at: Positive,
  },
  optional: {
    audit_epoch_envelope_sha256: Hash,
    retry_deadline: Positive,
    penalty_calculation: PenaltyCalculation,
  },
  derive: (blank) => hashParts('chio.finding.challenge-outcome.v1', canonical(blank)),
  rules: {
    'an audit epoch exactly on a venue audit': (body) =>
      (body.authorization === 'venue_audit') === !!body.audit_epoch_envelope_sha256,
    'a facet of the evidence kind': (body) => body.evidence_kind in body.facet,
    'a facet that supports the verdict': (body) => supports(body.facet, body.verdict),
    'a retry deadline only when indeterminate, and after the evaluation': (body) =>
      !body.retry_deadline || (body.verdict === 'indeterminate' && body.retry_deadline > body.evaluated_at),
    'a penalty calculation exactly when upheld': (body) =>
      (body.verdict === 'upheld') === !!body.penalty_calculation,
    "evaluated_at inside the evaluator key's validity": (body) =>
      body.evaluator_valid_from <= body.evaluated_at && body.evaluated_at < body.evaluator_valid_until,
  },
  signer: (body) => body.evaluator_key,
})
export type ChallengeOutcome = Envelope<BodyOf<typeof ChallengeOutcome>>
