// Whom a verifier trusts, and what it found.
import { closed, distinct, list, literal, type TypeOf, where } from '../codec.js'
import { logId } from '../ids.js'
import { Key } from '../key.js'
import { Hash, Positive, Text } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { Caps, KeyPolicy, Predicate, setOf, VALIDITY, VALIDITY_RULE, WINDOW, WINDOW_RULE } from './common.js'
import { FindingDelivery } from './receipt.js'

/** In the order of a report. */
export const FACETS = [
  'artifact_integrity',
  'receipt_authenticity',
  'checkpoint_membership',
  'kernel_and_revocation_trust',
  'issuer_lineage',
  'recipe_binding',
  'intent_binding',
  'metered_exposure_backing',
  'settled_spend_backing',
  'runtime_assurance_backing',
  'bond_backing',
  'status_liveness',
  'guarantee_consistency',
] as const

export const Facet = literal(...FACETS)
export type Facet = TypeOf<typeof Facet>

const sharesKeyAtOnce = (a: KeyPolicy, b: KeyPolicy): boolean =>
  a.key === b.key && a.valid_from < b.valid_until && b.valid_from < a.valid_until

const ReceiptSigner = closed({ role: literal('production', 'delivery', 'replay'), policy: KeyPolicy })

const ReceiptSigners = where(
  distinct(list(ReceiptSigner, 3, 3), ({ role }) => role),
  {
    'no key in two roles at once': (signers) =>
      signers.every((a, index) => signers.slice(0, index).every((b) => !sharesKeyAtOnce(a.policy, b.policy))),
  },
)

const CheckpointLog = where(closed({ log_id: Text, signer: KeyPolicy }), {
  "a log_id derived from its signer's key": (log) => log.log_id === logId(log.signer.key),
})

const BbsIssuer = where(
  closed({
    issuer_fingerprint: Text,
    key_hex: Text,
    registry_ref: Text,
    revocation_status_ref: Text,
    key_epoch: Positive,
    ...VALIDITY,
  }),
  VALIDITY_RULE,
)

export const VerifierProfile = artifact({
  schema: 'chio.finding.challenge-verifier-profile.v1',
  id: 'profile_id',
  members: {
    governance_authority: Key,
    operator: Text,
    required_receipt_semantics: Text,
    resolver_policy_ref: Text,
    retention_policy_ref: Text,
    predicate_engine: Text,
    receipt_signers: ReceiptSigners,
    checkpoint_logs: distinct(list(CheckpointLog, 1, 256), (log) => log.log_id),
    bbs_projection_issuer: BbsIssuer,
    allowed_runner_manifests: setOf(Hash, 1, 256),
    resource_caps: Caps,
    allowed_predicates: setOf(Predicate, 1, 1),
    required_facets: setOf(Facet, 0, FACETS.length),
    verifier_report_signer: KeyPolicy,
    purchase_authority: KeyPolicy,
    failed_delivery_authority: KeyPolicy,
    ...WINDOW,
  },
  rules: WINDOW_RULE,
  signer: (body) => body.governance_authority,
})
export type VerifierProfile = Envelope<BodyOf<typeof VerifierProfile>>

export const FacetResult = closed(
  { facet: Facet, outcome: literal('verified', 'asserted', 'unavailable', 'failed'), reason: Text },
  { evidence_refs: list(Text, 1, 256) },
)
export type FacetResult = TypeOf<typeof FacetResult>

export const VerifierReport = artifact({
  schema: 'chio.finding.verifier-report.v1',
  id: 'report_id',
  members: {
    finding_id: Hash,
    finding_artifact_sha256: Hash,
    verifier_profile_id: Hash,
    verifier_profile_envelope_sha256: Hash,
    verifier_implementation_id: Text,
    resolved_evidence_bundle_sha256: Hash,
    trust_root_snapshot_sha256: Hash,
    resolver_policy_sha256: Hash,
    trusted_time_input_sha256: Hash,
    facets: where(list(FacetResult, FACETS.length, FACETS.length), {
      'every facet, in order': (rows) => rows.every(({ facet }, index) => facet === FACETS[index]),
    }),
    verifier_authority: Key,
    verifier_key_epoch: Positive,
    evaluation_time: Positive,
  },
  optional: {
    replay_recipe_input_sha256: Hash,
    status_proof_input_sha256: Hash,
    finding_delivery_receipt_id: Hash,
    finding_delivery: FindingDelivery,
    backing_allocation_id: Hash,
  },
  rules: {
    'a delivery and its receipt id together': (body) =>
      !body.finding_delivery === !body.finding_delivery_receipt_id,
    'a delivery of this finding': (body) =>
      !body.finding_delivery || body.finding_delivery.finding_id === body.finding_id,
    'backing_allocation_id exactly when bond_backing is verified': (body) =>
      body.facets.some(({ facet, outcome }) => facet === 'bond_backing' && outcome === 'verified') ===
      (body.backing_allocation_id !== undefined),
  },
  signer: (body) => body.verifier_authority,
})
export type VerifierReport = Envelope<BodyOf<typeof VerifierReport>>
