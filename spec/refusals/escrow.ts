import { stage } from './entry.js'

const REBUY = 'Run `chio finding buy` again. A wrong escrow is refunded at its deadline.'

export const escrowRefusals = stage('escrow', {
  settlement_mismatch: [
    422,
    'A foreign buyer selects escrow and no pool; any other buyer selects the local hold.',
    'Use `chio finding buy` with your own credential.',
  ],
  settlement_profile_mismatch: [
    422,
    "A request and its witness name the buyer's settlement profile.",
    'Use the credential that the operator issued.',
  ],
  mediator_backing_short: [
    422,
    "The mediator's backing covers every live escrow.",
    'Wait for an escrow to end, or ask the operator for `escrow set --backing`.',
  ],
  witness_missing: [422, 'An escrow purchase is accepted with a witness.', 'Fund the escrow first.'],
  witness_unexpected: [422, 'A local purchase is accepted with no witness.', 'Leave the witness out.'],
  witness_mismatch: [422, "A witness is the mediator's, and is of this purchase and its parties.", REBUY],
  escrow_underfunded: [422, 'An escrow holds no less than the price.', REBUY],
  escrow_overfunded: [422, 'An escrow holds no more than the price.', REBUY],
  escrow_not_final: [422, "An escrow's funding is final.", 'Ask the service for a witness after `final_at`.'],
  escrow_expired: [422, "An escrow's deadline is still to come.", REBUY],
  escrow_live: [409, 'An escrow is refunded only after its deadline, and if unreleased.', 'Wait.'],
  release_invalid: [
    422,
    "A release is the beneficiary's, and binds this escrow to a checkpointed delivery.",
    'Send the release that the venue signed.',
  ],
  escrow_account_unknown: [
    422,
    'Each party has an account at the service.',
    "Ask the service's operator for `chio escrow account add`.",
  ],
  escrow_unreachable: [
    503,
    'The escrow service answers.',
    'Repeat the request: it resumes, and nothing is paid twice.',
  ],
})
