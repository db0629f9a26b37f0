-- Generated from `store/venue/format.ts` by `npm run generate`.

CREATE TABLE fence (
  format TEXT COLLATE "C" NOT NULL,
  version BIGINT NOT NULL,
  epoch BIGINT NOT NULL,
  revision TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (format)
);

CREATE TABLE transitions (
  subject TEXT COLLATE "C" NOT NULL,
  machine TEXT COLLATE "C" NOT NULL,
  ordinal BIGINT NOT NULL,
  event TEXT COLLATE "C" NOT NULL,
  attempt BIGINT NOT NULL,
  from_state TEXT COLLATE "C",
  to_state TEXT COLLATE "C" NOT NULL,
  content TEXT COLLATE "C" NOT NULL,
  taken_at BIGINT NOT NULL,
  PRIMARY KEY (subject, machine, ordinal)
);

CREATE TABLE accounts (
  account TEXT COLLATE "C" NOT NULL,
  units BIGINT NOT NULL,
  PRIMARY KEY (account),
  CHECK (units >= 0 OR account = 'external')
);

CREATE TABLE findings (
  finding_id TEXT COLLATE "C" NOT NULL,
  artifact_sha256 TEXT COLLATE "C" NOT NULL,
  topic TEXT COLLATE "C" NOT NULL,
  context_sha256 TEXT COLLATE "C" NOT NULL,
  outcome_class TEXT COLLATE "C" NOT NULL,
  guarantee_class TEXT COLLATE "C" NOT NULL,
  evidence_class TEXT COLLATE "C" NOT NULL,
  issuer TEXT COLLATE "C" NOT NULL,
  issued_at BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (finding_id)
);

CREATE INDEX findings_by_topic_finding_id ON findings (topic, finding_id);

CREATE INDEX findings_by_context_sha256_topic ON findings (context_sha256, topic, finding_id);

CREATE TABLE escrow_services (
  service TEXT COLLATE "C" NOT NULL,
  endpoint TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (service)
);

CREATE TABLE principals (
  principal_id TEXT COLLATE "C" NOT NULL,
  role TEXT COLLATE "C" NOT NULL,
  public_key TEXT COLLATE "C" NOT NULL,
  salt TEXT COLLATE "C",
  token_sha256 TEXT COLLATE "C" NOT NULL,
  payout_destination TEXT COLLATE "C" NOT NULL,
  repository_root TEXT COLLATE "C",
  provider_url TEXT COLLATE "C",
  escrow_service TEXT COLLATE "C" REFERENCES escrow_services,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (principal_id),
  UNIQUE (public_key),
  UNIQUE (token_sha256),
  UNIQUE (payout_destination),
  CHECK (role IN ('buyer', 'seller'))
);

CREATE INDEX principals_by_escrow_service ON principals (escrow_service);

CREATE TABLE allocations (
  allocation_id TEXT COLLATE "C" NOT NULL,
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES findings,
  seller TEXT COLLATE "C" NOT NULL REFERENCES principals,
  locked_units BIGINT NOT NULL,
  maximum_exposure_units BIGINT NOT NULL,
  due_at BIGINT NOT NULL,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (allocation_id),
  UNIQUE (finding_id)
);

CREATE INDEX allocations_by_state_due_at ON allocations (state, due_at);

CREATE TABLE admissions (
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES findings,
  admission_id TEXT COLLATE "C" NOT NULL,
  envelope_sha256 TEXT COLLATE "C" NOT NULL,
  allocation_id TEXT COLLATE "C" NOT NULL REFERENCES allocations,
  backing_sha256 TEXT COLLATE "C" NOT NULL,
  seller TEXT COLLATE "C" NOT NULL REFERENCES principals,
  price_units BIGINT NOT NULL,
  max_sales BIGINT NOT NULL,
  refundable BIGINT NOT NULL,
  by_provider BIGINT NOT NULL,
  payload_sha256 TEXT COLLATE "C" NOT NULL,
  media_type TEXT COLLATE "C" NOT NULL,
  purchase_signer TEXT COLLATE "C" NOT NULL,
  denial_signer TEXT COLLATE "C" NOT NULL,
  delivery_signer TEXT COLLATE "C" NOT NULL,
  evidence_signer TEXT COLLATE "C" NOT NULL,
  log_signer TEXT COLLATE "C" NOT NULL,
  filing_window_secs BIGINT NOT NULL,
  epoch_secs BIGINT NOT NULL,
  participation_units BIGINT NOT NULL,
  paid_epochs BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  due_at BIGINT NOT NULL,
  end_reason TEXT COLLATE "C",
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (finding_id),
  CHECK (price_units > 0)
);

CREATE INDEX admissions_by_state_due_at ON admissions (state, due_at);

CREATE INDEX admissions_by_seller ON admissions (seller);

CREATE TABLE challenges (
  challenge_id TEXT COLLATE "C" NOT NULL,
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES admissions,
  envelope_sha256 TEXT COLLATE "C" NOT NULL,
  authorization_branch TEXT COLLATE "C" NOT NULL,
  evidence_class TEXT COLLATE "C" NOT NULL,
  challenger TEXT COLLATE "C" REFERENCES principals,
  retry_count BIGINT NOT NULL,
  retry_deadline BIGINT,
  outcome_envelope_sha256 TEXT COLLATE "C",
  liability_key TEXT COLLATE "C",
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (challenge_id),
  UNIQUE (envelope_sha256),
  CHECK (authorization_branch IN ('buyer_submission', 'venue_audit')),
  CHECK (evidence_class IN ('digest_mismatch', 'evidence_invalid', 'replay_contradiction')),
  CHECK ((authorization_branch = 'buyer_submission') = (challenger IS NOT NULL)),
  CHECK ((retry_count > 0) = (retry_deadline IS NOT NULL))
);

CREATE INDEX challenges_by_finding_id ON challenges (finding_id);

CREATE INDEX challenges_by_state ON challenges (state);

CREATE TABLE liabilities (
  liability_key TEXT COLLATE "C" NOT NULL,
  defect_key TEXT COLLATE "C" NOT NULL,
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES admissions,
  generation BIGINT NOT NULL,
  encumbered_units BIGINT NOT NULL,
  penalty_units BIGINT NOT NULL,
  upheld_challenge_id TEXT COLLATE "C" REFERENCES challenges,
  purchase_cutoff_slot BIGINT,
  claim_deadline BIGINT,
  appeal_window_opened_at BIGINT,
  appeal_deadline BIGINT,
  appeal_terms_envelope_sha256 TEXT COLLATE "C",
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (liability_key),
  UNIQUE (finding_id, generation)
);

CREATE INDEX liabilities_by_defect_key ON liabilities (defect_key);

CREATE INDEX liabilities_by_state ON liabilities (state);

CREATE TABLE effects (
  intent_key TEXT COLLATE "C" NOT NULL,
  kind TEXT COLLATE "C" NOT NULL,
  subject TEXT COLLATE "C" NOT NULL,
  purpose TEXT COLLATE "C" NOT NULL,
  liability_key TEXT COLLATE "C" REFERENCES liabilities,
  settlement_required BIGINT NOT NULL,
  intent_digest TEXT COLLATE "C" NOT NULL,
  attempt_count BIGINT NOT NULL,
  tx_hash TEXT COLLATE "C",
  reconciliation_sha256 TEXT COLLATE "C",
  last_error TEXT COLLATE "C",
  voided_at BIGINT,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (intent_key),
  UNIQUE (subject, purpose),
  CHECK (settlement_required = 0 OR liability_key IS NOT NULL)
);

CREATE TABLE anchors (
  intent_key TEXT COLLATE "C" NOT NULL REFERENCES effects,
  merkle_root TEXT COLLATE "C" NOT NULL,
  evidence_hash TEXT COLLATE "C" NOT NULL,
  bound_at BIGINT NOT NULL,
  PRIMARY KEY (intent_key),
  UNIQUE (evidence_hash)
);

CREATE TABLE cases (
  case_id TEXT COLLATE "C" NOT NULL,
  liability_key TEXT COLLATE "C" NOT NULL REFERENCES liabilities,
  kind TEXT COLLATE "C" NOT NULL,
  supersedes_case_id TEXT COLLATE "C" REFERENCES cases,
  recorded_at BIGINT NOT NULL,
  PRIMARY KEY (case_id),
  UNIQUE (supersedes_case_id),
  CHECK (kind IN ('sanction', 'appeal'))
);

CREATE INDEX cases_by_liability_key ON cases (liability_key);

CREATE TABLE appeals (
  sanction_case_id TEXT COLLATE "C" NOT NULL REFERENCES cases,
  liability_key TEXT COLLATE "C" NOT NULL REFERENCES liabilities,
  by_seller BIGINT NOT NULL,
  reason TEXT COLLATE "C" NOT NULL,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (sanction_case_id)
);

CREATE INDEX appeals_by_liability_key ON appeals (liability_key);

CREATE TABLE audits (
  audit_id TEXT COLLATE "C" NOT NULL,
  epoch_index BIGINT NOT NULL,
  rate_bps BIGINT NOT NULL,
  eligible BIGINT NOT NULL,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (audit_id),
  UNIQUE (epoch_index)
);

CREATE TABLE blobs (
  sha256 TEXT COLLATE "C" NOT NULL,
  sealed BYTEA NOT NULL,
  PRIMARY KEY (sha256)
);

CREATE TABLE blocks (
  holder TEXT COLLATE "C" NOT NULL,
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES admissions,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (holder)
);

CREATE INDEX blocks_by_finding_id ON blocks (finding_id);

CREATE TABLE bond_reservations (
  challenge_id TEXT COLLATE "C" NOT NULL REFERENCES challenges,
  lock_id TEXT COLLATE "C" NOT NULL,
  owner TEXT COLLATE "C" NOT NULL REFERENCES principals,
  bond_class TEXT COLLATE "C" NOT NULL,
  units BIGINT NOT NULL,
  fee_units BIGINT NOT NULL,
  forfeits BIGINT NOT NULL,
  fund_by BIGINT NOT NULL,
  expires BIGINT NOT NULL,
  PRIMARY KEY (challenge_id),
  UNIQUE (lock_id),
  CHECK (bond_class = 'dispute'),
  CHECK (units > 0)
);

CREATE TABLE bonds (
  challenge_id TEXT COLLATE "C" NOT NULL REFERENCES bond_reservations,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (challenge_id)
);

CREATE INDEX bonds_by_state ON bonds (state);

CREATE TABLE checkpoints (
  log_signer TEXT COLLATE "C" NOT NULL,
  end_seq BIGINT NOT NULL,
  body TEXT COLLATE "C" NOT NULL,
  frontier TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (log_signer, end_seq)
);

CREATE TABLE claim_snapshots (
  liability_key TEXT COLLATE "C" NOT NULL REFERENCES liabilities,
  cutoff_slot BIGINT NOT NULL,
  snapshot_digest TEXT COLLATE "C" NOT NULL,
  allocation_digest TEXT COLLATE "C" NOT NULL,
  total_spend_units BIGINT NOT NULL,
  buyer_pool_units BIGINT NOT NULL,
  community_fund_units BIGINT NOT NULL,
  sealed_at BIGINT NOT NULL,
  PRIMARY KEY (liability_key),
  CHECK (buyer_pool_units <= total_spend_units)
);

CREATE TABLE documents (
  subject TEXT COLLATE "C" NOT NULL,
  kind TEXT COLLATE "C" NOT NULL,
  body TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (subject, kind)
);

CREATE TABLE reservations (
  reservation_id TEXT COLLATE "C" NOT NULL,
  request_id TEXT COLLATE "C" NOT NULL,
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES admissions,
  buyer TEXT COLLATE "C" NOT NULL REFERENCES principals,
  payer TEXT COLLATE "C" NOT NULL,
  escrow_service TEXT COLLATE "C",
  price_units BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  slot BIGINT,
  purchase_key TEXT COLLATE "C",
  closed_at BIGINT,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (reservation_id),
  UNIQUE (finding_id, slot),
  CHECK (price_units > 0),
  CHECK (expires_at > created_at)
);

CREATE INDEX reservations_by_buyer_finding_id ON reservations (buyer, finding_id);

CREATE INDEX reservations_by_state_finding_id ON reservations (state, finding_id);

CREATE INDEX reservations_by_closed_at ON reservations (closed_at);

CREATE TABLE escrows (
  reservation_id TEXT COLLATE "C" NOT NULL REFERENCES reservations,
  service TEXT COLLATE "C" NOT NULL REFERENCES escrow_services,
  units BIGINT NOT NULL,
  deadline BIGINT NOT NULL,
  witness_sha256 TEXT COLLATE "C",
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (reservation_id),
  CHECK (units > 0)
);

CREATE INDEX escrows_by_state_deadline ON escrows (state, deadline);

CREATE TABLE holds (
  reservation_id TEXT COLLATE "C" NOT NULL REFERENCES reservations,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (reservation_id)
);

CREATE TABLE jobs (
  job_id TEXT COLLATE "C" NOT NULL,
  owner TEXT COLLATE "C" NOT NULL,
  request_id TEXT COLLATE "C" NOT NULL,
  round BIGINT NOT NULL,
  finding_id TEXT COLLATE "C",
  attempt_count BIGINT NOT NULL,
  lease_until BIGINT NOT NULL,
  progress TEXT COLLATE "C" NOT NULL,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (job_id),
  UNIQUE (owner, request_id, round)
);

CREATE INDEX jobs_by_state ON jobs (state);

CREATE INDEX jobs_by_finding_id ON jobs (finding_id);

CREATE TABLE keys (
  public_key TEXT COLLATE "C" NOT NULL,
  role TEXT COLLATE "C" NOT NULL,
  epoch BIGINT NOT NULL,
  salt TEXT COLLATE "C" NOT NULL,
  valid_from BIGINT NOT NULL,
  valid_until BIGINT NOT NULL,
  revoked_from BIGINT,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (public_key),
  UNIQUE (role, epoch)
);

CREATE TABLE pools (
  pool_id TEXT COLLATE "C" NOT NULL,
  funder TEXT COLLATE "C" NOT NULL REFERENCES principals,
  units BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (pool_id)
);

CREATE TABLE quarantines (
  liability_key TEXT COLLATE "C" NOT NULL REFERENCES liabilities,
  reason TEXT COLLATE "C" NOT NULL,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (liability_key)
);

CREATE TABLE rail_postings (
  idempotency_key TEXT COLLATE "C" NOT NULL,
  instruction_sha256 TEXT COLLATE "C",
  posted_at BIGINT NOT NULL,
  PRIMARY KEY (idempotency_key)
);

CREATE TABLE receipts (
  log_signer TEXT COLLATE "C" NOT NULL,
  seq BIGINT NOT NULL,
  receipt_id TEXT COLLATE "C" NOT NULL,
  body TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (log_signer, seq),
  UNIQUE (receipt_id)
);

CREATE TABLE recoveries (
  reservation_id TEXT COLLATE "C" NOT NULL REFERENCES reservations,
  request_id TEXT COLLATE "C" NOT NULL,
  recovered_at BIGINT NOT NULL,
  PRIMARY KEY (reservation_id, request_id)
);

CREATE TABLE remittances (
  remittance_id TEXT COLLATE "C" NOT NULL,
  buyer TEXT COLLATE "C" NOT NULL REFERENCES principals,
  inbound BIGINT NOT NULL,
  units BIGINT NOT NULL,
  reference TEXT COLLATE "C" NOT NULL,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (remittance_id),
  CHECK (units > 0)
);

CREATE INDEX remittances_by_state ON remittances (state);

CREATE INDEX remittances_by_buyer_updated_at ON remittances (buyer, updated_at);

CREATE TABLE retractions (
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES findings,
  source TEXT COLLATE "C" NOT NULL,
  intent_id TEXT COLLATE "C" NOT NULL,
  intent_sha256 TEXT COLLATE "C" NOT NULL,
  map_epoch BIGINT,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (finding_id),
  CHECK (source IN ('voluntary', 'enforcement'))
);

CREATE INDEX retractions_by_state ON retractions (state);

CREATE TABLE settings (
  version BIGINT NOT NULL,
  body TEXT COLLATE "C" NOT NULL,
  set_at BIGINT NOT NULL,
  PRIMARY KEY (version)
);

CREATE TABLE status_epochs (
  map_epoch BIGINT NOT NULL,
  body TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (map_epoch)
);

CREATE TABLE status_nodes (
  path TEXT COLLATE "C" NOT NULL,
  node TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (path)
);

CREATE TABLE transfers (
  subject TEXT COLLATE "C" NOT NULL,
  kind TEXT COLLATE "C" NOT NULL,
  to_account TEXT COLLATE "C" NOT NULL,
  from_account TEXT COLLATE "C" NOT NULL,
  units BIGINT NOT NULL,
  posted_at BIGINT NOT NULL,
  PRIMARY KEY (subject, kind, to_account),
  CHECK (units > 0),
  CHECK (from_account <> to_account)
);

CREATE TABLE uploads (
  seller TEXT COLLATE "C" NOT NULL REFERENCES principals,
  sha256 TEXT COLLATE "C" NOT NULL,
  kept_until BIGINT,
  sealed BYTEA,
  PRIMARY KEY (seller, sha256)
);

CREATE INDEX uploads_by_kept_until ON uploads (kept_until);

CREATE TABLE worklist (
  subject TEXT COLLATE "C" NOT NULL,
  ordinal BIGINT NOT NULL,
  report TEXT COLLATE "C" NOT NULL,
  reported_at BIGINT NOT NULL,
  PRIMARY KEY (subject, ordinal)
);

ALTER TABLE transfers ADD COLUMN seq BIGINT;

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

ALTER TABLE admissions ADD COLUMN refunds_unreliable BIGINT NOT NULL DEFAULT 0;

CREATE TABLE trials (
  trial_id TEXT COLLATE "C" NOT NULL,
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES admissions,
  buyer TEXT COLLATE "C" NOT NULL REFERENCES principals,
  payer TEXT COLLATE "C" NOT NULL,
  job_id TEXT COLLATE "C" NOT NULL REFERENCES jobs,
  request_id TEXT COLLATE "C",
  price_units BIGINT NOT NULL,
  fee_units BIGINT NOT NULL,
  ending TEXT COLLATE "C",
  reveal_at BIGINT,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (trial_id),
  CHECK (price_units > 0 AND fee_units > 0)
);

CREATE INDEX trials_by_finding_id_buyer ON trials (finding_id, buyer);

CREATE INDEX trials_by_buyer_created_at ON trials (buyer, created_at);

CREATE INDEX trials_by_state ON trials (state);

CREATE TABLE bounties (
  bounty_id TEXT COLLATE "C" NOT NULL,
  poster TEXT COLLATE "C" NOT NULL REFERENCES principals,
  title TEXT COLLATE "C" NOT NULL,
  job_id TEXT COLLATE "C" NOT NULL REFERENCES jobs,
  reward_units BIGINT NOT NULL,
  expires_at BIGINT NOT NULL,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (bounty_id),
  CHECK (reward_units > 0)
);

CREATE INDEX bounties_by_state_bounty_id ON bounties (state, bounty_id);

CREATE TABLE submissions (
  submission_id TEXT COLLATE "C" NOT NULL,
  bounty_id TEXT COLLATE "C" NOT NULL REFERENCES bounties,
  place BIGINT NOT NULL,
  seller TEXT COLLATE "C" NOT NULL REFERENCES principals,
  job_id TEXT COLLATE "C" NOT NULL REFERENCES jobs,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (submission_id),
  UNIQUE (bounty_id, place)
);

CREATE INDEX submissions_by_state ON submissions (state);

CREATE TABLE chains (
  network TEXT COLLATE "C" NOT NULL,
  token TEXT COLLATE "C" NOT NULL,
  token_name TEXT COLLATE "C" NOT NULL,
  token_version TEXT COLLATE "C" NOT NULL,
  treasury TEXT COLLATE "C" NOT NULL,
  finality TEXT COLLATE "C" NOT NULL,
  sealed BYTEA NOT NULL,
  first_block BIGINT NOT NULL,
  read_block BIGINT NOT NULL,
  read_hash TEXT COLLATE "C" NOT NULL,
  read_at BIGINT NOT NULL,
  treasury_units BIGINT NOT NULL,
  PRIMARY KEY (network)
);

CREATE TABLE fundings (
  funding_id TEXT COLLATE "C" NOT NULL,
  network TEXT COLLATE "C" NOT NULL REFERENCES chains,
  owner TEXT COLLATE "C" NOT NULL REFERENCES principals,
  units BIGINT NOT NULL,
  wallet TEXT COLLATE "C" NOT NULL,
  nonce TEXT COLLATE "C" NOT NULL,
  valid_after BIGINT NOT NULL,
  valid_before BIGINT NOT NULL,
  signature TEXT COLLATE "C" NOT NULL,
  tx_hash TEXT COLLATE "C",
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (funding_id),
  UNIQUE (wallet, nonce),
  CHECK (units > 0)
);

CREATE INDEX fundings_by_state_owner ON fundings (state, owner);

CREATE TABLE withdrawals (
  withdrawal_id TEXT COLLATE "C" NOT NULL,
  network TEXT COLLATE "C" NOT NULL REFERENCES chains,
  owner TEXT COLLATE "C" NOT NULL REFERENCES principals,
  request_id TEXT COLLATE "C" NOT NULL,
  units BIGINT NOT NULL,
  wallet TEXT COLLATE "C" NOT NULL,
  nonce TEXT COLLATE "C" NOT NULL,
  day BIGINT NOT NULL,
  daily_limit BIGINT,
  counted_day BIGINT,
  valid_before BIGINT,
  tx_hash TEXT COLLATE "C",
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (withdrawal_id),
  UNIQUE (owner, request_id),
  UNIQUE (nonce),
  CHECK (units > 0)
);

CREATE INDEX withdrawals_by_state ON withdrawals (state);

CREATE INDEX withdrawals_by_counted_day ON withdrawals (counted_day);

CREATE TABLE freezes (
  freeze_id TEXT COLLATE "C" NOT NULL,
  network TEXT COLLATE "C" NOT NULL REFERENCES chains,
  reason TEXT COLLATE "C" NOT NULL,
  outstanding_until BIGINT NOT NULL,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (freeze_id)
);

CREATE TABLE strays (
  stray_id TEXT COLLATE "C" NOT NULL,
  network TEXT COLLATE "C" NOT NULL REFERENCES chains,
  tx_hash TEXT COLLATE "C" NOT NULL,
  inbound BIGINT NOT NULL,
  wallet TEXT COLLATE "C" NOT NULL,
  nonce TEXT COLLATE "C",
  units BIGINT NOT NULL,
  freeze_id TEXT COLLATE "C" REFERENCES freezes,
  owner TEXT COLLATE "C" REFERENCES principals,
  state TEXT COLLATE "C" NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  PRIMARY KEY (stray_id),
  CHECK (units > 0)
);

CREATE INDEX strays_by_state ON strays (state);

CREATE INDEX strays_by_wallet_nonce ON strays (wallet, nonce);

CREATE TABLE publications (
  intent_key TEXT COLLATE "C" NOT NULL REFERENCES effects,
  memo TEXT COLLATE "C" NOT NULL,
  sent TEXT COLLATE "C" NOT NULL,
  tx_hash TEXT COLLATE "C",
  PRIMARY KEY (intent_key)
);

CREATE INDEX publications_by_tx_hash ON publications (tx_hash);

CREATE TABLE unreliable_fixes (
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES admissions,
  challenge_id TEXT COLLATE "C" NOT NULL REFERENCES challenges,
  shown_at BIGINT NOT NULL,
  PRIMARY KEY (finding_id)
);

CREATE TABLE search_entries (
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES admissions,
  entry BIGINT NOT NULL,
  files BIGINT NOT NULL,
  indexed BIGINT NOT NULL,
  title TEXT COLLATE "C",
  evidence TEXT COLLATE "C",
  PRIMARY KEY (finding_id),
  UNIQUE (entry)
);

CREATE INDEX search_entries_by_indexed ON search_entries (indexed);

INSERT INTO search_entries (finding_id, entry, files, indexed)
  SELECT finding_id, row_number() OVER (ORDER BY created_at, finding_id), 0, 0 FROM admissions WHERE state = 'active';

CREATE TABLE search_terms (
  term TEXT COLLATE "C" NOT NULL,
  entry BIGINT NOT NULL,
  weight BIGINT NOT NULL,
  PRIMARY KEY (term, entry)
);

CREATE TABLE events (
  seq BIGINT NOT NULL,
  principal TEXT COLLATE "C" NOT NULL,
  type TEXT COLLATE "C" NOT NULL,
  facts TEXT COLLATE "C" NOT NULL,
  happened_at BIGINT NOT NULL,
  PRIMARY KEY (seq)
);

CREATE INDEX events_by_principal_seq ON events (principal, seq);

ALTER TABLE principals ADD COLUMN selling_key TEXT COLLATE "C";

ALTER TABLE principals ADD COLUMN selling_salt TEXT COLLATE "C";

ALTER TABLE principals ADD COLUMN joined BIGINT;

CREATE INDEX principals_by_joined_created_at ON principals (joined, created_at);

CREATE TABLE clock (
  name TEXT COLLATE "C" NOT NULL,
  latest BIGINT NOT NULL,
  PRIMARY KEY (name)
);

CREATE TABLE setbacks (
  left_at BIGINT NOT NULL,
  resumed_at BIGINT NOT NULL,
  PRIMARY KEY (left_at, resumed_at)
);

CREATE TABLE held_windows (
  job_id TEXT COLLATE "C" NOT NULL REFERENCES jobs,
  finding_id TEXT COLLATE "C" NOT NULL REFERENCES admissions,
  buyer TEXT COLLATE "C" NOT NULL REFERENCES principals,
  open_until BIGINT NOT NULL,
  PRIMARY KEY (job_id)
);

CREATE INDEX held_windows_by_finding_id ON held_windows (finding_id);

CREATE INDEX held_windows_by_buyer ON held_windows (buyer);

CREATE TABLE storage_use (
  principal_id TEXT COLLATE "C" NOT NULL REFERENCES principals,
  bytes BIGINT NOT NULL,
  PRIMARY KEY (principal_id)
);

CREATE FUNCTION fence_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.format IS DISTINCT FROM OLD.format
    THEN RAISE EXCEPTION 'fence row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fence_update BEFORE UPDATE ON fence FOR EACH ROW EXECUTE FUNCTION fence_update();

CREATE FUNCTION fence_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'fence row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fence_delete BEFORE DELETE ON fence FOR EACH ROW EXECUTE FUNCTION fence_delete();

CREATE FUNCTION fence_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'fence row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fence_truncate BEFORE TRUNCATE ON fence FOR EACH STATEMENT EXECUTE FUNCTION fence_truncate();

CREATE FUNCTION transitions_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.machine IS DISTINCT FROM OLD.machine
    OR NEW.ordinal IS DISTINCT FROM OLD.ordinal
    OR NEW.event IS DISTINCT FROM OLD.event
    OR NEW.attempt IS DISTINCT FROM OLD.attempt
    OR NEW.from_state IS DISTINCT FROM OLD.from_state
    OR NEW.to_state IS DISTINCT FROM OLD.to_state
    OR NEW.content IS DISTINCT FROM OLD.content
    OR NEW.taken_at IS DISTINCT FROM OLD.taken_at
    THEN RAISE EXCEPTION 'transitions row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transitions_update BEFORE UPDATE ON transitions FOR EACH ROW EXECUTE FUNCTION transitions_update();

CREATE FUNCTION transitions_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'transitions row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transitions_delete BEFORE DELETE ON transitions FOR EACH ROW EXECUTE FUNCTION transitions_delete();

CREATE FUNCTION transitions_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'transitions row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transitions_truncate BEFORE TRUNCATE ON transitions FOR EACH STATEMENT EXECUTE FUNCTION transitions_truncate();

CREATE FUNCTION accounts_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.account IS DISTINCT FROM OLD.account
    THEN RAISE EXCEPTION 'accounts row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER accounts_update BEFORE UPDATE ON accounts FOR EACH ROW EXECUTE FUNCTION accounts_update();

CREATE FUNCTION accounts_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'accounts row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER accounts_delete BEFORE DELETE ON accounts FOR EACH ROW EXECUTE FUNCTION accounts_delete();

CREATE FUNCTION accounts_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'accounts row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER accounts_truncate BEFORE TRUNCATE ON accounts FOR EACH STATEMENT EXECUTE FUNCTION accounts_truncate();

CREATE FUNCTION admissions_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'active'
    OR NEW.end_reason IS NOT NULL
    THEN RAISE EXCEPTION 'venue admission must start as active'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_insert BEFORE INSERT ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_insert();

CREATE FUNCTION admissions_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.finding_id IS DISTINCT FROM OLD.finding_id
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
    THEN RAISE EXCEPTION 'venue admission identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('active ended')
    THEN RAISE EXCEPTION 'invalid venue admission lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('ended'))
    THEN RAISE EXCEPTION 'terminal venue admission is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.end_reason IS DISTINCT FROM OLD.end_reason
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'venue admission changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.end_reason IS NOT NULL AND NEW.end_reason IS DISTINCT FROM OLD.end_reason)
    THEN RAISE EXCEPTION 'venue admission column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_update BEFORE UPDATE ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_update();

CREATE FUNCTION admissions_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'venue admission cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_delete BEFORE DELETE ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_delete();

CREATE FUNCTION admissions_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'venue admission cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_truncate BEFORE TRUNCATE ON admissions FOR EACH STATEMENT EXECUTE FUNCTION admissions_truncate();

CREATE FUNCTION allocations_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'live'
    THEN RAISE EXCEPTION 'collateral allocation must start as live'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_insert BEFORE INSERT ON allocations FOR EACH ROW EXECUTE FUNCTION allocations_insert();

CREATE FUNCTION allocations_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.allocation_id IS DISTINCT FROM OLD.allocation_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.locked_units IS DISTINCT FROM OLD.locked_units
    OR NEW.maximum_exposure_units IS DISTINCT FROM OLD.maximum_exposure_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'collateral allocation identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('live consumed', 'consumed released')
    THEN RAISE EXCEPTION 'invalid collateral allocation lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('released'))
    THEN RAISE EXCEPTION 'terminal collateral allocation is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'collateral allocation changes only by a transition'; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'released'
    THEN IF ((SELECT state FROM admissions WHERE finding_id = NEW.finding_id) IN ('ended')) IS NOT TRUE
    THEN RAISE EXCEPTION 'a collateral allocation requires that the listing has ended'; END IF; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'released'
    THEN IF ((0 < (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state = 'settled')) OR (((NEW.updated_at <= ((SELECT max(closed_at) FROM reservations WHERE finding_id = NEW.finding_id) + (SELECT filing_window_secs FROM admissions WHERE finding_id = NEW.finding_id))) OR (NEW.updated_at <= (SELECT max(open_until) FROM held_windows WHERE finding_id = NEW.finding_id))) IS NOT TRUE)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a collateral allocation requires that every filing window has closed'; END IF; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'released'
    THEN IF ((SELECT count(*) FROM reservations WHERE finding_id = NEW.finding_id AND state IN ('open', 'slot_reserved')) IN (0)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a collateral allocation requires that no reservation is live'; END IF; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'released'
    THEN IF (((SELECT count(*) FROM challenges WHERE finding_id = NEW.finding_id AND state IN ('submitted', 'evaluating', 'indeterminate_retryable')) + (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing'))) IN (0)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a collateral allocation requires that no challenge or liability is live'; END IF; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'released'
    THEN IF ((((0 < (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state = 'settled')) IS NOT TRUE) AND (((((SELECT refundable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) AND ((SELECT source FROM retractions WHERE finding_id = NEW.finding_id) IN ('voluntary'))) AND (0 < (SELECT count(*) FROM reservations WHERE finding_id = NEW.finding_id AND state = 'consumed'))) OR (((SELECT refunds_unreliable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) AND ((SELECT shown_at FROM unreliable_fixes WHERE finding_id = NEW.finding_id) <= ((SELECT max(closed_at) FROM reservations WHERE finding_id = NEW.finding_id AND state IN ('consumed')) + (SELECT filing_window_secs FROM admissions WHERE finding_id = NEW.finding_id)))))) IS NOT TRUE) IS NOT TRUE
    THEN RAISE EXCEPTION 'a collateral allocation requires that every promised refund is paid'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_update BEFORE UPDATE ON allocations FOR EACH ROW EXECUTE FUNCTION allocations_update();

CREATE FUNCTION allocations_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'collateral allocation cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_delete BEFORE DELETE ON allocations FOR EACH ROW EXECUTE FUNCTION allocations_delete();

CREATE FUNCTION allocations_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'collateral allocation cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_truncate BEFORE TRUNCATE ON allocations FOR EACH STATEMENT EXECUTE FUNCTION allocations_truncate();

CREATE FUNCTION anchors_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.merkle_root IS DISTINCT FROM OLD.merkle_root
    OR NEW.evidence_hash IS DISTINCT FROM OLD.evidence_hash
    OR NEW.bound_at IS DISTINCT FROM OLD.bound_at
    THEN RAISE EXCEPTION 'anchors row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER anchors_update BEFORE UPDATE ON anchors FOR EACH ROW EXECUTE FUNCTION anchors_update();

CREATE FUNCTION anchors_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'anchors row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER anchors_delete BEFORE DELETE ON anchors FOR EACH ROW EXECUTE FUNCTION anchors_delete();

CREATE FUNCTION anchors_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'anchors row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER anchors_truncate BEFORE TRUNCATE ON anchors FOR EACH STATEMENT EXECUTE FUNCTION anchors_truncate();

CREATE FUNCTION appeals_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'undecided'
    THEN RAISE EXCEPTION 'sanction appeal must start as undecided'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_insert BEFORE INSERT ON appeals FOR EACH ROW EXECUTE FUNCTION appeals_insert();

CREATE FUNCTION appeals_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.sanction_case_id IS DISTINCT FROM OLD.sanction_case_id
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.by_seller IS DISTINCT FROM OLD.by_seller
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'sanction appeal identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('undecided granted', 'undecided denied')
    THEN RAISE EXCEPTION 'invalid sanction appeal lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('granted', 'denied'))
    THEN RAISE EXCEPTION 'terminal sanction appeal is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'sanction appeal changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_update BEFORE UPDATE ON appeals FOR EACH ROW EXECUTE FUNCTION appeals_update();

CREATE FUNCTION appeals_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'sanction appeal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_delete BEFORE DELETE ON appeals FOR EACH ROW EXECUTE FUNCTION appeals_delete();

CREATE FUNCTION appeals_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'sanction appeal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_truncate BEFORE TRUNCATE ON appeals FOR EACH STATEMENT EXECUTE FUNCTION appeals_truncate();

CREATE FUNCTION audits_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'snapshot_fixed'
    THEN RAISE EXCEPTION 'venue audit must start as snapshot_fixed'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_insert BEFORE INSERT ON audits FOR EACH ROW EXECUTE FUNCTION audits_insert();

CREATE FUNCTION audits_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.audit_id IS DISTINCT FROM OLD.audit_id
    OR NEW.epoch_index IS DISTINCT FROM OLD.epoch_index
    OR NEW.rate_bps IS DISTINCT FROM OLD.rate_bps
    OR NEW.eligible IS DISTINCT FROM OLD.eligible
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'venue audit identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('snapshot_fixed committed', 'committed reported')
    THEN RAISE EXCEPTION 'invalid venue audit lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('reported'))
    THEN RAISE EXCEPTION 'terminal venue audit is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'venue audit changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_update BEFORE UPDATE ON audits FOR EACH ROW EXECUTE FUNCTION audits_update();

CREATE FUNCTION audits_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'venue audit cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_delete BEFORE DELETE ON audits FOR EACH ROW EXECUTE FUNCTION audits_delete();

CREATE FUNCTION audits_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'venue audit cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_truncate BEFORE TRUNCATE ON audits FOR EACH STATEMENT EXECUTE FUNCTION audits_truncate();

CREATE FUNCTION blobs_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.sha256 IS DISTINCT FROM OLD.sha256
    OR NEW.sealed IS DISTINCT FROM OLD.sealed
    THEN RAISE EXCEPTION 'blobs row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blobs_update BEFORE UPDATE ON blobs FOR EACH ROW EXECUTE FUNCTION blobs_update();

CREATE FUNCTION blobs_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'blobs row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blobs_truncate BEFORE TRUNCATE ON blobs FOR EACH STATEMENT EXECUTE FUNCTION blobs_truncate();

CREATE FUNCTION blocks_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'blocked'
    THEN RAISE EXCEPTION 'sales block must start as blocked'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_insert BEFORE INSERT ON blocks FOR EACH ROW EXECUTE FUNCTION blocks_insert();

CREATE FUNCTION blocks_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.holder IS DISTINCT FROM OLD.holder
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'sales block identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('blocked lifted')
    THEN RAISE EXCEPTION 'invalid sales block lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('lifted'))
    THEN RAISE EXCEPTION 'terminal sales block is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'sales block changes only by a transition'; END IF;
  IF OLD.state = 'blocked' AND NEW.state = 'lifted'
    THEN IF ((SELECT state FROM liabilities WHERE liability_key = NEW.holder) IN ('reversed_before_impairment')) IS NOT TRUE
    THEN RAISE EXCEPTION 'a sales block requires that its holder is a reversed liability'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_update BEFORE UPDATE ON blocks FOR EACH ROW EXECUTE FUNCTION blocks_update();

CREATE FUNCTION blocks_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'sales block cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_delete BEFORE DELETE ON blocks FOR EACH ROW EXECUTE FUNCTION blocks_delete();

CREATE FUNCTION blocks_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'sales block cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_truncate BEFORE TRUNCATE ON blocks FOR EACH STATEMENT EXECUTE FUNCTION blocks_truncate();

CREATE FUNCTION bond_reservations_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.lock_id IS DISTINCT FROM OLD.lock_id
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.bond_class IS DISTINCT FROM OLD.bond_class
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.fee_units IS DISTINCT FROM OLD.fee_units
    OR NEW.forfeits IS DISTINCT FROM OLD.forfeits
    OR NEW.fund_by IS DISTINCT FROM OLD.fund_by
    OR NEW.expires IS DISTINCT FROM OLD.expires
    THEN RAISE EXCEPTION 'bond_reservations row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bond_reservations_update BEFORE UPDATE ON bond_reservations FOR EACH ROW EXECUTE FUNCTION bond_reservations_update();

CREATE FUNCTION bond_reservations_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'bond_reservations row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bond_reservations_delete BEFORE DELETE ON bond_reservations FOR EACH ROW EXECUTE FUNCTION bond_reservations_delete();

CREATE FUNCTION bond_reservations_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'bond_reservations row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bond_reservations_truncate BEFORE TRUNCATE ON bond_reservations FOR EACH STATEMENT EXECUTE FUNCTION bond_reservations_truncate();

CREATE FUNCTION bonds_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'locked'
    THEN RAISE EXCEPTION 'dispute bond must start as locked'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_insert BEFORE INSERT ON bonds FOR EACH ROW EXECUTE FUNCTION bonds_insert();

CREATE FUNCTION bonds_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'dispute bond identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('locked returned', 'locked forfeited')
    THEN RAISE EXCEPTION 'invalid dispute bond lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('returned', 'forfeited'))
    THEN RAISE EXCEPTION 'terminal dispute bond is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'dispute bond changes only by a transition'; END IF;
  IF OLD.state = 'locked' AND NEW.state = 'returned'
    THEN IF (0 < (SELECT count(*) FROM challenges WHERE challenge_id = NEW.challenge_id AND state IN ('upheld', 'rejected', 'indeterminate_closed'))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a dispute bond requires that its challenge has closed'; END IF; END IF;
  IF OLD.state = 'locked' AND NEW.state = 'returned'
    THEN IF ((SELECT state FROM effects WHERE subject = NEW.challenge_id AND purpose = 'bond_return') IN ('confirmed')) IS NOT TRUE
    THEN RAISE EXCEPTION 'a dispute bond requires that its return is confirmed'; END IF; END IF;
  IF OLD.state = 'locked' AND NEW.state = 'forfeited'
    THEN IF (0 < (SELECT count(*) FROM challenges WHERE challenge_id = NEW.challenge_id AND state IN ('upheld', 'rejected', 'indeterminate_closed'))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a dispute bond requires that its challenge has closed'; END IF; END IF;
  IF OLD.state = 'locked' AND NEW.state = 'forfeited'
    THEN IF ((SELECT state FROM challenges WHERE challenge_id = NEW.challenge_id) IN ('rejected')) IS NOT TRUE
    THEN RAISE EXCEPTION 'a dispute bond requires that its challenge was rejected'; END IF; END IF;
  IF OLD.state = 'locked' AND NEW.state = 'forfeited'
    THEN IF ((SELECT state FROM effects WHERE subject = NEW.challenge_id AND purpose = 'bond_return') IS NULL) IS NOT TRUE
    THEN RAISE EXCEPTION 'a dispute bond requires that no return is under way'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_update BEFORE UPDATE ON bonds FOR EACH ROW EXECUTE FUNCTION bonds_update();

CREATE FUNCTION bonds_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'dispute bond cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_delete BEFORE DELETE ON bonds FOR EACH ROW EXECUTE FUNCTION bonds_delete();

CREATE FUNCTION bonds_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'dispute bond cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_truncate BEFORE TRUNCATE ON bonds FOR EACH STATEMENT EXECUTE FUNCTION bonds_truncate();

CREATE FUNCTION bounties_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'checking'
    THEN RAISE EXCEPTION 'bounty must start as checking'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bounties_insert BEFORE INSERT ON bounties FOR EACH ROW EXECUTE FUNCTION bounties_insert();

CREATE FUNCTION bounties_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.bounty_id IS DISTINCT FROM OLD.bounty_id
    OR NEW.poster IS DISTINCT FROM OLD.poster
    OR NEW.title IS DISTINCT FROM OLD.title
    OR NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.reward_units IS DISTINCT FROM OLD.reward_units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'bounty identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('checking open', 'checking refused', 'checking closed', 'open awarded', 'open closed', 'closed awarded', 'closed returned')
    THEN RAISE EXCEPTION 'invalid bounty lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('awarded', 'refused', 'returned'))
    THEN RAISE EXCEPTION 'terminal bounty is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'bounty changes only by a transition'; END IF;
  IF OLD.state = 'open' AND NEW.state = 'awarded'
    OR OLD.state = 'closed' AND NEW.state = 'awarded'
    THEN IF ((SELECT count(*) FROM submissions WHERE bounty_id = NEW.bounty_id AND state = 'won') IN (1)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a bounty requires that exactly one submission has won'; END IF; END IF;
  IF OLD.state = 'closed' AND NEW.state = 'returned'
    THEN IF ((SELECT count(*) FROM submissions WHERE bounty_id = NEW.bounty_id AND state IN ('waiting')) IN (0)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a bounty requires that no submission is waiting'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bounties_update BEFORE UPDATE ON bounties FOR EACH ROW EXECUTE FUNCTION bounties_update();

CREATE FUNCTION bounties_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'bounty cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bounties_delete BEFORE DELETE ON bounties FOR EACH ROW EXECUTE FUNCTION bounties_delete();

CREATE FUNCTION bounties_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'bounty cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bounties_truncate BEFORE TRUNCATE ON bounties FOR EACH STATEMENT EXECUTE FUNCTION bounties_truncate();

CREATE FUNCTION cases_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.case_id IS DISTINCT FROM OLD.case_id
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.supersedes_case_id IS DISTINCT FROM OLD.supersedes_case_id
    OR NEW.recorded_at IS DISTINCT FROM OLD.recorded_at
    THEN RAISE EXCEPTION 'cases row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER cases_update BEFORE UPDATE ON cases FOR EACH ROW EXECUTE FUNCTION cases_update();

CREATE FUNCTION cases_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'cases row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER cases_delete BEFORE DELETE ON cases FOR EACH ROW EXECUTE FUNCTION cases_delete();

CREATE FUNCTION cases_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'cases row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER cases_truncate BEFORE TRUNCATE ON cases FOR EACH STATEMENT EXECUTE FUNCTION cases_truncate();

CREATE FUNCTION chains_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.network IS DISTINCT FROM OLD.network
    OR NEW.token IS DISTINCT FROM OLD.token
    OR NEW.token_name IS DISTINCT FROM OLD.token_name
    OR NEW.token_version IS DISTINCT FROM OLD.token_version
    OR NEW.treasury IS DISTINCT FROM OLD.treasury
    OR NEW.first_block IS DISTINCT FROM OLD.first_block
    THEN RAISE EXCEPTION 'chains row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER chains_update BEFORE UPDATE ON chains FOR EACH ROW EXECUTE FUNCTION chains_update();

CREATE FUNCTION chains_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'chains row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER chains_delete BEFORE DELETE ON chains FOR EACH ROW EXECUTE FUNCTION chains_delete();

CREATE FUNCTION chains_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'chains row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER chains_truncate BEFORE TRUNCATE ON chains FOR EACH STATEMENT EXECUTE FUNCTION chains_truncate();

CREATE FUNCTION challenges_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'submitted'
    OR NEW.retry_deadline IS NOT NULL
    OR NEW.liability_key IS NOT NULL
    OR NEW.outcome_envelope_sha256 IS NOT NULL
    OR NEW.retry_count <> 0
    THEN RAISE EXCEPTION 'finding challenge must start as submitted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_insert BEFORE INSERT ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_insert();

CREATE FUNCTION challenges_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.envelope_sha256 IS DISTINCT FROM OLD.envelope_sha256
    OR NEW.authorization_branch IS DISTINCT FROM OLD.authorization_branch
    OR NEW.evidence_class IS DISTINCT FROM OLD.evidence_class
    OR NEW.challenger IS DISTINCT FROM OLD.challenger
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'finding challenge identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('submitted evaluating', 'submitted indeterminate_closed', 'evaluating upheld', 'evaluating rejected', 'evaluating indeterminate_retryable', 'evaluating indeterminate_closed', 'indeterminate_retryable evaluating', 'indeterminate_retryable indeterminate_closed')
    THEN RAISE EXCEPTION 'invalid finding challenge lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('upheld', 'rejected', 'indeterminate_closed'))
    THEN RAISE EXCEPTION 'terminal finding challenge is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.retry_deadline IS DISTINCT FROM OLD.retry_deadline
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.retry_count IS DISTINCT FROM OLD.retry_count
    OR NEW.outcome_envelope_sha256 IS DISTINCT FROM OLD.outcome_envelope_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'finding challenge changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.retry_deadline IS NOT NULL AND NEW.retry_deadline IS DISTINCT FROM OLD.retry_deadline
    OR OLD.liability_key IS NOT NULL AND NEW.liability_key IS DISTINCT FROM OLD.liability_key)
    THEN RAISE EXCEPTION 'finding challenge column is write-once'; END IF;
  IF NEW.state <> OLD.state AND (NEW.retry_count - OLD.retry_count NOT IN (0, 1))
    THEN RAISE EXCEPTION 'finding challenge counter advances by at most one'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_update BEFORE UPDATE ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_update();

CREATE FUNCTION challenges_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'finding challenge cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_delete BEFORE DELETE ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_delete();

CREATE FUNCTION challenges_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'finding challenge cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_truncate BEFORE TRUNCATE ON challenges FOR EACH STATEMENT EXECUTE FUNCTION challenges_truncate();

CREATE FUNCTION checkpoints_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.log_signer IS DISTINCT FROM OLD.log_signer
    OR NEW.end_seq IS DISTINCT FROM OLD.end_seq
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.frontier IS DISTINCT FROM OLD.frontier
    THEN RAISE EXCEPTION 'checkpoints row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER checkpoints_update BEFORE UPDATE ON checkpoints FOR EACH ROW EXECUTE FUNCTION checkpoints_update();

CREATE FUNCTION checkpoints_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'checkpoints row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER checkpoints_delete BEFORE DELETE ON checkpoints FOR EACH ROW EXECUTE FUNCTION checkpoints_delete();

CREATE FUNCTION checkpoints_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'checkpoints row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER checkpoints_truncate BEFORE TRUNCATE ON checkpoints FOR EACH STATEMENT EXECUTE FUNCTION checkpoints_truncate();

CREATE FUNCTION claim_snapshots_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.cutoff_slot IS DISTINCT FROM OLD.cutoff_slot
    OR NEW.snapshot_digest IS DISTINCT FROM OLD.snapshot_digest
    OR NEW.allocation_digest IS DISTINCT FROM OLD.allocation_digest
    OR NEW.total_spend_units IS DISTINCT FROM OLD.total_spend_units
    OR NEW.buyer_pool_units IS DISTINCT FROM OLD.buyer_pool_units
    OR NEW.community_fund_units IS DISTINCT FROM OLD.community_fund_units
    OR NEW.sealed_at IS DISTINCT FROM OLD.sealed_at
    THEN RAISE EXCEPTION 'claim_snapshots row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER claim_snapshots_update BEFORE UPDATE ON claim_snapshots FOR EACH ROW EXECUTE FUNCTION claim_snapshots_update();

CREATE FUNCTION claim_snapshots_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'claim_snapshots row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER claim_snapshots_delete BEFORE DELETE ON claim_snapshots FOR EACH ROW EXECUTE FUNCTION claim_snapshots_delete();

CREATE FUNCTION claim_snapshots_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'claim_snapshots row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER claim_snapshots_truncate BEFORE TRUNCATE ON claim_snapshots FOR EACH STATEMENT EXECUTE FUNCTION claim_snapshots_truncate();

CREATE FUNCTION clock_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.name IS DISTINCT FROM OLD.name
    THEN RAISE EXCEPTION 'clock row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER clock_update BEFORE UPDATE ON clock FOR EACH ROW EXECUTE FUNCTION clock_update();

CREATE FUNCTION clock_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'clock row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER clock_delete BEFORE DELETE ON clock FOR EACH ROW EXECUTE FUNCTION clock_delete();

CREATE FUNCTION clock_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'clock row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER clock_truncate BEFORE TRUNCATE ON clock FOR EACH STATEMENT EXECUTE FUNCTION clock_truncate();

CREATE FUNCTION documents_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.body IS DISTINCT FROM OLD.body
    THEN RAISE EXCEPTION 'documents row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER documents_update BEFORE UPDATE ON documents FOR EACH ROW EXECUTE FUNCTION documents_update();

CREATE FUNCTION documents_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'documents row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER documents_delete BEFORE DELETE ON documents FOR EACH ROW EXECUTE FUNCTION documents_delete();

CREATE FUNCTION documents_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'documents row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER documents_truncate BEFORE TRUNCATE ON documents FOR EACH STATEMENT EXECUTE FUNCTION documents_truncate();

CREATE FUNCTION effects_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'pending'
    OR NEW.tx_hash IS NOT NULL
    OR NEW.reconciliation_sha256 IS NOT NULL
    OR NEW.last_error IS NOT NULL
    OR NEW.attempt_count <> 0
    THEN RAISE EXCEPTION 'effect intent must start as pending'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_insert BEFORE INSERT ON effects FOR EACH ROW EXECUTE FUNCTION effects_insert();

CREATE FUNCTION effects_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.purpose IS DISTINCT FROM OLD.purpose
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.settlement_required IS DISTINCT FROM OLD.settlement_required
    OR NEW.intent_digest IS DISTINCT FROM OLD.intent_digest
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'effect intent identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('pending dispatched', 'pending failed', 'pending quarantined', 'dispatched confirmed', 'dispatched failed', 'dispatched quarantined', 'failed dispatched', 'failed quarantined')
    THEN RAISE EXCEPTION 'invalid effect intent lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('confirmed', 'quarantined'))
    THEN RAISE EXCEPTION 'terminal effect intent is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.reconciliation_sha256 IS DISTINCT FROM OLD.reconciliation_sha256
    OR NEW.attempt_count IS DISTINCT FROM OLD.attempt_count
    OR NEW.last_error IS DISTINCT FROM OLD.last_error
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'effect intent changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.tx_hash IS NOT NULL AND NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR OLD.reconciliation_sha256 IS NOT NULL AND NEW.reconciliation_sha256 IS DISTINCT FROM OLD.reconciliation_sha256)
    THEN RAISE EXCEPTION 'effect intent column is write-once'; END IF;
  IF NEW.state <> OLD.state AND (NEW.attempt_count - OLD.attempt_count NOT IN (0, 1))
    THEN RAISE EXCEPTION 'effect intent counter advances by at most one'; END IF;
  IF OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN IF (NEW.voided_at IS NULL) IS NOT TRUE
    THEN RAISE EXCEPTION 'an effect intent requires that the rail has not voided it'; END IF; END IF;
  IF OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN IF (((SELECT state FROM liabilities WHERE liability_key = NEW.liability_key) IS NULL) OR ((SELECT state FROM liabilities WHERE liability_key = NEW.liability_key) IN ('finalizing'))) IS NOT TRUE
    THEN RAISE EXCEPTION 'an effect intent requires that its liability, if it has one, is finalizing'; END IF; END IF;
  IF OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN IF (((NEW.kind IN ('root_intent')) IS NOT TRUE) OR (0 < (SELECT count(*) FROM anchors WHERE intent_key = NEW.intent_key))) IS NOT TRUE
    THEN RAISE EXCEPTION 'an effect intent requires that a root has its anchor binding'; END IF; END IF;
  IF OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN IF (((NEW.kind IN ('seller_impair')) IS NOT TRUE) OR ((SELECT state FROM effects WHERE subject = NEW.subject AND purpose = 'root') IN ('confirmed'))) IS NOT TRUE
    THEN RAISE EXCEPTION 'an effect intent requires that an impairment follows its confirmed root'; END IF; END IF;
  IF OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN IF (((NEW.kind IN ('retraction')) IS NOT TRUE) OR ((SELECT state FROM effects WHERE subject = NEW.subject AND purpose = 'impairment') IN ('confirmed'))) IS NOT TRUE
    THEN RAISE EXCEPTION 'an effect intent requires that a retraction follows its confirmed impairment'; END IF; END IF;
  IF OLD.state = 'pending' AND NEW.state = 'dispatched'
    OR OLD.state = 'failed' AND NEW.state = 'dispatched'
    THEN IF (((NEW.kind IN ('retraction')) IS NOT TRUE) OR ((0 < (SELECT count(*) FROM quarantines WHERE liability_key = NEW.liability_key AND state = 'quarantined')) IS NOT TRUE)) IS NOT TRUE
    THEN RAISE EXCEPTION 'an effect intent requires that a retraction''s liability is not quarantined'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_update BEFORE UPDATE ON effects FOR EACH ROW EXECUTE FUNCTION effects_update();

CREATE FUNCTION effects_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'effect intent cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_delete BEFORE DELETE ON effects FOR EACH ROW EXECUTE FUNCTION effects_delete();

CREATE FUNCTION effects_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'effect intent cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_truncate BEFORE TRUNCATE ON effects FOR EACH STATEMENT EXECUTE FUNCTION effects_truncate();

CREATE FUNCTION escrow_services_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.service IS DISTINCT FROM OLD.service
    THEN RAISE EXCEPTION 'escrow_services row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrow_services_update BEFORE UPDATE ON escrow_services FOR EACH ROW EXECUTE FUNCTION escrow_services_update();

CREATE FUNCTION escrow_services_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'escrow_services row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrow_services_delete BEFORE DELETE ON escrow_services FOR EACH ROW EXECUTE FUNCTION escrow_services_delete();

CREATE FUNCTION escrow_services_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'escrow_services row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrow_services_truncate BEFORE TRUNCATE ON escrow_services FOR EACH STATEMENT EXECUTE FUNCTION escrow_services_truncate();

CREATE FUNCTION escrows_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'opened'
    OR NEW.witness_sha256 IS NOT NULL
    THEN RAISE EXCEPTION 'purchase escrow must start as opened'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_insert BEFORE INSERT ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_insert();

CREATE FUNCTION escrows_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.service IS DISTINCT FROM OLD.service
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.deadline IS DISTINCT FROM OLD.deadline
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'purchase escrow identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('opened funded', 'opened full_refunded', 'funded matched_pending_escrow_settlement', 'funded full_refunded', 'matched_pending_escrow_settlement full_released', 'matched_pending_escrow_settlement full_refunded')
    THEN RAISE EXCEPTION 'invalid purchase escrow lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('full_released', 'full_refunded'))
    THEN RAISE EXCEPTION 'terminal purchase escrow is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.witness_sha256 IS DISTINCT FROM OLD.witness_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'purchase escrow changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.witness_sha256 IS NOT NULL AND NEW.witness_sha256 IS DISTINCT FROM OLD.witness_sha256)
    THEN RAISE EXCEPTION 'purchase escrow column is write-once'; END IF;
  IF OLD.state = 'funded' AND NEW.state = 'matched_pending_escrow_settlement'
    THEN IF (NEW.updated_at < NEW.deadline) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase escrow requires that its deadline is still to come'; END IF; END IF;
  IF OLD.state = 'opened' AND NEW.state = 'full_refunded'
    OR OLD.state = 'funded' AND NEW.state = 'full_refunded'
    THEN IF (NEW.deadline <= NEW.updated_at) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase escrow requires that its deadline has passed'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_update BEFORE UPDATE ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_update();

CREATE FUNCTION escrows_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'purchase escrow cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_delete BEFORE DELETE ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_delete();

CREATE FUNCTION escrows_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'purchase escrow cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_truncate BEFORE TRUNCATE ON escrows FOR EACH STATEMENT EXECUTE FUNCTION escrows_truncate();

CREATE FUNCTION events_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.seq IS DISTINCT FROM OLD.seq
    OR NEW.principal IS DISTINCT FROM OLD.principal
    OR NEW.type IS DISTINCT FROM OLD.type
    OR NEW.facts IS DISTINCT FROM OLD.facts
    OR NEW.happened_at IS DISTINCT FROM OLD.happened_at
    THEN RAISE EXCEPTION 'events row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER events_update BEFORE UPDATE ON events FOR EACH ROW EXECUTE FUNCTION events_update();

CREATE FUNCTION events_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'events row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER events_delete BEFORE DELETE ON events FOR EACH ROW EXECUTE FUNCTION events_delete();

CREATE FUNCTION events_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'events row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER events_truncate BEFORE TRUNCATE ON events FOR EACH STATEMENT EXECUTE FUNCTION events_truncate();

CREATE FUNCTION findings_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.artifact_sha256 IS DISTINCT FROM OLD.artifact_sha256
    OR NEW.topic IS DISTINCT FROM OLD.topic
    OR NEW.context_sha256 IS DISTINCT FROM OLD.context_sha256
    OR NEW.outcome_class IS DISTINCT FROM OLD.outcome_class
    OR NEW.guarantee_class IS DISTINCT FROM OLD.guarantee_class
    OR NEW.evidence_class IS DISTINCT FROM OLD.evidence_class
    OR NEW.issuer IS DISTINCT FROM OLD.issuer
    OR NEW.issued_at IS DISTINCT FROM OLD.issued_at
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    THEN RAISE EXCEPTION 'findings row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER findings_update BEFORE UPDATE ON findings FOR EACH ROW EXECUTE FUNCTION findings_update();

CREATE FUNCTION findings_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'findings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER findings_delete BEFORE DELETE ON findings FOR EACH ROW EXECUTE FUNCTION findings_delete();

CREATE FUNCTION findings_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'findings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER findings_truncate BEFORE TRUNCATE ON findings FOR EACH STATEMENT EXECUTE FUNCTION findings_truncate();

CREATE FUNCTION freezes_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'frozen'
    THEN RAISE EXCEPTION 'cash-out freeze must start as frozen'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER freezes_insert BEFORE INSERT ON freezes FOR EACH ROW EXECUTE FUNCTION freezes_insert();

CREATE FUNCTION freezes_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.freeze_id IS DISTINCT FROM OLD.freeze_id
    OR NEW.network IS DISTINCT FROM OLD.network
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.outstanding_until IS DISTINCT FROM OLD.outstanding_until
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'cash-out freeze identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('frozen lifted')
    THEN RAISE EXCEPTION 'invalid cash-out freeze lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('lifted'))
    THEN RAISE EXCEPTION 'terminal cash-out freeze is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'cash-out freeze changes only by a transition'; END IF;
  IF OLD.state = 'frozen' AND NEW.state = 'lifted'
    THEN IF (NEW.outstanding_until <= (SELECT read_at FROM chains WHERE network = NEW.network)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a cash-out freeze requires that the chain is read past every outstanding authorization'; END IF; END IF;
  IF OLD.state = 'frozen' AND NEW.state = 'lifted'
    THEN IF ((SELECT count(*) FROM strays WHERE freeze_id = NEW.freeze_id AND state = 'unassigned') IN (0)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a cash-out freeze requires that every transfer that was found is assigned'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER freezes_update BEFORE UPDATE ON freezes FOR EACH ROW EXECUTE FUNCTION freezes_update();

CREATE FUNCTION freezes_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'cash-out freeze cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER freezes_delete BEFORE DELETE ON freezes FOR EACH ROW EXECUTE FUNCTION freezes_delete();

CREATE FUNCTION freezes_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'cash-out freeze cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER freezes_truncate BEFORE TRUNCATE ON freezes FOR EACH STATEMENT EXECUTE FUNCTION freezes_truncate();

CREATE FUNCTION fundings_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'pending'
    OR NEW.tx_hash IS NOT NULL
    THEN RAISE EXCEPTION 'funding must start as pending'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fundings_insert BEFORE INSERT ON fundings FOR EACH ROW EXECUTE FUNCTION fundings_insert();

CREATE FUNCTION fundings_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.funding_id IS DISTINCT FROM OLD.funding_id
    OR NEW.network IS DISTINCT FROM OLD.network
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.wallet IS DISTINCT FROM OLD.wallet
    OR NEW.nonce IS DISTINCT FROM OLD.nonce
    OR NEW.valid_after IS DISTINCT FROM OLD.valid_after
    OR NEW.valid_before IS DISTINCT FROM OLD.valid_before
    OR NEW.signature IS DISTINCT FROM OLD.signature
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'funding identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('pending credited', 'pending expired')
    THEN RAISE EXCEPTION 'invalid funding lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('credited', 'expired'))
    THEN RAISE EXCEPTION 'terminal funding is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'funding changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.tx_hash IS NOT NULL AND NEW.tx_hash IS DISTINCT FROM OLD.tx_hash)
    THEN RAISE EXCEPTION 'funding column is write-once'; END IF;
  IF OLD.state = 'pending' AND NEW.state = 'expired'
    THEN IF (NEW.valid_before <= (SELECT read_at FROM chains WHERE network = NEW.network)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a funding requires that the chain is read past the end of its authorization'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fundings_update BEFORE UPDATE ON fundings FOR EACH ROW EXECUTE FUNCTION fundings_update();

CREATE FUNCTION fundings_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'funding cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fundings_delete BEFORE DELETE ON fundings FOR EACH ROW EXECUTE FUNCTION fundings_delete();

CREATE FUNCTION fundings_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'funding cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fundings_truncate BEFORE TRUNCATE ON fundings FOR EACH STATEMENT EXECUTE FUNCTION fundings_truncate();

CREATE FUNCTION held_windows_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    THEN RAISE EXCEPTION 'held_windows row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER held_windows_update BEFORE UPDATE ON held_windows FOR EACH ROW EXECUTE FUNCTION held_windows_update();

CREATE FUNCTION held_windows_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'held_windows row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER held_windows_delete BEFORE DELETE ON held_windows FOR EACH ROW EXECUTE FUNCTION held_windows_delete();

CREATE FUNCTION held_windows_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'held_windows row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER held_windows_truncate BEFORE TRUNCATE ON held_windows FOR EACH STATEMENT EXECUTE FUNCTION held_windows_truncate();

CREATE FUNCTION holds_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'held'
    THEN RAISE EXCEPTION 'payment hold must start as held'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_insert BEFORE INSERT ON holds FOR EACH ROW EXECUTE FUNCTION holds_insert();

CREATE FUNCTION holds_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'payment hold identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('held captured', 'held released')
    THEN RAISE EXCEPTION 'invalid payment hold lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('captured', 'released'))
    THEN RAISE EXCEPTION 'terminal payment hold is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'payment hold changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_update BEFORE UPDATE ON holds FOR EACH ROW EXECUTE FUNCTION holds_update();

CREATE FUNCTION holds_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'payment hold cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_delete BEFORE DELETE ON holds FOR EACH ROW EXECUTE FUNCTION holds_delete();

CREATE FUNCTION holds_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'payment hold cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_truncate BEFORE TRUNCATE ON holds FOR EACH STATEMENT EXECUTE FUNCTION holds_truncate();

CREATE FUNCTION jobs_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'queued'
    OR NEW.attempt_count <> 0
    THEN RAISE EXCEPTION 'replay job must start as queued'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_insert BEFORE INSERT ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_insert();

CREATE FUNCTION jobs_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.round IS DISTINCT FROM OLD.round
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'replay job identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('queued leased', 'leased ran', 'leased queued', 'leased exhausted', 'ran done', 'ran failed')
    THEN RAISE EXCEPTION 'invalid replay job lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('done', 'failed', 'exhausted'))
    THEN RAISE EXCEPTION 'terminal replay job is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.attempt_count IS DISTINCT FROM OLD.attempt_count
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'replay job changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (NEW.attempt_count - OLD.attempt_count NOT IN (0, 1))
    THEN RAISE EXCEPTION 'replay job counter advances by at most one'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_update BEFORE UPDATE ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_update();

CREATE FUNCTION jobs_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'replay job cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_delete BEFORE DELETE ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_delete();

CREATE FUNCTION jobs_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'replay job cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_truncate BEFORE TRUNCATE ON jobs FOR EACH STATEMENT EXECUTE FUNCTION jobs_truncate();

CREATE FUNCTION keys_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'active'
    OR NEW.revoked_from IS NOT NULL
    THEN RAISE EXCEPTION 'signing key must start as active'; END IF;
  IF EXISTS (SELECT 1 FROM keys WHERE role = NEW.role AND state IN ('active'))
    THEN RAISE EXCEPTION 'signing key already stands for this role'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_insert BEFORE INSERT ON keys FOR EACH ROW EXECUTE FUNCTION keys_insert();

CREATE FUNCTION keys_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.public_key IS DISTINCT FROM OLD.public_key
    OR NEW.role IS DISTINCT FROM OLD.role
    OR NEW.epoch IS DISTINCT FROM OLD.epoch
    OR NEW.salt IS DISTINCT FROM OLD.salt
    OR NEW.valid_from IS DISTINCT FROM OLD.valid_from
    OR NEW.valid_until IS DISTINCT FROM OLD.valid_until
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'signing key identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('active retired', 'active revoked', 'retired revoked')
    THEN RAISE EXCEPTION 'invalid signing key lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('revoked'))
    THEN RAISE EXCEPTION 'terminal signing key is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.revoked_from IS DISTINCT FROM OLD.revoked_from
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'signing key changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.revoked_from IS NOT NULL AND NEW.revoked_from IS DISTINCT FROM OLD.revoked_from)
    THEN RAISE EXCEPTION 'signing key column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_update BEFORE UPDATE ON keys FOR EACH ROW EXECUTE FUNCTION keys_update();

CREATE FUNCTION keys_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'signing key cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_delete BEFORE DELETE ON keys FOR EACH ROW EXECUTE FUNCTION keys_delete();

CREATE FUNCTION keys_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'signing key cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_truncate BEFORE TRUNCATE ON keys FOR EACH STATEMENT EXECUTE FUNCTION keys_truncate();

CREATE FUNCTION liabilities_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'open'
    OR NEW.upheld_challenge_id IS NOT NULL
    OR NEW.purchase_cutoff_slot IS NOT NULL
    OR NEW.claim_deadline IS NOT NULL
    OR NEW.appeal_window_opened_at IS NOT NULL
    OR NEW.appeal_deadline IS NOT NULL
    OR NEW.appeal_terms_envelope_sha256 IS NOT NULL
    THEN RAISE EXCEPTION 'finding liability must start as open'; END IF;
  IF EXISTS (SELECT 1 FROM liabilities WHERE defect_key = NEW.defect_key AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing', 'settled'))
    THEN RAISE EXCEPTION 'finding liability already stands for this defect_key'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_insert BEFORE INSERT ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_insert();

CREATE FUNCTION liabilities_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.defect_key IS DISTINCT FROM OLD.defect_key
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.generation IS DISTINCT FROM OLD.generation
    OR NEW.encumbered_units IS DISTINCT FROM OLD.encumbered_units
    OR NEW.penalty_units IS DISTINCT FROM OLD.penalty_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'finding liability identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('open upheld_pending_claims', 'upheld_pending_claims pending_appeal', 'pending_appeal finalizing', 'pending_appeal reversed_before_impairment', 'finalizing settled')
    THEN RAISE EXCEPTION 'invalid finding liability lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('settled', 'reversed_before_impairment'))
    THEN RAISE EXCEPTION 'terminal finding liability is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.upheld_challenge_id IS DISTINCT FROM OLD.upheld_challenge_id
    OR NEW.purchase_cutoff_slot IS DISTINCT FROM OLD.purchase_cutoff_slot
    OR NEW.claim_deadline IS DISTINCT FROM OLD.claim_deadline
    OR NEW.appeal_window_opened_at IS DISTINCT FROM OLD.appeal_window_opened_at
    OR NEW.appeal_deadline IS DISTINCT FROM OLD.appeal_deadline
    OR NEW.appeal_terms_envelope_sha256 IS DISTINCT FROM OLD.appeal_terms_envelope_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'finding liability changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.upheld_challenge_id IS NOT NULL AND NEW.upheld_challenge_id IS DISTINCT FROM OLD.upheld_challenge_id
    OR OLD.purchase_cutoff_slot IS NOT NULL AND NEW.purchase_cutoff_slot IS DISTINCT FROM OLD.purchase_cutoff_slot
    OR OLD.claim_deadline IS NOT NULL AND NEW.claim_deadline IS DISTINCT FROM OLD.claim_deadline
    OR OLD.appeal_window_opened_at IS NOT NULL AND NEW.appeal_window_opened_at IS DISTINCT FROM OLD.appeal_window_opened_at
    OR OLD.appeal_deadline IS NOT NULL AND NEW.appeal_deadline IS DISTINCT FROM OLD.appeal_deadline
    OR OLD.appeal_terms_envelope_sha256 IS NOT NULL AND NEW.appeal_terms_envelope_sha256 IS DISTINCT FROM OLD.appeal_terms_envelope_sha256)
    THEN RAISE EXCEPTION 'finding liability column is write-once'; END IF;
  IF OLD.state = 'open' AND NEW.state = 'upheld_pending_claims'
    THEN IF ((SELECT state FROM challenges WHERE challenge_id = NEW.upheld_challenge_id AND finding_id = NEW.finding_id) IN ('upheld')) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that a challenge of its own listing is upheld'; END IF; END IF;
  IF OLD.state = 'open' AND NEW.state = 'upheld_pending_claims'
    THEN IF ((NEW.purchase_cutoff_slot IN ((SELECT max(slot) FROM reservations WHERE finding_id = NEW.finding_id))) OR (((SELECT max(slot) FROM reservations WHERE finding_id = NEW.finding_id) IS NULL) AND (NEW.purchase_cutoff_slot IN (0)))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that the cutoff is the listing''s highest slot'; END IF; END IF;
  IF OLD.state = 'open' AND NEW.state = 'upheld_pending_claims'
    THEN IF (NEW.updated_at < NEW.claim_deadline) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that the claim deadline is ahead'; END IF; END IF;
  IF OLD.state = 'upheld_pending_claims' AND NEW.state = 'pending_appeal'
    THEN IF (NEW.claim_deadline <= NEW.updated_at) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that the claim window has closed'; END IF; END IF;
  IF OLD.state = 'upheld_pending_claims' AND NEW.state = 'pending_appeal'
    THEN IF ((SELECT count(*) FROM reservations WHERE finding_id = NEW.finding_id AND state = 'slot_reserved') IN (0)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that every issued slot has closed'; END IF; END IF;
  IF OLD.state = 'upheld_pending_claims' AND NEW.state = 'pending_appeal'
    THEN IF (NEW.updated_at < NEW.appeal_deadline) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that the signed appeal window is nonzero'; END IF; END IF;
  IF OLD.state = 'pending_appeal' AND NEW.state = 'finalizing'
    THEN IF (NEW.appeal_deadline < NEW.updated_at) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that the appeal deadline has passed'; END IF; END IF;
  IF OLD.state = 'pending_appeal' AND NEW.state = 'finalizing'
    THEN IF (((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'seller_impair') IN (1)) AND ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'root_intent') IN (1)) AND ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'retraction') IN (1))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that exactly one impairment, root and retraction are recorded'; END IF; END IF;
  IF OLD.state = 'pending_appeal' AND NEW.state = 'finalizing'
    THEN IF ((SELECT count(*) FROM appeals WHERE liability_key = NEW.liability_key AND state = 'undecided') IN (0)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that no appeal is undecided'; END IF; END IF;
  IF OLD.state = 'pending_appeal' AND NEW.state = 'reversed_before_impairment'
    THEN IF (0 < (SELECT count(*) FROM appeals WHERE liability_key = NEW.liability_key AND state = 'granted')) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that an appeal of its sanction is granted'; END IF; END IF;
  IF OLD.state = 'finalizing' AND NEW.state = 'settled'
    THEN IF ((0 < (SELECT count(*) FROM quarantines WHERE liability_key = NEW.liability_key AND state = 'quarantined')) IS NOT TRUE) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that it is not quarantined'; END IF; END IF;
  IF OLD.state = 'finalizing' AND NEW.state = 'settled'
    THEN IF (((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'seller_impair') IN (1)) AND ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'root_intent') IN (1)) AND ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND kind = 'retraction') IN (1))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that exactly one impairment, root and retraction are recorded'; END IF; END IF;
  IF OLD.state = 'finalizing' AND NEW.state = 'settled'
    THEN IF (0 < (SELECT count(*) FROM anchors WHERE intent_key = (SELECT intent_key FROM effects WHERE subject = NEW.liability_key AND purpose = 'root'))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that its root has an anchor binding'; END IF; END IF;
  IF OLD.state = 'finalizing' AND NEW.state = 'settled'
    THEN IF ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key AND state = 'confirmed') IN ((SELECT count(*) FROM effects WHERE subject = NEW.liability_key))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding liability requires that every required effect is confirmed'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_update BEFORE UPDATE ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_update();

CREATE FUNCTION liabilities_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'finding liability cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_delete BEFORE DELETE ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_delete();

CREATE FUNCTION liabilities_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'finding liability cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_truncate BEFORE TRUNCATE ON liabilities FOR EACH STATEMENT EXECUTE FUNCTION liabilities_truncate();

CREATE FUNCTION pools_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.pool_id IS DISTINCT FROM OLD.pool_id
    OR NEW.funder IS DISTINCT FROM OLD.funder
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    THEN RAISE EXCEPTION 'pools row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER pools_update BEFORE UPDATE ON pools FOR EACH ROW EXECUTE FUNCTION pools_update();

CREATE FUNCTION pools_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'pools row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER pools_delete BEFORE DELETE ON pools FOR EACH ROW EXECUTE FUNCTION pools_delete();

CREATE FUNCTION pools_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'pools row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER pools_truncate BEFORE TRUNCATE ON pools FOR EACH STATEMENT EXECUTE FUNCTION pools_truncate();

CREATE FUNCTION principals_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'active'
    THEN RAISE EXCEPTION 'market principal must start as active'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_insert BEFORE INSERT ON principals FOR EACH ROW EXECUTE FUNCTION principals_insert();

CREATE FUNCTION principals_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.principal_id IS DISTINCT FROM OLD.principal_id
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
    THEN RAISE EXCEPTION 'market principal identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('active revoked')
    THEN RAISE EXCEPTION 'invalid market principal lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('revoked'))
    THEN RAISE EXCEPTION 'terminal market principal is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'market principal changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_update BEFORE UPDATE ON principals FOR EACH ROW EXECUTE FUNCTION principals_update();

CREATE FUNCTION principals_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'market principal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_delete BEFORE DELETE ON principals FOR EACH ROW EXECUTE FUNCTION principals_delete();

CREATE FUNCTION principals_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'market principal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_truncate BEFORE TRUNCATE ON principals FOR EACH STATEMENT EXECUTE FUNCTION principals_truncate();

CREATE FUNCTION publications_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.memo IS DISTINCT FROM OLD.memo
    THEN RAISE EXCEPTION 'publications row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER publications_update BEFORE UPDATE ON publications FOR EACH ROW EXECUTE FUNCTION publications_update();

CREATE FUNCTION publications_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'publications row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER publications_delete BEFORE DELETE ON publications FOR EACH ROW EXECUTE FUNCTION publications_delete();

CREATE FUNCTION publications_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'publications row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER publications_truncate BEFORE TRUNCATE ON publications FOR EACH STATEMENT EXECUTE FUNCTION publications_truncate();

CREATE FUNCTION quarantines_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'quarantined'
    THEN RAISE EXCEPTION 'liability quarantine must start as quarantined'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_insert BEFORE INSERT ON quarantines FOR EACH ROW EXECUTE FUNCTION quarantines_insert();

CREATE FUNCTION quarantines_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'liability quarantine identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('quarantined reconciled')
    THEN RAISE EXCEPTION 'invalid liability quarantine lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('reconciled'))
    THEN RAISE EXCEPTION 'terminal liability quarantine is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'liability quarantine changes only by a transition'; END IF;
  IF OLD.state = 'quarantined' AND NEW.state = 'reconciled'
    THEN IF ((SELECT state FROM effects WHERE subject = NEW.liability_key AND purpose = 'impairment') IN ('confirmed')) IS NOT TRUE
    THEN RAISE EXCEPTION 'a liability quarantine requires that its impairment is confirmed'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_update BEFORE UPDATE ON quarantines FOR EACH ROW EXECUTE FUNCTION quarantines_update();

CREATE FUNCTION quarantines_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'liability quarantine cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_delete BEFORE DELETE ON quarantines FOR EACH ROW EXECUTE FUNCTION quarantines_delete();

CREATE FUNCTION quarantines_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'liability quarantine cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_truncate BEFORE TRUNCATE ON quarantines FOR EACH STATEMENT EXECUTE FUNCTION quarantines_truncate();

CREATE FUNCTION rail_postings_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.idempotency_key IS DISTINCT FROM OLD.idempotency_key
    OR NEW.instruction_sha256 IS DISTINCT FROM OLD.instruction_sha256
    OR NEW.posted_at IS DISTINCT FROM OLD.posted_at
    THEN RAISE EXCEPTION 'rail_postings row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER rail_postings_update BEFORE UPDATE ON rail_postings FOR EACH ROW EXECUTE FUNCTION rail_postings_update();

CREATE FUNCTION rail_postings_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'rail_postings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER rail_postings_delete BEFORE DELETE ON rail_postings FOR EACH ROW EXECUTE FUNCTION rail_postings_delete();

CREATE FUNCTION rail_postings_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'rail_postings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER rail_postings_truncate BEFORE TRUNCATE ON rail_postings FOR EACH STATEMENT EXECUTE FUNCTION rail_postings_truncate();

CREATE FUNCTION receipts_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.log_signer IS DISTINCT FROM OLD.log_signer
    OR NEW.seq IS DISTINCT FROM OLD.seq
    OR NEW.receipt_id IS DISTINCT FROM OLD.receipt_id
    OR NEW.body IS DISTINCT FROM OLD.body
    THEN RAISE EXCEPTION 'receipts row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER receipts_update BEFORE UPDATE ON receipts FOR EACH ROW EXECUTE FUNCTION receipts_update();

CREATE FUNCTION receipts_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'receipts row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER receipts_delete BEFORE DELETE ON receipts FOR EACH ROW EXECUTE FUNCTION receipts_delete();

CREATE FUNCTION receipts_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'receipts row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER receipts_truncate BEFORE TRUNCATE ON receipts FOR EACH STATEMENT EXECUTE FUNCTION receipts_truncate();

CREATE FUNCTION recoveries_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.recovered_at IS DISTINCT FROM OLD.recovered_at
    THEN RAISE EXCEPTION 'recoveries row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER recoveries_update BEFORE UPDATE ON recoveries FOR EACH ROW EXECUTE FUNCTION recoveries_update();

CREATE FUNCTION recoveries_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'recoveries row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER recoveries_delete BEFORE DELETE ON recoveries FOR EACH ROW EXECUTE FUNCTION recoveries_delete();

CREATE FUNCTION recoveries_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'recoveries row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER recoveries_truncate BEFORE TRUNCATE ON recoveries FOR EACH STATEMENT EXECUTE FUNCTION recoveries_truncate();

CREATE FUNCTION remittances_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'ordered'
    THEN RAISE EXCEPTION 'remittance order must start as ordered'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_insert BEFORE INSERT ON remittances FOR EACH ROW EXECUTE FUNCTION remittances_insert();

CREATE FUNCTION remittances_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.remittance_id IS DISTINCT FROM OLD.remittance_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    OR NEW.inbound IS DISTINCT FROM OLD.inbound
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.reference IS DISTINCT FROM OLD.reference
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'remittance order identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('ordered paid', 'ordered declined')
    THEN RAISE EXCEPTION 'invalid remittance order lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('paid', 'declined'))
    THEN RAISE EXCEPTION 'terminal remittance order is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'remittance order changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_update BEFORE UPDATE ON remittances FOR EACH ROW EXECUTE FUNCTION remittances_update();

CREATE FUNCTION remittances_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'remittance order cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_delete BEFORE DELETE ON remittances FOR EACH ROW EXECUTE FUNCTION remittances_delete();

CREATE FUNCTION remittances_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'remittance order cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_truncate BEFORE TRUNCATE ON remittances FOR EACH STATEMENT EXECUTE FUNCTION remittances_truncate();

CREATE FUNCTION reservations_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'open'
    OR NEW.slot IS NOT NULL
    OR NEW.purchase_key IS NOT NULL
    OR NEW.closed_at IS NOT NULL
    THEN RAISE EXCEPTION 'purchase reservation must start as open'; END IF;
  IF EXISTS (SELECT 1 FROM reservations WHERE buyer = NEW.buyer AND finding_id = NEW.finding_id AND state IN ('open', 'slot_reserved', 'consumed'))
    THEN RAISE EXCEPTION 'purchase reservation already stands for this buyer and finding_id'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_insert BEFORE INSERT ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_insert();

CREATE FUNCTION reservations_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    OR NEW.payer IS DISTINCT FROM OLD.payer
    OR NEW.escrow_service IS DISTINCT FROM OLD.escrow_service
    OR NEW.price_units IS DISTINCT FROM OLD.price_units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'purchase reservation identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('open slot_reserved', 'open released', 'open expired', 'slot_reserved consumed', 'slot_reserved released', 'slot_reserved expired', 'consumed refunded')
    THEN RAISE EXCEPTION 'invalid purchase reservation lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('released', 'expired', 'refunded'))
    THEN RAISE EXCEPTION 'terminal purchase reservation is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.slot IS DISTINCT FROM OLD.slot
    OR NEW.purchase_key IS DISTINCT FROM OLD.purchase_key
    OR NEW.closed_at IS DISTINCT FROM OLD.closed_at
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'purchase reservation changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.slot IS NOT NULL AND NEW.slot IS DISTINCT FROM OLD.slot
    OR OLD.purchase_key IS NOT NULL AND NEW.purchase_key IS DISTINCT FROM OLD.purchase_key
    OR OLD.closed_at IS NOT NULL AND NEW.closed_at IS DISTINCT FROM OLD.closed_at)
    THEN RAISE EXCEPTION 'purchase reservation column is write-once'; END IF;
  IF OLD.state = 'slot_reserved' AND NEW.state = 'consumed'
    THEN IF (((SELECT state FROM holds WHERE reservation_id = NEW.reservation_id) IN ('captured')) OR ((SELECT state FROM escrows WHERE reservation_id = NEW.reservation_id) IN ('full_released'))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase reservation requires that its payment is captured'; END IF; END IF;
  IF OLD.state = 'open' AND NEW.state = 'released'
    OR OLD.state = 'slot_reserved' AND NEW.state = 'released'
    THEN IF ((((SELECT state FROM holds WHERE reservation_id = NEW.reservation_id) IN ('held', 'captured')) OR ((SELECT state FROM escrows WHERE reservation_id = NEW.reservation_id) IN ('matched_pending_escrow_settlement', 'full_released'))) IS NOT TRUE) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase reservation requires that no payment is held or captured'; END IF; END IF;
  IF OLD.state = 'open' AND NEW.state = 'expired'
    OR OLD.state = 'slot_reserved' AND NEW.state = 'expired'
    THEN IF (NEW.expires_at <= NEW.updated_at) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase reservation requires that its ask has expired'; END IF; END IF;
  IF OLD.state = 'open' AND NEW.state = 'expired'
    OR OLD.state = 'slot_reserved' AND NEW.state = 'expired'
    THEN IF ((((SELECT state FROM holds WHERE reservation_id = NEW.reservation_id) IN ('held', 'captured')) OR ((SELECT state FROM escrows WHERE reservation_id = NEW.reservation_id) IN ('matched_pending_escrow_settlement', 'full_released'))) IS NOT TRUE) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase reservation requires that no payment is held or captured'; END IF; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN IF (((SELECT refundable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) OR (((SELECT refunds_unreliable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) AND ((SELECT shown_at FROM unreliable_fixes WHERE finding_id = NEW.finding_id) <= (NEW.closed_at + (SELECT filing_window_secs FROM admissions WHERE finding_id = NEW.finding_id))))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase reservation requires that the terms promise a refund'; END IF; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN IF (((SELECT source FROM retractions WHERE finding_id = NEW.finding_id) IN ('voluntary')) OR (((SELECT refunds_unreliable FROM admissions WHERE finding_id = NEW.finding_id) IN (1)) AND ((SELECT shown_at FROM unreliable_fixes WHERE finding_id = NEW.finding_id) <= (NEW.closed_at + (SELECT filing_window_secs FROM admissions WHERE finding_id = NEW.finding_id))))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase reservation requires that the seller retracted, or the fix was shown to be unreliable inside the purchase''s filing window'; END IF; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN IF ((SELECT state FROM allocations WHERE finding_id = NEW.finding_id) IN ('consumed')) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase reservation requires that the collateral is still held'; END IF; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN IF (((SELECT count(*) FROM challenges WHERE finding_id = NEW.finding_id AND state IN ('submitted', 'evaluating', 'indeterminate_retryable')) + (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing'))) IN (0)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase reservation requires that no challenge or liability is live'; END IF; END IF;
  IF OLD.state = 'consumed' AND NEW.state = 'refunded'
    THEN IF ((0 < (SELECT count(*) FROM liabilities WHERE finding_id = NEW.finding_id AND state = 'settled')) IS NOT TRUE) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase reservation requires that no slash has repaid it'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_update BEFORE UPDATE ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_update();

CREATE FUNCTION reservations_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'purchase reservation cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_delete BEFORE DELETE ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_delete();

CREATE FUNCTION reservations_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'purchase reservation cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_truncate BEFORE TRUNCATE ON reservations FOR EACH STATEMENT EXECUTE FUNCTION reservations_truncate();

CREATE FUNCTION retractions_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'waiting_finality'
    OR NEW.map_epoch IS NOT NULL
    THEN RAISE EXCEPTION 'finding retraction must start as waiting_finality'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_insert BEFORE INSERT ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_insert();

CREATE FUNCTION retractions_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.source IS DISTINCT FROM OLD.source
    OR NEW.intent_id IS DISTINCT FROM OLD.intent_id
    OR NEW.intent_sha256 IS DISTINCT FROM OLD.intent_sha256
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'finding retraction identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('waiting_finality dispatch_eligible', 'dispatch_eligible published')
    THEN RAISE EXCEPTION 'invalid finding retraction lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('published'))
    THEN RAISE EXCEPTION 'terminal finding retraction is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.map_epoch IS DISTINCT FROM OLD.map_epoch
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'finding retraction changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.map_epoch IS NOT NULL AND NEW.map_epoch IS DISTINCT FROM OLD.map_epoch)
    THEN RAISE EXCEPTION 'finding retraction column is write-once'; END IF;
  IF OLD.state = 'waiting_finality' AND NEW.state = 'dispatch_eligible'
    THEN IF ((NEW.source IN ('voluntary')) OR (((SELECT state FROM effects WHERE subject = (SELECT liability_key FROM liabilities WHERE finding_id = NEW.finding_id AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing', 'settled')) AND purpose = 'impairment') IN ('confirmed')) AND ((0 < (SELECT count(*) FROM quarantines WHERE liability_key = (SELECT liability_key FROM liabilities WHERE finding_id = NEW.finding_id AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing', 'settled')) AND state = 'quarantined')) IS NOT TRUE))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a finding retraction requires that it is voluntary, or its impairment is confirmed and not in doubt'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_update BEFORE UPDATE ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_update();

CREATE FUNCTION retractions_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'finding retraction cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_delete BEFORE DELETE ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_delete();

CREATE FUNCTION retractions_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'finding retraction cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_truncate BEFORE TRUNCATE ON retractions FOR EACH STATEMENT EXECUTE FUNCTION retractions_truncate();

CREATE FUNCTION search_entries_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.entry IS DISTINCT FROM OLD.entry
    THEN RAISE EXCEPTION 'search_entries row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER search_entries_update BEFORE UPDATE ON search_entries FOR EACH ROW EXECUTE FUNCTION search_entries_update();

CREATE FUNCTION search_entries_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'search_entries row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER search_entries_delete BEFORE DELETE ON search_entries FOR EACH ROW EXECUTE FUNCTION search_entries_delete();

CREATE FUNCTION search_entries_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'search_entries row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER search_entries_truncate BEFORE TRUNCATE ON search_entries FOR EACH STATEMENT EXECUTE FUNCTION search_entries_truncate();

CREATE FUNCTION search_terms_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.term IS DISTINCT FROM OLD.term
    OR NEW.entry IS DISTINCT FROM OLD.entry
    OR NEW.weight IS DISTINCT FROM OLD.weight
    THEN RAISE EXCEPTION 'search_terms row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER search_terms_update BEFORE UPDATE ON search_terms FOR EACH ROW EXECUTE FUNCTION search_terms_update();

CREATE FUNCTION search_terms_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'search_terms row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER search_terms_delete BEFORE DELETE ON search_terms FOR EACH ROW EXECUTE FUNCTION search_terms_delete();

CREATE FUNCTION search_terms_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'search_terms row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER search_terms_truncate BEFORE TRUNCATE ON search_terms FOR EACH STATEMENT EXECUTE FUNCTION search_terms_truncate();

CREATE FUNCTION setbacks_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.left_at IS DISTINCT FROM OLD.left_at
    OR NEW.resumed_at IS DISTINCT FROM OLD.resumed_at
    THEN RAISE EXCEPTION 'setbacks row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER setbacks_update BEFORE UPDATE ON setbacks FOR EACH ROW EXECUTE FUNCTION setbacks_update();

CREATE FUNCTION setbacks_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'setbacks row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER setbacks_delete BEFORE DELETE ON setbacks FOR EACH ROW EXECUTE FUNCTION setbacks_delete();

CREATE FUNCTION setbacks_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'setbacks row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER setbacks_truncate BEFORE TRUNCATE ON setbacks FOR EACH STATEMENT EXECUTE FUNCTION setbacks_truncate();

CREATE FUNCTION settings_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.version IS DISTINCT FROM OLD.version
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.set_at IS DISTINCT FROM OLD.set_at
    THEN RAISE EXCEPTION 'settings row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER settings_update BEFORE UPDATE ON settings FOR EACH ROW EXECUTE FUNCTION settings_update();

CREATE FUNCTION settings_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'settings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER settings_delete BEFORE DELETE ON settings FOR EACH ROW EXECUTE FUNCTION settings_delete();

CREATE FUNCTION settings_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'settings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER settings_truncate BEFORE TRUNCATE ON settings FOR EACH STATEMENT EXECUTE FUNCTION settings_truncate();

CREATE FUNCTION status_epochs_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.map_epoch IS DISTINCT FROM OLD.map_epoch
    OR NEW.body IS DISTINCT FROM OLD.body
    THEN RAISE EXCEPTION 'status_epochs row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_epochs_update BEFORE UPDATE ON status_epochs FOR EACH ROW EXECUTE FUNCTION status_epochs_update();

CREATE FUNCTION status_epochs_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'status_epochs row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_epochs_truncate BEFORE TRUNCATE ON status_epochs FOR EACH STATEMENT EXECUTE FUNCTION status_epochs_truncate();

CREATE FUNCTION status_nodes_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.path IS DISTINCT FROM OLD.path
    THEN RAISE EXCEPTION 'status_nodes row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_nodes_update BEFORE UPDATE ON status_nodes FOR EACH ROW EXECUTE FUNCTION status_nodes_update();

CREATE FUNCTION status_nodes_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'status_nodes row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_nodes_delete BEFORE DELETE ON status_nodes FOR EACH ROW EXECUTE FUNCTION status_nodes_delete();

CREATE FUNCTION status_nodes_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'status_nodes row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_nodes_truncate BEFORE TRUNCATE ON status_nodes FOR EACH STATEMENT EXECUTE FUNCTION status_nodes_truncate();

CREATE FUNCTION storage_use_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.principal_id IS DISTINCT FROM OLD.principal_id
    THEN RAISE EXCEPTION 'storage_use row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER storage_use_update BEFORE UPDATE ON storage_use FOR EACH ROW EXECUTE FUNCTION storage_use_update();

CREATE FUNCTION storage_use_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'storage_use row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER storage_use_delete BEFORE DELETE ON storage_use FOR EACH ROW EXECUTE FUNCTION storage_use_delete();

CREATE FUNCTION storage_use_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'storage_use row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER storage_use_truncate BEFORE TRUNCATE ON storage_use FOR EACH STATEMENT EXECUTE FUNCTION storage_use_truncate();

CREATE FUNCTION strays_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'unassigned'
    OR NEW.owner IS NOT NULL
    THEN RAISE EXCEPTION 'stray transfer must start as unassigned'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER strays_insert BEFORE INSERT ON strays FOR EACH ROW EXECUTE FUNCTION strays_insert();

CREATE FUNCTION strays_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.stray_id IS DISTINCT FROM OLD.stray_id
    OR NEW.network IS DISTINCT FROM OLD.network
    OR NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.inbound IS DISTINCT FROM OLD.inbound
    OR NEW.wallet IS DISTINCT FROM OLD.wallet
    OR NEW.nonce IS DISTINCT FROM OLD.nonce
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.freeze_id IS DISTINCT FROM OLD.freeze_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'stray transfer identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('unassigned assigned')
    THEN RAISE EXCEPTION 'invalid stray transfer lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('assigned'))
    THEN RAISE EXCEPTION 'terminal stray transfer is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'stray transfer changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.owner IS NOT NULL AND NEW.owner IS DISTINCT FROM OLD.owner)
    THEN RAISE EXCEPTION 'stray transfer column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER strays_update BEFORE UPDATE ON strays FOR EACH ROW EXECUTE FUNCTION strays_update();

CREATE FUNCTION strays_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'stray transfer cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER strays_delete BEFORE DELETE ON strays FOR EACH ROW EXECUTE FUNCTION strays_delete();

CREATE FUNCTION strays_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'stray transfer cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER strays_truncate BEFORE TRUNCATE ON strays FOR EACH STATEMENT EXECUTE FUNCTION strays_truncate();

CREATE FUNCTION submissions_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'waiting'
    THEN RAISE EXCEPTION 'bounty submission must start as waiting'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER submissions_insert BEFORE INSERT ON submissions FOR EACH ROW EXECUTE FUNCTION submissions_insert();

CREATE FUNCTION submissions_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.submission_id IS DISTINCT FROM OLD.submission_id
    OR NEW.bounty_id IS DISTINCT FROM OLD.bounty_id
    OR NEW.place IS DISTINCT FROM OLD.place
    OR NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'bounty submission identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('waiting won', 'waiting lost', 'waiting voided', 'waiting passed_over')
    THEN RAISE EXCEPTION 'invalid bounty submission lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('won', 'lost', 'voided', 'passed_over'))
    THEN RAISE EXCEPTION 'terminal bounty submission is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'bounty submission changes only by a transition'; END IF;
  IF OLD.state = 'waiting' AND NEW.state = 'won'
    OR OLD.state = 'waiting' AND NEW.state = 'lost'
    OR OLD.state = 'waiting' AND NEW.state = 'voided'
    THEN IF (((SELECT state FROM submissions WHERE bounty_id = NEW.bounty_id AND place = (NEW.place + -1)) IN ('waiting')) IS NOT TRUE) IS NOT TRUE
    THEN RAISE EXCEPTION 'a bounty submission requires that no earlier submission is waiting'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER submissions_update BEFORE UPDATE ON submissions FOR EACH ROW EXECUTE FUNCTION submissions_update();

CREATE FUNCTION submissions_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'bounty submission cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER submissions_delete BEFORE DELETE ON submissions FOR EACH ROW EXECUTE FUNCTION submissions_delete();

CREATE FUNCTION submissions_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'bounty submission cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER submissions_truncate BEFORE TRUNCATE ON submissions FOR EACH STATEMENT EXECUTE FUNCTION submissions_truncate();

CREATE FUNCTION transfers_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.to_account IS DISTINCT FROM OLD.to_account
    OR NEW.from_account IS DISTINCT FROM OLD.from_account
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.posted_at IS DISTINCT FROM OLD.posted_at
    OR NEW.seq IS DISTINCT FROM OLD.seq
    THEN RAISE EXCEPTION 'transfers row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transfers_update BEFORE UPDATE ON transfers FOR EACH ROW EXECUTE FUNCTION transfers_update();

CREATE FUNCTION transfers_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'transfers row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transfers_delete BEFORE DELETE ON transfers FOR EACH ROW EXECUTE FUNCTION transfers_delete();

CREATE FUNCTION transfers_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'transfers row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transfers_truncate BEFORE TRUNCATE ON transfers FOR EACH STATEMENT EXECUTE FUNCTION transfers_truncate();

CREATE FUNCTION trials_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'running'
    OR NEW.ending IS NOT NULL
    OR NEW.reveal_at IS NOT NULL
    THEN RAISE EXCEPTION 'purchase trial must start as running'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER trials_insert BEFORE INSERT ON trials FOR EACH ROW EXECUTE FUNCTION trials_insert();

CREATE FUNCTION trials_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.trial_id IS DISTINCT FROM OLD.trial_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    OR NEW.payer IS DISTINCT FROM OLD.payer
    OR NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.price_units IS DISTINCT FROM OLD.price_units
    OR NEW.fee_units IS DISTINCT FROM OLD.fee_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'purchase trial identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('running passed', 'running concealed', 'running voided', 'concealed unsold', 'concealed failed')
    THEN RAISE EXCEPTION 'invalid purchase trial lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('passed', 'failed', 'unsold', 'voided'))
    THEN RAISE EXCEPTION 'terminal purchase trial is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.ending IS DISTINCT FROM OLD.ending
    OR NEW.reveal_at IS DISTINCT FROM OLD.reveal_at
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'purchase trial changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.ending IS NOT NULL AND NEW.ending IS DISTINCT FROM OLD.ending
    OR OLD.reveal_at IS NOT NULL AND NEW.reveal_at IS DISTINCT FROM OLD.reveal_at)
    THEN RAISE EXCEPTION 'purchase trial column is write-once'; END IF;
  IF OLD.state = 'concealed' AND NEW.state = 'unsold'
    THEN IF (NEW.reveal_at <= NEW.updated_at) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase trial requires that its time to show has come'; END IF; END IF;
  IF OLD.state = 'concealed' AND NEW.state = 'unsold'
    THEN IF (NEW.ending IN ('unsold')) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase trial requires that its tests passed'; END IF; END IF;
  IF OLD.state = 'concealed' AND NEW.state = 'failed'
    THEN IF (NEW.reveal_at <= NEW.updated_at) IS NOT TRUE
    THEN RAISE EXCEPTION 'a purchase trial requires that its time to show has come'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER trials_update BEFORE UPDATE ON trials FOR EACH ROW EXECUTE FUNCTION trials_update();

CREATE FUNCTION trials_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'purchase trial cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER trials_delete BEFORE DELETE ON trials FOR EACH ROW EXECUTE FUNCTION trials_delete();

CREATE FUNCTION trials_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'purchase trial cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER trials_truncate BEFORE TRUNCATE ON trials FOR EACH STATEMENT EXECUTE FUNCTION trials_truncate();

CREATE FUNCTION unreliable_fixes_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.shown_at IS DISTINCT FROM OLD.shown_at
    THEN RAISE EXCEPTION 'unreliable_fixes row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER unreliable_fixes_update BEFORE UPDATE ON unreliable_fixes FOR EACH ROW EXECUTE FUNCTION unreliable_fixes_update();

CREATE FUNCTION unreliable_fixes_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'unreliable_fixes row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER unreliable_fixes_delete BEFORE DELETE ON unreliable_fixes FOR EACH ROW EXECUTE FUNCTION unreliable_fixes_delete();

CREATE FUNCTION unreliable_fixes_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'unreliable_fixes row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER unreliable_fixes_truncate BEFORE TRUNCATE ON unreliable_fixes FOR EACH STATEMENT EXECUTE FUNCTION unreliable_fixes_truncate();

CREATE FUNCTION uploads_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.sha256 IS DISTINCT FROM OLD.sha256
    THEN RAISE EXCEPTION 'uploads row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER uploads_update BEFORE UPDATE ON uploads FOR EACH ROW EXECUTE FUNCTION uploads_update();

CREATE FUNCTION uploads_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'uploads row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER uploads_delete BEFORE DELETE ON uploads FOR EACH ROW EXECUTE FUNCTION uploads_delete();

CREATE FUNCTION uploads_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'uploads row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER uploads_truncate BEFORE TRUNCATE ON uploads FOR EACH STATEMENT EXECUTE FUNCTION uploads_truncate();

CREATE FUNCTION withdrawals_insert() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'waiting'
    OR NEW.counted_day IS NOT NULL
    OR NEW.valid_before IS NOT NULL
    OR NEW.tx_hash IS NOT NULL
    THEN RAISE EXCEPTION 'withdrawal must start as waiting'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER withdrawals_insert BEFORE INSERT ON withdrawals FOR EACH ROW EXECUTE FUNCTION withdrawals_insert();

CREATE FUNCTION withdrawals_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.withdrawal_id IS DISTINCT FROM OLD.withdrawal_id
    OR NEW.network IS DISTINCT FROM OLD.network
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.wallet IS DISTINCT FROM OLD.wallet
    OR NEW.nonce IS DISTINCT FROM OLD.nonce
    OR NEW.day IS DISTINCT FROM OLD.day
    OR NEW.daily_limit IS DISTINCT FROM OLD.daily_limit
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
    THEN RAISE EXCEPTION 'withdrawal identity is immutable'; END IF;
  IF NEW.state <> OLD.state AND OLD.state || ' ' || NEW.state NOT IN ('waiting authorized', 'waiting declined', 'waiting paid', 'authorized paid', 'authorized returned')
    THEN RAISE EXCEPTION 'invalid withdrawal lifecycle'; END IF;
  IF NEW.state = OLD.state AND (OLD.state IN ('paid', 'returned', 'declined'))
    THEN RAISE EXCEPTION 'terminal withdrawal is immutable'; END IF;
  IF NEW.state = OLD.state AND (NEW.counted_day IS DISTINCT FROM OLD.counted_day
    OR NEW.valid_before IS DISTINCT FROM OLD.valid_before
    OR NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
    THEN RAISE EXCEPTION 'withdrawal changes only by a transition'; END IF;
  IF NEW.state <> OLD.state AND (OLD.counted_day IS NOT NULL AND NEW.counted_day IS DISTINCT FROM OLD.counted_day
    OR OLD.valid_before IS NOT NULL AND NEW.valid_before IS DISTINCT FROM OLD.valid_before
    OR OLD.tx_hash IS NOT NULL AND NEW.tx_hash IS DISTINCT FROM OLD.tx_hash)
    THEN RAISE EXCEPTION 'withdrawal column is write-once'; END IF;
  IF OLD.state = 'waiting' AND NEW.state = 'declined'
    THEN IF (((SELECT max(outstanding_until) FROM freezes WHERE network = NEW.network AND state = 'frozen') IS NULL) OR ((SELECT max(outstanding_until) FROM freezes WHERE network = NEW.network AND state = 'frozen') <= (SELECT read_at FROM chains WHERE network = NEW.network))) IS NOT TRUE
    THEN RAISE EXCEPTION 'a withdrawal requires that no approval that a restore forgot could still be paid'; END IF; END IF;
  IF OLD.state = 'authorized' AND NEW.state = 'returned'
    THEN IF (NEW.valid_before <= (SELECT read_at FROM chains WHERE network = NEW.network)) IS NOT TRUE
    THEN RAISE EXCEPTION 'a withdrawal requires that the chain is read past the end of its authorization'; END IF; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER withdrawals_update BEFORE UPDATE ON withdrawals FOR EACH ROW EXECUTE FUNCTION withdrawals_update();

CREATE FUNCTION withdrawals_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'withdrawal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER withdrawals_delete BEFORE DELETE ON withdrawals FOR EACH ROW EXECUTE FUNCTION withdrawals_delete();

CREATE FUNCTION withdrawals_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'withdrawal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER withdrawals_truncate BEFORE TRUNCATE ON withdrawals FOR EACH STATEMENT EXECUTE FUNCTION withdrawals_truncate();

CREATE FUNCTION worklist_update() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.ordinal IS DISTINCT FROM OLD.ordinal
    OR NEW.report IS DISTINCT FROM OLD.report
    OR NEW.reported_at IS DISTINCT FROM OLD.reported_at
    THEN RAISE EXCEPTION 'worklist row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER worklist_update BEFORE UPDATE ON worklist FOR EACH ROW EXECUTE FUNCTION worklist_update();

CREATE FUNCTION worklist_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'worklist row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER worklist_delete BEFORE DELETE ON worklist FOR EACH ROW EXECUTE FUNCTION worklist_delete();

CREATE FUNCTION worklist_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
    THEN RAISE EXCEPTION 'worklist row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER worklist_truncate BEFORE TRUNCATE ON worklist FOR EACH STATEMENT EXECUTE FUNCTION worklist_truncate();
