// A seller's submission becomes a job. Sending it again joins that job, or gets its result.
import { submissionRequestId } from '../../spec/ids.js'
import type { FixSubmission } from '../../spec/messages/seller.js'
import { abort, ensure } from '../../spec/result.js'
import { DEFAULT_MAX_SALES } from '../../spec/settings.js'
import { enqueue, isAbandoned, latestJob } from '../../store/venue/jobs.js'
import type { Principal } from '../operator/principals.js'
import { requireFunds } from '../sale/admit.js'
import { requireQueueRoom } from '../venue/quotas.js'
import type { Scope } from '../venue/venue.js'
import { Orders } from './orders.js'
import { requireUpload } from './uploads.js'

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

  if (uploadSha256) await requireUpload(tx, owner, uploadSha256)
  else ensure(root, 'upload_required', `${owner} has no repository root on the venue's host`)
  if (admits) await requireFunds(scope, owner, { priceUnits, maxSales })
  await requireQueueRoom(scope)
  const { job_id } = await enqueue(tx, { owner, request_id, finding_id: null })
  await Orders.put(tx, job_id, { submission, root, admits })
  return job_id
}
