// A deployment that serves many tenants: its profile, its workers' profiles, and its canary observations.
import { artifact, type BodyOf } from './artifacts/artifact.js'
import { closed, distinct, integer, list, literal, pattern, type TypeOf, where } from './codec.js'
import { Key } from './key.js'
import { MAX_TENANTS, MAX_TRUSTED_PROXIES } from './limits/hosting.js'
import { DAY_SECS } from './limits/units.js'
import { Endpoint, Path, Token } from './profiles.js'
import { Bool, Hash, line, Whole } from './scalars.js'
import { Quotas } from './settings.js'

/** It is a label of a host name, and part of the name of a database role. */
export const Label = pattern(
  'up to 24 lowercase letters, digits and inner hyphens, starting with a letter',
  /^[a-z]([a-z0-9-]{0,22}[a-z0-9])?$/,
)

/** A request finds its tenant by this, whichever replica's port it came to. */
export const hostOf = ({ endpoint }: { endpoint: string }): string => new URL(endpoint).hostname

export const Tenant = closed({ id: Label, enabled: Bool, endpoint: Endpoint, quotas: Quotas })
export type Tenant = TypeOf<typeof Tenant>

export const DEFAULT_QUOTAS: Quotas = {
  maxQueuedJobs: 64,
  maxConcurrentJobs: 2,
  maxRequestsPerSecond: 1000,
  maxMonthlySpendUnits: 100_000_000,
}

/** What stands between a listener and the network. With neither, it must be on loopback. */
export const Edge = closed(
  {},
  { tls: closed({ certificate: Path, key: Path }), trustedProxies: list(line(64), 1, MAX_TRUSTED_PROXIES) },
)
export type Edge = TypeOf<typeof Edge>

const BINDING = { artifactSha256: Hash, configurationRevision: line(128) }

export const Release = where(
  closed({
    ...BINDING,
    /** Signs canary observations. */
    auditAuthority: Key,
    minimumReadyReplicas: integer(2),
    canaryObservationSecs: integer(60, DAY_SECS),
    rollbackWindowSecs: integer(60, 7 * DAY_SECS),
    maxErrorRateBps: integer(0, 1000),
    maxP99LatencyMillis: integer(1, 120_000),
    maxQueueAgeSecs: integer(1, DAY_SECS),
  }),
  {
    'canaryObservationSecs within rollbackWindowSecs': (release) =>
      release.canaryObservationSecs <= release.rollbackWindowSecs,
  },
)
export type Release = TypeOf<typeof Release>

export const DEFAULT_THRESHOLDS = {
  minimumReadyReplicas: 2,
  canaryObservationSecs: 600,
  rollbackWindowSecs: DAY_SECS,
  maxErrorRateBps: 100,
  maxP99LatencyMillis: 2000,
  maxQueueAgeSecs: 600,
}

export const HOSTED_SCHEMA = 'chio.finding.hosted-operator-profile.v1'

/** It holds no database password and no key: each tenant's are in that tenant's directory. */
export const HostedProfile = closed({
  schema: literal(HOSTED_SCHEMA),
  deploymentId: Label,
  listen: line(512),
  publicEndpoint: Endpoint,
  edge: Edge,
  metricsToken: Token,
  /** Replays that one process runs at once. */
  worker: closed({ maxInstances: integer(1, 1024) }),
  release: Release,
  tenants: where(
    distinct(list(Tenant, 0, MAX_TENANTS), ({ id }) => id),
    { 'a different host name for each': (tenants) => new Set(tenants.map(hostOf)).size === tenants.length },
  ),
})
export type HostedProfile = TypeOf<typeof HostedProfile>

export const WORKER_SCHEMA = 'chio.finding.worker-profile.v1'

/** A worker reads source and keeps payloads, so it has the storage secret. It can sign nothing. */
export const WorkerProfile = closed({
  schema: literal(WORKER_SCHEMA),
  database: Path,
  secrets: closed({ storage: Hash }),
})
export type WorkerProfile = TypeOf<typeof WorkerProfile>

/** Any one of these rolls a release back. */
export const INVARIANTS = {
  signatureFailures: Whole,
  paymentAmbiguities: Whole,
  tenantIsolationViolations: Whole,
  durableIntegrityFailures: Whole,
  workerIsolationFailures: Whole,
}

const MEASURES = {
  ...BINDING,
  windowStartedAtUnixSecs: Whole,
  windowEndedAtUnixSecs: Whole,
  observedSecs: Whole,
  readyReplicas: Whole,
  requestCount: Whole,
  errorCount: Whole,
  p99LatencyMillis: Whole,
  oldestQueueAgeSecs: Whole,
  ...INVARIANTS,
}

/** What the audit authority measured, before it signs. */
export const Measures = closed(MEASURES)

export const CanaryObservation = artifact({
  schema: 'chio.finding.hosted-canary-observation.v1',
  members: MEASURES,
})
export type Observation = BodyOf<typeof CanaryObservation>
