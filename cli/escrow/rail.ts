// The escrow rail over HTTP. Buyers and venues both reach a service through it.
import type { EscrowRail } from '../../core/rail/escrow.js'
import { canonical } from '../../spec/canonical.js'
import type { Reader } from '../../spec/codec.js'
import { readLoose } from '../../spec/ingress.js'
import { MAX_ESCROW_CALL_SECS, MAX_ESCROW_MESSAGE_BYTES as maxBytes } from '../../spec/limits/escrow.js'
import { ESCROW_PATH, escrowCalls } from '../../spec/messages/escrow.js'
import { ErrorBody } from '../../spec/refusals/wire.js'
import { attempt, isRefused, refuse, type Result } from '../../spec/result.js'
import { exchange } from '../client/http.js'

export function httpEscrowRail(endpoint: string): EscrowRail {
  async function call<A>(name: keyof EscrowRail, input: object, output: Reader<A>): Promise<Result<A>> {
    const request = { method: 'POST', body: canonical(input), timeoutSecs: MAX_ESCROW_CALL_SECS, maxBytes }
    const answer = await attempt(() => exchange(new URL(`${ESCROW_PATH}/${name}`, endpoint), request))
    if (isRefused(answer)) return refuse('escrow_unreachable', answer.left.cause)
    const { status, body } = answer.right
    if (status === 200) return readLoose(output, body, maxBytes, "the escrow service's answer")
    const error = readLoose(ErrorBody, body, maxBytes, 'the error')
    return isRefused(error) || status >= 500
      ? refuse('escrow_unreachable', `${endpoint} answered ${status}`)
      : refuse(error.right.refusal.code, `at the escrow service, ${error.right.refusal.cause}`)
  }
  return {
    deposit: (order) => call('deposit', order, escrowCalls.deposit.output),
    release: (claim) => call('release', claim, escrowCalls.release.output),
    remit: (order) => call('remit', order, escrowCalls.remit.output),
  }
}
