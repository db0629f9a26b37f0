// A seller's submission becomes a job. Sending it again joins that job, or gets its result.
import { sha256 } from '../../spec/canonical.js'
import { submissionRequestId } from '../../spec/ids.js'
import { MAX_JOBS_A_PRINCIPAL, MAX_UPLOAD_AGE_SECS } from '../../spec/limits/venue.js'
import type { FixSubmission } from '../../spec/messages/seller.js'
import { abort, ensure } from '../../spec/result.js'
import { DEFAULT_MAX_SALES } from '../../spec/settings.js'
import type { Transaction } from '../../store/engine/transaction.js'
import { query } from '../../store/venue/format.js'
import { enqueue, isAbandoned, latestJob } from '../../store/venue/jobs.js'
import { uploads } from '../../store/venue/tables/index.js'
import type { Principal } from '../operator/principals.js'
import { requireFunds } from '../sale/admit.js'
import { requireQueueRoom } from '../venue/quotas.js'
import type { Scope } from '../venue/venue.js'
import { Orders } from './orders.js'

/** Gives the job's id. A request that was refused runs anew, since its cause may be gone. */
export async function submitFix(
  scope: Scope,
  seller: Principal,
  submission: FixSubmission,
  admits = true,
): Promise<string> {
  const { tx } = scope
  const { principal_id: owner, repository_root: root } = seller
  const { requestId: request_id, priceUnits, maxSales = DEFAULT_MAX_SALES, uploadSha256 } = submission
  const earlier = await latestJob(tx, owner, request_id)
  if (request_id !== submissionRequestId(submission)) {
    ensure(!earlier, 'conflict', 'this requestId is bound to another submission')
    abort('id_mismatch', 'requestId is not the digest of the submission')
  }
  if (earlier && !isAbandoned(earlier)) return earlier.job_id

  if (uploadSha256) {
    const isHeld = (await heldUploads(tx, { seller: owner })).some((held) => held.sha256 === uploadSha256)
    ensure(isHeld, 'not_found', `${owner} has no upload ${uploadSha256}`)
  } else ensure(root, 'upload_required', `${owner} has no repository root on the venue's host`)
  if (admits) await requireFunds(scope, owner, { priceUnits, maxSales })
  await requireQueueRoom(scope)
  const { job_id } = await enqueue(tx, { owner, request_id, finding_id: null })
  await Orders.put(tx, job_id, { submission, root, admits })
  return job_id
}

/** Keeps a remote seller's source for a while. Its oldest upload makes way once it has too many. */
export async function upload(
  { tx, now, vault }: Scope,
  { principal_id: seller }: Principal,
  bytes: Uint8Array,
): Promise<{ uploadSha256: string }> {
  const key = { seller, sha256: sha256(bytes) }
  const others = (await heldUploads(tx, key)).filter((held) => held.sha256 !== key.sha256)
  for (const oldest of others.slice(MAX_JOBS_A_PRINCIPAL - 1)) await dropUpload(tx, { seller, ...oldest })
  const kept = { kept_until: now + MAX_UPLOAD_AGE_SECS, sealed: vault.seal(bytes).sealed }
  if ((await tx.update(uploads, key, kept)) === 0) await tx.insert(uploads, { ...key, ...kept })
  return { uploadSha256: key.sha256 }
}

const dropUpload = (tx: Transaction, key: { seller: string; sha256: string }): Promise<number> =>
  tx.update(uploads, key, { kept_until: null, sealed: null })

export async function dropStaleUploads({ tx }: Scope, seller: string): Promise<void> {
  for (const stale of await staleUploads(tx, tx))
    if (stale.id === seller) await dropUpload(tx, { seller, sha256: stale.sha256 })
}

const heldUploads = query((db, { seller }: { seller: string }) =>
  db
    .selectFrom('uploads')
    .select('sha256')
    .where('seller', '=', seller)
    .where('kept_until', 'is not', null)
    .orderBy('kept_until', 'desc'),
)

export const staleUploads = query((db, { now }: { now: number }) =>
  db.selectFrom('uploads').select(['seller as id', 'sha256']).where('kept_until', '<=', now),
)
