-- Generated from `store/venue/format.ts` by `npm run generate`.

CREATE TABLE fence (
  format TEXT NOT NULL,
  version INTEGER NOT NULL,
  epoch INTEGER NOT NULL,
  revision TEXT NOT NULL,
  PRIMARY KEY (format)
) STRICT, WITHOUT ROWID;

CREATE TABLE transitions (
  subject TEXT NOT NULL,
  machine TEXT NOT NULL,
  ordinal INTEGER NOT NULL,
  event TEXT NOT NULL,
  attempt INTEGER NOT NULL,
  from_state TEXT,
  to_state TEXT NOT NULL,
  content TEXT NOT NULL,
  taken_at INTEGER NOT NULL,
  PRIMARY KEY (subject, machine, ordinal)
) STRICT, WITHOUT ROWID;

CREATE TABLE accounts (
  account TEXT NOT NULL,
  units INTEGER NOT NULL,
  PRIMARY KEY (account),
  CHECK (units >= 0 OR account = 'external')
) STRICT, WITHOUT ROWID;

CREATE TABLE findings (
  finding_id TEXT NOT NULL,
  artifact_sha256 TEXT NOT NULL,
  topic TEXT NOT NULL,
  context_sha256 TEXT NOT NULL,
  outcome_class TEXT NOT NULL,
  guarantee_class TEXT NOT NULL,
  evidence_class TEXT NOT NULL,
  issuer TEXT NOT NULL,
  issued_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (finding_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX findings_by_topic_finding_id ON findings (topic, finding_id);

CREATE INDEX findings_by_context_sha256_topic ON findings (context_sha256, topic, finding_id);

CREATE TABLE escrow_services (
  service TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  PRIMARY KEY (service)
) STRICT, WITHOUT ROWID;

CREATE TABLE principals (
  principal_id TEXT NOT NULL,
  role TEXT NOT NULL,
  public_key TEXT NOT NULL,
  salt TEXT,
  token_sha256 TEXT NOT NULL,
  payout_destination TEXT NOT NULL,
  repository_root TEXT,
  provider_url TEXT,
  escrow_service TEXT REFERENCES escrow_services,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (principal_id),
  UNIQUE (public_key),
  UNIQUE (token_sha256),
  UNIQUE (payout_destination),
  CHECK (role IN ('buyer', 'seller'))
) STRICT, WITHOUT ROWID;

CREATE INDEX principals_by_escrow_service ON principals (escrow_service);

CREATE TABLE allocations (
  allocation_id TEXT NOT NULL,
  finding_id TEXT NOT NULL REFERENCES findings,
  seller TEXT NOT NULL REFERENCES principals,
  locked_units INTEGER NOT NULL,
  maximum_exposure_units INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (allocation_id),
  UNIQUE (finding_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX allocations_by_state_due_at ON allocations (state, due_at);

CREATE TABLE admissions (
  finding_id TEXT NOT NULL REFERENCES findings,
  admission_id TEXT NOT NULL,
  envelope_sha256 TEXT NOT NULL,
  allocation_id TEXT NOT NULL REFERENCES allocations,
  backing_sha256 TEXT NOT NULL,
  seller TEXT NOT NULL REFERENCES principals,
  price_units INTEGER NOT NULL,
  max_sales INTEGER NOT NULL,
  refundable INTEGER NOT NULL,
  by_provider INTEGER NOT NULL,
  payload_sha256 TEXT NOT NULL,
  media_type TEXT NOT NULL,
  purchase_signer TEXT NOT NULL,
  denial_signer TEXT NOT NULL,
  delivery_signer TEXT NOT NULL,
  evidence_signer TEXT NOT NULL,
  log_signer TEXT NOT NULL,
  filing_window_secs INTEGER NOT NULL,
  epoch_secs INTEGER NOT NULL,
  participation_units INTEGER NOT NULL,
  paid_epochs INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  end_reason TEXT,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (finding_id),
  CHECK (price_units > 0)
) STRICT;

CREATE INDEX admissions_by_state_due_at ON admissions (state, due_at);

CREATE INDEX admissions_by_seller ON admissions (seller);

CREATE TABLE challenges (
  challenge_id TEXT NOT NULL,
  finding_id TEXT NOT NULL REFERENCES admissions,
  envelope_sha256 TEXT NOT NULL,
  authorization_branch TEXT NOT NULL,
  evidence_class TEXT NOT NULL,
  challenger TEXT REFERENCES principals,
  retry_count INTEGER NOT NULL,
  retry_deadline INTEGER,
  outcome_envelope_sha256 TEXT,
  liability_key TEXT,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (challenge_id),
  UNIQUE (envelope_sha256),
  CHECK (authorization_branch IN ('buyer_submission', 'venue_audit')),
  CHECK (evidence_class IN ('digest_mismatch', 'evidence_invalid', 'replay_contradiction')),
  CHECK ((authorization_branch = 'buyer_submission') = (challenger IS NOT NULL)),
  CHECK ((retry_count > 0) = (retry_deadline IS NOT NULL))
) STRICT, WITHOUT ROWID;

CREATE INDEX challenges_by_finding_id ON challenges (finding_id);

CREATE INDEX challenges_by_state ON challenges (state);

CREATE TABLE liabilities (
  liability_key TEXT NOT NULL,
  defect_key TEXT NOT NULL,
  finding_id TEXT NOT NULL REFERENCES admissions,
  generation INTEGER NOT NULL,
  encumbered_units INTEGER NOT NULL,
  penalty_units INTEGER NOT NULL,
  upheld_challenge_id TEXT REFERENCES challenges,
  purchase_cutoff_slot INTEGER,
  claim_deadline INTEGER,
  appeal_window_opened_at INTEGER,
  appeal_deadline INTEGER,
  appeal_terms_envelope_sha256 TEXT,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (liability_key),
  UNIQUE (finding_id, generation)
) STRICT, WITHOUT ROWID;

CREATE INDEX liabilities_by_defect_key ON liabilities (defect_key);

CREATE INDEX liabilities_by_state ON liabilities (state);

CREATE TABLE effects (
  intent_key TEXT NOT NULL,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  purpose TEXT NOT NULL,
  liability_key TEXT REFERENCES liabilities,
  settlement_required INTEGER NOT NULL,
  intent_digest TEXT NOT NULL,
  attempt_count INTEGER NOT NULL,
  tx_hash TEXT,
  reconciliation_sha256 TEXT,
  last_error TEXT,
  voided_at INTEGER,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (intent_key),
  UNIQUE (subject, purpose),
  CHECK (settlement_required = 0 OR liability_key IS NOT NULL)
) STRICT, WITHOUT ROWID;

CREATE TABLE anchors (
  intent_key TEXT NOT NULL REFERENCES effects,
  merkle_root TEXT NOT NULL,
  evidence_hash TEXT NOT NULL,
  bound_at INTEGER NOT NULL,
  PRIMARY KEY (intent_key),
  UNIQUE (evidence_hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE cases (
  case_id TEXT NOT NULL,
  liability_key TEXT NOT NULL REFERENCES liabilities,
  kind TEXT NOT NULL,
  supersedes_case_id TEXT REFERENCES cases,
  recorded_at INTEGER NOT NULL,
  PRIMARY KEY (case_id),
  UNIQUE (supersedes_case_id),
  CHECK (kind IN ('sanction', 'appeal'))
) STRICT, WITHOUT ROWID;

CREATE INDEX cases_by_liability_key ON cases (liability_key);

CREATE TABLE appeals (
  sanction_case_id TEXT NOT NULL REFERENCES cases,
  liability_key TEXT NOT NULL REFERENCES liabilities,
  by_seller INTEGER NOT NULL,
  reason TEXT NOT NULL,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (sanction_case_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX appeals_by_liability_key ON appeals (liability_key);

CREATE TABLE audits (
  audit_id TEXT NOT NULL,
  epoch_index INTEGER NOT NULL,
  rate_bps INTEGER NOT NULL,
  eligible INTEGER NOT NULL,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (audit_id),
  UNIQUE (epoch_index)
) STRICT, WITHOUT ROWID;

CREATE TABLE blobs (
  sha256 TEXT NOT NULL,
  sealed BLOB NOT NULL,
  PRIMARY KEY (sha256)
) STRICT;

CREATE TABLE blocks (
  holder TEXT NOT NULL,
  finding_id TEXT NOT NULL REFERENCES admissions,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (holder)
) STRICT, WITHOUT ROWID;

CREATE INDEX blocks_by_finding_id ON blocks (finding_id);

CREATE TABLE bond_reservations (
  challenge_id TEXT NOT NULL REFERENCES challenges,
  lock_id TEXT NOT NULL,
  owner TEXT NOT NULL REFERENCES principals,
  bond_class TEXT NOT NULL,
  units INTEGER NOT NULL,
  fee_units INTEGER NOT NULL,
  forfeits INTEGER NOT NULL,
  fund_by INTEGER NOT NULL,
  expires INTEGER NOT NULL,
  PRIMARY KEY (challenge_id),
  UNIQUE (lock_id),
  CHECK (bond_class = 'dispute'),
  CHECK (units > 0)
) STRICT, WITHOUT ROWID;

CREATE TABLE bonds (
  challenge_id TEXT NOT NULL REFERENCES bond_reservations,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (challenge_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX bonds_by_state ON bonds (state);

CREATE TABLE checkpoints (
  log_signer TEXT NOT NULL,
  end_seq INTEGER NOT NULL,
  body TEXT NOT NULL,
  frontier TEXT NOT NULL,
  PRIMARY KEY (log_signer, end_seq)
) STRICT;

CREATE TABLE claim_snapshots (
  liability_key TEXT NOT NULL REFERENCES liabilities,
  cutoff_slot INTEGER NOT NULL,
  snapshot_digest TEXT NOT NULL,
  allocation_digest TEXT NOT NULL,
  total_spend_units INTEGER NOT NULL,
  buyer_pool_units INTEGER NOT NULL,
  community_fund_units INTEGER NOT NULL,
  sealed_at INTEGER NOT NULL,
  PRIMARY KEY (liability_key),
  CHECK (buyer_pool_units <= total_spend_units)
) STRICT, WITHOUT ROWID;

CREATE TABLE documents (
  subject TEXT NOT NULL,
  kind TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (subject, kind)
) STRICT;

CREATE TABLE reservations (
  reservation_id TEXT NOT NULL,
  request_id TEXT NOT NULL,
  finding_id TEXT NOT NULL REFERENCES admissions,
  buyer TEXT NOT NULL REFERENCES principals,
  payer TEXT NOT NULL,
  escrow_service TEXT,
  price_units INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  slot INTEGER,
  purchase_key TEXT,
  closed_at INTEGER,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (reservation_id),
  UNIQUE (finding_id, slot),
  CHECK (price_units > 0),
  CHECK (expires_at > created_at)
) STRICT;

CREATE INDEX reservations_by_buyer_finding_id ON reservations (buyer, finding_id);

CREATE INDEX reservations_by_state_finding_id ON reservations (state, finding_id);

CREATE INDEX reservations_by_closed_at ON reservations (closed_at);

CREATE TABLE escrows (
  reservation_id TEXT NOT NULL REFERENCES reservations,
  service TEXT NOT NULL REFERENCES escrow_services,
  units INTEGER NOT NULL,
  deadline INTEGER NOT NULL,
  witness_sha256 TEXT,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (reservation_id),
  CHECK (units > 0)
) STRICT, WITHOUT ROWID;

CREATE INDEX escrows_by_state_deadline ON escrows (state, deadline);

CREATE TABLE holds (
  reservation_id TEXT NOT NULL REFERENCES reservations,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (reservation_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE jobs (
  job_id TEXT NOT NULL,
  owner TEXT NOT NULL,
  request_id TEXT NOT NULL,
  round INTEGER NOT NULL,
  finding_id TEXT,
  attempt_count INTEGER NOT NULL,
  lease_until INTEGER NOT NULL,
  progress TEXT NOT NULL,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (job_id),
  UNIQUE (owner, request_id, round)
) STRICT, WITHOUT ROWID;

CREATE INDEX jobs_by_state ON jobs (state);

CREATE INDEX jobs_by_finding_id ON jobs (finding_id);

CREATE TABLE keys (
  public_key TEXT NOT NULL,
  role TEXT NOT NULL,
  epoch INTEGER NOT NULL,
  salt TEXT NOT NULL,
  valid_from INTEGER NOT NULL,
  valid_until INTEGER NOT NULL,
  revoked_from INTEGER,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (public_key),
  UNIQUE (role, epoch)
) STRICT, WITHOUT ROWID;

CREATE TABLE pools (
  pool_id TEXT NOT NULL,
  funder TEXT NOT NULL REFERENCES principals,
  units INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  PRIMARY KEY (pool_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE quarantines (
  liability_key TEXT NOT NULL REFERENCES liabilities,
  reason TEXT NOT NULL,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (liability_key)
) STRICT, WITHOUT ROWID;

CREATE TABLE rail_postings (
  idempotency_key TEXT NOT NULL,
  instruction_sha256 TEXT,
  posted_at INTEGER NOT NULL,
  PRIMARY KEY (idempotency_key)
) STRICT, WITHOUT ROWID;

CREATE TABLE receipts (
  log_signer TEXT NOT NULL,
  seq INTEGER NOT NULL,
  receipt_id TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (log_signer, seq),
  UNIQUE (receipt_id)
) STRICT;

CREATE TABLE recoveries (
  reservation_id TEXT NOT NULL REFERENCES reservations,
  request_id TEXT NOT NULL,
  recovered_at INTEGER NOT NULL,
  PRIMARY KEY (reservation_id, request_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE remittances (
  remittance_id TEXT NOT NULL,
  buyer TEXT NOT NULL REFERENCES principals,
  inbound INTEGER NOT NULL,
  units INTEGER NOT NULL,
  reference TEXT NOT NULL,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (remittance_id),
  CHECK (units > 0)
) STRICT, WITHOUT ROWID;

CREATE INDEX remittances_by_state ON remittances (state);

CREATE INDEX remittances_by_buyer_updated_at ON remittances (buyer, updated_at);

CREATE TABLE retractions (
  finding_id TEXT NOT NULL REFERENCES findings,
  source TEXT NOT NULL,
  intent_id TEXT NOT NULL,
  intent_sha256 TEXT NOT NULL,
  map_epoch INTEGER,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (finding_id),
  CHECK (source IN ('voluntary', 'enforcement'))
) STRICT, WITHOUT ROWID;

CREATE INDEX retractions_by_state ON retractions (state);

CREATE TABLE settings (
  version INTEGER NOT NULL,
  body TEXT NOT NULL,
  set_at INTEGER NOT NULL,
  PRIMARY KEY (version)
) STRICT;

CREATE TABLE status_epochs (
  map_epoch INTEGER NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (map_epoch)
) STRICT;

CREATE TABLE status_nodes (
  path TEXT NOT NULL,
  node TEXT NOT NULL,
  PRIMARY KEY (path)
) STRICT, WITHOUT ROWID;

CREATE TABLE transfers (
  subject TEXT NOT NULL,
  kind TEXT NOT NULL,
  to_account TEXT NOT NULL,
  from_account TEXT NOT NULL,
  units INTEGER NOT NULL,
  posted_at INTEGER NOT NULL,
  PRIMARY KEY (subject, kind, to_account),
  CHECK (units > 0),
  CHECK (from_account <> to_account)
) STRICT, WITHOUT ROWID;

CREATE TABLE uploads (
  seller TEXT NOT NULL REFERENCES principals,
  sha256 TEXT NOT NULL,
  kept_until INTEGER,
  sealed BLOB,
  PRIMARY KEY (seller, sha256)
) STRICT;

CREATE INDEX uploads_by_kept_until ON uploads (kept_until);

CREATE TABLE worklist (
  subject TEXT NOT NULL,
  ordinal INTEGER NOT NULL,
  report TEXT NOT NULL,
  reported_at INTEGER NOT NULL,
  PRIMARY KEY (subject, ordinal)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER fence_identity BEFORE UPDATE ON fence
  WHEN NEW.format IS DISTINCT FROM OLD.format
  BEGIN SELECT RAISE(ABORT, 'fence row identity is immutable'); END;

CREATE TRIGGER fence_no_delete BEFORE DELETE ON fence
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'fence row cannot be deleted'); END;

CREATE TRIGGER fence_no_replace BEFORE INSERT ON fence
  WHEN EXISTS (SELECT 1 FROM fence WHERE format = NEW.format)
  BEGIN SELECT RAISE(ABORT, 'fence row cannot be replaced'); END;

CREATE TRIGGER transitions_identity BEFORE UPDATE ON transitions
  WHEN NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.machine IS DISTINCT FROM OLD.machine
    OR NEW.ordinal IS DISTINCT FROM OLD.ordinal
    OR NEW.event IS DISTINCT FROM OLD.event
    OR NEW.attempt IS DISTINCT FROM OLD.attempt
    OR NEW.from_state IS DISTINCT FROM OLD.from_state
    OR NEW.to_state IS DISTINCT FROM OLD.to_state
    OR NEW.content IS DISTINCT FROM OLD.content
    OR NEW.taken_at IS DISTINCT FROM OLD.taken_at
  BEGIN SELECT RAISE(ABORT, 'transitions row identity is immutable'); END;

CREATE TRIGGER transitions_no_delete BEFORE DELETE ON transitions
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'transitions row cannot be deleted'); END;

CREATE TRIGGER transitions_no_replace BEFORE INSERT ON transitions
  WHEN EXISTS (SELECT 1 FROM transitions WHERE subject = NEW.subject AND machine = NEW.machine AND ordinal = NEW.ordinal)
  BEGIN SELECT RAISE(ABORT, 'transitions row cannot be replaced'); END;

CREATE TRIGGER accounts_identity BEFORE UPDATE ON accounts
  WHEN NEW.account IS DISTINCT FROM OLD.account
  BEGIN SELECT RAISE(ABORT, 'accounts row identity is immutable'); END;

CREATE TRIGGER accounts_no_delete BEFORE DELETE ON accounts
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'accounts row cannot be deleted'); END;

CREATE TRIGGER accounts_no_replace BEFORE INSERT ON accounts
  WHEN EXISTS (SELECT 1 FROM accounts WHERE account = NEW.account)
  BEGIN SELECT RAISE(ABORT, 'accounts row cannot be replaced'); END;

CREATE TRIGGER admissions_initial BEFORE INSERT ON admissions
  WHEN NEW.state <> 'active'
    OR NEW.end_reason IS NOT NULL
  BEGIN SELECT RAISE(ABORT, 'venue admission must start as active'); END;

CREATE TRIGGER admissions_lifecycle BEFORE UPDATE ON admissions
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('active', 'ended'))
  BEGIN SELECT RAISE(ABORT, 'invalid venue admission lifecycle'); END;

CREATE TRIGGER admissions_terminal BEFORE UPDATE ON admissions
  WHEN NEW.state = OLD.state AND (OLD.state IN ('ended'))
  BEGIN SELECT RAISE(ABORT, 'terminal venue admission is immutable'); END;

CREATE TRIGGER admissions_at_rest BEFORE UPDATE ON admissions
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('ended') AND (NEW.end_reason IS DISTINCT FROM OLD.end_reason
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'venue admission changes only by a transition'); END;

CREATE TRIGGER admissions_write_once BEFORE UPDATE ON admissions
  WHEN NEW.state <> OLD.state AND (OLD.end_reason IS NOT NULL AND NEW.end_reason IS DISTINCT FROM OLD.end_reason)
  BEGIN SELECT RAISE(ABORT, 'venue admission column is write-once'); END;

CREATE TRIGGER admissions_identity BEFORE UPDATE ON admissions
  WHEN NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.admission_id IS DISTINCT FROM OLD.admission_id
    OR NEW.envelope_sha256 IS DISTINCT FROM OLD.envelope_sha256
    OR NEW.allocation_id IS DISTINCT FROM OLD.allocation_id
    OR NEW.backing_sha256 IS DISTINCT FROM OLD.backing_sha256
    OR NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.price_units IS DISTINCT FROM OLD.price_units
    OR NEW.max_sales IS DISTINCT FROM OLD.max_sales
    OR NEW.refundable IS DISTINCT FROM OLD.refundable
    OR NEW.by_provider IS DISTINCT FROM OLD.by_provider
    OR NEW.payload_sha256 IS DISTINCT FROM OLD.payload_sha256
    OR NEW.media_type IS DISTINCT FROM OLD.media_type
    OR NEW.purchase_signer IS DISTINCT FROM OLD.purchase_signer
    OR NEW.denial_signer IS DISTINCT FROM OLD.denial_signer
    OR NEW.delivery_signer IS DISTINCT FROM OLD.delivery_signer
    OR NEW.evidence_signer IS DISTINCT FROM OLD.evidence_signer
    OR NEW.log_signer IS DISTINCT FROM OLD.log_signer
    OR NEW.filing_window_secs IS DISTINCT FROM OLD.filing_window_secs
    OR NEW.epoch_secs IS DISTINCT FROM OLD.epoch_secs
    OR NEW.participation_units IS DISTINCT FROM OLD.participation_units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
  BEGIN SELECT RAISE(ABORT, 'venue admission identity is immutable'); END;

CREATE TRIGGER admissions_no_delete BEFORE DELETE ON admissions
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'venue admission cannot be deleted'); END;

CREATE TRIGGER admissions_no_replace BEFORE INSERT ON admissions
  WHEN EXISTS (SELECT 1 FROM admissions WHERE finding_id = NEW.finding_id)
    OR EXISTS (SELECT 1 FROM admissions WHERE rowid = NEW.rowid)
  BEGIN SELECT RAISE(ABORT, 'venue admission cannot be replaced'); END;

CREATE TRIGGER allocations_initial BEFORE INSERT ON allocations
  WHEN NEW.state <> 'live'
  BEGIN SELECT RAISE(ABORT, 'collateral allocation must start as live'); END;

CREATE TRIGGER allocations_lifecycle BEFORE UPDATE ON allocations
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('live', 'consumed'), ('consumed', 'released'))
  BEGIN SELECT RAISE(ABORT, 'invalid collateral allocation lifecycle'); END;

CREATE TRIGGER allocations_terminal BEFORE UPDATE ON allocations
  WHEN NEW.state = OLD.state AND (OLD.state IN ('released'))
  BEGIN SELECT RAISE(ABORT, 'terminal collateral allocation is immutable'); END;

CREATE TRIGGER allocations_at_rest BEFORE UPDATE ON allocations
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('released') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'collateral allocation changes only by a transition'); END;

CREATE TRIGGER allocations_identity BEFORE UPDATE ON allocations
  WHEN NEW.allocation_id IS DISTINCT FROM OLD.allocation_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.locked_units IS DISTINCT FROM OLD.locked_units
    OR NEW.maximum_exposure_units IS DISTINCT FROM OLD.maximum_exposure_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'collateral allocation identity is immutable'); END;

CREATE TRIGGER allocations_no_delete BEFORE DELETE ON allocations
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'collateral allocation cannot be deleted'); END;

CREATE TRIGGER allocations_no_replace BEFORE INSERT ON allocations
  WHEN EXISTS (SELECT 1 FROM allocations WHERE allocation_id = NEW.allocation_id)
    OR EXISTS (SELECT 1 FROM allocations WHERE finding_id = NEW.finding_id)
  BEGIN SELECT RAISE(ABORT, 'collateral allocation cannot be replaced'); END;

CREATE TRIGGER anchors_identity BEFORE UPDATE ON anchors
  WHEN NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.merkle_root IS DISTINCT FROM OLD.merkle_root
    OR NEW.evidence_hash IS DISTINCT FROM OLD.evidence_hash
    OR NEW.bound_at IS DISTINCT FROM OLD.bound_at
  BEGIN SELECT RAISE(ABORT, 'anchors row identity is immutable'); END;

CREATE TRIGGER anchors_no_delete BEFORE DELETE ON anchors
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'anchors row cannot be deleted'); END;

CREATE TRIGGER anchors_no_replace BEFORE INSERT ON anchors
  WHEN EXISTS (SELECT 1 FROM anchors WHERE intent_key = NEW.intent_key)
    OR EXISTS (SELECT 1 FROM anchors WHERE evidence_hash = NEW.evidence_hash)
  BEGIN SELECT RAISE(ABORT, 'anchors row cannot be replaced'); END;

CREATE TRIGGER appeals_initial BEFORE INSERT ON appeals
  WHEN NEW.state <> 'undecided'
  BEGIN SELECT RAISE(ABORT, 'sanction appeal must start as undecided'); END;

CREATE TRIGGER appeals_lifecycle BEFORE UPDATE ON appeals
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('undecided', 'granted'), ('undecided', 'denied'))
  BEGIN SELECT RAISE(ABORT, 'invalid sanction appeal lifecycle'); END;

CREATE TRIGGER appeals_terminal BEFORE UPDATE ON appeals
  WHEN NEW.state = OLD.state AND (OLD.state IN ('granted', 'denied'))
  BEGIN SELECT RAISE(ABORT, 'terminal sanction appeal is immutable'); END;

CREATE TRIGGER appeals_at_rest BEFORE UPDATE ON appeals
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('granted', 'denied') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'sanction appeal changes only by a transition'); END;

CREATE TRIGGER appeals_identity BEFORE UPDATE ON appeals
  WHEN NEW.sanction_case_id IS DISTINCT FROM OLD.sanction_case_id
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.by_seller IS DISTINCT FROM OLD.by_seller
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'sanction appeal identity is immutable'); END;

CREATE TRIGGER appeals_no_delete BEFORE DELETE ON appeals
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'sanction appeal cannot be deleted'); END;

CREATE TRIGGER appeals_no_replace BEFORE INSERT ON appeals
  WHEN EXISTS (SELECT 1 FROM appeals WHERE sanction_case_id = NEW.sanction_case_id)
  BEGIN SELECT RAISE(ABORT, 'sanction appeal cannot be replaced'); END;

CREATE TRIGGER audits_initial BEFORE INSERT ON audits
  WHEN NEW.state <> 'snapshot_fixed'
  BEGIN SELECT RAISE(ABORT, 'venue audit must start as snapshot_fixed'); END;

CREATE TRIGGER audits_lifecycle BEFORE UPDATE ON audits
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('snapshot_fixed', 'committed'), ('committed', 'reported'))
  BEGIN SELECT RAISE(ABORT, 'invalid venue audit lifecycle'); END;

CREATE TRIGGER audits_terminal BEFORE UPDATE ON audits
  WHEN NEW.state = OLD.state AND (OLD.state IN ('reported'))
  BEGIN SELECT RAISE(ABORT, 'terminal venue audit is immutable'); END;

CREATE TRIGGER audits_at_rest BEFORE UPDATE ON audits
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('reported') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'venue audit changes only by a transition'); END;

CREATE TRIGGER audits_identity BEFORE UPDATE ON audits
  WHEN NEW.audit_id IS DISTINCT FROM OLD.audit_id
    OR NEW.epoch_index IS DISTINCT FROM OLD.epoch_index
    OR NEW.rate_bps IS DISTINCT FROM OLD.rate_bps
    OR NEW.eligible IS DISTINCT FROM OLD.eligible
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'venue audit identity is immutable'); END;

CREATE TRIGGER audits_no_delete BEFORE DELETE ON audits
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'venue audit cannot be deleted'); END;

CREATE TRIGGER audits_no_replace BEFORE INSERT ON audits
  WHEN EXISTS (SELECT 1 FROM audits WHERE audit_id = NEW.audit_id)
    OR EXISTS (SELECT 1 FROM audits WHERE epoch_index = NEW.epoch_index)
  BEGIN SELECT RAISE(ABORT, 'venue audit cannot be replaced'); END;

CREATE TRIGGER blobs_identity BEFORE UPDATE ON blobs
  WHEN NEW.sha256 IS DISTINCT FROM OLD.sha256
    OR NEW.sealed IS DISTINCT FROM OLD.sealed
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
  BEGIN SELECT RAISE(ABORT, 'blobs row identity is immutable'); END;

CREATE TRIGGER blobs_no_delete BEFORE DELETE ON blobs
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'blobs row cannot be deleted'); END;

CREATE TRIGGER blobs_no_replace BEFORE INSERT ON blobs
  WHEN EXISTS (SELECT 1 FROM blobs WHERE sha256 = NEW.sha256)
    OR EXISTS (SELECT 1 FROM blobs WHERE rowid = NEW.rowid)
  BEGIN SELECT RAISE(ABORT, 'blobs row cannot be replaced'); END;

CREATE TRIGGER blocks_initial BEFORE INSERT ON blocks
  WHEN NEW.state <> 'blocked'
  BEGIN SELECT RAISE(ABORT, 'sales block must start as blocked'); END;

CREATE TRIGGER blocks_lifecycle BEFORE UPDATE ON blocks
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('blocked', 'lifted'))
  BEGIN SELECT RAISE(ABORT, 'invalid sales block lifecycle'); END;

CREATE TRIGGER blocks_terminal BEFORE UPDATE ON blocks
  WHEN NEW.state = OLD.state AND (OLD.state IN ('lifted'))
  BEGIN SELECT RAISE(ABORT, 'terminal sales block is immutable'); END;

CREATE TRIGGER blocks_at_rest BEFORE UPDATE ON blocks
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('lifted') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'sales block changes only by a transition'); END;

CREATE TRIGGER blocks_identity BEFORE UPDATE ON blocks
  WHEN NEW.holder IS DISTINCT FROM OLD.holder
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'sales block identity is immutable'); END;

CREATE TRIGGER blocks_no_delete BEFORE DELETE ON blocks
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'sales block cannot be deleted'); END;

CREATE TRIGGER blocks_no_replace BEFORE INSERT ON blocks
  WHEN EXISTS (SELECT 1 FROM blocks WHERE holder = NEW.holder)
  BEGIN SELECT RAISE(ABORT, 'sales block cannot be replaced'); END;

CREATE TRIGGER bond_reservations_identity BEFORE UPDATE ON bond_reservations
  WHEN NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.lock_id IS DISTINCT FROM OLD.lock_id
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.bond_class IS DISTINCT FROM OLD.bond_class
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.fee_units IS DISTINCT FROM OLD.fee_units
    OR NEW.forfeits IS DISTINCT FROM OLD.forfeits
    OR NEW.fund_by IS DISTINCT FROM OLD.fund_by
    OR NEW.expires IS DISTINCT FROM OLD.expires
  BEGIN SELECT RAISE(ABORT, 'bond_reservations row identity is immutable'); END;

CREATE TRIGGER bond_reservations_no_delete BEFORE DELETE ON bond_reservations
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'bond_reservations row cannot be deleted'); END;

CREATE TRIGGER bond_reservations_no_replace BEFORE INSERT ON bond_reservations
  WHEN EXISTS (SELECT 1 FROM bond_reservations WHERE challenge_id = NEW.challenge_id)
    OR EXISTS (SELECT 1 FROM bond_reservations WHERE lock_id = NEW.lock_id)
  BEGIN SELECT RAISE(ABORT, 'bond_reservations row cannot be replaced'); END;

CREATE TRIGGER bonds_initial BEFORE INSERT ON bonds
  WHEN NEW.state <> 'locked'
  BEGIN SELECT RAISE(ABORT, 'dispute bond must start as locked'); END;

CREATE TRIGGER bonds_lifecycle BEFORE UPDATE ON bonds
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('locked', 'returned'), ('locked', 'forfeited'))
  BEGIN SELECT RAISE(ABORT, 'invalid dispute bond lifecycle'); END;

CREATE TRIGGER bonds_terminal BEFORE UPDATE ON bonds
  WHEN NEW.state = OLD.state AND (OLD.state IN ('returned', 'forfeited'))
  BEGIN SELECT RAISE(ABORT, 'terminal dispute bond is immutable'); END;

CREATE TRIGGER bonds_at_rest BEFORE UPDATE ON bonds
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('returned', 'forfeited') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'dispute bond changes only by a transition'); END;

CREATE TRIGGER bonds_identity BEFORE UPDATE ON bonds
  WHEN NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'dispute bond identity is immutable'); END;

CREATE TRIGGER bonds_no_delete BEFORE DELETE ON bonds
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'dispute bond cannot be deleted'); END;

CREATE TRIGGER bonds_no_replace BEFORE INSERT ON bonds
  WHEN EXISTS (SELECT 1 FROM bonds WHERE challenge_id = NEW.challenge_id)
  BEGIN SELECT RAISE(ABORT, 'dispute bond cannot be replaced'); END;

CREATE TRIGGER cases_identity BEFORE UPDATE ON cases
  WHEN NEW.case_id IS DISTINCT FROM OLD.case_id
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.supersedes_case_id IS DISTINCT FROM OLD.supersedes_case_id
    OR NEW.recorded_at IS DISTINCT FROM OLD.recorded_at
  BEGIN SELECT RAISE(ABORT, 'cases row identity is immutable'); END;

CREATE TRIGGER cases_no_delete BEFORE DELETE ON cases
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'cases row cannot be deleted'); END;

CREATE TRIGGER cases_no_replace BEFORE INSERT ON cases
  WHEN EXISTS (SELECT 1 FROM cases WHERE case_id = NEW.case_id)
    OR EXISTS (SELECT 1 FROM cases WHERE supersedes_case_id = NEW.supersedes_case_id)
  BEGIN SELECT RAISE(ABORT, 'cases row cannot be replaced'); END;

CREATE TRIGGER challenges_initial BEFORE INSERT ON challenges
  WHEN NEW.state <> 'submitted'
    OR NEW.retry_deadline IS NOT NULL
    OR NEW.liability_key IS NOT NULL
    OR NEW.outcome_envelope_sha256 IS NOT NULL
    OR NEW.retry_count <> 0
  BEGIN SELECT RAISE(ABORT, 'finding challenge must start as submitted'); END;

CREATE TRIGGER challenges_lifecycle BEFORE UPDATE ON challenges
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('submitted', 'evaluating'), ('submitted', 'indeterminate_closed'), ('evaluating', 'upheld'), ('evaluating', 'rejected'), ('evaluating', 'indeterminate_retryable'), ('evaluating', 'indeterminate_closed'), ('indeterminate_retryable', 'evaluating'), ('indeterminate_retryable', 'indeterminate_closed'))
  BEGIN SELECT RAISE(ABORT, 'invalid finding challenge lifecycle'); END;

CREATE TRIGGER challenges_terminal BEFORE UPDATE ON challenges
  WHEN NEW.state = OLD.state AND (OLD.state IN ('upheld', 'rejected', 'indeterminate_closed'))
  BEGIN SELECT RAISE(ABORT, 'terminal finding challenge is immutable'); END;

CREATE TRIGGER challenges_at_rest BEFORE UPDATE ON challenges
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('upheld', 'rejected', 'indeterminate_closed') AND (NEW.retry_deadline IS DISTINCT FROM OLD.retry_deadline
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.retry_count IS DISTINCT FROM OLD.retry_count
    OR NEW.outcome_envelope_sha256 IS DISTINCT FROM OLD.outcome_envelope_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'finding challenge changes only by a transition'); END;

CREATE TRIGGER challenges_write_once BEFORE UPDATE ON challenges
  WHEN NEW.state <> OLD.state AND (OLD.retry_deadline IS NOT NULL AND NEW.retry_deadline IS DISTINCT FROM OLD.retry_deadline
    OR OLD.liability_key IS NOT NULL AND NEW.liability_key IS DISTINCT FROM OLD.liability_key)
  BEGIN SELECT RAISE(ABORT, 'finding challenge column is write-once'); END;

CREATE TRIGGER challenges_counter BEFORE UPDATE ON challenges
  WHEN NEW.state <> OLD.state AND (NEW.retry_count - OLD.retry_count NOT IN (0, 1))
  BEGIN SELECT RAISE(ABORT, 'finding challenge counter advances by at most one'); END;

CREATE TRIGGER challenges_identity BEFORE UPDATE ON challenges
  WHEN NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.envelope_sha256 IS DISTINCT FROM OLD.envelope_sha256
    OR NEW.authorization_branch IS DISTINCT FROM OLD.authorization_branch
    OR NEW.evidence_class IS DISTINCT FROM OLD.evidence_class
    OR NEW.challenger IS DISTINCT FROM OLD.challenger
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'finding challenge identity is immutable'); END;

CREATE TRIGGER challenges_no_delete BEFORE DELETE ON challenges
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'finding challenge cannot be deleted'); END;

CREATE TRIGGER challenges_no_replace BEFORE INSERT ON challenges
  WHEN EXISTS (SELECT 1 FROM challenges WHERE challenge_id = NEW.challenge_id)
    OR EXISTS (SELECT 1 FROM challenges WHERE envelope_sha256 = NEW.envelope_sha256)
  BEGIN SELECT RAISE(ABORT, 'finding challenge cannot be replaced'); END;

CREATE TRIGGER checkpoints_identity BEFORE UPDATE ON checkpoints
  WHEN NEW.log_signer IS DISTINCT FROM OLD.log_signer
    OR NEW.end_seq IS DISTINCT FROM OLD.end_seq
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.frontier IS DISTINCT FROM OLD.frontier
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
  BEGIN SELECT RAISE(ABORT, 'checkpoints row identity is immutable'); END;

CREATE TRIGGER checkpoints_no_delete BEFORE DELETE ON checkpoints
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'checkpoints row cannot be deleted'); END;

CREATE TRIGGER checkpoints_no_replace BEFORE INSERT ON checkpoints
  WHEN EXISTS (SELECT 1 FROM checkpoints WHERE log_signer = NEW.log_signer AND end_seq = NEW.end_seq)
    OR EXISTS (SELECT 1 FROM checkpoints WHERE rowid = NEW.rowid)
  BEGIN SELECT RAISE(ABORT, 'checkpoints row cannot be replaced'); END;

CREATE TRIGGER claim_snapshots_identity BEFORE UPDATE ON claim_snapshots
  WHEN NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.cutoff_slot IS DISTINCT FROM OLD.cutoff_slot
    OR NEW.snapshot_digest IS DISTINCT FROM OLD.snapshot_digest
    OR NEW.allocation_digest IS DISTINCT FROM OLD.allocation_digest
    OR NEW.total_spend_units IS DISTINCT FROM OLD.total_spend_units
    OR NEW.buyer_pool_units IS DISTINCT FROM OLD.buyer_pool_units
    OR NEW.community_fund_units IS DISTINCT FROM OLD.community_fund_units
    OR NEW.sealed_at IS DISTINCT FROM OLD.sealed_at
  BEGIN SELECT RAISE(ABORT, 'claim_snapshots row identity is immutable'); END;

CREATE TRIGGER claim_snapshots_no_delete BEFORE DELETE ON claim_snapshots
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'claim_snapshots row cannot be deleted'); END;

CREATE TRIGGER claim_snapshots_no_replace BEFORE INSERT ON claim_snapshots
  WHEN EXISTS (SELECT 1 FROM claim_snapshots WHERE liability_key = NEW.liability_key)
  BEGIN SELECT RAISE(ABORT, 'claim_snapshots row cannot be replaced'); END;

CREATE TRIGGER documents_identity BEFORE UPDATE ON documents
  WHEN NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
  BEGIN SELECT RAISE(ABORT, 'documents row identity is immutable'); END;

CREATE TRIGGER documents_no_delete BEFORE DELETE ON documents
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'documents row cannot be deleted'); END;

CREATE TRIGGER documents_no_replace BEFORE INSERT ON documents
  WHEN EXISTS (SELECT 1 FROM documents WHERE subject = NEW.subject AND kind = NEW.kind)
    OR EXISTS (SELECT 1 FROM documents WHERE rowid = NEW.rowid)
  BEGIN SELECT RAISE(ABORT, 'documents row cannot be replaced'); END;

CREATE TRIGGER effects_initial BEFORE INSERT ON effects
  WHEN NEW.state <> 'pending'
    OR NEW.tx_hash IS NOT NULL
    OR NEW.reconciliation_sha256 IS NOT NULL
    OR NEW.last_error IS NOT NULL
    OR NEW.attempt_count <> 0
  BEGIN SELECT RAISE(ABORT, 'effect intent must start as pending'); END;

CREATE TRIGGER effects_lifecycle BEFORE UPDATE ON effects
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('pending', 'dispatched'), ('pending', 'failed'), ('pending', 'quarantined'), ('dispatched', 'confirmed'), ('dispatched', 'failed'), ('dispatched', 'quarantined'), ('failed', 'dispatched'), ('failed', 'quarantined'))
  BEGIN SELECT RAISE(ABORT, 'invalid effect intent lifecycle'); END;

CREATE TRIGGER effects_terminal BEFORE UPDATE ON effects
  WHEN NEW.state = OLD.state AND (OLD.state IN ('confirmed', 'quarantined'))
  BEGIN SELECT RAISE(ABORT, 'terminal effect intent is immutable'); END;

CREATE TRIGGER effects_at_rest BEFORE UPDATE ON effects
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('confirmed', 'quarantined') AND (NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.reconciliation_sha256 IS DISTINCT FROM OLD.reconciliation_sha256
    OR NEW.attempt_count IS DISTINCT FROM OLD.attempt_count
    OR NEW.last_error IS DISTINCT FROM OLD.last_error
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'effect intent changes only by a transition'); END;

CREATE TRIGGER effects_write_once BEFORE UPDATE ON effects
  WHEN NEW.state <> OLD.state AND (OLD.tx_hash IS NOT NULL AND NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR OLD.reconciliation_sha256 IS NOT NULL AND NEW.reconciliation_sha256 IS DISTINCT FROM OLD.reconciliation_sha256)
  BEGIN SELECT RAISE(ABORT, 'effect intent column is write-once'); END;

CREATE TRIGGER effects_counter BEFORE UPDATE ON effects
  WHEN NEW.state <> OLD.state AND (NEW.attempt_count - OLD.attempt_count NOT IN (0, 1))
  BEGIN SELECT RAISE(ABORT, 'effect intent counter advances by at most one'); END;

CREATE TRIGGER effects_identity BEFORE UPDATE ON effects
  WHEN NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.purpose IS DISTINCT FROM OLD.purpose
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.settlement_required IS DISTINCT FROM OLD.settlement_required
    OR NEW.intent_digest IS DISTINCT FROM OLD.intent_digest
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'effect intent identity is immutable'); END;

CREATE TRIGGER effects_no_delete BEFORE DELETE ON effects
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'effect intent cannot be deleted'); END;

CREATE TRIGGER effects_no_replace BEFORE INSERT ON effects
  WHEN EXISTS (SELECT 1 FROM effects WHERE intent_key = NEW.intent_key)
    OR EXISTS (SELECT 1 FROM effects WHERE subject = NEW.subject AND purpose = NEW.purpose)
  BEGIN SELECT RAISE(ABORT, 'effect intent cannot be replaced'); END;

CREATE TRIGGER escrow_services_identity BEFORE UPDATE ON escrow_services
  WHEN NEW.service IS DISTINCT FROM OLD.service
  BEGIN SELECT RAISE(ABORT, 'escrow_services row identity is immutable'); END;

CREATE TRIGGER escrow_services_no_delete BEFORE DELETE ON escrow_services
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'escrow_services row cannot be deleted'); END;

CREATE TRIGGER escrow_services_no_replace BEFORE INSERT ON escrow_services
  WHEN EXISTS (SELECT 1 FROM escrow_services WHERE service = NEW.service)
  BEGIN SELECT RAISE(ABORT, 'escrow_services row cannot be replaced'); END;

CREATE TRIGGER escrows_initial BEFORE INSERT ON escrows
  WHEN NEW.state <> 'opened'
    OR NEW.witness_sha256 IS NOT NULL
  BEGIN SELECT RAISE(ABORT, 'purchase escrow must start as opened'); END;

CREATE TRIGGER escrows_lifecycle BEFORE UPDATE ON escrows
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('opened', 'funded'), ('opened', 'full_refunded'), ('funded', 'matched_pending_escrow_settlement'), ('funded', 'full_refunded'), ('matched_pending_escrow_settlement', 'full_released'), ('matched_pending_escrow_settlement', 'full_refunded'))
  BEGIN SELECT RAISE(ABORT, 'invalid purchase escrow lifecycle'); END;

CREATE TRIGGER escrows_terminal BEFORE UPDATE ON escrows
  WHEN NEW.state = OLD.state AND (OLD.state IN ('full_released', 'full_refunded'))
  BEGIN SELECT RAISE(ABORT, 'terminal purchase escrow is immutable'); END;

CREATE TRIGGER escrows_at_rest BEFORE UPDATE ON escrows
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('full_released', 'full_refunded') AND (NEW.witness_sha256 IS DISTINCT FROM OLD.witness_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'purchase escrow changes only by a transition'); END;

CREATE TRIGGER escrows_write_once BEFORE UPDATE ON escrows
  WHEN NEW.state <> OLD.state AND (OLD.witness_sha256 IS NOT NULL AND NEW.witness_sha256 IS DISTINCT FROM OLD.witness_sha256)
  BEGIN SELECT RAISE(ABORT, 'purchase escrow column is write-once'); END;

CREATE TRIGGER escrows_identity BEFORE UPDATE ON escrows
  WHEN NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.service IS DISTINCT FROM OLD.service
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.deadline IS DISTINCT FROM OLD.deadline
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'purchase escrow identity is immutable'); END;

CREATE TRIGGER escrows_no_delete BEFORE DELETE ON escrows
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'purchase escrow cannot be deleted'); END;

CREATE TRIGGER escrows_no_replace BEFORE INSERT ON escrows
  WHEN EXISTS (SELECT 1 FROM escrows WHERE reservation_id = NEW.reservation_id)
  BEGIN SELECT RAISE(ABORT, 'purchase escrow cannot be replaced'); END;

CREATE TRIGGER findings_identity BEFORE UPDATE ON findings
  WHEN NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.artifact_sha256 IS DISTINCT FROM OLD.artifact_sha256
    OR NEW.topic IS DISTINCT FROM OLD.topic
    OR NEW.context_sha256 IS DISTINCT FROM OLD.context_sha256
    OR NEW.outcome_class IS DISTINCT FROM OLD.outcome_class
    OR NEW.guarantee_class IS DISTINCT FROM OLD.guarantee_class
    OR NEW.evidence_class IS DISTINCT FROM OLD.evidence_class
    OR NEW.issuer IS DISTINCT FROM OLD.issuer
    OR NEW.issued_at IS DISTINCT FROM OLD.issued_at
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
  BEGIN SELECT RAISE(ABORT, 'findings row identity is immutable'); END;

CREATE TRIGGER findings_no_delete BEFORE DELETE ON findings
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'findings row cannot be deleted'); END;

CREATE TRIGGER findings_no_replace BEFORE INSERT ON findings
  WHEN EXISTS (SELECT 1 FROM findings WHERE finding_id = NEW.finding_id)
  BEGIN SELECT RAISE(ABORT, 'findings row cannot be replaced'); END;

CREATE TRIGGER holds_initial BEFORE INSERT ON holds
  WHEN NEW.state <> 'held'
  BEGIN SELECT RAISE(ABORT, 'payment hold must start as held'); END;

CREATE TRIGGER holds_lifecycle BEFORE UPDATE ON holds
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('held', 'captured'), ('held', 'released'))
  BEGIN SELECT RAISE(ABORT, 'invalid payment hold lifecycle'); END;

CREATE TRIGGER holds_terminal BEFORE UPDATE ON holds
  WHEN NEW.state = OLD.state AND (OLD.state IN ('captured', 'released'))
  BEGIN SELECT RAISE(ABORT, 'terminal payment hold is immutable'); END;

CREATE TRIGGER holds_at_rest BEFORE UPDATE ON holds
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('captured', 'released') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'payment hold changes only by a transition'); END;

CREATE TRIGGER holds_identity BEFORE UPDATE ON holds
  WHEN NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'payment hold identity is immutable'); END;

CREATE TRIGGER holds_no_delete BEFORE DELETE ON holds
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'payment hold cannot be deleted'); END;

CREATE TRIGGER holds_no_replace BEFORE INSERT ON holds
  WHEN EXISTS (SELECT 1 FROM holds WHERE reservation_id = NEW.reservation_id)
  BEGIN SELECT RAISE(ABORT, 'payment hold cannot be replaced'); END;

CREATE TRIGGER jobs_initial BEFORE INSERT ON jobs
  WHEN NEW.state <> 'queued'
    OR NEW.attempt_count <> 0
  BEGIN SELECT RAISE(ABORT, 'replay job must start as queued'); END;

CREATE TRIGGER jobs_lifecycle BEFORE UPDATE ON jobs
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('queued', 'leased'), ('leased', 'ran'), ('leased', 'queued'), ('leased', 'exhausted'), ('ran', 'done'), ('ran', 'failed'))
  BEGIN SELECT RAISE(ABORT, 'invalid replay job lifecycle'); END;

CREATE TRIGGER jobs_terminal BEFORE UPDATE ON jobs
  WHEN NEW.state = OLD.state AND (OLD.state IN ('done', 'failed', 'exhausted'))
  BEGIN SELECT RAISE(ABORT, 'terminal replay job is immutable'); END;

CREATE TRIGGER jobs_at_rest BEFORE UPDATE ON jobs
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('done', 'failed', 'exhausted') AND (NEW.attempt_count IS DISTINCT FROM OLD.attempt_count
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'replay job changes only by a transition'); END;

CREATE TRIGGER jobs_counter BEFORE UPDATE ON jobs
  WHEN NEW.state <> OLD.state AND (NEW.attempt_count - OLD.attempt_count NOT IN (0, 1))
  BEGIN SELECT RAISE(ABORT, 'replay job counter advances by at most one'); END;

CREATE TRIGGER jobs_identity BEFORE UPDATE ON jobs
  WHEN NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.round IS DISTINCT FROM OLD.round
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'replay job identity is immutable'); END;

CREATE TRIGGER jobs_no_delete BEFORE DELETE ON jobs
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'replay job cannot be deleted'); END;

CREATE TRIGGER jobs_no_replace BEFORE INSERT ON jobs
  WHEN EXISTS (SELECT 1 FROM jobs WHERE job_id = NEW.job_id)
    OR EXISTS (SELECT 1 FROM jobs WHERE owner = NEW.owner AND request_id = NEW.request_id AND round = NEW.round)
  BEGIN SELECT RAISE(ABORT, 'replay job cannot be replaced'); END;

CREATE TRIGGER keys_initial BEFORE INSERT ON keys
  WHEN NEW.state <> 'active'
    OR NEW.revoked_from IS NOT NULL
  BEGIN SELECT RAISE(ABORT, 'signing key must start as active'); END;

CREATE TRIGGER keys_exclusive BEFORE INSERT ON keys
  WHEN EXISTS (SELECT 1 FROM keys WHERE role = NEW.role AND state IN ('active'))
  BEGIN SELECT RAISE(ABORT, 'signing key already stands for this role'); END;

CREATE TRIGGER keys_lifecycle BEFORE UPDATE ON keys
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('active', 'retired'), ('active', 'revoked'), ('retired', 'revoked'))
  BEGIN SELECT RAISE(ABORT, 'invalid signing key lifecycle'); END;

CREATE TRIGGER keys_terminal BEFORE UPDATE ON keys
  WHEN NEW.state = OLD.state AND (OLD.state IN ('revoked'))
  BEGIN SELECT RAISE(ABORT, 'terminal signing key is immutable'); END;

CREATE TRIGGER keys_at_rest BEFORE UPDATE ON keys
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('revoked') AND (NEW.revoked_from IS DISTINCT FROM OLD.revoked_from
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'signing key changes only by a transition'); END;

CREATE TRIGGER keys_write_once BEFORE UPDATE ON keys
  WHEN NEW.state <> OLD.state AND (OLD.revoked_from IS NOT NULL AND NEW.revoked_from IS DISTINCT FROM OLD.revoked_from)
  BEGIN SELECT RAISE(ABORT, 'signing key column is write-once'); END;

CREATE TRIGGER keys_identity BEFORE UPDATE ON keys
  WHEN NEW.public_key IS DISTINCT FROM OLD.public_key
    OR NEW.role IS DISTINCT FROM OLD.role
    OR NEW.epoch IS DISTINCT FROM OLD.epoch
    OR NEW.salt IS DISTINCT FROM OLD.salt
    OR NEW.valid_from IS DISTINCT FROM OLD.valid_from
    OR NEW.valid_until IS DISTINCT FROM OLD.valid_until
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'signing key identity is immutable'); END;

CREATE TRIGGER keys_no_delete BEFORE DELETE ON keys
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'signing key cannot be deleted'); END;

CREATE TRIGGER keys_no_replace BEFORE INSERT ON keys
  WHEN EXISTS (SELECT 1 FROM keys WHERE public_key = NEW.public_key)
    OR EXISTS (SELECT 1 FROM keys WHERE role = NEW.role AND epoch = NEW.epoch)
  BEGIN SELECT RAISE(ABORT, 'signing key cannot be replaced'); END;

CREATE TRIGGER liabilities_initial BEFORE INSERT ON liabilities
  WHEN NEW.state <> 'open'
    OR NEW.upheld_challenge_id IS NOT NULL
    OR NEW.purchase_cutoff_slot IS NOT NULL
    OR NEW.claim_deadline IS NOT NULL
    OR NEW.appeal_window_opened_at IS NOT NULL
    OR NEW.appeal_deadline IS NOT NULL
    OR NEW.appeal_terms_envelope_sha256 IS NOT NULL
  BEGIN SELECT RAISE(ABORT, 'finding liability must start as open'); END;

CREATE TRIGGER liabilities_exclusive BEFORE INSERT ON liabilities
  WHEN EXISTS (SELECT 1 FROM liabilities WHERE defect_key = NEW.defect_key AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing', 'settled'))
  BEGIN SELECT RAISE(ABORT, 'finding liability already stands for this defect_key'); END;

CREATE TRIGGER liabilities_lifecycle BEFORE UPDATE ON liabilities
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('open', 'upheld_pending_claims'), ('upheld_pending_claims', 'pending_appeal'), ('pending_appeal', 'finalizing'), ('pending_appeal', 'reversed_before_impairment'), ('finalizing', 'settled'))
  BEGIN SELECT RAISE(ABORT, 'invalid finding liability lifecycle'); END;

CREATE TRIGGER liabilities_terminal BEFORE UPDATE ON liabilities
  WHEN NEW.state = OLD.state AND (OLD.state IN ('settled', 'reversed_before_impairment'))
  BEGIN SELECT RAISE(ABORT, 'terminal finding liability is immutable'); END;

CREATE TRIGGER liabilities_at_rest BEFORE UPDATE ON liabilities
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('settled', 'reversed_before_impairment') AND (NEW.upheld_challenge_id IS DISTINCT FROM OLD.upheld_challenge_id
    OR NEW.purchase_cutoff_slot IS DISTINCT FROM OLD.purchase_cutoff_slot
    OR NEW.claim_deadline IS DISTINCT FROM OLD.claim_deadline
    OR NEW.appeal_window_opened_at IS DISTINCT FROM OLD.appeal_window_opened_at
    OR NEW.appeal_deadline IS DISTINCT FROM OLD.appeal_deadline
    OR NEW.appeal_terms_envelope_sha256 IS DISTINCT FROM OLD.appeal_terms_envelope_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'finding liability changes only by a transition'); END;

CREATE TRIGGER liabilities_write_once BEFORE UPDATE ON liabilities
  WHEN NEW.state <> OLD.state AND (OLD.upheld_challenge_id IS NOT NULL AND NEW.upheld_challenge_id IS DISTINCT FROM OLD.upheld_challenge_id
    OR OLD.purchase_cutoff_slot IS NOT NULL AND NEW.purchase_cutoff_slot IS DISTINCT FROM OLD.purchase_cutoff_slot
    OR OLD.claim_deadline IS NOT NULL AND NEW.claim_deadline IS DISTINCT FROM OLD.claim_deadline
    OR OLD.appeal_window_opened_at IS NOT NULL AND NEW.appeal_window_opened_at IS DISTINCT FROM OLD.appeal_window_opened_at
    OR OLD.appeal_deadline IS NOT NULL AND NEW.appeal_deadline IS DISTINCT FROM OLD.appeal_deadline
    OR OLD.appeal_terms_envelope_sha256 IS NOT NULL AND NEW.appeal_terms_envelope_sha256 IS DISTINCT FROM OLD.appeal_terms_envelope_sha256)
  BEGIN SELECT RAISE(ABORT, 'finding liability column is write-once'); END;

CREATE TRIGGER liabilities_identity BEFORE UPDATE ON liabilities
  WHEN NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.defect_key IS DISTINCT FROM OLD.defect_key
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.generation IS DISTINCT FROM OLD.generation
    OR NEW.encumbered_units IS DISTINCT FROM OLD.encumbered_units
    OR NEW.penalty_units IS DISTINCT FROM OLD.penalty_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'finding liability identity is immutable'); END;

CREATE TRIGGER liabilities_no_delete BEFORE DELETE ON liabilities
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'finding liability cannot be deleted'); END;

CREATE TRIGGER liabilities_no_replace BEFORE INSERT ON liabilities
  WHEN EXISTS (SELECT 1 FROM liabilities WHERE liability_key = NEW.liability_key)
    OR EXISTS (SELECT 1 FROM liabilities WHERE finding_id = NEW.finding_id AND generation = NEW.generation)
  BEGIN SELECT RAISE(ABORT, 'finding liability cannot be replaced'); END;

CREATE TRIGGER pools_identity BEFORE UPDATE ON pools
  WHEN NEW.pool_id IS DISTINCT FROM OLD.pool_id
    OR NEW.funder IS DISTINCT FROM OLD.funder
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
  BEGIN SELECT RAISE(ABORT, 'pools row identity is immutable'); END;

CREATE TRIGGER pools_no_delete BEFORE DELETE ON pools
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'pools row cannot be deleted'); END;

CREATE TRIGGER pools_no_replace BEFORE INSERT ON pools
  WHEN EXISTS (SELECT 1 FROM pools WHERE pool_id = NEW.pool_id)
  BEGIN SELECT RAISE(ABORT, 'pools row cannot be replaced'); END;

CREATE TRIGGER principals_initial BEFORE INSERT ON principals
  WHEN NEW.state <> 'active'
  BEGIN SELECT RAISE(ABORT, 'market principal must start as active'); END;

CREATE TRIGGER principals_lifecycle BEFORE UPDATE ON principals
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('active', 'revoked'))
  BEGIN SELECT RAISE(ABORT, 'invalid market principal lifecycle'); END;

CREATE TRIGGER principals_terminal BEFORE UPDATE ON principals
  WHEN NEW.state = OLD.state AND (OLD.state IN ('revoked'))
  BEGIN SELECT RAISE(ABORT, 'terminal market principal is immutable'); END;

CREATE TRIGGER principals_at_rest BEFORE UPDATE ON principals
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('revoked') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'market principal changes only by a transition'); END;

CREATE TRIGGER principals_identity BEFORE UPDATE ON principals
  WHEN NEW.principal_id IS DISTINCT FROM OLD.principal_id
    OR NEW.role IS DISTINCT FROM OLD.role
    OR NEW.public_key IS DISTINCT FROM OLD.public_key
    OR NEW.salt IS DISTINCT FROM OLD.salt
    OR NEW.token_sha256 IS DISTINCT FROM OLD.token_sha256
    OR NEW.payout_destination IS DISTINCT FROM OLD.payout_destination
    OR NEW.escrow_service IS DISTINCT FROM OLD.escrow_service
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'market principal identity is immutable'); END;

CREATE TRIGGER principals_no_delete BEFORE DELETE ON principals
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'market principal cannot be deleted'); END;

CREATE TRIGGER principals_no_replace BEFORE INSERT ON principals
  WHEN EXISTS (SELECT 1 FROM principals WHERE principal_id = NEW.principal_id)
    OR EXISTS (SELECT 1 FROM principals WHERE public_key = NEW.public_key)
    OR EXISTS (SELECT 1 FROM principals WHERE token_sha256 = NEW.token_sha256)
    OR EXISTS (SELECT 1 FROM principals WHERE payout_destination = NEW.payout_destination)
  BEGIN SELECT RAISE(ABORT, 'market principal cannot be replaced'); END;

CREATE TRIGGER quarantines_initial BEFORE INSERT ON quarantines
  WHEN NEW.state <> 'quarantined'
  BEGIN SELECT RAISE(ABORT, 'liability quarantine must start as quarantined'); END;

CREATE TRIGGER quarantines_lifecycle BEFORE UPDATE ON quarantines
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('quarantined', 'reconciled'))
  BEGIN SELECT RAISE(ABORT, 'invalid liability quarantine lifecycle'); END;

CREATE TRIGGER quarantines_terminal BEFORE UPDATE ON quarantines
  WHEN NEW.state = OLD.state AND (OLD.state IN ('reconciled'))
  BEGIN SELECT RAISE(ABORT, 'terminal liability quarantine is immutable'); END;

CREATE TRIGGER quarantines_at_rest BEFORE UPDATE ON quarantines
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('reconciled') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'liability quarantine changes only by a transition'); END;

CREATE TRIGGER quarantines_identity BEFORE UPDATE ON quarantines
  WHEN NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'liability quarantine identity is immutable'); END;

CREATE TRIGGER quarantines_no_delete BEFORE DELETE ON quarantines
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'liability quarantine cannot be deleted'); END;

CREATE TRIGGER quarantines_no_replace BEFORE INSERT ON quarantines
  WHEN EXISTS (SELECT 1 FROM quarantines WHERE liability_key = NEW.liability_key)
  BEGIN SELECT RAISE(ABORT, 'liability quarantine cannot be replaced'); END;

CREATE TRIGGER rail_postings_identity BEFORE UPDATE ON rail_postings
  WHEN NEW.idempotency_key IS DISTINCT FROM OLD.idempotency_key
    OR NEW.instruction_sha256 IS DISTINCT FROM OLD.instruction_sha256
    OR NEW.posted_at IS DISTINCT FROM OLD.posted_at
  BEGIN SELECT RAISE(ABORT, 'rail_postings row identity is immutable'); END;

CREATE TRIGGER rail_postings_no_delete BEFORE DELETE ON rail_postings
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'rail_postings row cannot be deleted'); END;

CREATE TRIGGER rail_postings_no_replace BEFORE INSERT ON rail_postings
  WHEN EXISTS (SELECT 1 FROM rail_postings WHERE idempotency_key = NEW.idempotency_key)
  BEGIN SELECT RAISE(ABORT, 'rail_postings row cannot be replaced'); END;

CREATE TRIGGER receipts_identity BEFORE UPDATE ON receipts
  WHEN NEW.log_signer IS DISTINCT FROM OLD.log_signer
    OR NEW.seq IS DISTINCT FROM OLD.seq
    OR NEW.receipt_id IS DISTINCT FROM OLD.receipt_id
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
  BEGIN SELECT RAISE(ABORT, 'receipts row identity is immutable'); END;

CREATE TRIGGER receipts_no_delete BEFORE DELETE ON receipts
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'receipts row cannot be deleted'); END;

CREATE TRIGGER receipts_no_replace BEFORE INSERT ON receipts
  WHEN EXISTS (SELECT 1 FROM receipts WHERE log_signer = NEW.log_signer AND seq = NEW.seq)
    OR EXISTS (SELECT 1 FROM receipts WHERE receipt_id = NEW.receipt_id)
    OR EXISTS (SELECT 1 FROM receipts WHERE rowid = NEW.rowid)
  BEGIN SELECT RAISE(ABORT, 'receipts row cannot be replaced'); END;

CREATE TRIGGER recoveries_identity BEFORE UPDATE ON recoveries
  WHEN NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.recovered_at IS DISTINCT FROM OLD.recovered_at
  BEGIN SELECT RAISE(ABORT, 'recoveries row identity is immutable'); END;

CREATE TRIGGER recoveries_no_delete BEFORE DELETE ON recoveries
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'recoveries row cannot be deleted'); END;

CREATE TRIGGER recoveries_no_replace BEFORE INSERT ON recoveries
  WHEN EXISTS (SELECT 1 FROM recoveries WHERE reservation_id = NEW.reservation_id AND request_id = NEW.request_id)
  BEGIN SELECT RAISE(ABORT, 'recoveries row cannot be replaced'); END;

CREATE TRIGGER remittances_initial BEFORE INSERT ON remittances
  WHEN NEW.state <> 'ordered'
  BEGIN SELECT RAISE(ABORT, 'remittance order must start as ordered'); END;

CREATE TRIGGER remittances_lifecycle BEFORE UPDATE ON remittances
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('ordered', 'paid'), ('ordered', 'declined'))
  BEGIN SELECT RAISE(ABORT, 'invalid remittance order lifecycle'); END;

CREATE TRIGGER remittances_terminal BEFORE UPDATE ON remittances
  WHEN NEW.state = OLD.state AND (OLD.state IN ('paid', 'declined'))
  BEGIN SELECT RAISE(ABORT, 'terminal remittance order is immutable'); END;

CREATE TRIGGER remittances_at_rest BEFORE UPDATE ON remittances
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('paid', 'declined') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'remittance order changes only by a transition'); END;

CREATE TRIGGER remittances_identity BEFORE UPDATE ON remittances
  WHEN NEW.remittance_id IS DISTINCT FROM OLD.remittance_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    OR NEW.inbound IS DISTINCT FROM OLD.inbound
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.reference IS DISTINCT FROM OLD.reference
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'remittance order identity is immutable'); END;

CREATE TRIGGER remittances_no_delete BEFORE DELETE ON remittances
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'remittance order cannot be deleted'); END;

CREATE TRIGGER remittances_no_replace BEFORE INSERT ON remittances
  WHEN EXISTS (SELECT 1 FROM remittances WHERE remittance_id = NEW.remittance_id)
  BEGIN SELECT RAISE(ABORT, 'remittance order cannot be replaced'); END;

CREATE TRIGGER reservations_initial BEFORE INSERT ON reservations
  WHEN NEW.state <> 'open'
    OR NEW.slot IS NOT NULL
    OR NEW.purchase_key IS NOT NULL
    OR NEW.closed_at IS NOT NULL
  BEGIN SELECT RAISE(ABORT, 'purchase reservation must start as open'); END;

CREATE TRIGGER reservations_exclusive BEFORE INSERT ON reservations
  WHEN EXISTS (SELECT 1 FROM reservations WHERE buyer = NEW.buyer AND finding_id = NEW.finding_id AND state IN ('open', 'slot_reserved', 'consumed'))
  BEGIN SELECT RAISE(ABORT, 'purchase reservation already stands for this buyer and finding_id'); END;

CREATE TRIGGER reservations_lifecycle BEFORE UPDATE ON reservations
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('open', 'slot_reserved'), ('open', 'released'), ('open', 'expired'), ('slot_reserved', 'consumed'), ('slot_reserved', 'released'), ('slot_reserved', 'expired'), ('consumed', 'refunded'))
  BEGIN SELECT RAISE(ABORT, 'invalid purchase reservation lifecycle'); END;

CREATE TRIGGER reservations_terminal BEFORE UPDATE ON reservations
  WHEN NEW.state = OLD.state AND (OLD.state IN ('released', 'expired', 'refunded'))
  BEGIN SELECT RAISE(ABORT, 'terminal purchase reservation is immutable'); END;

CREATE TRIGGER reservations_at_rest BEFORE UPDATE ON reservations
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('released', 'expired', 'refunded') AND (NEW.slot IS DISTINCT FROM OLD.slot
    OR NEW.purchase_key IS DISTINCT FROM OLD.purchase_key
    OR NEW.closed_at IS DISTINCT FROM OLD.closed_at
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'purchase reservation changes only by a transition'); END;

CREATE TRIGGER reservations_write_once BEFORE UPDATE ON reservations
  WHEN NEW.state <> OLD.state AND (OLD.slot IS NOT NULL AND NEW.slot IS DISTINCT FROM OLD.slot
    OR OLD.purchase_key IS NOT NULL AND NEW.purchase_key IS DISTINCT FROM OLD.purchase_key
    OR OLD.closed_at IS NOT NULL AND NEW.closed_at IS DISTINCT FROM OLD.closed_at)
  BEGIN SELECT RAISE(ABORT, 'purchase reservation column is write-once'); END;

CREATE TRIGGER reservations_identity BEFORE UPDATE ON reservations
  WHEN NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    OR NEW.payer IS DISTINCT FROM OLD.payer
    OR NEW.escrow_service IS DISTINCT FROM OLD.escrow_service
    OR NEW.price_units IS DISTINCT FROM OLD.price_units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
  BEGIN SELECT RAISE(ABORT, 'purchase reservation identity is immutable'); END;

CREATE TRIGGER reservations_no_delete BEFORE DELETE ON reservations
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'purchase reservation cannot be deleted'); END;

CREATE TRIGGER reservations_no_replace BEFORE INSERT ON reservations
  WHEN EXISTS (SELECT 1 FROM reservations WHERE reservation_id = NEW.reservation_id)
    OR EXISTS (SELECT 1 FROM reservations WHERE finding_id = NEW.finding_id AND slot = NEW.slot)
    OR EXISTS (SELECT 1 FROM reservations WHERE rowid = NEW.rowid)
  BEGIN SELECT RAISE(ABORT, 'purchase reservation cannot be replaced'); END;

CREATE TRIGGER reservations_no_overwrite BEFORE UPDATE ON reservations
  WHEN EXISTS (SELECT 1 FROM reservations WHERE finding_id = NEW.finding_id AND slot = NEW.slot) AND (NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.slot IS DISTINCT FROM OLD.slot)
  BEGIN SELECT RAISE(ABORT, 'purchase reservation cannot be replaced'); END;

CREATE TRIGGER retractions_initial BEFORE INSERT ON retractions
  WHEN NEW.state <> 'waiting_finality'
    OR NEW.map_epoch IS NOT NULL
  BEGIN SELECT RAISE(ABORT, 'finding retraction must start as waiting_finality'); END;

CREATE TRIGGER retractions_lifecycle BEFORE UPDATE ON retractions
  WHEN NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('waiting_finality', 'dispatch_eligible'), ('dispatch_eligible', 'published'))
  BEGIN SELECT RAISE(ABORT, 'invalid finding retraction lifecycle'); END;

CREATE TRIGGER retractions_terminal BEFORE UPDATE ON retractions
  WHEN NEW.state = OLD.state AND (OLD.state IN ('published'))
  BEGIN SELECT RAISE(ABORT, 'terminal finding retraction is immutable'); END;

CREATE TRIGGER retractions_at_rest BEFORE UPDATE ON retractions
  WHEN NEW.state = OLD.state AND OLD.state NOT IN ('published') AND (NEW.map_epoch IS DISTINCT FROM OLD.map_epoch
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  BEGIN SELECT RAISE(ABORT, 'finding retraction changes only by a transition'); END;

CREATE TRIGGER retractions_write_once BEFORE UPDATE ON retractions
  WHEN NEW.state <> OLD.state AND (OLD.map_epoch IS NOT NULL AND NEW.map_epoch IS DISTINCT FROM OLD.map_epoch)
  BEGIN SELECT RAISE(ABORT, 'finding retraction column is write-once'); END;

CREATE TRIGGER retractions_identity BEFORE UPDATE ON retractions
  WHEN NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.source IS DISTINCT FROM OLD.source
    OR NEW.intent_id IS DISTINCT FROM OLD.intent_id
    OR NEW.intent_sha256 IS DISTINCT FROM OLD.intent_sha256
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  BEGIN SELECT RAISE(ABORT, 'finding retraction identity is immutable'); END;

CREATE TRIGGER retractions_no_delete BEFORE DELETE ON retractions
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'finding retraction cannot be deleted'); END;

CREATE TRIGGER retractions_no_replace BEFORE INSERT ON retractions
  WHEN EXISTS (SELECT 1 FROM retractions WHERE finding_id = NEW.finding_id)
  BEGIN SELECT RAISE(ABORT, 'finding retraction cannot be replaced'); END;

CREATE TRIGGER settings_identity BEFORE UPDATE ON settings
  WHEN NEW.version IS DISTINCT FROM OLD.version
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.set_at IS DISTINCT FROM OLD.set_at
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
  BEGIN SELECT RAISE(ABORT, 'settings row identity is immutable'); END;

CREATE TRIGGER settings_no_delete BEFORE DELETE ON settings
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'settings row cannot be deleted'); END;

CREATE TRIGGER settings_no_replace BEFORE INSERT ON settings
  WHEN EXISTS (SELECT 1 FROM settings WHERE version = NEW.version)
    OR EXISTS (SELECT 1 FROM settings WHERE rowid = NEW.rowid)
  BEGIN SELECT RAISE(ABORT, 'settings row cannot be replaced'); END;

CREATE TRIGGER status_epochs_identity BEFORE UPDATE ON status_epochs
  WHEN NEW.map_epoch IS DISTINCT FROM OLD.map_epoch
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
  BEGIN SELECT RAISE(ABORT, 'status_epochs row identity is immutable'); END;

CREATE TRIGGER status_epochs_no_delete BEFORE DELETE ON status_epochs
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'status_epochs row cannot be deleted'); END;

CREATE TRIGGER status_epochs_no_replace BEFORE INSERT ON status_epochs
  WHEN EXISTS (SELECT 1 FROM status_epochs WHERE map_epoch = NEW.map_epoch)
    OR EXISTS (SELECT 1 FROM status_epochs WHERE rowid = NEW.rowid)
  BEGIN SELECT RAISE(ABORT, 'status_epochs row cannot be replaced'); END;

CREATE TRIGGER status_nodes_identity BEFORE UPDATE ON status_nodes
  WHEN NEW.path IS DISTINCT FROM OLD.path
  BEGIN SELECT RAISE(ABORT, 'status_nodes row identity is immutable'); END;

CREATE TRIGGER status_nodes_no_delete BEFORE DELETE ON status_nodes
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'status_nodes row cannot be deleted'); END;

CREATE TRIGGER status_nodes_no_replace BEFORE INSERT ON status_nodes
  WHEN EXISTS (SELECT 1 FROM status_nodes WHERE path = NEW.path)
  BEGIN SELECT RAISE(ABORT, 'status_nodes row cannot be replaced'); END;

CREATE TRIGGER transfers_identity BEFORE UPDATE ON transfers
  WHEN NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.to_account IS DISTINCT FROM OLD.to_account
    OR NEW.from_account IS DISTINCT FROM OLD.from_account
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.posted_at IS DISTINCT FROM OLD.posted_at
  BEGIN SELECT RAISE(ABORT, 'transfers row identity is immutable'); END;

CREATE TRIGGER transfers_no_delete BEFORE DELETE ON transfers
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'transfers row cannot be deleted'); END;

CREATE TRIGGER transfers_no_replace BEFORE INSERT ON transfers
  WHEN EXISTS (SELECT 1 FROM transfers WHERE subject = NEW.subject AND kind = NEW.kind AND to_account = NEW.to_account)
  BEGIN SELECT RAISE(ABORT, 'transfers row cannot be replaced'); END;

CREATE TRIGGER uploads_identity BEFORE UPDATE ON uploads
  WHEN NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.sha256 IS DISTINCT FROM OLD.sha256
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
  BEGIN SELECT RAISE(ABORT, 'uploads row identity is immutable'); END;

CREATE TRIGGER uploads_no_delete BEFORE DELETE ON uploads
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'uploads row cannot be deleted'); END;

CREATE TRIGGER uploads_no_replace BEFORE INSERT ON uploads
  WHEN EXISTS (SELECT 1 FROM uploads WHERE seller = NEW.seller AND sha256 = NEW.sha256)
    OR EXISTS (SELECT 1 FROM uploads WHERE rowid = NEW.rowid)
  BEGIN SELECT RAISE(ABORT, 'uploads row cannot be replaced'); END;

CREATE TRIGGER worklist_identity BEFORE UPDATE ON worklist
  WHEN NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.ordinal IS DISTINCT FROM OLD.ordinal
    OR NEW.report IS DISTINCT FROM OLD.report
    OR NEW.reported_at IS DISTINCT FROM OLD.reported_at
  BEGIN SELECT RAISE(ABORT, 'worklist row identity is immutable'); END;

CREATE TRIGGER worklist_no_delete BEFORE DELETE ON worklist
  WHEN TRUE
  BEGIN SELECT RAISE(ABORT, 'worklist row cannot be deleted'); END;

CREATE TRIGGER worklist_no_replace BEFORE INSERT ON worklist
  WHEN EXISTS (SELECT 1 FROM worklist WHERE subject = NEW.subject AND ordinal = NEW.ordinal)
  BEGIN SELECT RAISE(ABORT, 'worklist row cannot be replaced'); END;
