// Findings, their listings and their purchases.
import { integer, optional, references, stateColumns, table, text } from '../../engine/table.js'

export const findings = table(
  'findings',
  {
    finding_id: text,
    artifact_sha256: text,
    topic: text,
    context_sha256: text,
    outcome_class: text,
    guarantee_class: text,
    evidence_class: text,
    issuer: text,
    issued_at: integer,
    expires_at: integer,
  },
  {
    key: ['finding_id'],
    indexes: [
      ['topic', 'finding_id'],
      ['context_sha256', 'topic', 'finding_id'],
    ],
  },
)

export const allocations = table(
  'allocations',
  {
    allocation_id: text,
    finding_id: references('findings'),
    seller: references('principals'),
    locked_units: integer,
    maximum_exposure_units: integer,
    /** When a refund or the release may next be possible. */
    due_at: integer,
    ...stateColumns,
  },
  { key: ['allocation_id'], unique: [['finding_id']], indexes: [['state', 'due_at']] },
)

/** It repeats what a purchase needs of the signed bundle, so that a purchase reads one row. */
export const admissions = table(
  'admissions',
  {
    finding_id: references('findings'),
    admission_id: text,
    envelope_sha256: text,
    allocation_id: references('allocations'),
    backing_sha256: text,
    seller: references('principals'),
    price_units: integer,
    max_sales: integer,
    refundable: integer,
    by_provider: integer,
    payload_sha256: text,
    media_type: text,
    purchase_signer: text,
    denial_signer: text,
    delivery_signer: text,
    evidence_signer: text,
    log_signer: text,
    filing_window_secs: integer,
    epoch_secs: integer,
    participation_units: integer,
    paid_epochs: integer,
    expires_at: integer,
    /** When it expires, or its next fee falls due. */
    due_at: integer,
    end_reason: optional(text),
    ...stateColumns,
  },
  {
    key: ['finding_id'],
    indexes: [['state', 'due_at'], ['seller']],
    checks: ['price_units > 0'],
    wide: true,
  },
)

export const reservations = table(
  'reservations',
  {
    reservation_id: text,
    request_id: text,
    finding_id: references('admissions'),
    buyer: references('principals'),
    /** The account that pays: the buyer's, or a pool's. */
    payer: text,
    /** Where the price is held, if not here. Repayments still go to `payer`. */
    escrow_service: optional(text),
    price_units: integer,
    expires_at: integer,
    slot: optional(integer),
    purchase_key: optional(text),
    closed_at: optional(integer),
    ...stateColumns,
  },
  {
    key: ['reservation_id'],
    unique: [['finding_id', 'slot']],
    indexes: [['buyer', 'finding_id'], ['state', 'finding_id'], ['closed_at']],
    checks: ['price_units > 0', 'expires_at > created_at'],
    wide: true,
  },
)

export const holds = table(
  'holds',
  { reservation_id: references('reservations'), ...stateColumns },
  { key: ['reservation_id'] },
)

export const pools = table(
  'pools',
  { pool_id: text, funder: references('principals'), units: integer, expires_at: integer },
  { key: ['pool_id'] },
)

export const recoveries = table(
  'recoveries',
  { reservation_id: references('reservations'), request_id: text, recovered_at: integer },
  { key: ['reservation_id', 'request_id'] },
)

export const retractions = table(
  'retractions',
  {
    finding_id: references('findings'),
    source: text,
    intent_id: text,
    intent_sha256: text,
    map_epoch: optional(integer),
    ...stateColumns,
  },
  { key: ['finding_id'], indexes: [['state']], checks: ["source IN ('voluntary', 'enforcement')"] },
)

export const jobs = table(
  'jobs',
  {
    job_id: text,
    /** Whose queue it waits in: a principal's, or the audit's. */
    owner: text,
    request_id: text,
    /** How many earlier jobs of this request were refused. */
    round: integer,
    /** The finding that it replays. A submission has none yet. */
    finding_id: optional(text),
    attempt_count: integer,
    lease_until: integer,
    progress: text,
    ...stateColumns,
  },
  { key: ['job_id'], unique: [['owner', 'request_id', 'round']], indexes: [['state'], ['finding_id']] },
)
