// The files that a venue hands its principals.
import type { Enrolled } from '../../core/operator/principals.js'
import type { ClientProfile, Credential, OperatorProfile } from '../../spec/profiles.js'
import { endpointOf } from './site.js'

type Public = Pick<OperatorProfile, 'listen' | 'endpoint' | 'market'>

export const clientProfileOf = (profile: Public): ClientProfile => ({
  schema: 'chio.finding.operator-client-profile.v1',
  endpoint: endpointOf(profile),
  market: profile.market,
})

export function credentialOf(
  profile: Public,
  { principal, token, signingSeed, escrow }: Enrolled,
): Credential {
  const { principal_id: principalId, payout_destination: payoutDestination, public_key: payer } = principal
  const common = { ...clientProfileOf(profile), principalId, bearerToken: token, payoutDestination }
  return principal.role === 'seller'
    ? { ...common, schema: 'chio.finding.seller-client.v1' }
    : { ...common, schema: 'chio.finding.buyer-client.v1', payer, signingSeed, escrow }
}
