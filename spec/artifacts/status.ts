// The status feed: signed roots of the map of retracted findings, proofs against them, and retractions.
import { canonical, digestOf, hashParts, sha256 } from '../canonical.js'
import { closed, list, literal, nullable, oneOf, rising, type TypeOf, where } from '../codec.js'
import { Key } from '../key.js'
import { MAX_STATUS_EPOCH_BYTES } from '../limits/artifacts.js'
import { base64, Currency, Hash, Positive, Text, Whole } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { isValidAt, KeyPolicy, setOf, VALIDITY, VALIDITY_RULE } from './common.js'

const DOMAIN = 'chio.finding.status.v1'

/** The parameters of the map, which every epoch repeats. */
export const STATUS_MAP = {
  signature_domain: DOMAIN,
  status_map_version: 'sparse_map_v1',
  proof_semantics: 'siblings_leaf_to_root_v1',
  hash_algorithm: 'sha256',
  tree_depth: 256,
  key_domain_nonce: 3318287169837494,
  key_hash_domain: `${DOMAIN}:key`,
  empty_leaf_domain: `${DOMAIN}:empty-leaf`,
  occupied_leaf_domain: `${DOMAIN}:occupied-leaf`,
  branch_domain: `${DOMAIN}:branch`,
  empty_leaf_hash: sha256(`${DOMAIN}:empty-leaf\0`),
} as const

const FEED = { feed_id: Text, key_domain_nonce: literal(STATUS_MAP.key_domain_nonce) }

export const StatusEpoch = artifact({
  schema: 'chio.finding.status-epoch.v1',
  id: 'status_epoch_id',
  members: {
    ...FEED,
    signature_domain: literal(STATUS_MAP.signature_domain),
    status_map_version: literal(STATUS_MAP.status_map_version),
    proof_semantics: literal(STATUS_MAP.proof_semantics),
    hash_algorithm: literal(STATUS_MAP.hash_algorithm),
    tree_depth: literal(STATUS_MAP.tree_depth),
    key_hash_domain: literal(STATUS_MAP.key_hash_domain),
    empty_leaf_domain: literal(STATUS_MAP.empty_leaf_domain),
    occupied_leaf_domain: literal(STATUS_MAP.occupied_leaf_domain),
    branch_domain: literal(STATUS_MAP.branch_domain),
    empty_leaf_hash: literal(STATUS_MAP.empty_leaf_hash),
    root_hash: Hash,
    map_epoch: Positive,
    operator_id: Text,
    operator_key: Key,
    operator_key_epoch: Positive,
    anchor_refs: setOf(Text, 0, 16),
    generated_at: Whole,
    ...VALIDITY,
  },
  derive: (blank) => hashParts('chio.finding.status-epoch.v1', canonical(blank)),
  rules: { 'generated_at inside the validity': (body) => isValidAt(body, body.generated_at) },
  signer: (body) => body.operator_key,
})
export type StatusEpoch = Envelope<BodyOf<typeof StatusEpoch>>

const PROOF = {
  schema: literal('chio.finding.status-proof-input.v1'),
  ...FEED,
  finding_id: Hash,
  map_epoch: Positive,
  status_epoch_id: Hash,
  status_epoch_sha256: Hash,
  signed_status_epoch_b64: base64(MAX_STATUS_EPOCH_BYTES),
  root_hash: Hash,
  siblings: list(Hash, STATUS_MAP.tree_depth, STATUS_MAP.tree_depth),
  checked_at: Positive,
}

export const StatusProofInput = oneOf(
  closed({ proof_kind: literal('non_inclusion'), ...PROOF }),
  closed({
    proof_kind: literal('inclusion'),
    ...PROOF,
    status: literal('retracted'),
    retraction_intent_sha256: Hash,
  }),
)
export type StatusProofInput = TypeOf<typeof StatusProofInput>

const RETRACTION = { ...FEED, finding_id: Hash, source_authority_id: Key, issued_at: Positive }

export const RetractionReceipt = artifact({
  schema: 'chio.finding.voluntary-retraction-receipt.v1',
  members: RETRACTION,
  signer: (body) => body.source_authority_id,
})
export type RetractionReceipt = Envelope<BodyOf<typeof RetractionReceipt>>

export const StatusIntentSubmission = artifact({
  schema: 'chio.finding.status-intent-submission.v1',
  id: 'intent_id',
  members: {
    ...RETRACTION,
    // An enforcement is well formed here, so that the venue can refuse it as forbidden.
    source: literal('voluntary', 'enforcement'),
    source_receipt: RetractionReceipt.envelope,
    source_receipt_sha256: Hash,
    operator_id: Text,
    operator_key_epoch: Positive,
    inclusion_deadline: Positive,
  },
  derive: (blank) =>
    digestOf({
      ...blank,
      schema: undefined,
      intent_id: undefined,
      source_receipt: undefined,
      domain: 'chio.finding.status-intent-id.v1',
    }),
  rules: {
    ...rising('issued_at', 'inclusion_deadline'),
    'the digest of the source receipt': (body) =>
      body.source_receipt_sha256 === digestOf(body.source_receipt),
    "the source receipt's feed, finding, authority and time": (body) =>
      (['feed_id', 'finding_id', 'source_authority_id', 'issued_at'] as const).every(
        (name) => body[name] === body.source_receipt.body[name],
      ),
  },
})
export type StatusIntentSubmission = Envelope<BodyOf<typeof StatusIntentSubmission>>

/** A verifier's pin of a feed's operator. */
export const OperatorAuthorization = closed(
  { role: literal('finding_status_operator'), feed_id: Text, operator: KeyPolicy },
  { revoked_from: nullable(Positive) },
)
export type OperatorAuthorization = TypeOf<typeof OperatorAuthorization>

export const ServiceBond = where(
  closed({
    bond_id: Text,
    feed_id: Text,
    operator_id: Text,
    locked_units: Positive,
    currency: Currency,
    ...VALIDITY,
    inclusion_sla_secs: Positive,
    missed_inclusion_slash_units: Positive,
    equivocation_slash_units: Positive,
    evidence_sha256: Hash,
  }),
  {
    ...VALIDITY_RULE,
    'slashes that the bond covers': (bond) =>
      Math.max(bond.missed_inclusion_slash_units, bond.equivocation_slash_units) <= bond.locked_units,
  },
)
export type ServiceBond = TypeOf<typeof ServiceBond>
