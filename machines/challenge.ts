import { setup } from 'xstate'
import { MAX_RETRIES } from '../spec/limits/venue.js'
import { type Check, guard, lifecycle } from './lifecycle.js'

interface Filing {
  now: number
  filingDeadline: number
  collateralHeld: boolean
  headSettled: boolean
}
interface Lock {
  buyer: boolean
  locked: boolean
  now: number
  lockExpiresAt: number
}
interface Retry {
  now: number
  retryDeadline: number
}
interface Unfunded {
  buyer: boolean
  locked: boolean
  /** The rail can no longer fund the bond. */
  fundingClosed: boolean
  /** The fee was, or still may be, collected and not returned. */
  feeOwed: boolean
}
interface Outcome {
  outcomeBinds: boolean
}
interface Exposure {
  signedExposure: number
  exposure: number
}

export type ChallengeFacts = {
  CREATE: Filing
  BEGIN: Lock & Retry
  EXPIRE: Lock
  COMPENSATE: Unfunded
  UPHOLD: Outcome & Exposure
  REJECT: Outcome
  INDETERMINATE: Outcome & Retry & { retryCount: number }
}

const outcomeBinds: Check<Outcome> = {
  says: "the evaluator's outcome is about this challenge",
  code: 'outcome_unbound',
  holds: (facts) => facts.outcomeBinds,
}

const beforeRetryDeadline: Check<Retry> = {
  says: 'the signed retry deadline is still ahead',
  code: 'challenge_still_open',
  holds: ({ now, retryDeadline }) => now < retryDeadline,
}

const machine = setup({
  guards: {
    claimable: guard<Filing>(
      {
        says: 'its filing window has not closed',
        code: 'filing_window_closed',
        holds: ({ now, filingDeadline }) => now <= filingDeadline,
      },
      {
        says: 'the collateral is still held',
        code: 'filing_window_closed',
        holds: (facts) => facts.collateralHeld,
      },
      {
        says: 'the defect is not already settled',
        code: 'filing_window_closed',
        holds: (facts) => !facts.headSettled,
      },
    ),
    bonded: guard<Lock>(
      {
        says: "a buyer's bond is locked",
        code: 'bond_unfunded',
        holds: ({ buyer, locked }) => !buyer || locked,
      },
      {
        says: "a buyer's lock has not expired",
        code: 'bond_unfunded',
        holds: ({ buyer, now, lockExpiresAt }) => !buyer || now < lockExpiresAt,
      },
    ),
    lockExpired: guard<Lock>(
      { says: 'its bond is locked', code: 'bond_unfunded', holds: (facts) => facts.locked },
      {
        says: 'its lock has expired',
        code: 'challenge_still_open',
        holds: ({ now, lockExpiresAt }) => now >= lockExpiresAt,
      },
    ),
    neverFunded: guard<Unfunded>(
      { says: 'a buyer filed it', code: 'challenge_still_open', holds: (facts) => facts.buyer },
      {
        says: 'its bond is not funded, and never can be',
        code: 'challenge_still_open',
        holds: ({ locked, fundingClosed }) => !locked && fundingClosed,
      },
      {
        says: 'any collected fee is returned',
        code: 'challenge_still_open',
        holds: (facts) => !facts.feeOwed,
      },
    ),
    outcomeBinds: guard(outcomeBinds),
    exposureUnchanged: guard<Outcome & Exposure>(outcomeBinds, {
      says: 'the signed exposure is the current one',
      code: 'exposure_changed',
      refusal: 'allocation exposure changed before the upheld verdict',
      holds: ({ signedExposure, exposure }) => signedExposure === exposure,
    }),
    retryGranted: guard<ChallengeFacts['INDETERMINATE']>(outcomeBinds, beforeRetryDeadline, {
      says: 'its one retry is unspent',
      code: 'challenge_still_open',
      holds: ({ retryCount }) => retryCount < MAX_RETRIES,
    }),
    insideRetryWindow: guard(beforeRetryDeadline),
  },
}).createMachine({
  id: 'challenge',
  description: "A buyer's or an audit's claim that a finding is false.",
  initial: 'submitted',
  states: {
    submitted: {
      description: 'Filed; a buyer is paying its fee and bond.',
      on: {
        BEGIN: { target: 'evaluating', guard: 'bonded' },
        EXPIRE: { target: 'indeterminate_closed', guard: 'lockExpired' },
        COMPENSATE: { target: 'indeterminate_closed', guard: 'neverFunded' },
      },
    },
    evaluating: {
      description: 'With the evaluator; only a signed outcome moves it.',
      on: {
        UPHOLD: { target: 'upheld', guard: 'exposureUnchanged' },
        REJECT: { target: 'rejected', guard: 'outcomeBinds' },
        INDETERMINATE: [
          { target: 'indeterminate_retryable', guard: 'retryGranted' },
          { target: 'indeterminate_closed', guard: 'outcomeBinds' },
        ],
      },
    },
    indeterminate_retryable: {
      description: 'Undecided, with one retry inside the signed window.',
      on: {
        BEGIN: [{ target: 'evaluating', guard: 'insideRetryWindow' }, { target: 'indeterminate_closed' }],
      },
    },
    upheld: { description: 'The claim is false; a liability head stands.', type: 'final' },
    rejected: { description: 'The evidence shows no fault.', type: 'final' },
    indeterminate_closed: { description: 'Closed undecided: no sanction, and no lost bond.', type: 'final' },
  },
})

export const challenge = lifecycle<ChallengeFacts>({
  machine,
  entry: 'claimable',
  illegal: { BEGIN: 'challenge cannot enter evaluation from state' },
  storage: {
    table: 'challenges',
    noun: 'finding challenge',
    writeOnce: ['retry_deadline', 'liability_key'],
    counters: ['retry_count'],
    latest: ['outcome_envelope_sha256'],
  },
})
