// An escrow service's HTTP server.
import type { FastifyInstance } from 'fastify'
import type { EscrowRail } from '../../core/rail/escrow.js'
import type { Reader } from '../../spec/codec.js'
import { readStrict } from '../../spec/ingress.js'
import { MAX_ESCROW_MESSAGE_BYTES } from '../../spec/limits/escrow.js'
import { ESCROW_PATH, escrowCalls } from '../../spec/messages/escrow.js'
import { must, type Result } from '../../spec/result.js'
import { type AppOptions, createApp, sendJson } from '../server/app.js'

export function createEscrowServer(service: EscrowRail, options: AppOptions = {}): FastifyInstance {
  const app = createApp({ ...options, bodyLimit: MAX_ESCROW_MESSAGE_BYTES })
  function mount<A>(name: string, codec: Reader<A>, answer: (input: A) => Promise<Result<unknown>>): void {
    app.post(`${ESCROW_PATH}/${name}`, async ({ body }, reply) => {
      const bytes = body instanceof Uint8Array ? body : Buffer.alloc(0)
      const input = must(readStrict(codec, bytes, MAX_ESCROW_MESSAGE_BYTES, 'the body'))
      return sendJson(reply, must(await answer(input)))
    })
  }
  mount('deposit', escrowCalls.deposit.input, (order) => service.deposit(order))
  mount('release', escrowCalls.release.input, (claim) => service.release(claim))
  mount('remit', escrowCalls.remit.input, (order) => service.remit(order))
  return app
}
