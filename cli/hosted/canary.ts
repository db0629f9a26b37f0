// Whether a release may be promoted, by what the audit authority saw of its canary.
import { open } from '../../core/signing/envelope.js'
import { CanaryObservation, INVARIANTS, type Observation, type Release } from '../../spec/hosted.js'
import { MAX_CANARY_AGE_SECS, MAX_CANARY_LEAD_SECS } from '../../spec/limits/hosting.js'
import { isRefused } from '../../spec/result.js'

/** The first reason to roll back, or undefined to promote. */
export function rollbackReason(release: Release, envelope: unknown, now: number): string | undefined {
  const opened = open(CanaryObservation, envelope, release.auditAuthority)
  if (isRefused(opened)) return 'binding'
  return rows(release, opened.right, now).find(([, matches]) => matches)?.[0]
}

function rows(release: Release, seen: Observation, now: number): [reason: string, matches: boolean][] {
  const {
    windowStartedAtUnixSecs: start,
    windowEndedAtUnixSecs: end,
    observedSecs,
    requestCount,
    errorCount,
  } = seen
  return [
    ['binding', seen.artifactSha256 !== release.artifactSha256],
    ['binding', seen.configurationRevision !== release.configurationRevision],
    [
      'observation_window',
      start === 0 || end - start !== observedSecs || observedSecs > release.rollbackWindowSecs,
    ],
    ['freshness', now - end > MAX_CANARY_AGE_SECS || end - now > MAX_CANARY_LEAD_SECS],
    ['observation_window', observedSecs < release.canaryObservationSecs],
    ['availability', seen.readyReplicas < release.minimumReadyReplicas],
    ['availability', requestCount === 0 || requestCount < errorCount],
    ['error_rate', BigInt(errorCount) * 10_000n > BigInt(requestCount) * BigInt(release.maxErrorRateBps)],
    ['latency', seen.p99LatencyMillis > release.maxP99LatencyMillis],
    ['queue_age', seen.oldestQueueAgeSecs > release.maxQueueAgeSecs],
    ['security_invariant', Object.entries(seen).some(([name, count]) => name in INVARIANTS && count !== 0)],
  ]
}
