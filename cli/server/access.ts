// Who is calling, by the bearer token.
import { timingSafeEqual } from 'node:crypto'
import { bearerOf, type Principal } from '../../core/operator/principals.js'
import { sha256 } from '../../spec/canonical.js'
import { ensure } from '../../spec/result.js'
import type { Route } from '../../spec/routes.js'
import type { Site } from '../venue/site.js'

export type Identity = Principal | 'operator' | undefined

export const isServiceToken = ({ profile }: Site, token: string): boolean =>
  timingSafeEqual(Buffer.from(sha256(token)), Buffer.from(sha256(profile.serviceToken)))

export async function identify(site: Site, authorization = ''): Promise<Identity> {
  const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1]
  if (!token) return undefined
  if (token.startsWith('service_')) return isServiceToken(site, token) ? 'operator' : undefined
  return site.venue.read(({ tx }) => bearerOf(tx, token))
}

export function authorize({ callers }: Route, identity: Identity): void {
  if (!callers) return
  ensure(identity, 'unauthorized', 'the bearer token is missing, unknown or revoked')
  const role = identity === 'operator' ? identity : identity.role
  ensure(
    callers.some((allowed) => allowed === role),
    'unauthorized',
    `the route takes the token of: ${callers.join(', ')}`,
  )
}
