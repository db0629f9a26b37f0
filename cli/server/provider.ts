// A seller's own provider: it keeps the payloads, and reveals one only against the venue's live grant for it.
import type { FastifyInstance } from 'fastify'
import { verifyToken } from '../../core/signing/envelope.js'
import { Trust } from '../../core/verify/trust.js'
import type { Reveal } from '../../spec/artifacts/finding.js'
import { readLoose } from '../../spec/ingress.js'
import { MAX_BODY_BYTES, MAX_CLOCK_SKEW_SECS } from '../../spec/limits/venue.js'
import type { Market } from '../../spec/market.js'
import { ProviderCall } from '../../spec/messages/purchase.js'
import { ensure, must } from '../../spec/result.js'
import { createApp, sendJson } from './app.js'

export function createProvider(
  market: Market,
  clock: () => number,
  revealOf: (findingId: string) => Promise<Reveal>,
): FastifyInstance {
  return createApp().post('*', async ({ body }, reply) => {
    const call = must(
      readLoose(ProviderCall, body instanceof Uint8Array ? body : '', MAX_BODY_BYTES, 'the body'),
    )
    const { issuer, issued_at, expires_at, scope } = must(verifyToken(call.grant))
    new Trust(market, { certificates: call.certificates, signerStatuses: [] }).require(
      'delivery',
      issuer,
      issued_at,
    )
    const now = clock()
    ensure(
      issued_at - MAX_CLOCK_SKEW_SECS <= now && now < expires_at + MAX_CLOCK_SKEW_SECS,
      'unauthorized',
      'the grant is not live',
    )
    const marker = scope.grants[0]?.constraints.find(
      (constraint) => constraint.type === 'require_finding_purchase',
    )
    ensure(marker, 'unauthorized', 'the grant is not for a purchase')
    return sendJson(reply, await revealOf(marker.value.finding_id))
  })
}
