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

ALTER TABLE transfers ADD COLUMN seq INTEGER;

UPDATE transfers SET seq = numbered.seq FROM (
  SELECT subject, kind, to_account, row_number() OVER (ORDER BY posted_at, CASE
    WHEN kind IN ('deposit', 'remittance_in') THEN 0
    WHEN kind IN ('budget', 'collateral', 'hold', 'fee', 'bond_funding', 'escrow_deposit') THEN 1
    WHEN kind IN ('collateral_return', 'budget_return', 'withdrawal', 'remittance_out') THEN 3
    ELSE 2 END, subject, kind, to_account) AS seq FROM transfers) AS numbered
  WHERE (transfers.subject, transfers.kind, transfers.to_account) = (numbered.subject, numbered.kind, numbered.to_account);

CREATE INDEX transfers_by_seq ON transfers (seq);

CREATE INDEX reservations_by_created_at ON reservations (created_at);

DROP INDEX challenges_by_finding_id;

CREATE INDEX challenges_by_finding_id ON challenges (finding_id, created_at);

CREATE INDEX admissions_by_created_at ON admissions (created_at);

ALTER TABLE admissions ADD COLUMN refunds_unreliable INTEGER NOT NULL DEFAULT 0;

CREATE TABLE trials (
  trial_id TEXT NOT NULL,
  finding_id TEXT NOT NULL REFERENCES admissions,
  buyer TEXT NOT NULL REFERENCES principals,
  payer TEXT NOT NULL,
  job_id TEXT NOT NULL REFERENCES jobs,
  request_id TEXT,
  price_units INTEGER NOT NULL,
  fee_units INTEGER NOT NULL,
  ending TEXT,
  reveal_at INTEGER,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (trial_id),
  CHECK (price_units > 0 AND fee_units > 0)
) STRICT, WITHOUT ROWID;

CREATE INDEX trials_by_finding_id_buyer ON trials (finding_id, buyer);

CREATE INDEX trials_by_buyer_created_at ON trials (buyer, created_at);

CREATE INDEX trials_by_state ON trials (state);

CREATE TABLE bounties (
  bounty_id TEXT NOT NULL,
  poster TEXT NOT NULL REFERENCES principals,
  title TEXT NOT NULL,
  job_id TEXT NOT NULL REFERENCES jobs,
  reward_units INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (bounty_id),
  CHECK (reward_units > 0)
) STRICT, WITHOUT ROWID;

CREATE INDEX bounties_by_state_bounty_id ON bounties (state, bounty_id);

CREATE TABLE submissions (
  submission_id TEXT NOT NULL,
  bounty_id TEXT NOT NULL REFERENCES bounties,
  place INTEGER NOT NULL,
  seller TEXT NOT NULL REFERENCES principals,
  job_id TEXT NOT NULL REFERENCES jobs,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (submission_id),
  UNIQUE (bounty_id, place)
) STRICT, WITHOUT ROWID;

CREATE INDEX submissions_by_state ON submissions (state);

CREATE TABLE chains (
  network TEXT NOT NULL,
  token TEXT NOT NULL,
  token_name TEXT NOT NULL,
  token_version TEXT NOT NULL,
  treasury TEXT NOT NULL,
  finality TEXT NOT NULL,
  sealed BLOB NOT NULL,
  first_block INTEGER NOT NULL,
  read_block INTEGER NOT NULL,
  read_hash TEXT NOT NULL,
  read_at INTEGER NOT NULL,
  treasury_units INTEGER NOT NULL,
  PRIMARY KEY (network)
) STRICT, WITHOUT ROWID;

CREATE TABLE fundings (
  funding_id TEXT NOT NULL,
  network TEXT NOT NULL REFERENCES chains,
  owner TEXT NOT NULL REFERENCES principals,
  units INTEGER NOT NULL,
  wallet TEXT NOT NULL,
  nonce TEXT NOT NULL,
  valid_after INTEGER NOT NULL,
  valid_before INTEGER NOT NULL,
  signature TEXT NOT NULL,
  tx_hash TEXT,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (funding_id),
  UNIQUE (wallet, nonce),
  CHECK (units > 0)
) STRICT, WITHOUT ROWID;

CREATE INDEX fundings_by_state_owner ON fundings (state, owner);

CREATE TABLE withdrawals (
  withdrawal_id TEXT NOT NULL,
  network TEXT NOT NULL REFERENCES chains,
  owner TEXT NOT NULL REFERENCES principals,
  request_id TEXT NOT NULL,
  units INTEGER NOT NULL,
  wallet TEXT NOT NULL,
  nonce TEXT NOT NULL,
  day INTEGER NOT NULL,
  daily_limit INTEGER,
  counted_day INTEGER,
  valid_before INTEGER,
  tx_hash TEXT,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (withdrawal_id),
  UNIQUE (owner, request_id),
  UNIQUE (nonce),
  CHECK (units > 0)
) STRICT, WITHOUT ROWID;

CREATE INDEX withdrawals_by_state ON withdrawals (state);

CREATE INDEX withdrawals_by_counted_day ON withdrawals (counted_day);

CREATE TABLE freezes (
  freeze_id TEXT NOT NULL,
  network TEXT NOT NULL REFERENCES chains,
  reason TEXT NOT NULL,
  outstanding_until INTEGER NOT NULL,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (freeze_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE strays (
  stray_id TEXT NOT NULL,
  network TEXT NOT NULL REFERENCES chains,
  tx_hash TEXT NOT NULL,
  inbound INTEGER NOT NULL,
  wallet TEXT NOT NULL,
  nonce TEXT,
  units INTEGER NOT NULL,
  freeze_id TEXT REFERENCES freezes,
  owner TEXT REFERENCES principals,
  state TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (stray_id),
  CHECK (units > 0)
) STRICT, WITHOUT ROWID;

CREATE INDEX strays_by_state ON strays (state);

CREATE INDEX strays_by_wallet_nonce ON strays (wallet, nonce);

CREATE TABLE publications (
  intent_key TEXT NOT NULL REFERENCES effects,
  memo TEXT NOT NULL,
  sent TEXT NOT NULL,
  tx_hash TEXT,
  PRIMARY KEY (intent_key)
) STRICT, WITHOUT ROWID;

CREATE INDEX publications_by_tx_hash ON publications (tx_hash);

CREATE TABLE unreliable_fixes (
  finding_id TEXT NOT NULL REFERENCES admissions,
  challenge_id TEXT NOT NULL REFERENCES challenges,
  shown_at INTEGER NOT NULL,
  PRIMARY KEY (finding_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE search_entries (
  finding_id TEXT NOT NULL REFERENCES admissions,
  entry INTEGER NOT NULL,
  files INTEGER NOT NULL,
  indexed INTEGER NOT NULL,
  title TEXT,
  evidence TEXT,
  PRIMARY KEY (finding_id),
  UNIQUE (entry)
) STRICT, WITHOUT ROWID;

CREATE INDEX search_entries_by_indexed ON search_entries (indexed);

INSERT INTO search_entries (finding_id, entry, files, indexed)
  SELECT finding_id, row_number() OVER (ORDER BY created_at, finding_id), 0, 0 FROM admissions WHERE state = 'active';

CREATE TABLE search_terms (
  term TEXT NOT NULL,
  entry INTEGER NOT NULL,
  weight INTEGER NOT NULL,
  PRIMARY KEY (term, entry)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
  seq INTEGER NOT NULL,
  principal TEXT NOT NULL,
  type TEXT NOT NULL,
  facts TEXT NOT NULL,
  happened_at INTEGER NOT NULL,
  PRIMARY KEY (seq)
) STRICT, WITHOUT ROWID;

CREATE INDEX events_by_principal_seq ON events (principal, seq);

ALTER TABLE principals ADD COLUMN selling_key TEXT;

ALTER TABLE principals ADD COLUMN selling_salt TEXT;

ALTER TABLE principals ADD COLUMN joined INTEGER;

CREATE INDEX principals_by_joined_created_at ON principals (joined, created_at);

CREATE TABLE clock (
  name TEXT NOT NULL,
  latest INTEGER NOT NULL,
  PRIMARY KEY (name)
) STRICT, WITHOUT ROWID;

CREATE TABLE setbacks (
  left_at INTEGER NOT NULL,
  resumed_at INTEGER NOT NULL,
  PRIMARY KEY (left_at, resumed_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE held_windows (
  job_id TEXT NOT NULL REFERENCES jobs,
  finding_id TEXT NOT NULL REFERENCES admissions,
  buyer TEXT NOT NULL REFERENCES principals,
  open_until INTEGER NOT NULL,
  PRIMARY KEY (job_id)
) STRICT, WITHOUT ROWID;

CREATE INDEX held_windows_by_finding_id ON held_windows (finding_id);

CREATE INDEX held_windows_by_buyer ON held_windows (buyer);

CREATE TABLE storage_use (
  principal_id TEXT NOT NULL REFERENCES principals,
  bytes INTEGER NOT NULL,
  PRIMARY KEY (principal_id)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER fence_insert BEFORE INSERT ON fence BEGIN
  SELECT CASE WHEN instr(NEW.format, char(0))
    OR instr(NEW.revision, char(0))
    THEN RAISE(ABORT, 'fence row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM fence WHERE format = NEW.format)
    THEN RAISE(ABORT, 'fence row cannot be replaced') END;
END;

CREATE TRIGGER fence_update BEFORE UPDATE ON fence BEGIN
  SELECT CASE WHEN instr(NEW.revision, char(0))
    THEN RAISE(ABORT, 'fence row cannot hold NUL') END;
  SELECT CASE WHEN NEW.format IS DISTINCT FROM OLD.format
    THEN RAISE(ABORT, 'fence row identity is immutable') END;
END;

CREATE TRIGGER fence_delete BEFORE DELETE ON fence BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'fence row cannot be deleted') END;
END;

CREATE TRIGGER transitions_insert BEFORE INSERT ON transitions BEGIN
  SELECT CASE WHEN instr(NEW.subject, char(0))
    OR instr(NEW.machine, char(0))
    OR instr(NEW.event, char(0))
    OR instr(NEW.from_state, char(0))
    OR instr(NEW.to_state, char(0))
    OR instr(NEW.content, char(0))
    THEN RAISE(ABORT, 'transitions row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM transitions WHERE subject = NEW.subject AND machine = NEW.machine AND ordinal = NEW.ordinal)
    THEN RAISE(ABORT, 'transitions row cannot be replaced') END;
END;

CREATE TRIGGER transitions_update BEFORE UPDATE ON transitions BEGIN
  SELECT CASE WHEN NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.machine IS DISTINCT FROM OLD.machine
    OR NEW.ordinal IS DISTINCT FROM OLD.ordinal
    OR NEW.event IS DISTINCT FROM OLD.event
    OR NEW.attempt IS DISTINCT FROM OLD.attempt
    OR NEW.from_state IS DISTINCT FROM OLD.from_state
    OR NEW.to_state IS DISTINCT FROM OLD.to_state
    OR NEW.content IS DISTINCT FROM OLD.content
    OR NEW.taken_at IS DISTINCT FROM OLD.taken_at
    THEN RAISE(ABORT, 'transitions row identity is immutable') END;
END;

CREATE TRIGGER transitions_delete BEFORE DELETE ON transitions BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'transitions row cannot be deleted') END;
END;

CREATE TRIGGER accounts_insert BEFORE INSERT ON accounts BEGIN
  SELECT CASE WHEN instr(NEW.account, char(0))
    THEN RAISE(ABORT, 'accounts row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM accounts WHERE account = NEW.account)
    THEN RAISE(ABORT, 'accounts row cannot be replaced') END;
END;

CREATE TRIGGER accounts_update BEFORE UPDATE ON accounts BEGIN
  SELECT CASE WHEN NEW.account IS DISTINCT FROM OLD.account
    THEN RAISE(ABORT, 'accounts row identity is immutable') END;
END;

CREATE TRIGGER accounts_delete BEFORE DELETE ON accounts BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'accounts row cannot be deleted') END;
END;

CREATE TRIGGER admissions_insert BEFORE INSERT ON admissions BEGIN
  SELECT CASE WHEN instr(NEW.finding_id, char(0))
    OR instr(NEW.admission_id, char(0))
    OR instr(NEW.envelope_sha256, char(0))
    OR instr(NEW.allocation_id, char(0))
    OR instr(NEW.backing_sha256, char(0))
    OR instr(NEW.seller, char(0))
    OR instr(NEW.payload_sha256, char(0))
    OR instr(NEW.media_type, char(0))
    OR instr(NEW.purchase_signer, char(0))
    OR instr(NEW.denial_signer, char(0))
    OR instr(NEW.delivery_signer, char(0))
    OR instr(NEW.evidence_signer, char(0))
    OR instr(NEW.log_signer, char(0))
    OR instr(NEW.end_reason, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'venue admission cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM admissions WHERE finding_id = NEW.finding_id)
    OR EXISTS (SELECT 1 FROM admissions WHERE rowid = NEW.rowid)
    THEN RAISE(ABORT, 'venue admission cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'active'
    OR NEW.end_reason IS NOT NULL
    THEN RAISE(ABORT, 'venue admission must start as active') END;
END;

CREATE TRIGGER admissions_update BEFORE UPDATE ON admissions BEGIN
  SELECT CASE WHEN instr(NEW.end_reason, char(0))
    THEN RAISE(ABORT, 'venue admission cannot hold NUL') END;
  SELECT CASE WHEN NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.admission_id IS DISTINCT FROM OLD.admission_id
    OR NEW.envelope_sha256 IS DISTINCT FROM OLD.envelope_sha256
    OR NEW.allocation_id IS DISTINCT FROM OLD.allocation_id
    OR NEW.backing_sha256 IS DISTINCT FROM OLD.backing_sha256
    OR NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.price_units IS DISTINCT FROM OLD.price_units
    OR NEW.max_sales IS DISTINCT FROM OLD.max_sales
    OR NEW.refundable IS DISTINCT FROM OLD.refundable
    OR NEW.refunds_unreliable IS DISTINCT FROM OLD.refunds_unreliable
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
    THEN RAISE(ABORT, 'venue admission identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('active ended')
    THEN RAISE(ABORT, 'invalid venue admission lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('ended'))
    THEN RAISE(ABORT, 'terminal venue admission is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.end_reason IS DISTINCT FROM OLD.end_reason
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'venue admission changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.end_reason IS NOT NULL AND NEW.end_reason IS DISTINCT FROM OLD.end_reason)
    THEN RAISE(ABORT, 'venue admission column is write-once') END;
END;

CREATE TRIGGER admissions_delete BEFORE DELETE ON admissions BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'venue admission cannot be deleted') END;
END;

CREATE TRIGGER allocations_insert BEFORE INSERT ON allocations BEGIN
  SELECT CASE WHEN instr(NEW.allocation_id, char(0))
    OR instr(NEW.finding_id, char(0))
    OR instr(NEW.seller, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'collateral allocation cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM allocations WHERE allocation_id = NEW.allocation_id)
    OR EXISTS (SELECT 1 FROM allocations WHERE finding_id = NEW.finding_id)
    THEN RAISE(ABORT, 'collateral allocation cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'live'
    THEN RAISE(ABORT, 'collateral allocation must start as live') END;
END;

CREATE TRIGGER allocations_update BEFORE UPDATE ON allocations BEGIN
  SELECT CASE WHEN NEW.allocation_id IS DISTINCT FROM OLD.allocation_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.locked_units IS DISTINCT FROM OLD.locked_units
    OR NEW.maximum_exposure_units IS DISTINCT FROM OLD.maximum_exposure_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'collateral allocation identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('live consumed', 'consumed released')
    THEN RAISE(ABORT, 'invalid collateral allocation lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('released'))
    THEN RAISE(ABORT, 'terminal collateral allocation is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'collateral allocation changes only by a transition') END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'released'
    THEN CASE WHEN ((SELECT state FROM admissions WHERE finding_id = NEW.finding_id) IN ('ended')) IS NOT TRUE
    THEN RAISE(ABORT, 'a collateral allocation requires that the listing has ended') END END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'released'
    THEN CASE WHEN ((0 < (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state = 'settled')) OR (((NEW.updated_at <= ((SELECT max(closed_at) FROM reservations WHERE finding_id = NEW.finding_id) + (SELECT filing_window_secs FROM admissions WHERE finding_id = NEW.finding_id))) OR (NEW.updated_at <= (SELECT max(open_until) FROM held_windows WHERE finding_id = NEW.finding_id))) IS NOT TRUE)) IS NOT TRUE
    THEN RAISE(ABORT, 'a collateral allocation requires that every filing window has closed') END END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'released'
    THEN CASE WHEN ((SELECT count(*) FROM reservations WHERE finding_id = NEW.finding_id AND state IN ('open', 'slot_reserved')) IN (0)) IS NOT TRUE
    THEN RAISE(ABORT, 'a collateral allocation requires that no reservation is live') END END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'released'
    THEN CASE WHEN (((SELECT count(*) FROM challenges WHERE finding_id = NEW.finding_id AND state IN ('submitted', 'evaluating', 'indeterminate_retryable')) + (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing'))) IN (0)) IS NOT TRUE
    THEN RAISE(ABORT, 'a collateral allocation requires that no challenge or liability is live') END END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'released'
    THEN CASE WHEN ((((0 < (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state = 'settled')) IS NOT TRUE) AND (((((SELECT refundable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) AND ((SELECT source FROM retractions WHERE finding_id = NEW.finding_id) IN ('voluntary'))) AND (0 < (SELECT count(*) FROM reservations WHERE finding_id = NEW.finding_id AND state = 'consumed'))) OR (((SELECT refunds_unreliable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) AND ((SELECT shown_at FROM unreliable_fixes WHERE finding_id = NEW.finding_id) <= ((SELECT max(closed_at) FROM reservations WHERE finding_id = NEW.finding_id AND state IN ('consumed')) + (SELECT filing_window_secs FROM admissions WHERE finding_id = NEW.finding_id)))))) IS NOT TRUE) IS NOT TRUE
    THEN RAISE(ABORT, 'a collateral allocation requires that every promised refund is paid') END END;
END;

CREATE TRIGGER allocations_delete BEFORE DELETE ON allocations BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'collateral allocation cannot be deleted') END;
END;

CREATE TRIGGER anchors_insert BEFORE INSERT ON anchors BEGIN
  SELECT CASE WHEN instr(NEW.intent_key, char(0))
    OR instr(NEW.merkle_root, char(0))
    OR instr(NEW.evidence_hash, char(0))
    THEN RAISE(ABORT, 'anchors row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM anchors WHERE intent_key = NEW.intent_key)
    OR EXISTS (SELECT 1 FROM anchors WHERE evidence_hash = NEW.evidence_hash)
    THEN RAISE(ABORT, 'anchors row cannot be replaced') END;
END;

CREATE TRIGGER anchors_update BEFORE UPDATE ON anchors BEGIN
  SELECT CASE WHEN NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.merkle_root IS DISTINCT FROM OLD.merkle_root
    OR NEW.evidence_hash IS DISTINCT FROM OLD.evidence_hash
    OR NEW.bound_at IS DISTINCT FROM OLD.bound_at
    THEN RAISE(ABORT, 'anchors row identity is immutable') END;
END;

CREATE TRIGGER anchors_delete BEFORE DELETE ON anchors BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'anchors row cannot be deleted') END;
END;

CREATE TRIGGER appeals_insert BEFORE INSERT ON appeals BEGIN
  SELECT CASE WHEN instr(NEW.sanction_case_id, char(0))
    OR instr(NEW.liability_key, char(0))
    OR instr(NEW.reason, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'sanction appeal cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM appeals WHERE sanction_case_id = NEW.sanction_case_id)
    THEN RAISE(ABORT, 'sanction appeal cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'undecided'
    THEN RAISE(ABORT, 'sanction appeal must start as undecided') END;
END;

CREATE TRIGGER appeals_update BEFORE UPDATE ON appeals BEGIN
  SELECT CASE WHEN NEW.sanction_case_id IS DISTINCT FROM OLD.sanction_case_id
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.by_seller IS DISTINCT FROM OLD.by_seller
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'sanction appeal identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('undecided granted', 'undecided denied')
    THEN RAISE(ABORT, 'invalid sanction appeal lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('granted', 'denied'))
    THEN RAISE(ABORT, 'terminal sanction appeal is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'sanction appeal changes only by a transition') END;
END;

CREATE TRIGGER appeals_delete BEFORE DELETE ON appeals BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'sanction appeal cannot be deleted') END;
END;

CREATE TRIGGER audits_insert BEFORE INSERT ON audits BEGIN
  SELECT CASE WHEN instr(NEW.audit_id, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'venue audit cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM audits WHERE audit_id = NEW.audit_id)
    OR EXISTS (SELECT 1 FROM audits WHERE epoch_index = NEW.epoch_index)
    THEN RAISE(ABORT, 'venue audit cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'snapshot_fixed'
    THEN RAISE(ABORT, 'venue audit must start as snapshot_fixed') END;
END;

CREATE TRIGGER audits_update BEFORE UPDATE ON audits BEGIN
  SELECT CASE WHEN NEW.audit_id IS DISTINCT FROM OLD.audit_id
    OR NEW.epoch_index IS DISTINCT FROM OLD.epoch_index
    OR NEW.rate_bps IS DISTINCT FROM OLD.rate_bps
    OR NEW.eligible IS DISTINCT FROM OLD.eligible
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'venue audit identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('snapshot_fixed committed', 'committed reported')
    THEN RAISE(ABORT, 'invalid venue audit lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('reported'))
    THEN RAISE(ABORT, 'terminal venue audit is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'venue audit changes only by a transition') END;
END;

CREATE TRIGGER audits_delete BEFORE DELETE ON audits BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'venue audit cannot be deleted') END;
END;

CREATE TRIGGER blobs_insert BEFORE INSERT ON blobs BEGIN
  SELECT CASE WHEN instr(NEW.sha256, char(0))
    THEN RAISE(ABORT, 'blobs row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM blobs WHERE sha256 = NEW.sha256)
    OR EXISTS (SELECT 1 FROM blobs WHERE rowid = NEW.rowid)
    THEN RAISE(ABORT, 'blobs row cannot be replaced') END;
END;

CREATE TRIGGER blobs_update BEFORE UPDATE ON blobs BEGIN
  SELECT CASE WHEN NEW.sha256 IS DISTINCT FROM OLD.sha256
    OR NEW.sealed IS DISTINCT FROM OLD.sealed
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
    THEN RAISE(ABORT, 'blobs row identity is immutable') END;
END;

CREATE TRIGGER blocks_insert BEFORE INSERT ON blocks BEGIN
  SELECT CASE WHEN instr(NEW.holder, char(0))
    OR instr(NEW.finding_id, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'sales block cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM blocks WHERE holder = NEW.holder)
    THEN RAISE(ABORT, 'sales block cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'blocked'
    THEN RAISE(ABORT, 'sales block must start as blocked') END;
END;

CREATE TRIGGER blocks_update BEFORE UPDATE ON blocks BEGIN
  SELECT CASE WHEN NEW.holder IS DISTINCT FROM OLD.holder
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'sales block identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('blocked lifted')
    THEN RAISE(ABORT, 'invalid sales block lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('lifted'))
    THEN RAISE(ABORT, 'terminal sales block is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'sales block changes only by a transition') END;
  SELECT CASE WHEN OLD.state = 'blocked' AND NEW.state = 'lifted'
    THEN CASE WHEN ((SELECT state FROM liabilities WHERE liability_key = NEW.holder) IN ('reversed_before_impairment')) IS NOT TRUE
    THEN RAISE(ABORT, 'a sales block requires that its holder is a reversed liability') END END;
END;

CREATE TRIGGER blocks_delete BEFORE DELETE ON blocks BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'sales block cannot be deleted') END;
END;

CREATE TRIGGER bond_reservations_insert BEFORE INSERT ON bond_reservations BEGIN
  SELECT CASE WHEN instr(NEW.challenge_id, char(0))
    OR instr(NEW.lock_id, char(0))
    OR instr(NEW.owner, char(0))
    OR instr(NEW.bond_class, char(0))
    THEN RAISE(ABORT, 'bond_reservations row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM bond_reservations WHERE challenge_id = NEW.challenge_id)
    OR EXISTS (SELECT 1 FROM bond_reservations WHERE lock_id = NEW.lock_id)
    THEN RAISE(ABORT, 'bond_reservations row cannot be replaced') END;
END;

CREATE TRIGGER bond_reservations_update BEFORE UPDATE ON bond_reservations BEGIN
  SELECT CASE WHEN NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.lock_id IS DISTINCT FROM OLD.lock_id
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.bond_class IS DISTINCT FROM OLD.bond_class
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.fee_units IS DISTINCT FROM OLD.fee_units
    OR NEW.forfeits IS DISTINCT FROM OLD.forfeits
    OR NEW.fund_by IS DISTINCT FROM OLD.fund_by
    OR NEW.expires IS DISTINCT FROM OLD.expires
    THEN RAISE(ABORT, 'bond_reservations row identity is immutable') END;
END;

CREATE TRIGGER bond_reservations_delete BEFORE DELETE ON bond_reservations BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'bond_reservations row cannot be deleted') END;
END;

CREATE TRIGGER bonds_insert BEFORE INSERT ON bonds BEGIN
  SELECT CASE WHEN instr(NEW.challenge_id, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'dispute bond cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM bonds WHERE challenge_id = NEW.challenge_id)
    THEN RAISE(ABORT, 'dispute bond cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'locked'
    THEN RAISE(ABORT, 'dispute bond must start as locked') END;
END;

CREATE TRIGGER bonds_update BEFORE UPDATE ON bonds BEGIN
  SELECT CASE WHEN NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'dispute bond identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('locked returned', 'locked forfeited')
    THEN RAISE(ABORT, 'invalid dispute bond lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('returned', 'forfeited'))
    THEN RAISE(ABORT, 'terminal dispute bond is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'dispute bond changes only by a transition') END;
  SELECT CASE WHEN OLD.state = 'locked' AND NEW.state = 'returned'
    THEN CASE WHEN (0 < (SELECT count(*) FROM challenges WHERE challenge_id = NEW.challenge_id AND state IN ('upheld', 'rejected', 'indeterminate_closed'))) IS NOT TRUE
    THEN RAISE(ABORT, 'a dispute bond requires that its challenge has closed') END END;
  SELECT CASE WHEN OLD.state = 'locked' AND NEW.state = 'returned'
    THEN CASE WHEN ((SELECT state FROM effects WHERE subject = NEW.challenge_id AND purpose = 'bond_return') IN ('confirmed')) IS NOT TRUE
    THEN RAISE(ABORT, 'a dispute bond requires that its return is confirmed') END END;
  SELECT CASE WHEN OLD.state = 'locked' AND NEW.state = 'forfeited'
    THEN CASE WHEN (0 < (SELECT count(*) FROM challenges WHERE challenge_id = NEW.challenge_id AND state IN ('upheld', 'rejected', 'indeterminate_closed'))) IS NOT TRUE
    THEN RAISE(ABORT, 'a dispute bond requires that its challenge has closed') END END;
  SELECT CASE WHEN OLD.state = 'locked' AND NEW.state = 'forfeited'
    THEN CASE WHEN ((SELECT state FROM challenges WHERE challenge_id = NEW.challenge_id) IN ('rejected')) IS NOT TRUE
    THEN RAISE(ABORT, 'a dispute bond requires that its challenge was rejected') END END;
  SELECT CASE WHEN OLD.state = 'locked' AND NEW.state = 'forfeited'
    THEN CASE WHEN ((SELECT state FROM effects WHERE subject = NEW.challenge_id AND purpose = 'bond_return') IS NULL) IS NOT TRUE
    THEN RAISE(ABORT, 'a dispute bond requires that no return is under way') END END;
END;

CREATE TRIGGER bonds_delete BEFORE DELETE ON bonds BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'dispute bond cannot be deleted') END;
END;

CREATE TRIGGER bounties_insert BEFORE INSERT ON bounties BEGIN
  SELECT CASE WHEN instr(NEW.bounty_id, char(0))
    OR instr(NEW.poster, char(0))
    OR instr(NEW.title, char(0))
    OR instr(NEW.job_id, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'bounty cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM bounties WHERE bounty_id = NEW.bounty_id)
    THEN RAISE(ABORT, 'bounty cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'checking'
    THEN RAISE(ABORT, 'bounty must start as checking') END;
END;

CREATE TRIGGER bounties_update BEFORE UPDATE ON bounties BEGIN
  SELECT CASE WHEN NEW.bounty_id IS DISTINCT FROM OLD.bounty_id
    OR NEW.poster IS DISTINCT FROM OLD.poster
    OR NEW.title IS DISTINCT FROM OLD.title
    OR NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.reward_units IS DISTINCT FROM OLD.reward_units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'bounty identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('checking open', 'checking refused', 'checking closed', 'open awarded', 'open closed', 'closed awarded', 'closed returned')
    THEN RAISE(ABORT, 'invalid bounty lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('awarded', 'refused', 'returned'))
    THEN RAISE(ABORT, 'terminal bounty is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'bounty changes only by a transition') END;
  SELECT CASE WHEN OLD.state = 'open' AND NEW.state = 'awarded'
    OR OLD.state = 'closed' AND NEW.state = 'awarded'
    THEN CASE WHEN ((SELECT count(*) FROM submissions WHERE bounty_id = NEW.bounty_id AND state = 'won') IN (1)) IS NOT TRUE
    THEN RAISE(ABORT, 'a bounty requires that exactly one submission has won') END END;
  SELECT CASE WHEN OLD.state = 'closed' AND NEW.state = 'returned'
    THEN CASE WHEN ((SELECT count(*) FROM submissions WHERE bounty_id = NEW.bounty_id AND state IN ('waiting')) IN (0)) IS NOT TRUE
    THEN RAISE(ABORT, 'a bounty requires that no submission is waiting') END END;
END;

CREATE TRIGGER bounties_delete BEFORE DELETE ON bounties BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'bounty cannot be deleted') END;
END;

CREATE TRIGGER cases_insert BEFORE INSERT ON cases BEGIN
  SELECT CASE WHEN instr(NEW.case_id, char(0))
    OR instr(NEW.liability_key, char(0))
    OR instr(NEW.kind, char(0))
    OR instr(NEW.supersedes_case_id, char(0))
    THEN RAISE(ABORT, 'cases row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM cases WHERE case_id = NEW.case_id)
    OR EXISTS (SELECT 1 FROM cases WHERE supersedes_case_id = NEW.supersedes_case_id)
    THEN RAISE(ABORT, 'cases row cannot be replaced') END;
END;

CREATE TRIGGER cases_update BEFORE UPDATE ON cases BEGIN
  SELECT CASE WHEN NEW.case_id IS DISTINCT FROM OLD.case_id
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.supersedes_case_id IS DISTINCT FROM OLD.supersedes_case_id
    OR NEW.recorded_at IS DISTINCT FROM OLD.recorded_at
    THEN RAISE(ABORT, 'cases row identity is immutable') END;
END;

CREATE TRIGGER cases_delete BEFORE DELETE ON cases BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'cases row cannot be deleted') END;
END;

CREATE TRIGGER chains_insert BEFORE INSERT ON chains BEGIN
  SELECT CASE WHEN instr(NEW.network, char(0))
    OR instr(NEW.token, char(0))
    OR instr(NEW.token_name, char(0))
    OR instr(NEW.token_version, char(0))
    OR instr(NEW.treasury, char(0))
    OR instr(NEW.finality, char(0))
    OR instr(NEW.read_hash, char(0))
    THEN RAISE(ABORT, 'chains row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM chains WHERE network = NEW.network)
    THEN RAISE(ABORT, 'chains row cannot be replaced') END;
END;

CREATE TRIGGER chains_update BEFORE UPDATE ON chains BEGIN
  SELECT CASE WHEN instr(NEW.finality, char(0))
    OR instr(NEW.read_hash, char(0))
    THEN RAISE(ABORT, 'chains row cannot hold NUL') END;
  SELECT CASE WHEN NEW.network IS DISTINCT FROM OLD.network
    OR NEW.token IS DISTINCT FROM OLD.token
    OR NEW.token_name IS DISTINCT FROM OLD.token_name
    OR NEW.token_version IS DISTINCT FROM OLD.token_version
    OR NEW.treasury IS DISTINCT FROM OLD.treasury
    OR NEW.first_block IS DISTINCT FROM OLD.first_block
    THEN RAISE(ABORT, 'chains row identity is immutable') END;
END;

CREATE TRIGGER chains_delete BEFORE DELETE ON chains BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'chains row cannot be deleted') END;
END;

CREATE TRIGGER challenges_insert BEFORE INSERT ON challenges BEGIN
  SELECT CASE WHEN instr(NEW.challenge_id, char(0))
    OR instr(NEW.finding_id, char(0))
    OR instr(NEW.envelope_sha256, char(0))
    OR instr(NEW.authorization_branch, char(0))
    OR instr(NEW.evidence_class, char(0))
    OR instr(NEW.challenger, char(0))
    OR instr(NEW.outcome_envelope_sha256, char(0))
    OR instr(NEW.liability_key, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'finding challenge cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM challenges WHERE challenge_id = NEW.challenge_id)
    OR EXISTS (SELECT 1 FROM challenges WHERE envelope_sha256 = NEW.envelope_sha256)
    THEN RAISE(ABORT, 'finding challenge cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'submitted'
    OR NEW.retry_deadline IS NOT NULL
    OR NEW.liability_key IS NOT NULL
    OR NEW.outcome_envelope_sha256 IS NOT NULL
    OR NEW.retry_count <> 0
    THEN RAISE(ABORT, 'finding challenge must start as submitted') END;
END;

CREATE TRIGGER challenges_update BEFORE UPDATE ON challenges BEGIN
  SELECT CASE WHEN instr(NEW.liability_key, char(0))
    OR instr(NEW.outcome_envelope_sha256, char(0))
    THEN RAISE(ABORT, 'finding challenge cannot hold NUL') END;
  SELECT CASE WHEN NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.envelope_sha256 IS DISTINCT FROM OLD.envelope_sha256
    OR NEW.authorization_branch IS DISTINCT FROM OLD.authorization_branch
    OR NEW.evidence_class IS DISTINCT FROM OLD.evidence_class
    OR NEW.challenger IS DISTINCT FROM OLD.challenger
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'finding challenge identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('submitted evaluating', 'submitted indeterminate_closed', 'evaluating upheld', 'evaluating rejected', 'evaluating indeterminate_retryable', 'evaluating indeterminate_closed', 'indeterminate_retryable evaluating', 'indeterminate_retryable indeterminate_closed')
    THEN RAISE(ABORT, 'invalid finding challenge lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('upheld', 'rejected', 'indeterminate_closed'))
    THEN RAISE(ABORT, 'terminal finding challenge is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.retry_deadline IS DISTINCT FROM OLD.retry_deadline
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.retry_count IS DISTINCT FROM OLD.retry_count
    OR NEW.outcome_envelope_sha256 IS DISTINCT FROM OLD.outcome_envelope_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'finding challenge changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.retry_deadline IS NOT NULL AND NEW.retry_deadline IS DISTINCT FROM OLD.retry_deadline
    OR OLD.liability_key IS NOT NULL AND NEW.liability_key IS DISTINCT FROM OLD.liability_key)
    THEN RAISE(ABORT, 'finding challenge column is write-once') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (NEW.retry_count - OLD.retry_count NOT IN (0, 1))
    THEN RAISE(ABORT, 'finding challenge counter advances by at most one') END;
END;

CREATE TRIGGER challenges_delete BEFORE DELETE ON challenges BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'finding challenge cannot be deleted') END;
END;

CREATE TRIGGER checkpoints_insert BEFORE INSERT ON checkpoints BEGIN
  SELECT CASE WHEN instr(NEW.log_signer, char(0))
    OR instr(NEW.body, char(0))
    OR instr(NEW.frontier, char(0))
    THEN RAISE(ABORT, 'checkpoints row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM checkpoints WHERE log_signer = NEW.log_signer AND end_seq = NEW.end_seq)
    OR EXISTS (SELECT 1 FROM checkpoints WHERE rowid = NEW.rowid)
    THEN RAISE(ABORT, 'checkpoints row cannot be replaced') END;
END;

CREATE TRIGGER checkpoints_update BEFORE UPDATE ON checkpoints BEGIN
  SELECT CASE WHEN NEW.log_signer IS DISTINCT FROM OLD.log_signer
    OR NEW.end_seq IS DISTINCT FROM OLD.end_seq
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.frontier IS DISTINCT FROM OLD.frontier
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
    THEN RAISE(ABORT, 'checkpoints row identity is immutable') END;
END;

CREATE TRIGGER checkpoints_delete BEFORE DELETE ON checkpoints BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'checkpoints row cannot be deleted') END;
END;

CREATE TRIGGER claim_snapshots_insert BEFORE INSERT ON claim_snapshots BEGIN
  SELECT CASE WHEN instr(NEW.liability_key, char(0))
    OR instr(NEW.snapshot_digest, char(0))
    OR instr(NEW.allocation_digest, char(0))
    THEN RAISE(ABORT, 'claim_snapshots row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM claim_snapshots WHERE liability_key = NEW.liability_key)
    THEN RAISE(ABORT, 'claim_snapshots row cannot be replaced') END;
END;

CREATE TRIGGER claim_snapshots_update BEFORE UPDATE ON claim_snapshots BEGIN
  SELECT CASE WHEN NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.cutoff_slot IS DISTINCT FROM OLD.cutoff_slot
    OR NEW.snapshot_digest IS DISTINCT FROM OLD.snapshot_digest
    OR NEW.allocation_digest IS DISTINCT FROM OLD.allocation_digest
    OR NEW.total_spend_units IS DISTINCT FROM OLD.total_spend_units
    OR NEW.buyer_pool_units IS DISTINCT FROM OLD.buyer_pool_units
    OR NEW.community_fund_units IS DISTINCT FROM OLD.community_fund_units
    OR NEW.sealed_at IS DISTINCT FROM OLD.sealed_at
    THEN RAISE(ABORT, 'claim_snapshots row identity is immutable') END;
END;

CREATE TRIGGER claim_snapshots_delete BEFORE DELETE ON claim_snapshots BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'claim_snapshots row cannot be deleted') END;
END;

CREATE TRIGGER clock_insert BEFORE INSERT ON clock BEGIN
  SELECT CASE WHEN instr(NEW.name, char(0))
    THEN RAISE(ABORT, 'clock row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM clock WHERE name = NEW.name)
    THEN RAISE(ABORT, 'clock row cannot be replaced') END;
END;

CREATE TRIGGER clock_update BEFORE UPDATE ON clock BEGIN
  SELECT CASE WHEN NEW.name IS DISTINCT FROM OLD.name
    THEN RAISE(ABORT, 'clock row identity is immutable') END;
END;

CREATE TRIGGER clock_delete BEFORE DELETE ON clock BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'clock row cannot be deleted') END;
END;

CREATE TRIGGER documents_insert BEFORE INSERT ON documents BEGIN
  SELECT CASE WHEN instr(NEW.subject, char(0))
    OR instr(NEW.kind, char(0))
    OR instr(NEW.body, char(0))
    THEN RAISE(ABORT, 'documents row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM documents WHERE subject = NEW.subject AND kind = NEW.kind)
    OR EXISTS (SELECT 1 FROM documents WHERE rowid = NEW.rowid)
    THEN RAISE(ABORT, 'documents row cannot be replaced') END;
END;

CREATE TRIGGER documents_update BEFORE UPDATE ON documents BEGIN
  SELECT CASE WHEN NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
    THEN RAISE(ABORT, 'documents row identity is immutable') END;
END;

CREATE TRIGGER documents_delete BEFORE DELETE ON documents BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'documents row cannot be deleted') END;
END;

CREATE TRIGGER effects_insert BEFORE INSERT ON effects BEGIN
  SELECT CASE WHEN instr(NEW.intent_key, char(0))
    OR instr(NEW.kind, char(0))
    OR instr(NEW.subject, char(0))
    OR instr(NEW.purpose, char(0))
    OR instr(NEW.liability_key, char(0))
    OR instr(NEW.intent_digest, char(0))
    OR instr(NEW.tx_hash, char(0))
    OR instr(NEW.reconciliation_sha256, char(0))
    OR instr(NEW.last_error, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'effect intent cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM effects WHERE intent_key = NEW.intent_key)
    OR EXISTS (SELECT 1 FROM effects WHERE subject = NEW.subject AND purpose = NEW.purpose)
    THEN RAISE(ABORT, 'effect intent cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'pending'
    OR NEW.tx_hash IS NOT NULL
    OR NEW.reconciliation_sha256 IS NOT NULL
    OR NEW.last_error IS NOT NULL
    OR NEW.attempt_count <> 0
    THEN RAISE(ABORT, 'effect intent must start as pending') END;
END;

CREATE TRIGGER effects_update BEFORE UPDATE ON effects BEGIN
  SELECT CASE WHEN instr(NEW.tx_hash, char(0))
    OR instr(NEW.reconciliation_sha256, char(0))
    OR instr(NEW.last_error, char(0))
    THEN RAISE(ABORT, 'effect intent cannot hold NUL') END;
  SELECT CASE WHEN NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.purpose IS DISTINCT FROM OLD.purpose
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.settlement_required IS DISTINCT FROM OLD.settlement_required
    OR NEW.intent_digest IS DISTINCT FROM OLD.intent_digest
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'effect intent identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('pending dispatched', 'pending failed', 'pending quarantined', 'dispatched confirmed', 'dispatched failed', 'dispatched quarantined', 'failed dispatched', 'failed quarantined')
    THEN RAISE(ABORT, 'invalid effect intent lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('confirmed', 'quarantined'))
    THEN RAISE(ABORT, 'terminal effect intent is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.reconciliation_sha256 IS DISTINCT FROM OLD.reconciliation_sha256
    OR NEW.attempt_count IS DISTINCT FROM OLD.attempt_count
    OR NEW.last_error IS DISTINCT FROM OLD.last_error
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'effect intent changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.tx_hash IS NOT NULL AND NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR OLD.reconciliation_sha256 IS NOT NULL AND NEW.reconciliation_sha256 IS DISTINCT FROM OLD.reconciliation_sha256)
    THEN RAISE(ABORT, 'effect intent column is write-once') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (NEW.attempt_count - OLD.attempt_count NOT IN (0, 1))
    THEN RAISE(ABORT, 'effect intent counter advances by at most one') END;
  SELECT CASE WHEN OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN CASE WHEN (NEW.voided_at IS NULL) IS NOT TRUE
    THEN RAISE(ABORT, 'an effect intent requires that the rail has not voided it') END END;
  SELECT CASE WHEN OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN CASE WHEN (((SELECT state FROM liabilities WHERE liability_key = NEW.liability_key) IS NULL) OR ((SELECT state FROM liabilities WHERE liability_key = NEW.liability_key) IN ('finalizing'))) IS NOT TRUE
    THEN RAISE(ABORT, 'an effect intent requires that its liability, if it has one, is finalizing') END END;
  SELECT CASE WHEN OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN CASE WHEN (((NEW.kind IN ('root_intent')) IS NOT TRUE) OR (0 < (SELECT count(*) FROM anchors WHERE intent_key = NEW.intent_key))) IS NOT TRUE
    THEN RAISE(ABORT, 'an effect intent requires that a root has its anchor binding') END END;
  SELECT CASE WHEN OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN CASE WHEN (((NEW.kind IN ('seller_impair')) IS NOT TRUE) OR ((SELECT state FROM effects WHERE subject = NEW.subject AND purpose = 'root') IN ('confirmed'))) IS NOT TRUE
    THEN RAISE(ABORT, 'an effect intent requires that an impairment follows its confirmed root') END END;
  SELECT CASE WHEN OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN CASE WHEN (((NEW.kind IN ('retraction')) IS NOT TRUE) OR ((SELECT state FROM effects WHERE subject = NEW.subject AND purpose = 'impairment') IN ('confirmed'))) IS NOT TRUE
    THEN RAISE(ABORT, 'an effect intent requires that a retraction follows its confirmed impairment') END END;
  SELECT CASE WHEN OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN CASE WHEN (((NEW.kind IN ('retraction')) IS NOT TRUE) OR ((0 < (SELECT count(*) FROM quarantines WHERE liability_key = NEW.liability_key AND state = 'quarantined')) IS NOT TRUE)) IS NOT TRUE
    THEN RAISE(ABORT, 'an effect intent requires that a retraction''s liability is not quarantined') END END;
END;

CREATE TRIGGER effects_delete BEFORE DELETE ON effects BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'effect intent cannot be deleted') END;
END;

CREATE TRIGGER escrow_services_insert BEFORE INSERT ON escrow_services BEGIN
  SELECT CASE WHEN instr(NEW.service, char(0))
    OR instr(NEW.endpoint, char(0))
    THEN RAISE(ABORT, 'escrow_services row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM escrow_services WHERE service = NEW.service)
    THEN RAISE(ABORT, 'escrow_services row cannot be replaced') END;
END;

CREATE TRIGGER escrow_services_update BEFORE UPDATE ON escrow_services BEGIN
  SELECT CASE WHEN instr(NEW.endpoint, char(0))
    THEN RAISE(ABORT, 'escrow_services row cannot hold NUL') END;
  SELECT CASE WHEN NEW.service IS DISTINCT FROM OLD.service
    THEN RAISE(ABORT, 'escrow_services row identity is immutable') END;
END;

CREATE TRIGGER escrow_services_delete BEFORE DELETE ON escrow_services BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'escrow_services row cannot be deleted') END;
END;

CREATE TRIGGER escrows_insert BEFORE INSERT ON escrows BEGIN
  SELECT CASE WHEN instr(NEW.reservation_id, char(0))
    OR instr(NEW.service, char(0))
    OR instr(NEW.witness_sha256, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'purchase escrow cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM escrows WHERE reservation_id = NEW.reservation_id)
    THEN RAISE(ABORT, 'purchase escrow cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'opened'
    OR NEW.witness_sha256 IS NOT NULL
    THEN RAISE(ABORT, 'purchase escrow must start as opened') END;
END;

CREATE TRIGGER escrows_update BEFORE UPDATE ON escrows BEGIN
  SELECT CASE WHEN instr(NEW.witness_sha256, char(0))
    THEN RAISE(ABORT, 'purchase escrow cannot hold NUL') END;
  SELECT CASE WHEN NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.service IS DISTINCT FROM OLD.service
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.deadline IS DISTINCT FROM OLD.deadline
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'purchase escrow identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('opened funded', 'opened full_refunded', 'funded matched_pending_escrow_settlement', 'funded full_refunded', 'matched_pending_escrow_settlement full_released', 'matched_pending_escrow_settlement full_refunded')
    THEN RAISE(ABORT, 'invalid purchase escrow lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('full_released', 'full_refunded'))
    THEN RAISE(ABORT, 'terminal purchase escrow is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.witness_sha256 IS DISTINCT FROM OLD.witness_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'purchase escrow changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.witness_sha256 IS NOT NULL AND NEW.witness_sha256 IS DISTINCT FROM OLD.witness_sha256)
    THEN RAISE(ABORT, 'purchase escrow column is write-once') END;
  SELECT CASE WHEN OLD.state = 'funded' AND NEW.state = 'matched_pending_escrow_settlement'
    THEN CASE WHEN (NEW.updated_at < NEW.deadline) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase escrow requires that its deadline is still to come') END END;
  SELECT CASE WHEN OLD.state = 'opened' AND NEW.state = 'full_refunded'
    OR OLD.state = 'funded' AND NEW.state = 'full_refunded'
    THEN CASE WHEN (NEW.deadline <= NEW.updated_at) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase escrow requires that its deadline has passed') END END;
END;

CREATE TRIGGER escrows_delete BEFORE DELETE ON escrows BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'purchase escrow cannot be deleted') END;
END;

CREATE TRIGGER events_insert BEFORE INSERT ON events BEGIN
  SELECT CASE WHEN instr(NEW.principal, char(0))
    OR instr(NEW.type, char(0))
    OR instr(NEW.facts, char(0))
    THEN RAISE(ABORT, 'events row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM events WHERE seq = NEW.seq)
    THEN RAISE(ABORT, 'events row cannot be replaced') END;
END;

CREATE TRIGGER events_update BEFORE UPDATE ON events BEGIN
  SELECT CASE WHEN NEW.seq IS DISTINCT FROM OLD.seq
    OR NEW.principal IS DISTINCT FROM OLD.principal
    OR NEW.type IS DISTINCT FROM OLD.type
    OR NEW.facts IS DISTINCT FROM OLD.facts
    OR NEW.happened_at IS DISTINCT FROM OLD.happened_at
    THEN RAISE(ABORT, 'events row identity is immutable') END;
END;

CREATE TRIGGER events_delete BEFORE DELETE ON events BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'events row cannot be deleted') END;
END;

CREATE TRIGGER findings_insert BEFORE INSERT ON findings BEGIN
  SELECT CASE WHEN instr(NEW.finding_id, char(0))
    OR instr(NEW.artifact_sha256, char(0))
    OR instr(NEW.topic, char(0))
    OR instr(NEW.context_sha256, char(0))
    OR instr(NEW.outcome_class, char(0))
    OR instr(NEW.guarantee_class, char(0))
    OR instr(NEW.evidence_class, char(0))
    OR instr(NEW.issuer, char(0))
    THEN RAISE(ABORT, 'findings row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM findings WHERE finding_id = NEW.finding_id)
    THEN RAISE(ABORT, 'findings row cannot be replaced') END;
END;

CREATE TRIGGER findings_update BEFORE UPDATE ON findings BEGIN
  SELECT CASE WHEN NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.artifact_sha256 IS DISTINCT FROM OLD.artifact_sha256
    OR NEW.topic IS DISTINCT FROM OLD.topic
    OR NEW.context_sha256 IS DISTINCT FROM OLD.context_sha256
    OR NEW.outcome_class IS DISTINCT FROM OLD.outcome_class
    OR NEW.guarantee_class IS DISTINCT FROM OLD.guarantee_class
    OR NEW.evidence_class IS DISTINCT FROM OLD.evidence_class
    OR NEW.issuer IS DISTINCT FROM OLD.issuer
    OR NEW.issued_at IS DISTINCT FROM OLD.issued_at
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    THEN RAISE(ABORT, 'findings row identity is immutable') END;
END;

CREATE TRIGGER findings_delete BEFORE DELETE ON findings BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'findings row cannot be deleted') END;
END;

CREATE TRIGGER freezes_insert BEFORE INSERT ON freezes BEGIN
  SELECT CASE WHEN instr(NEW.freeze_id, char(0))
    OR instr(NEW.network, char(0))
    OR instr(NEW.reason, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'cash-out freeze cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM freezes WHERE freeze_id = NEW.freeze_id)
    THEN RAISE(ABORT, 'cash-out freeze cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'frozen'
    THEN RAISE(ABORT, 'cash-out freeze must start as frozen') END;
END;

CREATE TRIGGER freezes_update BEFORE UPDATE ON freezes BEGIN
  SELECT CASE WHEN NEW.freeze_id IS DISTINCT FROM OLD.freeze_id
    OR NEW.network IS DISTINCT FROM OLD.network
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.outstanding_until IS DISTINCT FROM OLD.outstanding_until
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'cash-out freeze identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('frozen lifted')
    THEN RAISE(ABORT, 'invalid cash-out freeze lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('lifted'))
    THEN RAISE(ABORT, 'terminal cash-out freeze is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'cash-out freeze changes only by a transition') END;
  SELECT CASE WHEN OLD.state = 'frozen' AND NEW.state = 'lifted'
    THEN CASE WHEN (NEW.outstanding_until <= (SELECT read_at FROM chains WHERE network = NEW.network)) IS NOT TRUE
    THEN RAISE(ABORT, 'a cash-out freeze requires that the chain is read past every outstanding authorization') END END;
  SELECT CASE WHEN OLD.state = 'frozen' AND NEW.state = 'lifted'
    THEN CASE WHEN ((SELECT count(*) FROM strays WHERE freeze_id = NEW.freeze_id AND state = 'unassigned') IN (0)) IS NOT TRUE
    THEN RAISE(ABORT, 'a cash-out freeze requires that every transfer that was found is assigned') END END;
END;

CREATE TRIGGER freezes_delete BEFORE DELETE ON freezes BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'cash-out freeze cannot be deleted') END;
END;

CREATE TRIGGER fundings_insert BEFORE INSERT ON fundings BEGIN
  SELECT CASE WHEN instr(NEW.funding_id, char(0))
    OR instr(NEW.network, char(0))
    OR instr(NEW.owner, char(0))
    OR instr(NEW.wallet, char(0))
    OR instr(NEW.nonce, char(0))
    OR instr(NEW.signature, char(0))
    OR instr(NEW.tx_hash, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'funding cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM fundings WHERE funding_id = NEW.funding_id)
    OR EXISTS (SELECT 1 FROM fundings WHERE wallet = NEW.wallet AND nonce = NEW.nonce)
    THEN RAISE(ABORT, 'funding cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'pending'
    OR NEW.tx_hash IS NOT NULL
    THEN RAISE(ABORT, 'funding must start as pending') END;
END;

CREATE TRIGGER fundings_update BEFORE UPDATE ON fundings BEGIN
  SELECT CASE WHEN instr(NEW.tx_hash, char(0))
    THEN RAISE(ABORT, 'funding cannot hold NUL') END;
  SELECT CASE WHEN NEW.funding_id IS DISTINCT FROM OLD.funding_id
    OR NEW.network IS DISTINCT FROM OLD.network
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.wallet IS DISTINCT FROM OLD.wallet
    OR NEW.nonce IS DISTINCT FROM OLD.nonce
    OR NEW.valid_after IS DISTINCT FROM OLD.valid_after
    OR NEW.valid_before IS DISTINCT FROM OLD.valid_before
    OR NEW.signature IS DISTINCT FROM OLD.signature
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'funding identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('pending credited', 'pending expired')
    THEN RAISE(ABORT, 'invalid funding lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('credited', 'expired'))
    THEN RAISE(ABORT, 'terminal funding is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'funding changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.tx_hash IS NOT NULL AND NEW.tx_hash IS DISTINCT FROM OLD.tx_hash)
    THEN RAISE(ABORT, 'funding column is write-once') END;
  SELECT CASE WHEN OLD.state = 'pending' AND NEW.state = 'expired'
    THEN CASE WHEN (NEW.valid_before <= (SELECT read_at FROM chains WHERE network = NEW.network)) IS NOT TRUE
    THEN RAISE(ABORT, 'a funding requires that the chain is read past the end of its authorization') END END;
END;

CREATE TRIGGER fundings_delete BEFORE DELETE ON fundings BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'funding cannot be deleted') END;
END;

CREATE TRIGGER held_windows_insert BEFORE INSERT ON held_windows BEGIN
  SELECT CASE WHEN instr(NEW.job_id, char(0))
    OR instr(NEW.finding_id, char(0))
    OR instr(NEW.buyer, char(0))
    THEN RAISE(ABORT, 'held_windows row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM held_windows WHERE job_id = NEW.job_id)
    THEN RAISE(ABORT, 'held_windows row cannot be replaced') END;
END;

CREATE TRIGGER held_windows_update BEFORE UPDATE ON held_windows BEGIN
  SELECT CASE WHEN NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    THEN RAISE(ABORT, 'held_windows row identity is immutable') END;
END;

CREATE TRIGGER held_windows_delete BEFORE DELETE ON held_windows BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'held_windows row cannot be deleted') END;
END;

CREATE TRIGGER holds_insert BEFORE INSERT ON holds BEGIN
  SELECT CASE WHEN instr(NEW.reservation_id, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'payment hold cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM holds WHERE reservation_id = NEW.reservation_id)
    THEN RAISE(ABORT, 'payment hold cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'held'
    THEN RAISE(ABORT, 'payment hold must start as held') END;
END;

CREATE TRIGGER holds_update BEFORE UPDATE ON holds BEGIN
  SELECT CASE WHEN NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'payment hold identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('held captured', 'held released')
    THEN RAISE(ABORT, 'invalid payment hold lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('captured', 'released'))
    THEN RAISE(ABORT, 'terminal payment hold is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'payment hold changes only by a transition') END;
END;

CREATE TRIGGER holds_delete BEFORE DELETE ON holds BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'payment hold cannot be deleted') END;
END;

CREATE TRIGGER jobs_insert BEFORE INSERT ON jobs BEGIN
  SELECT CASE WHEN instr(NEW.job_id, char(0))
    OR instr(NEW.owner, char(0))
    OR instr(NEW.request_id, char(0))
    OR instr(NEW.finding_id, char(0))
    OR instr(NEW.progress, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'replay job cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM jobs WHERE job_id = NEW.job_id)
    OR EXISTS (SELECT 1 FROM jobs WHERE owner = NEW.owner AND request_id = NEW.request_id AND round = NEW.round)
    THEN RAISE(ABORT, 'replay job cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'queued'
    OR NEW.attempt_count <> 0
    THEN RAISE(ABORT, 'replay job must start as queued') END;
END;

CREATE TRIGGER jobs_update BEFORE UPDATE ON jobs BEGIN
  SELECT CASE WHEN instr(NEW.progress, char(0))
    THEN RAISE(ABORT, 'replay job cannot hold NUL') END;
  SELECT CASE WHEN NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.round IS DISTINCT FROM OLD.round
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'replay job identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('queued leased', 'leased ran', 'leased queued', 'leased exhausted', 'ran done', 'ran failed')
    THEN RAISE(ABORT, 'invalid replay job lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('done', 'failed', 'exhausted'))
    THEN RAISE(ABORT, 'terminal replay job is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.attempt_count IS DISTINCT FROM OLD.attempt_count
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'replay job changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (NEW.attempt_count - OLD.attempt_count NOT IN (0, 1))
    THEN RAISE(ABORT, 'replay job counter advances by at most one') END;
END;

CREATE TRIGGER jobs_delete BEFORE DELETE ON jobs BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'replay job cannot be deleted') END;
END;

CREATE TRIGGER keys_insert BEFORE INSERT ON keys BEGIN
  SELECT CASE WHEN instr(NEW.public_key, char(0))
    OR instr(NEW.role, char(0))
    OR instr(NEW.salt, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'signing key cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM keys WHERE public_key = NEW.public_key)
    OR EXISTS (SELECT 1 FROM keys WHERE role = NEW.role AND epoch = NEW.epoch)
    THEN RAISE(ABORT, 'signing key cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'active'
    OR NEW.revoked_from IS NOT NULL
    THEN RAISE(ABORT, 'signing key must start as active') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM keys WHERE role = NEW.role AND state IN ('active'))
    THEN RAISE(ABORT, 'signing key already stands for this role') END;
END;

CREATE TRIGGER keys_update BEFORE UPDATE ON keys BEGIN
  SELECT CASE WHEN NEW.public_key IS DISTINCT FROM OLD.public_key
    OR NEW.role IS DISTINCT FROM OLD.role
    OR NEW.epoch IS DISTINCT FROM OLD.epoch
    OR NEW.salt IS DISTINCT FROM OLD.salt
    OR NEW.valid_from IS DISTINCT FROM OLD.valid_from
    OR NEW.valid_until IS DISTINCT FROM OLD.valid_until
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'signing key identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('active retired', 'active revoked', 'retired revoked')
    THEN RAISE(ABORT, 'invalid signing key lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('revoked'))
    THEN RAISE(ABORT, 'terminal signing key is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.revoked_from IS DISTINCT FROM OLD.revoked_from
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'signing key changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.revoked_from IS NOT NULL AND NEW.revoked_from IS DISTINCT FROM OLD.revoked_from)
    THEN RAISE(ABORT, 'signing key column is write-once') END;
END;

CREATE TRIGGER keys_delete BEFORE DELETE ON keys BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'signing key cannot be deleted') END;
END;

CREATE TRIGGER liabilities_insert BEFORE INSERT ON liabilities BEGIN
  SELECT CASE WHEN instr(NEW.liability_key, char(0))
    OR instr(NEW.defect_key, char(0))
    OR instr(NEW.finding_id, char(0))
    OR instr(NEW.upheld_challenge_id, char(0))
    OR instr(NEW.appeal_terms_envelope_sha256, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'finding liability cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM liabilities WHERE liability_key = NEW.liability_key)
    OR EXISTS (SELECT 1 FROM liabilities WHERE finding_id = NEW.finding_id AND generation = NEW.generation)
    THEN RAISE(ABORT, 'finding liability cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'open'
    OR NEW.upheld_challenge_id IS NOT NULL
    OR NEW.purchase_cutoff_slot IS NOT NULL
    OR NEW.claim_deadline IS NOT NULL
    OR NEW.appeal_window_opened_at IS NOT NULL
    OR NEW.appeal_deadline IS NOT NULL
    OR NEW.appeal_terms_envelope_sha256 IS NOT NULL
    THEN RAISE(ABORT, 'finding liability must start as open') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM liabilities WHERE defect_key = NEW.defect_key AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing', 'settled'))
    THEN RAISE(ABORT, 'finding liability already stands for this defect_key') END;
END;

CREATE TRIGGER liabilities_update BEFORE UPDATE ON liabilities BEGIN
  SELECT CASE WHEN instr(NEW.upheld_challenge_id, char(0))
    OR instr(NEW.appeal_terms_envelope_sha256, char(0))
    THEN RAISE(ABORT, 'finding liability cannot hold NUL') END;
  SELECT CASE WHEN NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.defect_key IS DISTINCT FROM OLD.defect_key
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.generation IS DISTINCT FROM OLD.generation
    OR NEW.encumbered_units IS DISTINCT FROM OLD.encumbered_units
    OR NEW.penalty_units IS DISTINCT FROM OLD.penalty_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'finding liability identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('open upheld_pending_claims', 'upheld_pending_claims pending_appeal', 'pending_appeal finalizing', 'pending_appeal reversed_before_impairment', 'finalizing settled')
    THEN RAISE(ABORT, 'invalid finding liability lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('settled', 'reversed_before_impairment'))
    THEN RAISE(ABORT, 'terminal finding liability is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.upheld_challenge_id IS DISTINCT FROM OLD.upheld_challenge_id
    OR NEW.purchase_cutoff_slot IS DISTINCT FROM OLD.purchase_cutoff_slot
    OR NEW.claim_deadline IS DISTINCT FROM OLD.claim_deadline
    OR NEW.appeal_window_opened_at IS DISTINCT FROM OLD.appeal_window_opened_at
    OR NEW.appeal_deadline IS DISTINCT FROM OLD.appeal_deadline
    OR NEW.appeal_terms_envelope_sha256 IS DISTINCT FROM OLD.appeal_terms_envelope_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'finding liability changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.upheld_challenge_id IS NOT NULL AND NEW.upheld_challenge_id IS DISTINCT FROM OLD.upheld_challenge_id
    OR OLD.purchase_cutoff_slot IS NOT NULL AND NEW.purchase_cutoff_slot IS DISTINCT FROM OLD.purchase_cutoff_slot
    OR OLD.claim_deadline IS NOT NULL AND NEW.claim_deadline IS DISTINCT FROM OLD.claim_deadline
    OR OLD.appeal_window_opened_at IS NOT NULL AND NEW.appeal_window_opened_at IS DISTINCT FROM OLD.appeal_window_opened_at
    OR OLD.appeal_deadline IS NOT NULL AND NEW.appeal_deadline IS DISTINCT FROM OLD.appeal_deadline
    OR OLD.appeal_terms_envelope_sha256 IS NOT NULL AND NEW.appeal_terms_envelope_sha256 IS DISTINCT FROM OLD.appeal_terms_envelope_sha256)
    THEN RAISE(ABORT, 'finding liability column is write-once') END;
  SELECT CASE WHEN OLD.state = 'open' AND NEW.state = 'upheld_pending_claims'
    THEN CASE WHEN ((SELECT state FROM challenges WHERE challenge_id = NEW.upheld_challenge_id AND finding_id = NEW.finding_id) IN ('upheld')) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that a challenge of its own listing is upheld') END END;
  SELECT CASE WHEN OLD.state = 'open' AND NEW.state = 'upheld_pending_claims'
    THEN CASE WHEN ((NEW.purchase_cutoff_slot IN ((SELECT max(slot) FROM reservations WHERE finding_id = NEW.finding_id))) OR (((SELECT max(slot) FROM reservations WHERE finding_id = NEW.finding_id) IS NULL) AND (NEW.purchase_cutoff_slot IN (0)))) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that the cutoff is the listing''s highest slot') END END;
  SELECT CASE WHEN OLD.state = 'open' AND NEW.state = 'upheld_pending_claims'
    THEN CASE WHEN (NEW.updated_at < NEW.claim_deadline) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that the claim deadline is ahead') END END;
  SELECT CASE WHEN OLD.state = 'upheld_pending_claims' AND NEW.state = 'pending_appeal'
    THEN CASE WHEN (NEW.claim_deadline <= NEW.updated_at) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that the claim window has closed') END END;
  SELECT CASE WHEN OLD.state = 'upheld_pending_claims' AND NEW.state = 'pending_appeal'
    THEN CASE WHEN ((SELECT count(*) FROM reservations WHERE finding_id = NEW.finding_id AND state = 'slot_reserved') IN (0)) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that every issued slot has closed') END END;
  SELECT CASE WHEN OLD.state = 'upheld_pending_claims' AND NEW.state = 'pending_appeal'
    THEN CASE WHEN (NEW.updated_at < NEW.appeal_deadline) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that the signed appeal window is nonzero') END END;
  SELECT CASE WHEN OLD.state = 'pending_appeal' AND NEW.state = 'finalizing'
    THEN CASE WHEN (NEW.appeal_deadline < NEW.updated_at) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that the appeal deadline has passed') END END;
  SELECT CASE WHEN OLD.state = 'pending_appeal' AND NEW.state = 'finalizing'
    THEN CASE WHEN (((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'seller_impair') IN (1)) AND ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'root_intent') IN (1)) AND ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'retraction') IN (1))) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that exactly one impairment, root and retraction are recorded') END END;
  SELECT CASE WHEN OLD.state = 'pending_appeal' AND NEW.state = 'finalizing'
    THEN CASE WHEN ((SELECT count(*) FROM appeals WHERE liability_key = NEW.liability_key AND state = 'undecided') IN (0)) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that no appeal is undecided') END END;
  SELECT CASE WHEN OLD.state = 'pending_appeal' AND NEW.state = 'reversed_before_impairment'
    THEN CASE WHEN (0 < (SELECT count(*) FROM appeals WHERE liability_key = NEW.liability_key AND state = 'granted')) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that an appeal of its sanction is granted') END END;
  SELECT CASE WHEN OLD.state = 'finalizing' AND NEW.state = 'settled'
    THEN CASE WHEN ((0 < (SELECT count(*) FROM quarantines WHERE liability_key = NEW.liability_key AND state = 'quarantined')) IS NOT TRUE) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that it is not quarantined') END END;
  SELECT CASE WHEN OLD.state = 'finalizing' AND NEW.state = 'settled'
    THEN CASE WHEN (((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'seller_impair') IN (1)) AND ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'root_intent') IN (1)) AND ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'retraction') IN (1))) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that exactly one impairment, root and retraction are recorded') END END;
  SELECT CASE WHEN OLD.state = 'finalizing' AND NEW.state = 'settled'
    THEN CASE WHEN (0 < (SELECT count(*) FROM anchors WHERE intent_key = (SELECT intent_key FROM effects WHERE subject = NEW.liability_key AND purpose = 'root'))) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that its root has an anchor binding') END END;
  SELECT CASE WHEN OLD.state = 'finalizing' AND NEW.state = 'settled'
    THEN CASE WHEN ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND state = 'confirmed') IN ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key))) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding liability requires that every required effect is confirmed') END END;
END;

CREATE TRIGGER liabilities_delete BEFORE DELETE ON liabilities BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'finding liability cannot be deleted') END;
END;

CREATE TRIGGER pools_insert BEFORE INSERT ON pools BEGIN
  SELECT CASE WHEN instr(NEW.pool_id, char(0))
    OR instr(NEW.funder, char(0))
    THEN RAISE(ABORT, 'pools row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM pools WHERE pool_id = NEW.pool_id)
    THEN RAISE(ABORT, 'pools row cannot be replaced') END;
END;

CREATE TRIGGER pools_update BEFORE UPDATE ON pools BEGIN
  SELECT CASE WHEN NEW.pool_id IS DISTINCT FROM OLD.pool_id
    OR NEW.funder IS DISTINCT FROM OLD.funder
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    THEN RAISE(ABORT, 'pools row identity is immutable') END;
END;

CREATE TRIGGER pools_delete BEFORE DELETE ON pools BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'pools row cannot be deleted') END;
END;

CREATE TRIGGER principals_insert BEFORE INSERT ON principals BEGIN
  SELECT CASE WHEN instr(NEW.principal_id, char(0))
    OR instr(NEW.role, char(0))
    OR instr(NEW.public_key, char(0))
    OR instr(NEW.salt, char(0))
    OR instr(NEW.token_sha256, char(0))
    OR instr(NEW.payout_destination, char(0))
    OR instr(NEW.repository_root, char(0))
    OR instr(NEW.provider_url, char(0))
    OR instr(NEW.escrow_service, char(0))
    OR instr(NEW.selling_key, char(0))
    OR instr(NEW.selling_salt, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'market principal cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM principals WHERE principal_id = NEW.principal_id)
    OR EXISTS (SELECT 1 FROM principals WHERE public_key = NEW.public_key)
    OR EXISTS (SELECT 1 FROM principals WHERE token_sha256 = NEW.token_sha256)
    OR EXISTS (SELECT 1 FROM principals WHERE payout_destination = NEW.payout_destination)
    THEN RAISE(ABORT, 'market principal cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'active'
    THEN RAISE(ABORT, 'market principal must start as active') END;
END;

CREATE TRIGGER principals_update BEFORE UPDATE ON principals BEGIN
  SELECT CASE WHEN instr(NEW.repository_root, char(0))
    OR instr(NEW.provider_url, char(0))
    THEN RAISE(ABORT, 'market principal cannot hold NUL') END;
  SELECT CASE WHEN NEW.principal_id IS DISTINCT FROM OLD.principal_id
    OR NEW.role IS DISTINCT FROM OLD.role
    OR NEW.public_key IS DISTINCT FROM OLD.public_key
    OR NEW.salt IS DISTINCT FROM OLD.salt
    OR NEW.token_sha256 IS DISTINCT FROM OLD.token_sha256
    OR NEW.payout_destination IS DISTINCT FROM OLD.payout_destination
    OR NEW.escrow_service IS DISTINCT FROM OLD.escrow_service
    OR NEW.selling_key IS DISTINCT FROM OLD.selling_key
    OR NEW.selling_salt IS DISTINCT FROM OLD.selling_salt
    OR NEW.joined IS DISTINCT FROM OLD.joined
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'market principal identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('active revoked')
    THEN RAISE(ABORT, 'invalid market principal lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('revoked'))
    THEN RAISE(ABORT, 'terminal market principal is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'market principal changes only by a transition') END;
END;

CREATE TRIGGER principals_delete BEFORE DELETE ON principals BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'market principal cannot be deleted') END;
END;

CREATE TRIGGER publications_insert BEFORE INSERT ON publications BEGIN
  SELECT CASE WHEN instr(NEW.intent_key, char(0))
    OR instr(NEW.memo, char(0))
    OR instr(NEW.sent, char(0))
    OR instr(NEW.tx_hash, char(0))
    THEN RAISE(ABORT, 'publications row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM publications WHERE intent_key = NEW.intent_key)
    THEN RAISE(ABORT, 'publications row cannot be replaced') END;
END;

CREATE TRIGGER publications_update BEFORE UPDATE ON publications BEGIN
  SELECT CASE WHEN instr(NEW.sent, char(0))
    OR instr(NEW.tx_hash, char(0))
    THEN RAISE(ABORT, 'publications row cannot hold NUL') END;
  SELECT CASE WHEN NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.memo IS DISTINCT FROM OLD.memo
    THEN RAISE(ABORT, 'publications row identity is immutable') END;
END;

CREATE TRIGGER publications_delete BEFORE DELETE ON publications BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'publications row cannot be deleted') END;
END;

CREATE TRIGGER quarantines_insert BEFORE INSERT ON quarantines BEGIN
  SELECT CASE WHEN instr(NEW.liability_key, char(0))
    OR instr(NEW.reason, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'liability quarantine cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM quarantines WHERE liability_key = NEW.liability_key)
    THEN RAISE(ABORT, 'liability quarantine cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'quarantined'
    THEN RAISE(ABORT, 'liability quarantine must start as quarantined') END;
END;

CREATE TRIGGER quarantines_update BEFORE UPDATE ON quarantines BEGIN
  SELECT CASE WHEN NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'liability quarantine identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('quarantined reconciled')
    THEN RAISE(ABORT, 'invalid liability quarantine lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('reconciled'))
    THEN RAISE(ABORT, 'terminal liability quarantine is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'liability quarantine changes only by a transition') END;
  SELECT CASE WHEN OLD.state = 'quarantined' AND NEW.state = 'reconciled'
    THEN CASE WHEN ((SELECT state FROM effects WHERE subject = NEW.liability_key AND purpose = 'impairment') IN ('confirmed')) IS NOT TRUE
    THEN RAISE(ABORT, 'a liability quarantine requires that its impairment is confirmed') END END;
END;

CREATE TRIGGER quarantines_delete BEFORE DELETE ON quarantines BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'liability quarantine cannot be deleted') END;
END;

CREATE TRIGGER rail_postings_insert BEFORE INSERT ON rail_postings BEGIN
  SELECT CASE WHEN instr(NEW.idempotency_key, char(0))
    OR instr(NEW.instruction_sha256, char(0))
    THEN RAISE(ABORT, 'rail_postings row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM rail_postings WHERE idempotency_key = NEW.idempotency_key)
    THEN RAISE(ABORT, 'rail_postings row cannot be replaced') END;
END;

CREATE TRIGGER rail_postings_update BEFORE UPDATE ON rail_postings BEGIN
  SELECT CASE WHEN NEW.idempotency_key IS DISTINCT FROM OLD.idempotency_key
    OR NEW.instruction_sha256 IS DISTINCT FROM OLD.instruction_sha256
    OR NEW.posted_at IS DISTINCT FROM OLD.posted_at
    THEN RAISE(ABORT, 'rail_postings row identity is immutable') END;
END;

CREATE TRIGGER rail_postings_delete BEFORE DELETE ON rail_postings BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'rail_postings row cannot be deleted') END;
END;

CREATE TRIGGER receipts_insert BEFORE INSERT ON receipts BEGIN
  SELECT CASE WHEN instr(NEW.log_signer, char(0))
    OR instr(NEW.receipt_id, char(0))
    OR instr(NEW.body, char(0))
    THEN RAISE(ABORT, 'receipts row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM receipts WHERE log_signer = NEW.log_signer AND seq = NEW.seq)
    OR EXISTS (SELECT 1 FROM receipts WHERE receipt_id = NEW.receipt_id)
    OR EXISTS (SELECT 1 FROM receipts WHERE rowid = NEW.rowid)
    THEN RAISE(ABORT, 'receipts row cannot be replaced') END;
END;

CREATE TRIGGER receipts_update BEFORE UPDATE ON receipts BEGIN
  SELECT CASE WHEN NEW.log_signer IS DISTINCT FROM OLD.log_signer
    OR NEW.seq IS DISTINCT FROM OLD.seq
    OR NEW.receipt_id IS DISTINCT FROM OLD.receipt_id
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
    THEN RAISE(ABORT, 'receipts row identity is immutable') END;
END;

CREATE TRIGGER receipts_delete BEFORE DELETE ON receipts BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'receipts row cannot be deleted') END;
END;

CREATE TRIGGER recoveries_insert BEFORE INSERT ON recoveries BEGIN
  SELECT CASE WHEN instr(NEW.reservation_id, char(0))
    OR instr(NEW.request_id, char(0))
    THEN RAISE(ABORT, 'recoveries row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM recoveries WHERE reservation_id = NEW.reservation_id AND request_id = NEW.request_id)
    THEN RAISE(ABORT, 'recoveries row cannot be replaced') END;
END;

CREATE TRIGGER recoveries_update BEFORE UPDATE ON recoveries BEGIN
  SELECT CASE WHEN NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.recovered_at IS DISTINCT FROM OLD.recovered_at
    THEN RAISE(ABORT, 'recoveries row identity is immutable') END;
END;

CREATE TRIGGER recoveries_delete BEFORE DELETE ON recoveries BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'recoveries row cannot be deleted') END;
END;

CREATE TRIGGER remittances_insert BEFORE INSERT ON remittances BEGIN
  SELECT CASE WHEN instr(NEW.remittance_id, char(0))
    OR instr(NEW.buyer, char(0))
    OR instr(NEW.reference, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'remittance order cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM remittances WHERE remittance_id = NEW.remittance_id)
    THEN RAISE(ABORT, 'remittance order cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'ordered'
    THEN RAISE(ABORT, 'remittance order must start as ordered') END;
END;

CREATE TRIGGER remittances_update BEFORE UPDATE ON remittances BEGIN
  SELECT CASE WHEN NEW.remittance_id IS DISTINCT FROM OLD.remittance_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    OR NEW.inbound IS DISTINCT FROM OLD.inbound
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.reference IS DISTINCT FROM OLD.reference
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'remittance order identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('ordered paid', 'ordered declined')
    THEN RAISE(ABORT, 'invalid remittance order lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('paid', 'declined'))
    THEN RAISE(ABORT, 'terminal remittance order is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'remittance order changes only by a transition') END;
END;

CREATE TRIGGER remittances_delete BEFORE DELETE ON remittances BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'remittance order cannot be deleted') END;
END;

CREATE TRIGGER reservations_insert BEFORE INSERT ON reservations BEGIN
  SELECT CASE WHEN instr(NEW.reservation_id, char(0))
    OR instr(NEW.request_id, char(0))
    OR instr(NEW.finding_id, char(0))
    OR instr(NEW.buyer, char(0))
    OR instr(NEW.payer, char(0))
    OR instr(NEW.escrow_service, char(0))
    OR instr(NEW.purchase_key, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'purchase reservation cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM reservations WHERE reservation_id = NEW.reservation_id)
    OR EXISTS (SELECT 1 FROM reservations WHERE finding_id = NEW.finding_id AND slot = NEW.slot)
    OR EXISTS (SELECT 1 FROM reservations WHERE rowid = NEW.rowid)
    THEN RAISE(ABORT, 'purchase reservation cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'open'
    OR NEW.slot IS NOT NULL
    OR NEW.purchase_key IS NOT NULL
    OR NEW.closed_at IS NOT NULL
    THEN RAISE(ABORT, 'purchase reservation must start as open') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM reservations WHERE buyer = NEW.buyer AND finding_id = NEW.finding_id AND state IN ('open', 'slot_reserved', 'consumed'))
    THEN RAISE(ABORT, 'purchase reservation already stands for this buyer and finding_id') END;
END;

CREATE TRIGGER reservations_update BEFORE UPDATE ON reservations BEGIN
  SELECT CASE WHEN instr(NEW.purchase_key, char(0))
    THEN RAISE(ABORT, 'purchase reservation cannot hold NUL') END;
  SELECT CASE WHEN NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    OR NEW.payer IS DISTINCT FROM OLD.payer
    OR NEW.escrow_service IS DISTINCT FROM OLD.escrow_service
    OR NEW.price_units IS DISTINCT FROM OLD.price_units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
    THEN RAISE(ABORT, 'purchase reservation identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('open slot_reserved', 'open released', 'open expired', 'slot_reserved consumed', 'slot_reserved released', 'slot_reserved expired', 'consumed refunded')
    THEN RAISE(ABORT, 'invalid purchase reservation lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('released', 'expired', 'refunded'))
    THEN RAISE(ABORT, 'terminal purchase reservation is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.slot IS DISTINCT FROM OLD.slot
    OR NEW.purchase_key IS DISTINCT FROM OLD.purchase_key
    OR NEW.closed_at IS DISTINCT FROM OLD.closed_at
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'purchase reservation changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.slot IS NOT NULL AND NEW.slot IS DISTINCT FROM OLD.slot
    OR OLD.purchase_key IS NOT NULL AND NEW.purchase_key IS DISTINCT FROM OLD.purchase_key
    OR OLD.closed_at IS NOT NULL AND NEW.closed_at IS DISTINCT FROM OLD.closed_at)
    THEN RAISE(ABORT, 'purchase reservation column is write-once') END;
  SELECT CASE WHEN (NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.slot IS DISTINCT FROM OLD.slot) AND (EXISTS (SELECT 1 FROM reservations WHERE finding_id = NEW.finding_id AND slot = NEW.slot))
    THEN RAISE(ABORT, 'purchase reservation cannot be replaced') END;
  SELECT CASE WHEN OLD.state = 'slot_reserved' AND NEW.state = 'consumed'
    THEN CASE WHEN (((SELECT state FROM holds WHERE reservation_id = NEW.reservation_id) IN ('captured')) OR ((SELECT state FROM escrows WHERE reservation_id = NEW.reservation_id) IN ('full_released'))) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase reservation requires that its payment is captured') END END;
  SELECT CASE WHEN OLD.state = 'open' AND NEW.state = 'released'
    OR OLD.state = 'slot_reserved' AND NEW.state = 'released'
    THEN CASE WHEN ((((SELECT state FROM holds WHERE reservation_id = NEW.reservation_id) IN ('held', 'captured')) OR ((SELECT state FROM escrows WHERE reservation_id = NEW.reservation_id) IN ('matched_pending_escrow_settlement', 'full_released'))) IS NOT TRUE) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase reservation requires that no payment is held or captured') END END;
  SELECT CASE WHEN OLD.state = 'open' AND NEW.state = 'expired'
    OR OLD.state = 'slot_reserved' AND NEW.state = 'expired'
    THEN CASE WHEN (NEW.expires_at <= NEW.updated_at) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase reservation requires that its ask has expired') END END;
  SELECT CASE WHEN OLD.state = 'open' AND NEW.state = 'expired'
    OR OLD.state = 'slot_reserved' AND NEW.state = 'expired'
    THEN CASE WHEN ((((SELECT state FROM holds WHERE reservation_id = NEW.reservation_id) IN ('held', 'captured')) OR ((SELECT state FROM escrows WHERE reservation_id = NEW.reservation_id) IN ('matched_pending_escrow_settlement', 'full_released'))) IS NOT TRUE) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase reservation requires that no payment is held or captured') END END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN CASE WHEN (((SELECT refundable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) OR (((SELECT refunds_unreliable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) AND ((SELECT shown_at FROM unreliable_fixes WHERE finding_id = NEW.finding_id) <= (NEW.closed_at + (SELECT filing_window_secs FROM admissions WHERE finding_id = NEW.finding_id))))) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase reservation requires that the terms promise a refund') END END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN CASE WHEN (((SELECT source FROM retractions WHERE finding_id = NEW.finding_id) IN ('voluntary')) OR (((SELECT refunds_unreliable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) AND ((SELECT shown_at FROM unreliable_fixes WHERE finding_id = NEW.finding_id) <= (NEW.closed_at + (SELECT filing_window_secs FROM admissions WHERE finding_id = NEW.finding_id))))) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase reservation requires that the seller retracted, or the fix was shown to be unreliable inside the purchase''s filing window') END END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN CASE WHEN ((SELECT state FROM allocations WHERE finding_id = NEW.finding_id) IN ('consumed')) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase reservation requires that the collateral is still held') END END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN CASE WHEN (((SELECT count(*) FROM challenges WHERE finding_id = NEW.finding_id AND state IN ('submitted', 'evaluating', 'indeterminate_retryable')) + (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing'))) IN (0)) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase reservation requires that no challenge or liability is live') END END;
  SELECT CASE WHEN OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN CASE WHEN ((0 < (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state = 'settled')) IS NOT TRUE) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase reservation requires that no slash has repaid it') END END;
END;

CREATE TRIGGER reservations_delete BEFORE DELETE ON reservations BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'purchase reservation cannot be deleted') END;
END;

CREATE TRIGGER retractions_insert BEFORE INSERT ON retractions BEGIN
  SELECT CASE WHEN instr(NEW.finding_id, char(0))
    OR instr(NEW.source, char(0))
    OR instr(NEW.intent_id, char(0))
    OR instr(NEW.intent_sha256, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'finding retraction cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM retractions WHERE finding_id = NEW.finding_id)
    THEN RAISE(ABORT, 'finding retraction cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'waiting_finality'
    OR NEW.map_epoch IS NOT NULL
    THEN RAISE(ABORT, 'finding retraction must start as waiting_finality') END;
END;

CREATE TRIGGER retractions_update BEFORE UPDATE ON retractions BEGIN
  SELECT CASE WHEN NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.source IS DISTINCT FROM OLD.source
    OR NEW.intent_id IS DISTINCT FROM OLD.intent_id
    OR NEW.intent_sha256 IS DISTINCT FROM OLD.intent_sha256
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'finding retraction identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('waiting_finality dispatch_eligible', 'dispatch_eligible published')
    THEN RAISE(ABORT, 'invalid finding retraction lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('published'))
    THEN RAISE(ABORT, 'terminal finding retraction is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.map_epoch IS DISTINCT FROM OLD.map_epoch
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'finding retraction changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.map_epoch IS NOT NULL AND NEW.map_epoch IS DISTINCT FROM OLD.map_epoch)
    THEN RAISE(ABORT, 'finding retraction column is write-once') END;
  SELECT CASE WHEN OLD.state = 'waiting_finality' AND NEW.state = 'dispatch_eligible'
    THEN CASE WHEN ((NEW.source IN ('voluntary')) OR (((SELECT state FROM effects WHERE subject = (SELECT liability_key FROM liabilities WHERE finding_id = NEW.finding_id AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing', 'settled')) AND purpose = 'impairment') IN ('confirmed')) AND ((0 < (SELECT count(*) FROM quarantines WHERE liability_key = (SELECT liability_key FROM liabilities WHERE finding_id = NEW.finding_id AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing', 'settled')) AND state = 'quarantined')) IS NOT TRUE))) IS NOT TRUE
    THEN RAISE(ABORT, 'a finding retraction requires that it is voluntary, or its impairment is confirmed and not in doubt') END END;
END;

CREATE TRIGGER retractions_delete BEFORE DELETE ON retractions BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'finding retraction cannot be deleted') END;
END;

CREATE TRIGGER search_entries_insert BEFORE INSERT ON search_entries BEGIN
  SELECT CASE WHEN instr(NEW.finding_id, char(0))
    OR instr(NEW.title, char(0))
    OR instr(NEW.evidence, char(0))
    THEN RAISE(ABORT, 'search_entries row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM search_entries WHERE finding_id = NEW.finding_id)
    OR EXISTS (SELECT 1 FROM search_entries WHERE entry = NEW.entry)
    THEN RAISE(ABORT, 'search_entries row cannot be replaced') END;
END;

CREATE TRIGGER search_entries_update BEFORE UPDATE ON search_entries BEGIN
  SELECT CASE WHEN instr(NEW.title, char(0))
    OR instr(NEW.evidence, char(0))
    THEN RAISE(ABORT, 'search_entries row cannot hold NUL') END;
  SELECT CASE WHEN NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.entry IS DISTINCT FROM OLD.entry
    THEN RAISE(ABORT, 'search_entries row identity is immutable') END;
END;

CREATE TRIGGER search_entries_delete BEFORE DELETE ON search_entries BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'search_entries row cannot be deleted') END;
END;

CREATE TRIGGER search_terms_insert BEFORE INSERT ON search_terms BEGIN
  SELECT CASE WHEN instr(NEW.term, char(0))
    THEN RAISE(ABORT, 'search_terms row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM search_terms WHERE term = NEW.term AND entry = NEW.entry)
    THEN RAISE(ABORT, 'search_terms row cannot be replaced') END;
END;

CREATE TRIGGER search_terms_update BEFORE UPDATE ON search_terms BEGIN
  SELECT CASE WHEN NEW.term IS DISTINCT FROM OLD.term
    OR NEW.entry IS DISTINCT FROM OLD.entry
    OR NEW.weight IS DISTINCT FROM OLD.weight
    THEN RAISE(ABORT, 'search_terms row identity is immutable') END;
END;

CREATE TRIGGER search_terms_delete BEFORE DELETE ON search_terms BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'search_terms row cannot be deleted') END;
END;

CREATE TRIGGER setbacks_insert BEFORE INSERT ON setbacks BEGIN
  SELECT CASE WHEN EXISTS (SELECT 1 FROM setbacks WHERE left_at = NEW.left_at AND resumed_at = NEW.resumed_at)
    THEN RAISE(ABORT, 'setbacks row cannot be replaced') END;
END;

CREATE TRIGGER setbacks_update BEFORE UPDATE ON setbacks BEGIN
  SELECT CASE WHEN NEW.left_at IS DISTINCT FROM OLD.left_at
    OR NEW.resumed_at IS DISTINCT FROM OLD.resumed_at
    THEN RAISE(ABORT, 'setbacks row identity is immutable') END;
END;

CREATE TRIGGER setbacks_delete BEFORE DELETE ON setbacks BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'setbacks row cannot be deleted') END;
END;

CREATE TRIGGER settings_insert BEFORE INSERT ON settings BEGIN
  SELECT CASE WHEN instr(NEW.body, char(0))
    THEN RAISE(ABORT, 'settings row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM settings WHERE version = NEW.version)
    OR EXISTS (SELECT 1 FROM settings WHERE rowid = NEW.rowid)
    THEN RAISE(ABORT, 'settings row cannot be replaced') END;
END;

CREATE TRIGGER settings_update BEFORE UPDATE ON settings BEGIN
  SELECT CASE WHEN NEW.version IS DISTINCT FROM OLD.version
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.set_at IS DISTINCT FROM OLD.set_at
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
    THEN RAISE(ABORT, 'settings row identity is immutable') END;
END;

CREATE TRIGGER settings_delete BEFORE DELETE ON settings BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'settings row cannot be deleted') END;
END;

CREATE TRIGGER status_epochs_insert BEFORE INSERT ON status_epochs BEGIN
  SELECT CASE WHEN instr(NEW.body, char(0))
    THEN RAISE(ABORT, 'status_epochs row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM status_epochs WHERE map_epoch = NEW.map_epoch)
    OR EXISTS (SELECT 1 FROM status_epochs WHERE rowid = NEW.rowid)
    THEN RAISE(ABORT, 'status_epochs row cannot be replaced') END;
END;

CREATE TRIGGER status_epochs_update BEFORE UPDATE ON status_epochs BEGIN
  SELECT CASE WHEN NEW.map_epoch IS DISTINCT FROM OLD.map_epoch
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
    THEN RAISE(ABORT, 'status_epochs row identity is immutable') END;
END;

CREATE TRIGGER status_nodes_insert BEFORE INSERT ON status_nodes BEGIN
  SELECT CASE WHEN instr(NEW.path, char(0))
    OR instr(NEW.node, char(0))
    THEN RAISE(ABORT, 'status_nodes row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM status_nodes WHERE path = NEW.path)
    THEN RAISE(ABORT, 'status_nodes row cannot be replaced') END;
END;

CREATE TRIGGER status_nodes_update BEFORE UPDATE ON status_nodes BEGIN
  SELECT CASE WHEN instr(NEW.node, char(0))
    THEN RAISE(ABORT, 'status_nodes row cannot hold NUL') END;
  SELECT CASE WHEN NEW.path IS DISTINCT FROM OLD.path
    THEN RAISE(ABORT, 'status_nodes row identity is immutable') END;
END;

CREATE TRIGGER status_nodes_delete BEFORE DELETE ON status_nodes BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'status_nodes row cannot be deleted') END;
END;

CREATE TRIGGER storage_use_insert BEFORE INSERT ON storage_use BEGIN
  SELECT CASE WHEN instr(NEW.principal_id, char(0))
    THEN RAISE(ABORT, 'storage_use row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM storage_use WHERE principal_id = NEW.principal_id)
    THEN RAISE(ABORT, 'storage_use row cannot be replaced') END;
END;

CREATE TRIGGER storage_use_update BEFORE UPDATE ON storage_use BEGIN
  SELECT CASE WHEN NEW.principal_id IS DISTINCT FROM OLD.principal_id
    THEN RAISE(ABORT, 'storage_use row identity is immutable') END;
END;

CREATE TRIGGER storage_use_delete BEFORE DELETE ON storage_use BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'storage_use row cannot be deleted') END;
END;

CREATE TRIGGER strays_insert BEFORE INSERT ON strays BEGIN
  SELECT CASE WHEN instr(NEW.stray_id, char(0))
    OR instr(NEW.network, char(0))
    OR instr(NEW.tx_hash, char(0))
    OR instr(NEW.wallet, char(0))
    OR instr(NEW.nonce, char(0))
    OR instr(NEW.freeze_id, char(0))
    OR instr(NEW.owner, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'stray transfer cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM strays WHERE stray_id = NEW.stray_id)
    THEN RAISE(ABORT, 'stray transfer cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'unassigned'
    OR NEW.owner IS NOT NULL
    THEN RAISE(ABORT, 'stray transfer must start as unassigned') END;
END;

CREATE TRIGGER strays_update BEFORE UPDATE ON strays BEGIN
  SELECT CASE WHEN instr(NEW.owner, char(0))
    THEN RAISE(ABORT, 'stray transfer cannot hold NUL') END;
  SELECT CASE WHEN NEW.stray_id IS DISTINCT FROM OLD.stray_id
    OR NEW.network IS DISTINCT FROM OLD.network
    OR NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.inbound IS DISTINCT FROM OLD.inbound
    OR NEW.wallet IS DISTINCT FROM OLD.wallet
    OR NEW.nonce IS DISTINCT FROM OLD.nonce
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.freeze_id IS DISTINCT FROM OLD.freeze_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'stray transfer identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('unassigned assigned')
    THEN RAISE(ABORT, 'invalid stray transfer lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('assigned'))
    THEN RAISE(ABORT, 'terminal stray transfer is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'stray transfer changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.owner IS NOT NULL AND NEW.owner IS DISTINCT FROM OLD.owner)
    THEN RAISE(ABORT, 'stray transfer column is write-once') END;
END;

CREATE TRIGGER strays_delete BEFORE DELETE ON strays BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'stray transfer cannot be deleted') END;
END;

CREATE TRIGGER submissions_insert BEFORE INSERT ON submissions BEGIN
  SELECT CASE WHEN instr(NEW.submission_id, char(0))
    OR instr(NEW.bounty_id, char(0))
    OR instr(NEW.seller, char(0))
    OR instr(NEW.job_id, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'bounty submission cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM submissions WHERE submission_id = NEW.submission_id)
    OR EXISTS (SELECT 1 FROM submissions WHERE bounty_id = NEW.bounty_id AND place = NEW.place)
    THEN RAISE(ABORT, 'bounty submission cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'waiting'
    THEN RAISE(ABORT, 'bounty submission must start as waiting') END;
END;

CREATE TRIGGER submissions_update BEFORE UPDATE ON submissions BEGIN
  SELECT CASE WHEN NEW.submission_id IS DISTINCT FROM OLD.submission_id
    OR NEW.bounty_id IS DISTINCT FROM OLD.bounty_id
    OR NEW.place IS DISTINCT FROM OLD.place
    OR NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'bounty submission identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('waiting won', 'waiting lost', 'waiting voided', 'waiting passed_over')
    THEN RAISE(ABORT, 'invalid bounty submission lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('won', 'lost', 'voided', 'passed_over'))
    THEN RAISE(ABORT, 'terminal bounty submission is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'bounty submission changes only by a transition') END;
  SELECT CASE WHEN OLD.state = 'waiting' AND NEW.state = 'won'
    OR OLD.state = 'waiting' AND NEW.state = 'lost'
    OR OLD.state = 'waiting' AND NEW.state = 'voided'
    THEN CASE WHEN (((SELECT state FROM submissions WHERE bounty_id = NEW.bounty_id AND place = (NEW.place + -1)) IN ('waiting')) IS NOT TRUE) IS NOT TRUE
    THEN RAISE(ABORT, 'a bounty submission requires that no earlier submission is waiting') END END;
END;

CREATE TRIGGER submissions_delete BEFORE DELETE ON submissions BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'bounty submission cannot be deleted') END;
END;

CREATE TRIGGER transfers_insert BEFORE INSERT ON transfers BEGIN
  SELECT CASE WHEN instr(NEW.subject, char(0))
    OR instr(NEW.kind, char(0))
    OR instr(NEW.to_account, char(0))
    OR instr(NEW.from_account, char(0))
    THEN RAISE(ABORT, 'transfers row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM transfers WHERE subject = NEW.subject AND kind = NEW.kind AND to_account = NEW.to_account)
    THEN RAISE(ABORT, 'transfers row cannot be replaced') END;
END;

CREATE TRIGGER transfers_update BEFORE UPDATE ON transfers BEGIN
  SELECT CASE WHEN NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.to_account IS DISTINCT FROM OLD.to_account
    OR NEW.from_account IS DISTINCT FROM OLD.from_account
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.posted_at IS DISTINCT FROM OLD.posted_at
    OR NEW.seq IS DISTINCT FROM OLD.seq
    THEN RAISE(ABORT, 'transfers row identity is immutable') END;
END;

CREATE TRIGGER transfers_delete BEFORE DELETE ON transfers BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'transfers row cannot be deleted') END;
END;

CREATE TRIGGER trials_insert BEFORE INSERT ON trials BEGIN
  SELECT CASE WHEN instr(NEW.trial_id, char(0))
    OR instr(NEW.finding_id, char(0))
    OR instr(NEW.buyer, char(0))
    OR instr(NEW.payer, char(0))
    OR instr(NEW.job_id, char(0))
    OR instr(NEW.request_id, char(0))
    OR instr(NEW.ending, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'purchase trial cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM trials WHERE trial_id = NEW.trial_id)
    THEN RAISE(ABORT, 'purchase trial cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'running'
    OR NEW.ending IS NOT NULL
    OR NEW.reveal_at IS NOT NULL
    THEN RAISE(ABORT, 'purchase trial must start as running') END;
END;

CREATE TRIGGER trials_update BEFORE UPDATE ON trials BEGIN
  SELECT CASE WHEN instr(NEW.ending, char(0))
    THEN RAISE(ABORT, 'purchase trial cannot hold NUL') END;
  SELECT CASE WHEN NEW.trial_id IS DISTINCT FROM OLD.trial_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    OR NEW.payer IS DISTINCT FROM OLD.payer
    OR NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.price_units IS DISTINCT FROM OLD.price_units
    OR NEW.fee_units IS DISTINCT FROM OLD.fee_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'purchase trial identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('running passed', 'running concealed', 'running voided', 'concealed unsold', 'concealed failed')
    THEN RAISE(ABORT, 'invalid purchase trial lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('passed', 'failed', 'unsold', 'voided'))
    THEN RAISE(ABORT, 'terminal purchase trial is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.ending IS DISTINCT FROM OLD.ending
    OR NEW.reveal_at IS DISTINCT FROM OLD.reveal_at
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'purchase trial changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.ending IS NOT NULL AND NEW.ending IS DISTINCT FROM OLD.ending
    OR OLD.reveal_at IS NOT NULL AND NEW.reveal_at IS DISTINCT FROM OLD.reveal_at)
    THEN RAISE(ABORT, 'purchase trial column is write-once') END;
  SELECT CASE WHEN OLD.state = 'concealed' AND NEW.state = 'unsold'
    THEN CASE WHEN (NEW.reveal_at <= NEW.updated_at) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase trial requires that its time to show has come') END END;
  SELECT CASE WHEN OLD.state = 'concealed' AND NEW.state = 'unsold'
    THEN CASE WHEN (NEW.ending IN ('unsold')) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase trial requires that its tests passed') END END;
  SELECT CASE WHEN OLD.state = 'concealed' AND NEW.state = 'failed'
    THEN CASE WHEN (NEW.reveal_at <= NEW.updated_at) IS NOT TRUE
    THEN RAISE(ABORT, 'a purchase trial requires that its time to show has come') END END;
END;

CREATE TRIGGER trials_delete BEFORE DELETE ON trials BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'purchase trial cannot be deleted') END;
END;

CREATE TRIGGER unreliable_fixes_insert BEFORE INSERT ON unreliable_fixes BEGIN
  SELECT CASE WHEN instr(NEW.finding_id, char(0))
    OR instr(NEW.challenge_id, char(0))
    THEN RAISE(ABORT, 'unreliable_fixes row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM unreliable_fixes WHERE finding_id = NEW.finding_id)
    THEN RAISE(ABORT, 'unreliable_fixes row cannot be replaced') END;
END;

CREATE TRIGGER unreliable_fixes_update BEFORE UPDATE ON unreliable_fixes BEGIN
  SELECT CASE WHEN NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.shown_at IS DISTINCT FROM OLD.shown_at
    THEN RAISE(ABORT, 'unreliable_fixes row identity is immutable') END;
END;

CREATE TRIGGER unreliable_fixes_delete BEFORE DELETE ON unreliable_fixes BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'unreliable_fixes row cannot be deleted') END;
END;

CREATE TRIGGER uploads_insert BEFORE INSERT ON uploads BEGIN
  SELECT CASE WHEN instr(NEW.seller, char(0))
    OR instr(NEW.sha256, char(0))
    THEN RAISE(ABORT, 'uploads row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM uploads WHERE seller = NEW.seller AND sha256 = NEW.sha256)
    OR EXISTS (SELECT 1 FROM uploads WHERE rowid = NEW.rowid)
    THEN RAISE(ABORT, 'uploads row cannot be replaced') END;
END;

CREATE TRIGGER uploads_update BEFORE UPDATE ON uploads BEGIN
  SELECT CASE WHEN NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.sha256 IS DISTINCT FROM OLD.sha256
    OR NEW.rowid IS DISTINCT FROM OLD.rowid
    THEN RAISE(ABORT, 'uploads row identity is immutable') END;
END;

CREATE TRIGGER uploads_delete BEFORE DELETE ON uploads BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'uploads row cannot be deleted') END;
END;

CREATE TRIGGER withdrawals_insert BEFORE INSERT ON withdrawals BEGIN
  SELECT CASE WHEN instr(NEW.withdrawal_id, char(0))
    OR instr(NEW.network, char(0))
    OR instr(NEW.owner, char(0))
    OR instr(NEW.request_id, char(0))
    OR instr(NEW.wallet, char(0))
    OR instr(NEW.nonce, char(0))
    OR instr(NEW.tx_hash, char(0))
    OR instr(NEW.state, char(0))
    THEN RAISE(ABORT, 'withdrawal cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM withdrawals WHERE withdrawal_id = NEW.withdrawal_id)
    OR EXISTS (SELECT 1 FROM withdrawals WHERE owner = NEW.owner AND request_id = NEW.request_id)
    OR EXISTS (SELECT 1 FROM withdrawals WHERE nonce = NEW.nonce)
    THEN RAISE(ABORT, 'withdrawal cannot be replaced') END;
  SELECT CASE WHEN NEW.state <> 'waiting'
    OR NEW.counted_day IS NOT NULL
    OR NEW.valid_before IS NOT NULL
    OR NEW.tx_hash IS NOT NULL
    THEN RAISE(ABORT, 'withdrawal must start as waiting') END;
END;

CREATE TRIGGER withdrawals_update BEFORE UPDATE ON withdrawals BEGIN
  SELECT CASE WHEN instr(NEW.tx_hash, char(0))
    THEN RAISE(ABORT, 'withdrawal cannot hold NUL') END;
  SELECT CASE WHEN NEW.withdrawal_id IS DISTINCT FROM OLD.withdrawal_id
    OR NEW.network IS DISTINCT FROM OLD.network
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.wallet IS DISTINCT FROM OLD.wallet
    OR NEW.nonce IS DISTINCT FROM OLD.nonce
    OR NEW.day IS DISTINCT FROM OLD.day
    OR NEW.daily_limit IS DISTINCT FROM OLD.daily_limit
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE(ABORT, 'withdrawal identity is immutable') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('waiting authorized', 'waiting declined', 'waiting paid', 'authorized paid', 'authorized returned')
    THEN RAISE(ABORT, 'invalid withdrawal lifecycle') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (OLD.state IN ('paid', 'returned', 'declined'))
    THEN RAISE(ABORT, 'terminal withdrawal is immutable') END;
  SELECT CASE WHEN NEW.state = OLD.state AND (NEW.counted_day IS DISTINCT FROM OLD.counted_day
    OR NEW.valid_before IS DISTINCT FROM OLD.valid_before
    OR NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE(ABORT, 'withdrawal changes only by a transition') END;
  SELECT CASE WHEN NEW.state <> OLD.state AND (OLD.counted_day IS NOT NULL AND NEW.counted_day IS DISTINCT FROM OLD.counted_day
    OR OLD.valid_before IS NOT NULL AND NEW.valid_before IS DISTINCT FROM OLD.valid_before
    OR OLD.tx_hash IS NOT NULL AND NEW.tx_hash IS DISTINCT FROM OLD.tx_hash)
    THEN RAISE(ABORT, 'withdrawal column is write-once') END;
  SELECT CASE WHEN OLD.state = 'waiting' AND NEW.state = 'declined'
    THEN CASE WHEN (((SELECT max(outstanding_until) FROM freezes WHERE network = NEW.network AND state = 'frozen') IS NULL) OR ((SELECT max(outstanding_until) FROM freezes WHERE network = NEW.network AND state = 'frozen') <= (SELECT read_at FROM chains WHERE network = NEW.network))) IS NOT TRUE
    THEN RAISE(ABORT, 'a withdrawal requires that no approval that a restore forgot could still be paid') END END;
  SELECT CASE WHEN OLD.state = 'authorized' AND NEW.state = 'returned'
    THEN CASE WHEN (NEW.valid_before <= (SELECT read_at FROM chains WHERE network = NEW.network)) IS NOT TRUE
    THEN RAISE(ABORT, 'a withdrawal requires that the chain is read past the end of its authorization') END END;
END;

CREATE TRIGGER withdrawals_delete BEFORE DELETE ON withdrawals BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'withdrawal cannot be deleted') END;
END;

CREATE TRIGGER worklist_insert BEFORE INSERT ON worklist BEGIN
  SELECT CASE WHEN instr(NEW.subject, char(0))
    OR instr(NEW.report, char(0))
    THEN RAISE(ABORT, 'worklist row cannot hold NUL') END;
  SELECT CASE WHEN EXISTS (SELECT 1 FROM worklist WHERE subject = NEW.subject AND ordinal = NEW.ordinal)
    THEN RAISE(ABORT, 'worklist row cannot be replaced') END;
END;

CREATE TRIGGER worklist_update BEFORE UPDATE ON worklist BEGIN
  SELECT CASE WHEN NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.ordinal IS DISTINCT FROM OLD.ordinal
    OR NEW.report IS DISTINCT FROM OLD.report
    OR NEW.reported_at IS DISTINCT FROM OLD.reported_at
    THEN RAISE(ABORT, 'worklist row identity is immutable') END;
END;

CREATE TRIGGER worklist_delete BEFORE DELETE ON worklist BEGIN
  SELECT CASE WHEN TRUE
    THEN RAISE(ABORT, 'worklist row cannot be deleted') END;
END;
