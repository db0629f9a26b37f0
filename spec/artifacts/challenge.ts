// A filing against a finding: who may file it, and the evidence.
import { sha256 } from '../canonical.js'
import { closed, type Codec, distinct, list, literal, oneOf, type TypeOf, where } from '../codec.js'
import { readStrict } from '../ingress.js'
import { Key } from '../key.js'
import { MAX_OBSERVATION_BYTES, MAX_RECIPE_PREIMAGE_BYTES } from '../limits/artifacts.js'
import { isRefused, must, type Result } from '../result.js'
import { Hash, Positive, PositiveMoney, Text, text } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { ReplayObservation, ReplayRecipe } from './recipe.js'

const RECEIPT_REF = { receipt_id: Text, receipt_sha256: Hash }
const CHECKPOINT_REF = { checkpoint_ref: Text, checkpoint_sha256: Hash }

/** The digest is of the whole receipt. */
export const ReceiptRef = closed(RECEIPT_REF)
export type ReceiptRef = TypeOf<typeof ReceiptRef>

/** The digest is of the checkpoint's body. */
export const CheckpointRef = closed(CHECKPOINT_REF)
export type CheckpointRef = TypeOf<typeof CheckpointRef>

export const Standing = oneOf(
  closed({ failed_delivery: closed({ failed_delivery_id: Hash, failed_delivery_envelope_sha256: Hash }) }),
  closed({ finalized_purchase: closed({ purchase_key: Hash, purchase_record_envelope_sha256: Hash }) }),
)
export type Standing = TypeOf<typeof Standing>

export const BuyerSubmission = closed({
  challenger: Key,
  dispute_fee_terminal: closed({
    fee_schedule_envelope_sha256: Hash,
    event: literal('challenge_filing'),
    payer: Key,
    amount: PositiveMoney,
    beneficiary_pool_principal_id: Text,
    rail_destination: Text,
  }),
  dispute_lock_ref: closed({
    lock_id: Text,
    class: literal('dispute'),
    fee_schedule_envelope_sha256: Hash,
    amount: PositiveMoney,
    expiry: Positive,
  }),
  standing: Standing,
})
export type BuyerSubmission = TypeOf<typeof BuyerSubmission>

export const VenueAudit = closed({
  audit_epoch_envelope_sha256: Hash,
  selection_digest: Hash,
  authorization_digest: Hash,
})
export type VenueAudit = TypeOf<typeof VenueAudit>

export const ChallengeAuthorization = oneOf(
  closed({ buyer_submission: BuyerSubmission }),
  closed({ venue_audit: VenueAudit }),
)
export type ChallengeAuthorization = TypeOf<typeof ChallengeAuthorization>

export const DigestMismatch = closed({
  failed_delivery_envelope_sha256: Hash,
  deny_receipt_ref: ReceiptRef,
  deny_checkpoint_ref: CheckpointRef,
})
export type DigestMismatch = TypeOf<typeof DigestMismatch>

export const EvidenceInvalid = closed({
  challenged_evidence_receipt_refs: distinct(list(ReceiptRef, 1, 64), (ref) => ref.receipt_id),
  challenged_checkpoint_ref: CheckpointRef,
  purchase_record_envelope_sha256: Hash,
})
export type EvidenceInvalid = TypeOf<typeof EvidenceInvalid>

export const readRecipePreimage = (preimage: string): Result<ReplayRecipe> =>
  readStrict(ReplayRecipe, preimage, MAX_RECIPE_PREIMAGE_BYTES, 'recipe_preimage')

export const readObservation = (bytes: string): Result<ReplayObservation> =>
  readStrict(ReplayObservation, bytes, MAX_OBSERVATION_BYTES, 'observation_bytes')

const embedded = (name: string, maxBytes: number, read: (json: string) => Result<unknown>): Codec<string> =>
  where(text(maxBytes), { [`the canonical JSON of ${name}`]: (json) => !isRefused(read(json)) })

export const Reproduction = closed({
  receipt_ref: ReceiptRef,
  checkpoint_ref: CheckpointRef,
  observation_bytes: embedded('a replay observation', MAX_OBSERVATION_BYTES, readObservation),
})
export type Reproduction = TypeOf<typeof Reproduction>

export const ReplayContradiction = where(
  closed({
    reproduction: distinct(list(Reproduction, 1, 16), (run) => run.receipt_ref.receipt_id),
    recipe_preimage: embedded('a replay recipe', MAX_RECIPE_PREIMAGE_BYTES, readRecipePreimage),
    purchase_record_envelope_sha256: Hash,
  }),
  {
    "observations of one run of this recipe, under the recipe's profile": ({
      reproduction,
      recipe_preimage,
    }) => {
      const profile = must(readRecipePreimage(recipe_preimage)).verifier_profile_envelope_sha256
      const recipe = sha256(recipe_preimage)
      const observations = reproduction.map((run) => must(readObservation(run.observation_bytes)))
      return observations.every(
        (seen) =>
          seen.recipe_digest === recipe &&
          seen.verifier_profile_digest === profile &&
          seen.replay_run_id === observations[0]?.replay_run_id,
      )
    },
  },
)
export type ReplayContradiction = TypeOf<typeof ReplayContradiction>

export const ChallengeEvidence = oneOf(
  closed({ digest_mismatch: DigestMismatch }),
  closed({ evidence_invalid: EvidenceInvalid }),
  closed({ replay_contradiction: ReplayContradiction }),
)
export type ChallengeEvidence = TypeOf<typeof ChallengeEvidence>

export const EvidenceKind = literal('digest_mismatch', 'evidence_invalid', 'replay_contradiction')
export type EvidenceKind = TypeOf<typeof EvidenceKind>

export const AuthorizationKind = literal('buyer_submission', 'venue_audit')
export type AuthorizationKind = TypeOf<typeof AuthorizationKind>

export function evidenceKindOf(evidence: ChallengeEvidence): EvidenceKind {
  if ('digest_mismatch' in evidence) return 'digest_mismatch'
  return 'evidence_invalid' in evidence ? 'evidence_invalid' : 'replay_contradiction'
}

export const authorizationKindOf = (authorization: ChallengeAuthorization): AuthorizationKind =>
  'buyer_submission' in authorization ? 'buyer_submission' : 'venue_audit'

const LISTING = {
  listing_id: Text,
  terms_envelope_sha256: Hash,
  profile_envelope_sha256: Hash,
  venue_admission_envelope_sha256: Hash,
  backing_envelope_sha256: Hash,
}

const FILING = {
  filed_at: Positive,
  affected_deliveries: distinct(
    list(closed({ ...RECEIPT_REF, ...CHECKPOINT_REF }), 0, 64),
    (ref) => ref.receipt_id,
  ),
  authorization: ChallengeAuthorization,
  evidence: ChallengeEvidence,
}

export const Challenge = artifact({
  schema: 'chio.finding.challenge.v1',
  id: 'challenge_id',
  members: { finding_id: Hash, finding_artifact_sha256: Hash, ...LISTING, ...FILING },
  rules: {
    "a recipe under the challenge's profile": ({ evidence, profile_envelope_sha256 }) =>
      !('replay_contradiction' in evidence) ||
      must(readRecipePreimage(evidence.replay_contradiction.recipe_preimage))
        .verifier_profile_envelope_sha256 === profile_envelope_sha256,
  },
  signer: ({ authorization }) =>
    'buyer_submission' in authorization ? authorization.buyer_submission.challenger : undefined,
})
export type Challenge = Envelope<BodyOf<typeof Challenge>>

/** What `chio finding challenge` reads: a challenge, less what comes from the finding. */
export const EvidenceDocument = closed({ listing: closed(LISTING), ...FILING })
export type EvidenceDocument = TypeOf<typeof EvidenceDocument>
