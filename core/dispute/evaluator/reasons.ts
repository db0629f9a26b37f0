// Every reason that an outcome can give. The reason fixes the verdict.
import type { KeyRevocation } from '../../../spec/artifacts/authority.js'
import type { Challenge } from '../../../spec/artifacts/challenge.js'
import type { Verdict } from '../../../spec/artifacts/outcome.js'
import type { Terminal } from '../../../spec/messages/purchase.js'
import type { Bundle, LoggedReceipt } from '../../../spec/proof.js'
import type { Trust } from '../../verify/trust.js'

export const VERDICTS = {
  delivery_evidence_not_established: 'indeterminate',
  delivery_authority_not_established: 'indeterminate',
  delivery_checkpoint_not_established: 'indeterminate',
  denial_not_seller_origin: 'rejected',
  denial_media_type_mismatch: 'rejected',
  delivered_output_matches_commitment: 'rejected',
  denial_output_policy_expectation: 'rejected',
  seller_origin_digest_mismatch: 'upheld',

  evidence_receipt_not_established: 'indeterminate',
  evidence_checkpoint_not_established: 'indeterminate',
  evidence_signature_invalid: 'upheld',
  evidence_semantic_cross_binding_failure: 'upheld',
  evidence_key_revoked_at_publication: 'upheld',
  evidence_authority_not_established: 'indeterminate',
  evidence_key_revoked_after_publication: 'indeterminate',
  evidence_key_revocation_not_established: 'indeterminate',
  challenged_evidence_valid: 'rejected',

  replay_predicate_not_admitted: 'indeterminate',
  replay_observation_not_established: 'indeterminate',
  replay_authority_not_established: 'indeterminate',
  replay_run_incomplete: 'indeterminate',
  replay_phases_ambiguous: 'indeterminate',
  replay_runs_mixed: 'indeterminate',
  replay_toolchain_differs: 'indeterminate',
  replay_reproduction_consistent: 'rejected',
  replay_contradiction_confirmed: 'upheld',

  // These two are the venue's, for a filing that it cannot put to the evaluator.
  dispute_lock_expired: 'indeterminate',
  filing_not_established: 'indeterminate',
} as const satisfies Record<string, Verdict>

export type Reason = keyof typeof VERDICTS

/** Everything that the evaluator reads. */
export interface Inputs {
  readonly challenge: Challenge['body']
  readonly bundle: Bundle
  readonly trust: Trust
  readonly now: number
  /** The terminal that a buyer stands on, as the venue stored it. */
  readonly standing?: Terminal
  /** Those of the named receipts that the venue's logs hold. */
  readonly receipts: readonly LoggedReceipt[]
  readonly revocations: readonly KeyRevocation[]
  /** Whether any replay of this finding has had mixed runs. */
  readonly isKnownFlaky: boolean
}
