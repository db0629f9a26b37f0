// The dispute lane.
import { integer, optional, references, stateColumns, table, text } from '../../engine/table.js'

export const challenges = table(
  'challenges',
  {
    challenge_id: text,
    finding_id: references('admissions'),
    envelope_sha256: text,
    authorization_branch: text,
    evidence_class: text,
    challenger: optional(references('principals')),
    retry_count: integer,
    retry_deadline: optional(integer),
    outcome_envelope_sha256: optional(text),
    /** The head that it opened or joined. */
    liability_key: optional(text),
    ...stateColumns,
  },
  {
    key: ['challenge_id'],
    unique: [['envelope_sha256']],
    indexes: [['finding_id'], ['state']],
    checks: [
      "authorization_branch IN ('buyer_submission', 'venue_audit')",
      "evidence_class IN ('digest_mismatch', 'evidence_invalid', 'replay_contradiction')",
      "(authorization_branch = 'buyer_submission') = (challenger IS NOT NULL)",
      '(retry_count > 0) = (retry_deadline IS NOT NULL)',
    ],
  },
)

/** The terms of a bond, fenced before any money moves. */
export const bond_reservations = table(
  'bond_reservations',
  {
    challenge_id: references('challenges'),
    lock_id: text,
    owner: references('principals'),
    bond_class: text,
    units: integer,
    fee_units: integer,
    /** The rule that the listing declared for a rejected challenge. */
    forfeits: integer,
    /** A bond that is not funded by then never will be. */
    fund_by: integer,
    expires: integer,
  },
  { key: ['challenge_id'], unique: [['lock_id']], checks: ["bond_class = 'dispute'", 'units > 0'] },
)

export const bonds = table(
  'bonds',
  { challenge_id: references('bond_reservations'), ...stateColumns },
  { key: ['challenge_id'], indexes: [['state']] },
)

export const liabilities = table(
  'liabilities',
  {
    liability_key: text,
    defect_key: text,
    finding_id: references('admissions'),
    generation: integer,
    /** The exposure that the first outcome signed, and the slash that it calls for. */
    encumbered_units: integer,
    penalty_units: integer,
    upheld_challenge_id: optional(references('challenges')),
    purchase_cutoff_slot: optional(integer),
    claim_deadline: optional(integer),
    appeal_window_opened_at: optional(integer),
    appeal_deadline: optional(integer),
    appeal_terms_envelope_sha256: optional(text),
    ...stateColumns,
  },
  { key: ['liability_key'], unique: [['finding_id', 'generation']], indexes: [['defect_key'], ['state']] },
)

export const claim_snapshots = table(
  'claim_snapshots',
  {
    liability_key: references('liabilities'),
    cutoff_slot: integer,
    snapshot_digest: text,
    allocation_digest: text,
    total_spend_units: integer,
    buyer_pool_units: integer,
    community_fund_units: integer,
    sealed_at: integer,
  },
  { key: ['liability_key'], checks: ['buyer_pool_units <= total_spend_units'] },
)

/** A case is live until another names it as superseded. */
export const cases = table(
  'cases',
  {
    case_id: text,
    liability_key: references('liabilities'),
    kind: text,
    supersedes_case_id: optional(references('cases')),
    recorded_at: integer,
  },
  {
    key: ['case_id'],
    unique: [['supersedes_case_id']],
    indexes: [['liability_key']],
    checks: ["kind IN ('sanction', 'appeal')"],
  },
)

export const appeals = table(
  'appeals',
  {
    sanction_case_id: references('cases'),
    liability_key: references('liabilities'),
    by_seller: integer,
    reason: text,
    ...stateColumns,
  },
  { key: ['sanction_case_id'], indexes: [['liability_key']] },
)

export const blocks = table(
  'blocks',
  {
    /** A head, or the replay that showed the listing to be unreproducible. */
    holder: text,
    finding_id: references('admissions'),
    ...stateColumns,
  },
  { key: ['holder'], indexes: [['finding_id']] },
)

export const effects = table(
  'effects',
  {
    intent_key: text,
    kind: text,
    /** The challenge or head that it serves, and what it does there. */
    subject: text,
    purpose: text,
    liability_key: optional(references('liabilities')),
    settlement_required: integer,
    intent_digest: text,
    attempt_count: integer,
    tx_hash: optional(text),
    reconciliation_sha256: optional(text),
    last_error: optional(text),
    voided_at: optional(integer),
    ...stateColumns,
  },
  {
    key: ['intent_key'],
    unique: [['subject', 'purpose']],
    checks: ['settlement_required = 0 OR liability_key IS NOT NULL'],
  },
)

/** One anchored piece of evidence serves one root. */
export const anchors = table(
  'anchors',
  { intent_key: references('effects'), merkle_root: text, evidence_hash: text, bound_at: integer },
  { key: ['intent_key'], unique: [['evidence_hash']] },
)

export const quarantines = table(
  'quarantines',
  { liability_key: references('liabilities'), reason: text, ...stateColumns },
  { key: ['liability_key'] },
)

export const audits = table(
  'audits',
  { audit_id: text, epoch_index: integer, rate_bps: integer, eligible: integer, ...stateColumns },
  { key: ['audit_id'], unique: [['epoch_index']] },
)
