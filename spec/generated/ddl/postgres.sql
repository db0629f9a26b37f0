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

CREATE FUNCTION fence_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.format IS DISTINCT FROM OLD.format
  THEN RAISE EXCEPTION 'fence row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fence_identity BEFORE UPDATE ON fence FOR EACH ROW EXECUTE FUNCTION fence_identity();

CREATE FUNCTION fence_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'fence row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fence_no_delete BEFORE DELETE ON fence FOR EACH ROW EXECUTE FUNCTION fence_no_delete();

CREATE FUNCTION fence_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'fence row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER fence_no_truncate BEFORE TRUNCATE ON fence FOR EACH STATEMENT EXECUTE FUNCTION fence_no_truncate();

CREATE FUNCTION transitions_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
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

CREATE TRIGGER transitions_identity BEFORE UPDATE ON transitions FOR EACH ROW EXECUTE FUNCTION transitions_identity();

CREATE FUNCTION transitions_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'transitions row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transitions_no_delete BEFORE DELETE ON transitions FOR EACH ROW EXECUTE FUNCTION transitions_no_delete();

CREATE FUNCTION transitions_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'transitions row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transitions_no_truncate BEFORE TRUNCATE ON transitions FOR EACH STATEMENT EXECUTE FUNCTION transitions_no_truncate();

CREATE FUNCTION accounts_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.account IS DISTINCT FROM OLD.account
  THEN RAISE EXCEPTION 'accounts row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER accounts_identity BEFORE UPDATE ON accounts FOR EACH ROW EXECUTE FUNCTION accounts_identity();

CREATE FUNCTION accounts_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'accounts row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER accounts_no_delete BEFORE DELETE ON accounts FOR EACH ROW EXECUTE FUNCTION accounts_no_delete();

CREATE FUNCTION accounts_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'accounts row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER accounts_no_truncate BEFORE TRUNCATE ON accounts FOR EACH STATEMENT EXECUTE FUNCTION accounts_no_truncate();

CREATE FUNCTION admissions_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'active'
    OR NEW.end_reason IS NOT NULL
  THEN RAISE EXCEPTION 'venue admission must start as active'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_initial BEFORE INSERT ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_initial();

CREATE FUNCTION admissions_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('active', 'ended'))
  THEN RAISE EXCEPTION 'invalid venue admission lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_lifecycle BEFORE UPDATE ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_lifecycle();

CREATE FUNCTION admissions_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('ended'))
  THEN RAISE EXCEPTION 'terminal venue admission is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_terminal BEFORE UPDATE ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_terminal();

CREATE FUNCTION admissions_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('ended') AND (NEW.end_reason IS DISTINCT FROM OLD.end_reason
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'venue admission changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_at_rest BEFORE UPDATE ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_at_rest();

CREATE FUNCTION admissions_write_once() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.end_reason IS NOT NULL AND NEW.end_reason IS DISTINCT FROM OLD.end_reason)
  THEN RAISE EXCEPTION 'venue admission column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_write_once BEFORE UPDATE ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_write_once();

CREATE FUNCTION admissions_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.finding_id IS DISTINCT FROM OLD.finding_id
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
  THEN RAISE EXCEPTION 'venue admission identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_identity BEFORE UPDATE ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_identity();

CREATE FUNCTION admissions_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'venue admission cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_no_delete BEFORE DELETE ON admissions FOR EACH ROW EXECUTE FUNCTION admissions_no_delete();

CREATE FUNCTION admissions_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'venue admission cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER admissions_no_truncate BEFORE TRUNCATE ON admissions FOR EACH STATEMENT EXECUTE FUNCTION admissions_no_truncate();

CREATE FUNCTION allocations_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'live'
  THEN RAISE EXCEPTION 'collateral allocation must start as live'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_initial BEFORE INSERT ON allocations FOR EACH ROW EXECUTE FUNCTION allocations_initial();

CREATE FUNCTION allocations_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('live', 'consumed'), ('consumed', 'released'))
  THEN RAISE EXCEPTION 'invalid collateral allocation lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_lifecycle BEFORE UPDATE ON allocations FOR EACH ROW EXECUTE FUNCTION allocations_lifecycle();

CREATE FUNCTION allocations_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('released'))
  THEN RAISE EXCEPTION 'terminal collateral allocation is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_terminal BEFORE UPDATE ON allocations FOR EACH ROW EXECUTE FUNCTION allocations_terminal();

CREATE FUNCTION allocations_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('released') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'collateral allocation changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_at_rest BEFORE UPDATE ON allocations FOR EACH ROW EXECUTE FUNCTION allocations_at_rest();

CREATE FUNCTION allocations_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.allocation_id IS DISTINCT FROM OLD.allocation_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.locked_units IS DISTINCT FROM OLD.locked_units
    OR NEW.maximum_exposure_units IS DISTINCT FROM OLD.maximum_exposure_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'collateral allocation identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_identity BEFORE UPDATE ON allocations FOR EACH ROW EXECUTE FUNCTION allocations_identity();

CREATE FUNCTION allocations_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'collateral allocation cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_no_delete BEFORE DELETE ON allocations FOR EACH ROW EXECUTE FUNCTION allocations_no_delete();

CREATE FUNCTION allocations_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'collateral allocation cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER allocations_no_truncate BEFORE TRUNCATE ON allocations FOR EACH STATEMENT EXECUTE FUNCTION allocations_no_truncate();

CREATE FUNCTION anchors_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.merkle_root IS DISTINCT FROM OLD.merkle_root
    OR NEW.evidence_hash IS DISTINCT FROM OLD.evidence_hash
    OR NEW.bound_at IS DISTINCT FROM OLD.bound_at
  THEN RAISE EXCEPTION 'anchors row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER anchors_identity BEFORE UPDATE ON anchors FOR EACH ROW EXECUTE FUNCTION anchors_identity();

CREATE FUNCTION anchors_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'anchors row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER anchors_no_delete BEFORE DELETE ON anchors FOR EACH ROW EXECUTE FUNCTION anchors_no_delete();

CREATE FUNCTION anchors_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'anchors row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER anchors_no_truncate BEFORE TRUNCATE ON anchors FOR EACH STATEMENT EXECUTE FUNCTION anchors_no_truncate();

CREATE FUNCTION appeals_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'undecided'
  THEN RAISE EXCEPTION 'sanction appeal must start as undecided'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_initial BEFORE INSERT ON appeals FOR EACH ROW EXECUTE FUNCTION appeals_initial();

CREATE FUNCTION appeals_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('undecided', 'granted'), ('undecided', 'denied'))
  THEN RAISE EXCEPTION 'invalid sanction appeal lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_lifecycle BEFORE UPDATE ON appeals FOR EACH ROW EXECUTE FUNCTION appeals_lifecycle();

CREATE FUNCTION appeals_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('granted', 'denied'))
  THEN RAISE EXCEPTION 'terminal sanction appeal is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_terminal BEFORE UPDATE ON appeals FOR EACH ROW EXECUTE FUNCTION appeals_terminal();

CREATE FUNCTION appeals_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('granted', 'denied') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'sanction appeal changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_at_rest BEFORE UPDATE ON appeals FOR EACH ROW EXECUTE FUNCTION appeals_at_rest();

CREATE FUNCTION appeals_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.sanction_case_id IS DISTINCT FROM OLD.sanction_case_id
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.by_seller IS DISTINCT FROM OLD.by_seller
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'sanction appeal identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_identity BEFORE UPDATE ON appeals FOR EACH ROW EXECUTE FUNCTION appeals_identity();

CREATE FUNCTION appeals_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'sanction appeal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_no_delete BEFORE DELETE ON appeals FOR EACH ROW EXECUTE FUNCTION appeals_no_delete();

CREATE FUNCTION appeals_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'sanction appeal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER appeals_no_truncate BEFORE TRUNCATE ON appeals FOR EACH STATEMENT EXECUTE FUNCTION appeals_no_truncate();

CREATE FUNCTION audits_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'snapshot_fixed'
  THEN RAISE EXCEPTION 'venue audit must start as snapshot_fixed'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_initial BEFORE INSERT ON audits FOR EACH ROW EXECUTE FUNCTION audits_initial();

CREATE FUNCTION audits_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('snapshot_fixed', 'committed'), ('committed', 'reported'))
  THEN RAISE EXCEPTION 'invalid venue audit lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_lifecycle BEFORE UPDATE ON audits FOR EACH ROW EXECUTE FUNCTION audits_lifecycle();

CREATE FUNCTION audits_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('reported'))
  THEN RAISE EXCEPTION 'terminal venue audit is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_terminal BEFORE UPDATE ON audits FOR EACH ROW EXECUTE FUNCTION audits_terminal();

CREATE FUNCTION audits_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('reported') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'venue audit changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_at_rest BEFORE UPDATE ON audits FOR EACH ROW EXECUTE FUNCTION audits_at_rest();

CREATE FUNCTION audits_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.audit_id IS DISTINCT FROM OLD.audit_id
    OR NEW.epoch_index IS DISTINCT FROM OLD.epoch_index
    OR NEW.rate_bps IS DISTINCT FROM OLD.rate_bps
    OR NEW.eligible IS DISTINCT FROM OLD.eligible
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'venue audit identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_identity BEFORE UPDATE ON audits FOR EACH ROW EXECUTE FUNCTION audits_identity();

CREATE FUNCTION audits_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'venue audit cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_no_delete BEFORE DELETE ON audits FOR EACH ROW EXECUTE FUNCTION audits_no_delete();

CREATE FUNCTION audits_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'venue audit cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER audits_no_truncate BEFORE TRUNCATE ON audits FOR EACH STATEMENT EXECUTE FUNCTION audits_no_truncate();

CREATE FUNCTION blobs_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.sha256 IS DISTINCT FROM OLD.sha256
    OR NEW.sealed IS DISTINCT FROM OLD.sealed
  THEN RAISE EXCEPTION 'blobs row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blobs_identity BEFORE UPDATE ON blobs FOR EACH ROW EXECUTE FUNCTION blobs_identity();

CREATE FUNCTION blobs_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'blobs row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blobs_no_delete BEFORE DELETE ON blobs FOR EACH ROW EXECUTE FUNCTION blobs_no_delete();

CREATE FUNCTION blobs_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'blobs row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blobs_no_truncate BEFORE TRUNCATE ON blobs FOR EACH STATEMENT EXECUTE FUNCTION blobs_no_truncate();

CREATE FUNCTION blocks_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'blocked'
  THEN RAISE EXCEPTION 'sales block must start as blocked'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_initial BEFORE INSERT ON blocks FOR EACH ROW EXECUTE FUNCTION blocks_initial();

CREATE FUNCTION blocks_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('blocked', 'lifted'))
  THEN RAISE EXCEPTION 'invalid sales block lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_lifecycle BEFORE UPDATE ON blocks FOR EACH ROW EXECUTE FUNCTION blocks_lifecycle();

CREATE FUNCTION blocks_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('lifted'))
  THEN RAISE EXCEPTION 'terminal sales block is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_terminal BEFORE UPDATE ON blocks FOR EACH ROW EXECUTE FUNCTION blocks_terminal();

CREATE FUNCTION blocks_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('lifted') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'sales block changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_at_rest BEFORE UPDATE ON blocks FOR EACH ROW EXECUTE FUNCTION blocks_at_rest();

CREATE FUNCTION blocks_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.holder IS DISTINCT FROM OLD.holder
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'sales block identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_identity BEFORE UPDATE ON blocks FOR EACH ROW EXECUTE FUNCTION blocks_identity();

CREATE FUNCTION blocks_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'sales block cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_no_delete BEFORE DELETE ON blocks FOR EACH ROW EXECUTE FUNCTION blocks_no_delete();

CREATE FUNCTION blocks_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'sales block cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER blocks_no_truncate BEFORE TRUNCATE ON blocks FOR EACH STATEMENT EXECUTE FUNCTION blocks_no_truncate();

CREATE FUNCTION bond_reservations_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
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

CREATE TRIGGER bond_reservations_identity BEFORE UPDATE ON bond_reservations FOR EACH ROW EXECUTE FUNCTION bond_reservations_identity();

CREATE FUNCTION bond_reservations_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'bond_reservations row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bond_reservations_no_delete BEFORE DELETE ON bond_reservations FOR EACH ROW EXECUTE FUNCTION bond_reservations_no_delete();

CREATE FUNCTION bond_reservations_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'bond_reservations row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bond_reservations_no_truncate BEFORE TRUNCATE ON bond_reservations FOR EACH STATEMENT EXECUTE FUNCTION bond_reservations_no_truncate();

CREATE FUNCTION bonds_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'locked'
  THEN RAISE EXCEPTION 'dispute bond must start as locked'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_initial BEFORE INSERT ON bonds FOR EACH ROW EXECUTE FUNCTION bonds_initial();

CREATE FUNCTION bonds_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('locked', 'returned'), ('locked', 'forfeited'))
  THEN RAISE EXCEPTION 'invalid dispute bond lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_lifecycle BEFORE UPDATE ON bonds FOR EACH ROW EXECUTE FUNCTION bonds_lifecycle();

CREATE FUNCTION bonds_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('returned', 'forfeited'))
  THEN RAISE EXCEPTION 'terminal dispute bond is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_terminal BEFORE UPDATE ON bonds FOR EACH ROW EXECUTE FUNCTION bonds_terminal();

CREATE FUNCTION bonds_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('returned', 'forfeited') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'dispute bond changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_at_rest BEFORE UPDATE ON bonds FOR EACH ROW EXECUTE FUNCTION bonds_at_rest();

CREATE FUNCTION bonds_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'dispute bond identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_identity BEFORE UPDATE ON bonds FOR EACH ROW EXECUTE FUNCTION bonds_identity();

CREATE FUNCTION bonds_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'dispute bond cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_no_delete BEFORE DELETE ON bonds FOR EACH ROW EXECUTE FUNCTION bonds_no_delete();

CREATE FUNCTION bonds_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'dispute bond cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER bonds_no_truncate BEFORE TRUNCATE ON bonds FOR EACH STATEMENT EXECUTE FUNCTION bonds_no_truncate();

CREATE FUNCTION cases_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.case_id IS DISTINCT FROM OLD.case_id
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.supersedes_case_id IS DISTINCT FROM OLD.supersedes_case_id
    OR NEW.recorded_at IS DISTINCT FROM OLD.recorded_at
  THEN RAISE EXCEPTION 'cases row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER cases_identity BEFORE UPDATE ON cases FOR EACH ROW EXECUTE FUNCTION cases_identity();

CREATE FUNCTION cases_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'cases row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER cases_no_delete BEFORE DELETE ON cases FOR EACH ROW EXECUTE FUNCTION cases_no_delete();

CREATE FUNCTION cases_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'cases row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER cases_no_truncate BEFORE TRUNCATE ON cases FOR EACH STATEMENT EXECUTE FUNCTION cases_no_truncate();

CREATE FUNCTION challenges_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'submitted'
    OR NEW.retry_deadline IS NOT NULL
    OR NEW.liability_key IS NOT NULL
    OR NEW.outcome_envelope_sha256 IS NOT NULL
    OR NEW.retry_count <> 0
  THEN RAISE EXCEPTION 'finding challenge must start as submitted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_initial BEFORE INSERT ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_initial();

CREATE FUNCTION challenges_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('submitted', 'evaluating'), ('submitted', 'indeterminate_closed'), ('evaluating', 'upheld'), ('evaluating', 'rejected'), ('evaluating', 'indeterminate_retryable'), ('evaluating', 'indeterminate_closed'), ('indeterminate_retryable', 'evaluating'), ('indeterminate_retryable', 'indeterminate_closed'))
  THEN RAISE EXCEPTION 'invalid finding challenge lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_lifecycle BEFORE UPDATE ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_lifecycle();

CREATE FUNCTION challenges_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('upheld', 'rejected', 'indeterminate_closed'))
  THEN RAISE EXCEPTION 'terminal finding challenge is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_terminal BEFORE UPDATE ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_terminal();

CREATE FUNCTION challenges_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('upheld', 'rejected', 'indeterminate_closed') AND (NEW.retry_deadline IS DISTINCT FROM OLD.retry_deadline
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.retry_count IS DISTINCT FROM OLD.retry_count
    OR NEW.outcome_envelope_sha256 IS DISTINCT FROM OLD.outcome_envelope_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'finding challenge changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_at_rest BEFORE UPDATE ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_at_rest();

CREATE FUNCTION challenges_write_once() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.retry_deadline IS NOT NULL AND NEW.retry_deadline IS DISTINCT FROM OLD.retry_deadline
    OR OLD.liability_key IS NOT NULL AND NEW.liability_key IS DISTINCT FROM OLD.liability_key)
  THEN RAISE EXCEPTION 'finding challenge column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_write_once BEFORE UPDATE ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_write_once();

CREATE FUNCTION challenges_counter() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (NEW.retry_count - OLD.retry_count NOT IN (0, 1))
  THEN RAISE EXCEPTION 'finding challenge counter advances by at most one'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_counter BEFORE UPDATE ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_counter();

CREATE FUNCTION challenges_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.challenge_id IS DISTINCT FROM OLD.challenge_id
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.envelope_sha256 IS DISTINCT FROM OLD.envelope_sha256
    OR NEW.authorization_branch IS DISTINCT FROM OLD.authorization_branch
    OR NEW.evidence_class IS DISTINCT FROM OLD.evidence_class
    OR NEW.challenger IS DISTINCT FROM OLD.challenger
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'finding challenge identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_identity BEFORE UPDATE ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_identity();

CREATE FUNCTION challenges_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'finding challenge cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_no_delete BEFORE DELETE ON challenges FOR EACH ROW EXECUTE FUNCTION challenges_no_delete();

CREATE FUNCTION challenges_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'finding challenge cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER challenges_no_truncate BEFORE TRUNCATE ON challenges FOR EACH STATEMENT EXECUTE FUNCTION challenges_no_truncate();

CREATE FUNCTION checkpoints_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.log_signer IS DISTINCT FROM OLD.log_signer
    OR NEW.end_seq IS DISTINCT FROM OLD.end_seq
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.frontier IS DISTINCT FROM OLD.frontier
  THEN RAISE EXCEPTION 'checkpoints row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER checkpoints_identity BEFORE UPDATE ON checkpoints FOR EACH ROW EXECUTE FUNCTION checkpoints_identity();

CREATE FUNCTION checkpoints_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'checkpoints row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER checkpoints_no_delete BEFORE DELETE ON checkpoints FOR EACH ROW EXECUTE FUNCTION checkpoints_no_delete();

CREATE FUNCTION checkpoints_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'checkpoints row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER checkpoints_no_truncate BEFORE TRUNCATE ON checkpoints FOR EACH STATEMENT EXECUTE FUNCTION checkpoints_no_truncate();

CREATE FUNCTION claim_snapshots_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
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

CREATE TRIGGER claim_snapshots_identity BEFORE UPDATE ON claim_snapshots FOR EACH ROW EXECUTE FUNCTION claim_snapshots_identity();

CREATE FUNCTION claim_snapshots_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'claim_snapshots row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER claim_snapshots_no_delete BEFORE DELETE ON claim_snapshots FOR EACH ROW EXECUTE FUNCTION claim_snapshots_no_delete();

CREATE FUNCTION claim_snapshots_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'claim_snapshots row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER claim_snapshots_no_truncate BEFORE TRUNCATE ON claim_snapshots FOR EACH STATEMENT EXECUTE FUNCTION claim_snapshots_no_truncate();

CREATE FUNCTION documents_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.body IS DISTINCT FROM OLD.body
  THEN RAISE EXCEPTION 'documents row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER documents_identity BEFORE UPDATE ON documents FOR EACH ROW EXECUTE FUNCTION documents_identity();

CREATE FUNCTION documents_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'documents row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER documents_no_delete BEFORE DELETE ON documents FOR EACH ROW EXECUTE FUNCTION documents_no_delete();

CREATE FUNCTION documents_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'documents row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER documents_no_truncate BEFORE TRUNCATE ON documents FOR EACH STATEMENT EXECUTE FUNCTION documents_no_truncate();

CREATE FUNCTION effects_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'pending'
    OR NEW.tx_hash IS NOT NULL
    OR NEW.reconciliation_sha256 IS NOT NULL
    OR NEW.last_error IS NOT NULL
    OR NEW.attempt_count <> 0
  THEN RAISE EXCEPTION 'effect intent must start as pending'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_initial BEFORE INSERT ON effects FOR EACH ROW EXECUTE FUNCTION effects_initial();

CREATE FUNCTION effects_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('pending', 'dispatched'), ('pending', 'failed'), ('pending', 'quarantined'), ('dispatched', 'confirmed'), ('dispatched', 'failed'), ('dispatched', 'quarantined'), ('failed', 'dispatched'), ('failed', 'quarantined'))
  THEN RAISE EXCEPTION 'invalid effect intent lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_lifecycle BEFORE UPDATE ON effects FOR EACH ROW EXECUTE FUNCTION effects_lifecycle();

CREATE FUNCTION effects_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('confirmed', 'quarantined'))
  THEN RAISE EXCEPTION 'terminal effect intent is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_terminal BEFORE UPDATE ON effects FOR EACH ROW EXECUTE FUNCTION effects_terminal();

CREATE FUNCTION effects_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('confirmed', 'quarantined') AND (NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR NEW.reconciliation_sha256 IS DISTINCT FROM OLD.reconciliation_sha256
    OR NEW.attempt_count IS DISTINCT FROM OLD.attempt_count
    OR NEW.last_error IS DISTINCT FROM OLD.last_error
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'effect intent changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_at_rest BEFORE UPDATE ON effects FOR EACH ROW EXECUTE FUNCTION effects_at_rest();

CREATE FUNCTION effects_write_once() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.tx_hash IS NOT NULL AND NEW.tx_hash IS DISTINCT FROM OLD.tx_hash
    OR OLD.reconciliation_sha256 IS NOT NULL AND NEW.reconciliation_sha256 IS DISTINCT FROM OLD.reconciliation_sha256)
  THEN RAISE EXCEPTION 'effect intent column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_write_once BEFORE UPDATE ON effects FOR EACH ROW EXECUTE FUNCTION effects_write_once();

CREATE FUNCTION effects_counter() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (NEW.attempt_count - OLD.attempt_count NOT IN (0, 1))
  THEN RAISE EXCEPTION 'effect intent counter advances by at most one'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_counter BEFORE UPDATE ON effects FOR EACH ROW EXECUTE FUNCTION effects_counter();

CREATE FUNCTION effects_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.intent_key IS DISTINCT FROM OLD.intent_key
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.purpose IS DISTINCT FROM OLD.purpose
    OR NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.settlement_required IS DISTINCT FROM OLD.settlement_required
    OR NEW.intent_digest IS DISTINCT FROM OLD.intent_digest
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'effect intent identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_identity BEFORE UPDATE ON effects FOR EACH ROW EXECUTE FUNCTION effects_identity();

CREATE FUNCTION effects_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'effect intent cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_no_delete BEFORE DELETE ON effects FOR EACH ROW EXECUTE FUNCTION effects_no_delete();

CREATE FUNCTION effects_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'effect intent cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER effects_no_truncate BEFORE TRUNCATE ON effects FOR EACH STATEMENT EXECUTE FUNCTION effects_no_truncate();

CREATE FUNCTION escrow_services_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.service IS DISTINCT FROM OLD.service
  THEN RAISE EXCEPTION 'escrow_services row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrow_services_identity BEFORE UPDATE ON escrow_services FOR EACH ROW EXECUTE FUNCTION escrow_services_identity();

CREATE FUNCTION escrow_services_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'escrow_services row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrow_services_no_delete BEFORE DELETE ON escrow_services FOR EACH ROW EXECUTE FUNCTION escrow_services_no_delete();

CREATE FUNCTION escrow_services_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'escrow_services row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrow_services_no_truncate BEFORE TRUNCATE ON escrow_services FOR EACH STATEMENT EXECUTE FUNCTION escrow_services_no_truncate();

CREATE FUNCTION escrows_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'opened'
    OR NEW.witness_sha256 IS NOT NULL
  THEN RAISE EXCEPTION 'purchase escrow must start as opened'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_initial BEFORE INSERT ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_initial();

CREATE FUNCTION escrows_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('opened', 'funded'), ('opened', 'full_refunded'), ('funded', 'matched_pending_escrow_settlement'), ('funded', 'full_refunded'), ('matched_pending_escrow_settlement', 'full_released'), ('matched_pending_escrow_settlement', 'full_refunded'))
  THEN RAISE EXCEPTION 'invalid purchase escrow lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_lifecycle BEFORE UPDATE ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_lifecycle();

CREATE FUNCTION escrows_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('full_released', 'full_refunded'))
  THEN RAISE EXCEPTION 'terminal purchase escrow is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_terminal BEFORE UPDATE ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_terminal();

CREATE FUNCTION escrows_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('full_released', 'full_refunded') AND (NEW.witness_sha256 IS DISTINCT FROM OLD.witness_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'purchase escrow changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_at_rest BEFORE UPDATE ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_at_rest();

CREATE FUNCTION escrows_write_once() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.witness_sha256 IS NOT NULL AND NEW.witness_sha256 IS DISTINCT FROM OLD.witness_sha256)
  THEN RAISE EXCEPTION 'purchase escrow column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_write_once BEFORE UPDATE ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_write_once();

CREATE FUNCTION escrows_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.service IS DISTINCT FROM OLD.service
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.deadline IS DISTINCT FROM OLD.deadline
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'purchase escrow identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_identity BEFORE UPDATE ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_identity();

CREATE FUNCTION escrows_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'purchase escrow cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_no_delete BEFORE DELETE ON escrows FOR EACH ROW EXECUTE FUNCTION escrows_no_delete();

CREATE FUNCTION escrows_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'purchase escrow cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER escrows_no_truncate BEFORE TRUNCATE ON escrows FOR EACH STATEMENT EXECUTE FUNCTION escrows_no_truncate();

CREATE FUNCTION findings_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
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

CREATE TRIGGER findings_identity BEFORE UPDATE ON findings FOR EACH ROW EXECUTE FUNCTION findings_identity();

CREATE FUNCTION findings_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'findings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER findings_no_delete BEFORE DELETE ON findings FOR EACH ROW EXECUTE FUNCTION findings_no_delete();

CREATE FUNCTION findings_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'findings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER findings_no_truncate BEFORE TRUNCATE ON findings FOR EACH STATEMENT EXECUTE FUNCTION findings_no_truncate();

CREATE FUNCTION holds_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'held'
  THEN RAISE EXCEPTION 'payment hold must start as held'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_initial BEFORE INSERT ON holds FOR EACH ROW EXECUTE FUNCTION holds_initial();

CREATE FUNCTION holds_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('held', 'captured'), ('held', 'released'))
  THEN RAISE EXCEPTION 'invalid payment hold lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_lifecycle BEFORE UPDATE ON holds FOR EACH ROW EXECUTE FUNCTION holds_lifecycle();

CREATE FUNCTION holds_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('captured', 'released'))
  THEN RAISE EXCEPTION 'terminal payment hold is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_terminal BEFORE UPDATE ON holds FOR EACH ROW EXECUTE FUNCTION holds_terminal();

CREATE FUNCTION holds_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('captured', 'released') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'payment hold changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_at_rest BEFORE UPDATE ON holds FOR EACH ROW EXECUTE FUNCTION holds_at_rest();

CREATE FUNCTION holds_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'payment hold identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_identity BEFORE UPDATE ON holds FOR EACH ROW EXECUTE FUNCTION holds_identity();

CREATE FUNCTION holds_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'payment hold cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_no_delete BEFORE DELETE ON holds FOR EACH ROW EXECUTE FUNCTION holds_no_delete();

CREATE FUNCTION holds_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'payment hold cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER holds_no_truncate BEFORE TRUNCATE ON holds FOR EACH STATEMENT EXECUTE FUNCTION holds_no_truncate();

CREATE FUNCTION jobs_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'queued'
    OR NEW.attempt_count <> 0
  THEN RAISE EXCEPTION 'replay job must start as queued'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_initial BEFORE INSERT ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_initial();

CREATE FUNCTION jobs_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('queued', 'leased'), ('leased', 'ran'), ('leased', 'queued'), ('leased', 'exhausted'), ('ran', 'done'), ('ran', 'failed'))
  THEN RAISE EXCEPTION 'invalid replay job lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_lifecycle BEFORE UPDATE ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_lifecycle();

CREATE FUNCTION jobs_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('done', 'failed', 'exhausted'))
  THEN RAISE EXCEPTION 'terminal replay job is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_terminal BEFORE UPDATE ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_terminal();

CREATE FUNCTION jobs_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('done', 'failed', 'exhausted') AND (NEW.attempt_count IS DISTINCT FROM OLD.attempt_count
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'replay job changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_at_rest BEFORE UPDATE ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_at_rest();

CREATE FUNCTION jobs_counter() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (NEW.attempt_count - OLD.attempt_count NOT IN (0, 1))
  THEN RAISE EXCEPTION 'replay job counter advances by at most one'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_counter BEFORE UPDATE ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_counter();

CREATE FUNCTION jobs_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.job_id IS DISTINCT FROM OLD.job_id
    OR NEW.owner IS DISTINCT FROM OLD.owner
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.round IS DISTINCT FROM OLD.round
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'replay job identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_identity BEFORE UPDATE ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_identity();

CREATE FUNCTION jobs_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'replay job cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_no_delete BEFORE DELETE ON jobs FOR EACH ROW EXECUTE FUNCTION jobs_no_delete();

CREATE FUNCTION jobs_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'replay job cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER jobs_no_truncate BEFORE TRUNCATE ON jobs FOR EACH STATEMENT EXECUTE FUNCTION jobs_no_truncate();

CREATE FUNCTION keys_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'active'
    OR NEW.revoked_from IS NOT NULL
  THEN RAISE EXCEPTION 'signing key must start as active'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_initial BEFORE INSERT ON keys FOR EACH ROW EXECUTE FUNCTION keys_initial();

CREATE FUNCTION keys_exclusive() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF EXISTS (SELECT 1 FROM keys WHERE role = NEW.role AND state IN ('active'))
  THEN RAISE EXCEPTION 'signing key already stands for this role'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_exclusive BEFORE INSERT ON keys FOR EACH ROW EXECUTE FUNCTION keys_exclusive();

CREATE FUNCTION keys_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('active', 'retired'), ('active', 'revoked'), ('retired', 'revoked'))
  THEN RAISE EXCEPTION 'invalid signing key lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_lifecycle BEFORE UPDATE ON keys FOR EACH ROW EXECUTE FUNCTION keys_lifecycle();

CREATE FUNCTION keys_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('revoked'))
  THEN RAISE EXCEPTION 'terminal signing key is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_terminal BEFORE UPDATE ON keys FOR EACH ROW EXECUTE FUNCTION keys_terminal();

CREATE FUNCTION keys_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('revoked') AND (NEW.revoked_from IS DISTINCT FROM OLD.revoked_from
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'signing key changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_at_rest BEFORE UPDATE ON keys FOR EACH ROW EXECUTE FUNCTION keys_at_rest();

CREATE FUNCTION keys_write_once() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.revoked_from IS NOT NULL AND NEW.revoked_from IS DISTINCT FROM OLD.revoked_from)
  THEN RAISE EXCEPTION 'signing key column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_write_once BEFORE UPDATE ON keys FOR EACH ROW EXECUTE FUNCTION keys_write_once();

CREATE FUNCTION keys_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.public_key IS DISTINCT FROM OLD.public_key
    OR NEW.role IS DISTINCT FROM OLD.role
    OR NEW.epoch IS DISTINCT FROM OLD.epoch
    OR NEW.salt IS DISTINCT FROM OLD.salt
    OR NEW.valid_from IS DISTINCT FROM OLD.valid_from
    OR NEW.valid_until IS DISTINCT FROM OLD.valid_until
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'signing key identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_identity BEFORE UPDATE ON keys FOR EACH ROW EXECUTE FUNCTION keys_identity();

CREATE FUNCTION keys_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'signing key cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_no_delete BEFORE DELETE ON keys FOR EACH ROW EXECUTE FUNCTION keys_no_delete();

CREATE FUNCTION keys_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'signing key cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER keys_no_truncate BEFORE TRUNCATE ON keys FOR EACH STATEMENT EXECUTE FUNCTION keys_no_truncate();

CREATE FUNCTION liabilities_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'open'
    OR NEW.upheld_challenge_id IS NOT NULL
    OR NEW.purchase_cutoff_slot IS NOT NULL
    OR NEW.claim_deadline IS NOT NULL
    OR NEW.appeal_window_opened_at IS NOT NULL
    OR NEW.appeal_deadline IS NOT NULL
    OR NEW.appeal_terms_envelope_sha256 IS NOT NULL
  THEN RAISE EXCEPTION 'finding liability must start as open'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_initial BEFORE INSERT ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_initial();

CREATE FUNCTION liabilities_exclusive() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF EXISTS (SELECT 1 FROM liabilities WHERE defect_key = NEW.defect_key AND state IN ('open', 'upheld_pending_claims', 'pending_appeal', 'finalizing', 'settled'))
  THEN RAISE EXCEPTION 'finding liability already stands for this defect_key'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_exclusive BEFORE INSERT ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_exclusive();

CREATE FUNCTION liabilities_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('open', 'upheld_pending_claims'), ('upheld_pending_claims', 'pending_appeal'), ('pending_appeal', 'finalizing'), ('pending_appeal', 'reversed_before_impairment'), ('finalizing', 'settled'))
  THEN RAISE EXCEPTION 'invalid finding liability lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_lifecycle BEFORE UPDATE ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_lifecycle();

CREATE FUNCTION liabilities_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('settled', 'reversed_before_impairment'))
  THEN RAISE EXCEPTION 'terminal finding liability is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_terminal BEFORE UPDATE ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_terminal();

CREATE FUNCTION liabilities_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('settled', 'reversed_before_impairment') AND (NEW.upheld_challenge_id IS DISTINCT FROM OLD.upheld_challenge_id
    OR NEW.purchase_cutoff_slot IS DISTINCT FROM OLD.purchase_cutoff_slot
    OR NEW.claim_deadline IS DISTINCT FROM OLD.claim_deadline
    OR NEW.appeal_window_opened_at IS DISTINCT FROM OLD.appeal_window_opened_at
    OR NEW.appeal_deadline IS DISTINCT FROM OLD.appeal_deadline
    OR NEW.appeal_terms_envelope_sha256 IS DISTINCT FROM OLD.appeal_terms_envelope_sha256
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'finding liability changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_at_rest BEFORE UPDATE ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_at_rest();

CREATE FUNCTION liabilities_write_once() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.upheld_challenge_id IS NOT NULL AND NEW.upheld_challenge_id IS DISTINCT FROM OLD.upheld_challenge_id
    OR OLD.purchase_cutoff_slot IS NOT NULL AND NEW.purchase_cutoff_slot IS DISTINCT FROM OLD.purchase_cutoff_slot
    OR OLD.claim_deadline IS NOT NULL AND NEW.claim_deadline IS DISTINCT FROM OLD.claim_deadline
    OR OLD.appeal_window_opened_at IS NOT NULL AND NEW.appeal_window_opened_at IS DISTINCT FROM OLD.appeal_window_opened_at
    OR OLD.appeal_deadline IS NOT NULL AND NEW.appeal_deadline IS DISTINCT FROM OLD.appeal_deadline
    OR OLD.appeal_terms_envelope_sha256 IS NOT NULL AND NEW.appeal_terms_envelope_sha256 IS DISTINCT FROM OLD.appeal_terms_envelope_sha256)
  THEN RAISE EXCEPTION 'finding liability column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_write_once BEFORE UPDATE ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_write_once();

CREATE FUNCTION liabilities_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.defect_key IS DISTINCT FROM OLD.defect_key
    OR NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.generation IS DISTINCT FROM OLD.generation
    OR NEW.encumbered_units IS DISTINCT FROM OLD.encumbered_units
    OR NEW.penalty_units IS DISTINCT FROM OLD.penalty_units
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'finding liability identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_identity BEFORE UPDATE ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_identity();

CREATE FUNCTION liabilities_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'finding liability cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_no_delete BEFORE DELETE ON liabilities FOR EACH ROW EXECUTE FUNCTION liabilities_no_delete();

CREATE FUNCTION liabilities_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'finding liability cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER liabilities_no_truncate BEFORE TRUNCATE ON liabilities FOR EACH STATEMENT EXECUTE FUNCTION liabilities_no_truncate();

CREATE FUNCTION pools_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.pool_id IS DISTINCT FROM OLD.pool_id
    OR NEW.funder IS DISTINCT FROM OLD.funder
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.expires_at IS DISTINCT FROM OLD.expires_at
  THEN RAISE EXCEPTION 'pools row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER pools_identity BEFORE UPDATE ON pools FOR EACH ROW EXECUTE FUNCTION pools_identity();

CREATE FUNCTION pools_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'pools row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER pools_no_delete BEFORE DELETE ON pools FOR EACH ROW EXECUTE FUNCTION pools_no_delete();

CREATE FUNCTION pools_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'pools row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER pools_no_truncate BEFORE TRUNCATE ON pools FOR EACH STATEMENT EXECUTE FUNCTION pools_no_truncate();

CREATE FUNCTION principals_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'active'
  THEN RAISE EXCEPTION 'market principal must start as active'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_initial BEFORE INSERT ON principals FOR EACH ROW EXECUTE FUNCTION principals_initial();

CREATE FUNCTION principals_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('active', 'revoked'))
  THEN RAISE EXCEPTION 'invalid market principal lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_lifecycle BEFORE UPDATE ON principals FOR EACH ROW EXECUTE FUNCTION principals_lifecycle();

CREATE FUNCTION principals_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('revoked'))
  THEN RAISE EXCEPTION 'terminal market principal is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_terminal BEFORE UPDATE ON principals FOR EACH ROW EXECUTE FUNCTION principals_terminal();

CREATE FUNCTION principals_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('revoked') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'market principal changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_at_rest BEFORE UPDATE ON principals FOR EACH ROW EXECUTE FUNCTION principals_at_rest();

CREATE FUNCTION principals_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.principal_id IS DISTINCT FROM OLD.principal_id
    OR NEW.role IS DISTINCT FROM OLD.role
    OR NEW.public_key IS DISTINCT FROM OLD.public_key
    OR NEW.salt IS DISTINCT FROM OLD.salt
    OR NEW.token_sha256 IS DISTINCT FROM OLD.token_sha256
    OR NEW.payout_destination IS DISTINCT FROM OLD.payout_destination
    OR NEW.escrow_service IS DISTINCT FROM OLD.escrow_service
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'market principal identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_identity BEFORE UPDATE ON principals FOR EACH ROW EXECUTE FUNCTION principals_identity();

CREATE FUNCTION principals_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'market principal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_no_delete BEFORE DELETE ON principals FOR EACH ROW EXECUTE FUNCTION principals_no_delete();

CREATE FUNCTION principals_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'market principal cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER principals_no_truncate BEFORE TRUNCATE ON principals FOR EACH STATEMENT EXECUTE FUNCTION principals_no_truncate();

CREATE FUNCTION quarantines_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'quarantined'
  THEN RAISE EXCEPTION 'liability quarantine must start as quarantined'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_initial BEFORE INSERT ON quarantines FOR EACH ROW EXECUTE FUNCTION quarantines_initial();

CREATE FUNCTION quarantines_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('quarantined', 'reconciled'))
  THEN RAISE EXCEPTION 'invalid liability quarantine lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_lifecycle BEFORE UPDATE ON quarantines FOR EACH ROW EXECUTE FUNCTION quarantines_lifecycle();

CREATE FUNCTION quarantines_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('reconciled'))
  THEN RAISE EXCEPTION 'terminal liability quarantine is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_terminal BEFORE UPDATE ON quarantines FOR EACH ROW EXECUTE FUNCTION quarantines_terminal();

CREATE FUNCTION quarantines_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('reconciled') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'liability quarantine changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_at_rest BEFORE UPDATE ON quarantines FOR EACH ROW EXECUTE FUNCTION quarantines_at_rest();

CREATE FUNCTION quarantines_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.liability_key IS DISTINCT FROM OLD.liability_key
    OR NEW.reason IS DISTINCT FROM OLD.reason
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'liability quarantine identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_identity BEFORE UPDATE ON quarantines FOR EACH ROW EXECUTE FUNCTION quarantines_identity();

CREATE FUNCTION quarantines_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'liability quarantine cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_no_delete BEFORE DELETE ON quarantines FOR EACH ROW EXECUTE FUNCTION quarantines_no_delete();

CREATE FUNCTION quarantines_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'liability quarantine cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER quarantines_no_truncate BEFORE TRUNCATE ON quarantines FOR EACH STATEMENT EXECUTE FUNCTION quarantines_no_truncate();

CREATE FUNCTION rail_postings_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.idempotency_key IS DISTINCT FROM OLD.idempotency_key
    OR NEW.instruction_sha256 IS DISTINCT FROM OLD.instruction_sha256
    OR NEW.posted_at IS DISTINCT FROM OLD.posted_at
  THEN RAISE EXCEPTION 'rail_postings row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER rail_postings_identity BEFORE UPDATE ON rail_postings FOR EACH ROW EXECUTE FUNCTION rail_postings_identity();

CREATE FUNCTION rail_postings_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'rail_postings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER rail_postings_no_delete BEFORE DELETE ON rail_postings FOR EACH ROW EXECUTE FUNCTION rail_postings_no_delete();

CREATE FUNCTION rail_postings_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'rail_postings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER rail_postings_no_truncate BEFORE TRUNCATE ON rail_postings FOR EACH STATEMENT EXECUTE FUNCTION rail_postings_no_truncate();

CREATE FUNCTION receipts_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.log_signer IS DISTINCT FROM OLD.log_signer
    OR NEW.seq IS DISTINCT FROM OLD.seq
    OR NEW.receipt_id IS DISTINCT FROM OLD.receipt_id
    OR NEW.body IS DISTINCT FROM OLD.body
  THEN RAISE EXCEPTION 'receipts row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER receipts_identity BEFORE UPDATE ON receipts FOR EACH ROW EXECUTE FUNCTION receipts_identity();

CREATE FUNCTION receipts_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'receipts row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER receipts_no_delete BEFORE DELETE ON receipts FOR EACH ROW EXECUTE FUNCTION receipts_no_delete();

CREATE FUNCTION receipts_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'receipts row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER receipts_no_truncate BEFORE TRUNCATE ON receipts FOR EACH STATEMENT EXECUTE FUNCTION receipts_no_truncate();

CREATE FUNCTION recoveries_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.reservation_id IS DISTINCT FROM OLD.reservation_id
    OR NEW.request_id IS DISTINCT FROM OLD.request_id
    OR NEW.recovered_at IS DISTINCT FROM OLD.recovered_at
  THEN RAISE EXCEPTION 'recoveries row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER recoveries_identity BEFORE UPDATE ON recoveries FOR EACH ROW EXECUTE FUNCTION recoveries_identity();

CREATE FUNCTION recoveries_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'recoveries row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER recoveries_no_delete BEFORE DELETE ON recoveries FOR EACH ROW EXECUTE FUNCTION recoveries_no_delete();

CREATE FUNCTION recoveries_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'recoveries row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER recoveries_no_truncate BEFORE TRUNCATE ON recoveries FOR EACH STATEMENT EXECUTE FUNCTION recoveries_no_truncate();

CREATE FUNCTION remittances_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'ordered'
  THEN RAISE EXCEPTION 'remittance order must start as ordered'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_initial BEFORE INSERT ON remittances FOR EACH ROW EXECUTE FUNCTION remittances_initial();

CREATE FUNCTION remittances_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('ordered', 'paid'), ('ordered', 'declined'))
  THEN RAISE EXCEPTION 'invalid remittance order lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_lifecycle BEFORE UPDATE ON remittances FOR EACH ROW EXECUTE FUNCTION remittances_lifecycle();

CREATE FUNCTION remittances_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('paid', 'declined'))
  THEN RAISE EXCEPTION 'terminal remittance order is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_terminal BEFORE UPDATE ON remittances FOR EACH ROW EXECUTE FUNCTION remittances_terminal();

CREATE FUNCTION remittances_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('paid', 'declined') AND (NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'remittance order changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_at_rest BEFORE UPDATE ON remittances FOR EACH ROW EXECUTE FUNCTION remittances_at_rest();

CREATE FUNCTION remittances_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.remittance_id IS DISTINCT FROM OLD.remittance_id
    OR NEW.buyer IS DISTINCT FROM OLD.buyer
    OR NEW.inbound IS DISTINCT FROM OLD.inbound
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.reference IS DISTINCT FROM OLD.reference
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'remittance order identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_identity BEFORE UPDATE ON remittances FOR EACH ROW EXECUTE FUNCTION remittances_identity();

CREATE FUNCTION remittances_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'remittance order cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_no_delete BEFORE DELETE ON remittances FOR EACH ROW EXECUTE FUNCTION remittances_no_delete();

CREATE FUNCTION remittances_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'remittance order cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER remittances_no_truncate BEFORE TRUNCATE ON remittances FOR EACH STATEMENT EXECUTE FUNCTION remittances_no_truncate();

CREATE FUNCTION reservations_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'open'
    OR NEW.slot IS NOT NULL
    OR NEW.purchase_key IS NOT NULL
    OR NEW.closed_at IS NOT NULL
  THEN RAISE EXCEPTION 'purchase reservation must start as open'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_initial BEFORE INSERT ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_initial();

CREATE FUNCTION reservations_exclusive() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF EXISTS (SELECT 1 FROM reservations WHERE buyer = NEW.buyer AND finding_id = NEW.finding_id AND state IN ('open', 'slot_reserved', 'consumed'))
  THEN RAISE EXCEPTION 'purchase reservation already stands for this buyer and finding_id'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_exclusive BEFORE INSERT ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_exclusive();

CREATE FUNCTION reservations_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('open', 'slot_reserved'), ('open', 'released'), ('open', 'expired'), ('slot_reserved', 'consumed'), ('slot_reserved', 'released'), ('slot_reserved', 'expired'), ('consumed', 'refunded'))
  THEN RAISE EXCEPTION 'invalid purchase reservation lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_lifecycle BEFORE UPDATE ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_lifecycle();

CREATE FUNCTION reservations_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('released', 'expired', 'refunded'))
  THEN RAISE EXCEPTION 'terminal purchase reservation is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_terminal BEFORE UPDATE ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_terminal();

CREATE FUNCTION reservations_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('released', 'expired', 'refunded') AND (NEW.slot IS DISTINCT FROM OLD.slot
    OR NEW.purchase_key IS DISTINCT FROM OLD.purchase_key
    OR NEW.closed_at IS DISTINCT FROM OLD.closed_at
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'purchase reservation changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_at_rest BEFORE UPDATE ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_at_rest();

CREATE FUNCTION reservations_write_once() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.slot IS NOT NULL AND NEW.slot IS DISTINCT FROM OLD.slot
    OR OLD.purchase_key IS NOT NULL AND NEW.purchase_key IS DISTINCT FROM OLD.purchase_key
    OR OLD.closed_at IS NOT NULL AND NEW.closed_at IS DISTINCT FROM OLD.closed_at)
  THEN RAISE EXCEPTION 'purchase reservation column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_write_once BEFORE UPDATE ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_write_once();

CREATE FUNCTION reservations_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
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
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_identity BEFORE UPDATE ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_identity();

CREATE FUNCTION reservations_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'purchase reservation cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_no_delete BEFORE DELETE ON reservations FOR EACH ROW EXECUTE FUNCTION reservations_no_delete();

CREATE FUNCTION reservations_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'purchase reservation cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER reservations_no_truncate BEFORE TRUNCATE ON reservations FOR EACH STATEMENT EXECUTE FUNCTION reservations_no_truncate();

CREATE FUNCTION retractions_initial() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> 'waiting_finality'
    OR NEW.map_epoch IS NOT NULL
  THEN RAISE EXCEPTION 'finding retraction must start as waiting_finality'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_initial BEFORE INSERT ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_initial();

CREATE FUNCTION retractions_lifecycle() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.state, NEW.state) NOT IN (VALUES ('waiting_finality', 'dispatch_eligible'), ('dispatch_eligible', 'published'))
  THEN RAISE EXCEPTION 'invalid finding retraction lifecycle'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_lifecycle BEFORE UPDATE ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_lifecycle();

CREATE FUNCTION retractions_terminal() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND (OLD.state IN ('published'))
  THEN RAISE EXCEPTION 'terminal finding retraction is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_terminal BEFORE UPDATE ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_terminal();

CREATE FUNCTION retractions_at_rest() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state = OLD.state AND OLD.state NOT IN ('published') AND (NEW.map_epoch IS DISTINCT FROM OLD.map_epoch
    OR NEW.updated_at IS DISTINCT FROM OLD.updated_at)
  THEN RAISE EXCEPTION 'finding retraction changes only by a transition'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_at_rest BEFORE UPDATE ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_at_rest();

CREATE FUNCTION retractions_write_once() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.state <> OLD.state AND (OLD.map_epoch IS NOT NULL AND NEW.map_epoch IS DISTINCT FROM OLD.map_epoch)
  THEN RAISE EXCEPTION 'finding retraction column is write-once'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_write_once BEFORE UPDATE ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_write_once();

CREATE FUNCTION retractions_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.finding_id IS DISTINCT FROM OLD.finding_id
    OR NEW.source IS DISTINCT FROM OLD.source
    OR NEW.intent_id IS DISTINCT FROM OLD.intent_id
    OR NEW.intent_sha256 IS DISTINCT FROM OLD.intent_sha256
    OR NEW.created_at IS DISTINCT FROM OLD.created_at
  THEN RAISE EXCEPTION 'finding retraction identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_identity BEFORE UPDATE ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_identity();

CREATE FUNCTION retractions_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'finding retraction cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_no_delete BEFORE DELETE ON retractions FOR EACH ROW EXECUTE FUNCTION retractions_no_delete();

CREATE FUNCTION retractions_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'finding retraction cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER retractions_no_truncate BEFORE TRUNCATE ON retractions FOR EACH STATEMENT EXECUTE FUNCTION retractions_no_truncate();

CREATE FUNCTION settings_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.version IS DISTINCT FROM OLD.version
    OR NEW.body IS DISTINCT FROM OLD.body
    OR NEW.set_at IS DISTINCT FROM OLD.set_at
  THEN RAISE EXCEPTION 'settings row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER settings_identity BEFORE UPDATE ON settings FOR EACH ROW EXECUTE FUNCTION settings_identity();

CREATE FUNCTION settings_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'settings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER settings_no_delete BEFORE DELETE ON settings FOR EACH ROW EXECUTE FUNCTION settings_no_delete();

CREATE FUNCTION settings_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'settings row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER settings_no_truncate BEFORE TRUNCATE ON settings FOR EACH STATEMENT EXECUTE FUNCTION settings_no_truncate();

CREATE FUNCTION status_epochs_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.map_epoch IS DISTINCT FROM OLD.map_epoch
    OR NEW.body IS DISTINCT FROM OLD.body
  THEN RAISE EXCEPTION 'status_epochs row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_epochs_identity BEFORE UPDATE ON status_epochs FOR EACH ROW EXECUTE FUNCTION status_epochs_identity();

CREATE FUNCTION status_epochs_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'status_epochs row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_epochs_no_delete BEFORE DELETE ON status_epochs FOR EACH ROW EXECUTE FUNCTION status_epochs_no_delete();

CREATE FUNCTION status_epochs_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'status_epochs row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_epochs_no_truncate BEFORE TRUNCATE ON status_epochs FOR EACH STATEMENT EXECUTE FUNCTION status_epochs_no_truncate();

CREATE FUNCTION status_nodes_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.path IS DISTINCT FROM OLD.path
  THEN RAISE EXCEPTION 'status_nodes row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_nodes_identity BEFORE UPDATE ON status_nodes FOR EACH ROW EXECUTE FUNCTION status_nodes_identity();

CREATE FUNCTION status_nodes_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'status_nodes row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_nodes_no_delete BEFORE DELETE ON status_nodes FOR EACH ROW EXECUTE FUNCTION status_nodes_no_delete();

CREATE FUNCTION status_nodes_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'status_nodes row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER status_nodes_no_truncate BEFORE TRUNCATE ON status_nodes FOR EACH STATEMENT EXECUTE FUNCTION status_nodes_no_truncate();

CREATE FUNCTION transfers_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.kind IS DISTINCT FROM OLD.kind
    OR NEW.to_account IS DISTINCT FROM OLD.to_account
    OR NEW.from_account IS DISTINCT FROM OLD.from_account
    OR NEW.units IS DISTINCT FROM OLD.units
    OR NEW.posted_at IS DISTINCT FROM OLD.posted_at
  THEN RAISE EXCEPTION 'transfers row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transfers_identity BEFORE UPDATE ON transfers FOR EACH ROW EXECUTE FUNCTION transfers_identity();

CREATE FUNCTION transfers_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'transfers row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transfers_no_delete BEFORE DELETE ON transfers FOR EACH ROW EXECUTE FUNCTION transfers_no_delete();

CREATE FUNCTION transfers_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'transfers row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER transfers_no_truncate BEFORE TRUNCATE ON transfers FOR EACH STATEMENT EXECUTE FUNCTION transfers_no_truncate();

CREATE FUNCTION uploads_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.seller IS DISTINCT FROM OLD.seller
    OR NEW.sha256 IS DISTINCT FROM OLD.sha256
  THEN RAISE EXCEPTION 'uploads row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER uploads_identity BEFORE UPDATE ON uploads FOR EACH ROW EXECUTE FUNCTION uploads_identity();

CREATE FUNCTION uploads_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'uploads row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER uploads_no_delete BEFORE DELETE ON uploads FOR EACH ROW EXECUTE FUNCTION uploads_no_delete();

CREATE FUNCTION uploads_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'uploads row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER uploads_no_truncate BEFORE TRUNCATE ON uploads FOR EACH STATEMENT EXECUTE FUNCTION uploads_no_truncate();

CREATE FUNCTION worklist_identity() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF NEW.subject IS DISTINCT FROM OLD.subject
    OR NEW.ordinal IS DISTINCT FROM OLD.ordinal
    OR NEW.report IS DISTINCT FROM OLD.report
    OR NEW.reported_at IS DISTINCT FROM OLD.reported_at
  THEN RAISE EXCEPTION 'worklist row identity is immutable'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER worklist_identity BEFORE UPDATE ON worklist FOR EACH ROW EXECUTE FUNCTION worklist_identity();

CREATE FUNCTION worklist_no_delete() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'worklist row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER worklist_no_delete BEFORE DELETE ON worklist FOR EACH ROW EXECUTE FUNCTION worklist_no_delete();

CREATE FUNCTION worklist_no_truncate() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$BEGIN
  IF TRUE
  THEN RAISE EXCEPTION 'worklist row cannot be deleted'; END IF;
  RETURN NEW;
END$$;

CREATE TRIGGER worklist_no_truncate BEFORE TRUNCATE ON worklist FOR EACH STATEMENT EXECUTE FUNCTION worklist_no_truncate();
