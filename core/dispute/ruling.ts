// Evaluates a challenge, and signs the outcome with the penalty that an upheld one calls for.
import { AuthorizationKind, type Challenge, EvidenceKind } from '../../spec/artifacts/challenge.js'
import { ChallengeOutcome, type PenaltyCalculation } from '../../spec/artifacts/outcome.js'
import { policyBlock } from '../../spec/artifacts/policy-block.js'
import { canonical, digestOf, hashParts } from '../../spec/canonical.js'
import { decode } from '../../spec/codec.js'
import { defectKey, liabilityKey } from '../../spec/ids.js'
import { MAX_RETRIES } from '../../spec/limits/venue.js'
import { CURRENCY, VENUE_ID } from '../../spec/market.js'
import type { Bundle } from '../../spec/proof.js'
import { abort, attempt, isRefused, must } from '../../spec/result.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { type ChallengeRow, exposureOf, type Ruling } from '../../store/venue/challenges.js'
import { account, balanceOf } from '../../store/venue/ledger.js'
import { type Head, type HeadOpening, unreversedHead } from '../../store/venue/liabilities.js'
import { bond_reservations, challenges, liabilities } from '../../store/venue/tables/index.js'
import { proofOf } from '../sale/catalogue.js'
import { LISTING_REQUIREMENT, vaultOf } from '../sale/offer.js'
import { seal } from '../signing/envelope.js'
import { Filings, Outcomes } from '../venue/documents.js'
import type { Scope } from '../venue/venue.js'
import { loadInputs } from './inputs.js'
import { evaluate, type Evaluation, evaluationOf, unreadable } from './evaluator/index.js'
import { penaltyOf } from './payout.js'

export interface Ruled extends Ruling {
  readonly outcome: ChallengeOutcome
}

export async function ruleOn(scope: Scope, challenge_id: string): Promise<Ruled> {
  const { tx, now, keys } = scope
  const row = await tx.get(challenges, { challenge_id })
  const { bundle } = await proofOf(scope, row.finding_id)
  const expires = (await tx.find(bond_reservations, { challenge_id }))?.expires ?? Infinity
  const filing = (await Filings.find(tx, challenge_id))?.body
  const { digests, ...evaluation } = await weigh(scope, row, bundle, filing, expires)

  const retryUntil = Math.min(row.created_at + bundle.marketTerms.body.filing_window_secs, expires)
  const mayRetry = evaluation.verdict === 'indeterminate' && row.retry_count < MAX_RETRIES && now < retryUntil
  const retry_deadline = mayRetry ? retryUntil : undefined
  const penalty_calculation = evaluation.verdict === 'upheld' ? await penaltyFor(tx, bundle) : undefined
  const { finding_id, listing_id, backing_allocation_id, profile_envelope_sha256, finding_artifact_sha256 } =
    bundle.admission.body
  const inputs = [canonical(filing?.evidence ?? null), canonical([row.evidence_class, digests])]
  const evidence_bundle_digest = hashParts('chio.finding.challenge-evidence-bundle.v1', ...inputs)
  const trigger = [
    row.envelope_sha256,
    profile_envelope_sha256,
    finding_artifact_sha256,
    evidence_bundle_digest,
  ]
  const body = {
    ...evaluation,
    finding_id,
    listing_id,
    backing_allocation_id,
    evidence_bundle_digest,
    retry_deadline,
    penalty_calculation,
    ...policyBlock('evaluator', keys.policy('challenge-evaluator')),
    challenge_envelope_sha256: row.envelope_sha256,
    verifier_profile_envelope_sha256: profile_envelope_sha256,
    authorization: must(decode(AuthorizationKind, row.authorization_branch)),
    evidence_kind: must(decode(EvidenceKind, row.evidence_class)),
    audit_epoch_envelope_sha256: row.challenger === null ? auditEpochIn(filing) : undefined,
    trigger_digest: hashParts(
      'chio.finding.challenge-trigger.v1',
      ...trigger,
      row.retry_count,
      retry_deadline ?? 'none',
    ),
    evaluated_at: now,
  }
  const outcome = seal(ChallengeOutcome, body, keys.signer('challenge-evaluator'))
  return {
    outcome,
    verdict: evaluation.verdict,
    round: row.retry_count,
    outcomeSha256: digestOf(outcome),
    challengeSha256: outcome.body.challenge_envelope_sha256,
    retryDeadline: retry_deadline,
    head: penalty_calculation && (await openingOf(tx, bundle, penalty_calculation)),
  }
}

/** A filing was admissible when it was made. If it cannot be weighed now, that is no fault of the challenger's. */
async function weigh(
  scope: Scope,
  row: ChallengeRow,
  bundle: Bundle,
  filing: Challenge['body'] | undefined,
  lockExpiry: number,
): Promise<Evaluation & { digests: string[] }> {
  if (!filing) return { ...unreadable(must(decode(EvidenceKind, row.evidence_class)), bundle), digests: [] }
  if (scope.now >= lockExpiry)
    return { ...evaluationOf('dispute_lock_expired', filing.evidence, bundle), digests: [] }
  const weighed = await attempt(async () => {
    const given = await loadInputs(scope, filing)
    return { ...must(evaluate(given)), digests: given.digests }
  })
  return isRefused(weighed)
    ? { ...evaluationOf('filing_not_established', filing.evidence, bundle), digests: [] }
    : weighed.right
}

const auditEpochIn = (filing: Challenge['body'] | undefined): string =>
  filing && 'venue_audit' in filing.authorization
    ? filing.authorization.venue_audit.audit_epoch_envelope_sha256
    : digestOf(null)

/** A challenge that joins a head repeats its calculation. */
async function penaltyFor(tx: Transaction, { finding, marketTerms }: Bundle): Promise<PenaltyCalculation> {
  const joined = await unreversedHead(tx, finding.finding_id)
  const repeated = joined && (await upheldOutcome(tx, joined)).body.penalty_calculation
  if (repeated) return repeated
  const exposure = {
    currency: CURRENCY,
    stake: marketTerms.body.backing_requirement.base_finding_stake.units,
    encumbrances: await exposureOf(tx, finding.finding_id),
    required: LISTING_REQUIREMENT.requiredAmount.units,
    live: await balanceOf(tx, account.collateral(finding.finding_id)),
  }
  return must(penaltyOf(exposure))
}

async function openingOf(
  tx: Transaction,
  { admission, marketTerms }: Bundle,
  penalty: PenaltyCalculation,
): Promise<HeadOpening> {
  const { finding_id, listing_id: listingId, backing_allocation_id: allocationId } = admission.body
  const generation = (await tx.all(liabilities, { finding_id })).length + 1
  const identity = {
    defectKey: defectKey(finding_id),
    venueId: VENUE_ID,
    listingId,
    allocationId,
    vault: vaultOf(finding_id),
  }
  return {
    liability_key: liabilityKey(identity, generation),
    generation,
    encumbered_units: penalty.open_per_sale_encumbrance_units,
    penalty_units: penalty.penalty_amount.units,
    claimWindowSecs: marketTerms.body.claim_window_secs,
  }
}

/** The outcome that opened a head. */
export async function upheldOutcome(
  tx: Transaction,
  { upheld_challenge_id, liability_key }: Head,
): Promise<ChallengeOutcome> {
  const challenge_id =
    upheld_challenge_id ?? abort('store_damaged', `the head ${liability_key} has no challenge`)
  return Outcomes.get(tx, (await tx.get(challenges, { challenge_id })).outcome_envelope_sha256 ?? '')
}
