// An audit round: its commitment, governance's leave to run it, and its report.
import { closed, distinct, integer, list, rising } from '../codec.js'
import { Key } from '../key.js'
import { MAX_AUDIT_TARGETS } from '../limits/artifacts.js'
import { Hash, Positive, PositiveMoney, Signature, Text, Whole } from '../scalars.js'
import { artifact, type BodyOf, type Envelope } from './artifact.js'
import { setOf } from './common.js'

export const AuditEpoch = artifact({
  schema: 'chio.finding.audit-epoch.v1',
  id: 'audit_epoch_id',
  members: {
    epoch_index: Whole,
    audit_authority: Key,
    seed_witness: Key,
    seed_witness_signature: Signature,
    seed_commitment: Hash,
    eligible_snapshot_digest: Hash,
    eligible_listing_count: Positive,
    fee_schedule_envelope_sha256: Hash,
    selection_algorithm_id: Text,
    published_rate_bps: integer(1, 10_000),
    available_budget: PositiveMoney,
    authorization_digest: Hash,
    eligible_snapshot_at: Positive,
    seed_witnessed_at: Positive,
    committed_at: Positive,
  },
  rules: {
    ...rising('eligible_snapshot_at', 'seed_witnessed_at'),
    'committed_at no earlier than seed_witnessed_at': (body) => body.seed_witnessed_at <= body.committed_at,
    'a witness other than the audit authority': (body) => body.seed_witness !== body.audit_authority,
  },
  signer: (body) => body.audit_authority,
})
export type AuditEpoch = Envelope<BodyOf<typeof AuditEpoch>>

export const AuditRoundAuthorization = artifact({
  schema: 'chio.finding.audit-round-authorization.v1',
  members: { epoch_precommitment_sha256: Hash, authorized_at: Positive, expires_at: Positive },
  rules: rising('authorized_at', 'expires_at'),
})
export type AuditRoundAuthorization = Envelope<BodyOf<typeof AuditRoundAuthorization>>

const Digests = setOf(Hash, 0, MAX_AUDIT_TARGETS)

export const AuditReport = artifact({
  schema: 'chio.finding.audit-report.v1',
  id: 'audit_report_id',
  members: {
    audit_epoch_envelope_sha256: Hash,
    revealed_seed: Hash,
    selected_finding_ids: Digests,
    attempt_envelope_sha256s: Digests,
    outcome_envelope_digests: Digests,
    missed_attempts: distinct(
      list(closed({ finding_id: Hash, reason: Text }), 0, MAX_AUDIT_TARGETS),
      (miss) => miss.finding_id,
    ),
    reported_at: Positive,
  },
  rules: {
    'misses only among the selected': (body) =>
      body.missed_attempts.every((miss) => body.selected_finding_ids.includes(miss.finding_id)),
  },
})
export type AuditReport = Envelope<BodyOf<typeof AuditReport>>
