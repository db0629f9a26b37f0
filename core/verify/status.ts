// A buyer's check of a finding's status: the proof, and then what the buyer remembers of the feed.
import type { OperatorAuthorization } from '../../spec/artifacts/status.js'
import { MAX_CLOCK_SKEW_SECS } from '../../spec/limits/venue.js'
import { type Market, pinnedFeed } from '../../spec/market.js'
import type { StatusProof } from '../../spec/messages/catalogue.js'
import type { KeyEvidence } from '../../spec/proof.js'
import { ensure, must } from '../../spec/result.js'
import { type Floor, observe, type Observed } from '../status/floor.js'
import { type StatusQuery, type VerifiedStatus, verifyStatusProof } from '../status/proof.js'
import { Trust } from './trust.js'

/** Where a buyer keeps its rollback floor. */
export interface FloorStore {
  /** Replaces the floor with what `change` makes of it, as the only writer. */
  update(change: (floor: Floor | undefined) => Floor): Promise<void>
}

export function memoryFloor(): FloorStore {
  let floor: Floor | undefined
  return { update: async (change) => void (floor = change(floor)) }
}

/** Aborts unless the proof verifies and does not take the floor back. */
export async function checkStatus(
  bytes: Uint8Array,
  query: StatusQuery,
  floors: FloorStore,
): Promise<VerifiedStatus> {
  const verified = must(verifyStatusProof(bytes, query))
  let verdict: Observed['verdict'] | undefined
  await floors.update((stored) => {
    // Checks that overlap finish in any order, so a clock only counts as turned back beyond the skew.
    const last = stored?.trusted_time ?? 0
    const now = last - query.now <= MAX_CLOCK_SKEW_SECS ? Math.max(last, query.now) : query.now
    const observed = observe(stored, { ...verified, authorization: query.authorization, now })
    verdict = observed.verdict
    return observed.floor
  })
  if (verdict) must(verdict)
  return verified
}

/** The same for the venue's whole answer, whose other members must repeat the proof. */
export async function checkStatusAnswer(
  answer: StatusProof,
  query: StatusQuery,
  floors: FloorStore,
): Promise<VerifiedStatus> {
  const isSlightlyAhead =
    answer.checked_at > query.now && answer.checked_at - query.now <= MAX_CLOCK_SKEW_SECS
  const now = isSlightlyAhead ? answer.checked_at : query.now
  const verified = await checkStatus(Buffer.from(answer.proof_input_b64, 'base64'), { ...query, now }, floors)
  const { proof, proofSha256, epoch } = verified
  const names = ['finding_id', 'proof_kind', 'feed_id', 'map_epoch', 'root_hash', 'checked_at'] as const
  const repeats =
    names.every((name) => answer[name] === proof[name]) &&
    answer.proof_sha256 === proofSha256 &&
    answer.valid_until === epoch.valid_until
  ensure(repeats, 'status_proof_invalid', "the venue's answer does not repeat its own proof")
  return verified
}

/** The feed's newest certified operator key: the pinned one, unless it has been rotated since. */
export function currentFeed(market: Market, keys: KeyEvidence): OperatorAuthorization {
  const pinned = pinnedFeed(market)
  const trust = new Trust(market, keys)
  const operator = keys.certificates
    .flatMap(({ body }) => trust.find('status-feed-operator', body.policy.key) ?? [])
    .reduce((newest, next) => (next.key_epoch > newest.key_epoch ? next : newest), pinned.operator)
  return { ...pinned, operator }
}
