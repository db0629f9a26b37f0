// The pins that a venue hands its clients.
import type { OperatorAuthorization, ServiceBond } from '../../spec/artifacts/status.js'
import { digestOf } from '../../spec/canonical.js'
import type { Pool } from '../../spec/artifacts/common.js'
import { HOUR_SECS } from '../../spec/limits/units.js'
import { MAX_READING_AGE_SECS, MAX_STATUS_AGE_SECS } from '../../spec/limits/venue.js'
import * as names from '../../spec/market.js'
import { type Keyring, policyOf } from './keyring.js'

export function marketOf(keys: Keyring): names.Market {
  const feed = feedOf(keys)
  // Certificates chain forward from the first root, so every client pins that one.
  const [firstRoot] = keys.epochsOf('governance-root').map(policyOf)
  return {
    venueId: names.VENUE_ID,
    ...names.eachPin((role) => names.pinOf((role === 'governance-root' && firstRoot) || keys.policy(role))),
    statusFeedOperator: {
      feedId: feed.feed_id,
      role: feed.role,
      authority: names.pinOf(feed.operator),
      rotationPolicyRef: feed.operator.rotation_policy_ref,
      authorizationSha256: digestOf(feed),
      revokedFrom: null,
    },
    statusFeedServiceBond: serviceBondOf(keys),
    statusMaxEpochAgeSecs: MAX_STATUS_AGE_SECS,
    maxSnapshotAgeSecs: MAX_READING_AGE_SECS,
    auditPool: camelCase(names.AUDIT_POOL),
    challengeAdministrationPool: camelCase(names.CHALLENGE_POOL),
    communityFundDestination: names.COMMUNITY_FUND,
    statusFeedOperatorRef: names.FEED_ID,
    feeScheduleOperatorKeys: [keys.policy('fee-schedule').key],
  }
}

export const feedOf = (keys: Keyring): OperatorAuthorization => ({
  role: 'finding_status_operator',
  feed_id: names.FEED_ID,
  operator: keys.policy('status-feed-operator'),
  revoked_from: null,
})

/** The operator's own declaration. No account backs it: the operator is trusted. */
export function serviceBondOf(keys: Keyring): ServiceBond {
  const [first = keys.policy('status-feed-operator')] = keys.epochsOf('status-feed-operator').map(policyOf)
  const bond = {
    bond_id: 'local-status-service-bond',
    feed_id: names.FEED_ID,
    operator_id: first.authority_id,
    locked_units: 1000,
    currency: names.CURRENCY,
    valid_from: first.valid_from,
    valid_until: first.valid_until,
    inclusion_sla_secs: HOUR_SECS,
    missed_inclusion_slash_units: 100,
    equivocation_slash_units: 1000,
  }
  return { ...bond, evidence_sha256: digestOf(bond) }
}

const camelCase = (pool: Pool): names.Market['auditPool'] => ({
  principalId: pool.principal_id,
  railDestination: pool.rail_destination,
  currency: pool.currency,
  authorityEpoch: pool.authority_epoch,
})
