// Money, configuration, and the things that are kept whole: documents, blobs, receipts and the status map.
import { bytes, integer, optional, references, stateColumns, table, text } from '../../engine/table.js'

export const accounts = table(
  'accounts',
  { account: text, units: integer },
  { key: ['account'], checks: ["units >= 0 OR account = 'external'"] },
)

/** A row is both entries of its transfer, so each sums to zero. */
export const transfers = table(
  'transfers',
  { subject: text, kind: text, to_account: text, from_account: text, units: integer, posted_at: integer },
  { key: ['subject', 'kind', 'to_account'], checks: ['units > 0', 'from_account <> to_account'] },
)

/** What the ledger rail did under each key. A voided key has no instruction, and never will. */
export const rail_postings = table(
  'rail_postings',
  { idempotency_key: text, instruction_sha256: optional(text), posted_at: integer },
  { key: ['idempotency_key'] },
)

/** The highest version is in force. */
export const settings = table(
  'settings',
  { version: integer, body: text, set_at: integer },
  { key: ['version'], wide: true },
)

/** A seed is derived from the profile's secret and the salt, so the database alone can sign nothing. */
export const keys = table(
  'keys',
  {
    public_key: text,
    role: text,
    epoch: integer,
    salt: text,
    valid_from: integer,
    valid_until: integer,
    revoked_from: optional(integer),
    ...stateColumns,
  },
  { key: ['public_key'], unique: [['role', 'epoch']] },
)

export const principals = table(
  'principals',
  {
    principal_id: text,
    role: text,
    public_key: text,
    /** Null where the principal keeps its own key. */
    salt: optional(text),
    token_sha256: text,
    payout_destination: text,
    repository_root: optional(text),
    provider_url: optional(text),
    /** A foreign buyer's: all its purchases settle there. */
    escrow_service: optional(references('escrow_services')),
    ...stateColumns,
  },
  {
    key: ['principal_id'],
    unique: [['public_key'], ['token_sha256'], ['payout_destination']],
    indexes: [['escrow_service']],
    checks: ["role IN ('buyer', 'seller')"],
  },
)

/** Canonical JSON, by what it is about. */
export const documents = table(
  'documents',
  { subject: text, kind: text, body: text },
  { key: ['subject', 'kind'], wide: true },
)

/** Encrypted, and named by the digest of the plain bytes. */
export const blobs = table('blobs', { sha256: text, sealed: bytes }, { key: ['sha256'], wide: true })

/** A remote seller's source, encrypted. The bytes are dropped once no replay needs them. */
export const uploads = table(
  'uploads',
  {
    seller: references('principals'),
    sha256: text,
    kept_until: optional(integer),
    sealed: optional(bytes),
  },
  { key: ['seller', 'sha256'], indexes: [['kept_until']], wide: true },
)

/** A log is named by the key that signs its checkpoints. */
export const receipts = table(
  'receipts',
  { log_signer: text, seq: integer, receipt_id: text, body: text },
  { key: ['log_signer', 'seq'], unique: [['receipt_id']], wide: true },
)

export const checkpoints = table(
  'checkpoints',
  { log_signer: text, end_seq: integer, body: text, frontier: text },
  { key: ['log_signer', 'end_seq'], wide: true },
)

export const status_nodes = table('status_nodes', { path: text, node: text }, { key: ['path'] })

export const status_epochs = table(
  'status_epochs',
  { map_epoch: integer, body: text },
  { key: ['map_epoch'], wide: true },
)

/** What the policy's reporting checks found. */
export const worklist = table(
  'worklist',
  { subject: text, ordinal: integer, report: text, reported_at: integer },
  { key: ['subject', 'ordinal'] },
)
