import { KiB, MiB } from './units.js'

/** Nesting of any JSON input. */
export const MAX_JSON_DEPTH = 64
/** Array items and object members of any JSON input, at every depth. */
export const MAX_JSON_VALUES = 2 ** 19
/** A sold payload. */
export const MAX_PAYLOAD_BYTES = 8 * MiB
/** A signed finding. */
export const MAX_FINDING_BYTES = 256 * KiB
/** A replay recipe, or one evidence receipt, in a proof. */
export const MAX_RECIPE_BYTES = 1 * MiB
/** What is read as a signed challenge; a sound one is always smaller. */
export const MAX_CHALLENGE_BYTES = 1 * MiB
/** The evidence document that `challenge` reads. */
export const MAX_EVIDENCE_DOCUMENT_BYTES = 512 * KiB
/** The recipe inside a challenge. */
export const MAX_RECIPE_PREIMAGE_BYTES = 64 * KiB
/** What is read as one replay observation in a challenge; a sound one is always smaller. */
export const MAX_OBSERVATION_BYTES = 16 * KiB
/** The reason given in an appeal. */
export const MAX_APPEAL_REASON_BYTES = 4 * KiB
/** What is read as a signed status epoch; a sound one is always smaller. */
export const MAX_STATUS_EPOCH_BYTES = 64 * KiB
/** What is read as a status proof; a sound one is always smaller. */
export const MAX_STATUS_PROOF_BYTES = 128 * KiB
/** A file given to `artifact verify` or `artifact canonicalize`. */
export const MAX_ARTIFACT_FILE_BYTES = 24 * MiB
/** The input of `bid-ceiling`. */
export const MAX_BID_CEILING_BYTES = 64 * KiB
/** Destinations of one enforcement: every paid buyer of an allocation, and the community fund. */
export const MAX_ENFORCEMENT_DESTINATIONS = 4097
/** Listings drawn in one audit round; the venue lowers a rate that would draw more. */
export const MAX_AUDIT_TARGETS = 256
/** Buyers that share one pool. */
export const MAX_POOL_PURCHASERS = 256
/** Deliveries that a recovery grant from any venue may allow; this venue grants fewer. */
export const MAX_RECOVERIES = 8
