// Who is calling, by the bearer token.
import { timingSafeEqual } from 'node:crypto'
import { bearerOf, type Principal } from '../../core/operator/principals.js'
import { sha256 } from '../../spec/canonical.js'
import { ensure } from '../../spec/result.js'
import type { Route } from '../../spec/routes.js'
import type { Site } from '../venue/site.js'

export type Identity = Principal | 'operator' | undefined

/** The token of an Authorization header, or '' if it has none. */
export const tokenIn = (authorization = ''): string => /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? ''

export const isSameToken = (given: string, known: string): boolean =>
  timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(known)))

export async function identify(site: Site, authorization?: string): Promise<Identity> {
  const token = tokenIn(authorization)
  if (!token) return undefined
  if (token.startsWith('service_'))
    return isSameToken(token, site.profile.serviceToken) ? 'operator' : undefined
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
