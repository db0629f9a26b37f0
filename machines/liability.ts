import { setup } from 'xstate'
import { type Check, guard, lifecycle } from './lifecycle.js'

/** The effects that the head must confirm before it settles. */
interface EffectSet {
  effects: readonly { kind: string; state: string }[]
}
interface Quarantine {
  quarantined: boolean
}

export type LiabilityFacts = {
  CREATE: { penalty: number; collateral: number }
  UPHOLD: {
    challengeUpheld: boolean
    cutoff: number
    highestSlot: number
    now: number
    claimDeadline: number
  }
  OPEN_APPEAL: { now: number; claimDeadline: number; openSlots: number; appealWindowSecs: number }
  FINALIZE: EffectSet & {
    now: number
    appealDeadline: number
    sanctionGoverns: boolean
    outcomeLive: boolean
  }
  REVERSE: { appealGranted: boolean }
  SETTLE: EffectSet & Quarantine & { anchored: boolean }
}

const INCOMPLETE = 'liability does not carry the required finalization effect set'

const effectSetFenced: Check<EffectSet> = {
  says: 'exactly one impairment, root and retraction are fenced',
  code: 'effects_incomplete',
  refusal: INCOMPLETE,
  holds: ({ effects }) =>
    ['seller_impair', 'root_intent', 'retraction'].every(
      (kind) => effects.filter((effect) => effect.kind === kind).length === 1,
    ),
}

const machine = setup({
  guards: {
    covered: guard<LiabilityFacts['CREATE']>({
      says: 'the collateral covers a nonzero penalty',
      code: 'head_unfounded',
      holds: ({ penalty, collateral }) => penalty > 0 && penalty <= collateral,
    }),
    cutoffFrozen: guard<LiabilityFacts['UPHOLD']>(
      {
        says: 'a challenge of its own listing is upheld',
        code: 'head_unfounded',
        holds: (facts) => facts.challengeUpheld,
      },
      {
        says: "the cutoff is the listing's highest slot",
        code: 'head_unfounded',
        holds: ({ cutoff, highestSlot }) => cutoff === highestSlot,
      },
      {
        says: 'the claim deadline is ahead',
        code: 'head_unfounded',
        holds: ({ now, claimDeadline }) => now < claimDeadline,
      },
    ),
    claimsClosed: guard<LiabilityFacts['OPEN_APPEAL']>(
      {
        says: 'the claim window has closed',
        code: 'claim_window_open',
        refusal: 'claim window has not closed for this liability',
        holds: ({ now, claimDeadline }) => now >= claimDeadline,
      },
      {
        says: 'every issued slot has closed',
        code: 'claim_window_open',
        holds: (facts) => facts.openSlots === 0,
      },
      {
        says: 'the signed appeal window is nonzero',
        code: 'head_unfounded',
        holds: (facts) => facts.appealWindowSecs > 0,
      },
    ),
    appealFinal: guard<LiabilityFacts['FINALIZE']>(
      {
        says: 'the appeal deadline has passed',
        code: 'appeal_window_open',
        holds: ({ now, appealDeadline }) => now > appealDeadline,
      },
      {
        says: 'the named sanction is the one live case',
        code: 'appeal_undecided',
        holds: (facts) => facts.sanctionGoverns,
      },
      {
        says: "the evaluator's key was live when it signed",
        code: 'outcome_revoked',
        holds: (facts) => facts.outcomeLive,
      },
      effectSetFenced,
    ),
    appealGranted: guard<LiabilityFacts['REVERSE']>({
      says: 'an appeal of its sanction is granted',
      code: 'appeal_undecided',
      holds: (facts) => facts.appealGranted,
    }),
    effectsConfirmed: guard<LiabilityFacts['SETTLE']>(
      {
        says: 'it is not quarantined',
        code: 'quarantined',
        refusal: 'a quarantined liability cannot settle',
        holds: (facts) => !facts.quarantined,
      },
      effectSetFenced,
      {
        says: 'its root has an anchor binding',
        code: 'effects_incomplete',
        refusal: INCOMPLETE,
        holds: (facts) => facts.anchored,
      },
      {
        says: 'every required effect is confirmed',
        code: 'effects_incomplete',
        refusal: 'liability still has unconfirmed required effects',
        holds: ({ effects }) => effects.every(({ state }) => state === 'confirmed'),
      },
    ),
  },
}).createMachine({
  id: 'liability',
  description: "The head of one defect: the only way in which a seller's collateral is slashed.",
  initial: 'open',
  states: {
    open: {
      description: 'Made by an upheld verdict, in whose transaction it moves on.',
      on: { UPHOLD: { target: 'upheld_pending_claims', guard: 'cutoffFrozen' } },
    },
    upheld_pending_claims: {
      description: 'Sales are blocked and the cutoff is frozen; claims are open.',
      on: { OPEN_APPEAL: { target: 'pending_appeal', guard: 'claimsClosed' } },
    },
    pending_appeal: {
      description: 'Claims are sealed and the bond is held; the seller may appeal.',
      on: {
        FINALIZE: { target: 'finalizing', guard: 'appealFinal' },
        REVERSE: { target: 'reversed_before_impairment', guard: 'appealGranted' },
      },
    },
    finalizing: {
      description: 'The slash is final; its effects are being confirmed.',
      on: { SETTLE: { target: 'settled', guard: 'effectsConfirmed' } },
    },
    settled: { description: 'Buyers are paid, and the finding is retracted.', type: 'final' },
    reversed_before_impairment: {
      description: 'The seller is exonerated; nothing was slashed.',
      type: 'final',
    },
  },
})

export const liability = lifecycle<LiabilityFacts>({
  machine,
  entry: 'covered',
  storage: {
    table: 'liabilities',
    noun: 'finding liability',
    writeOnce: [
      'upheld_challenge_id',
      'purchase_cutoff_slot',
      'claim_deadline',
      'appeal_window_opened_at',
      'appeal_deadline',
      'appeal_terms_envelope_sha256',
    ],
    exclusive: {
      columns: ['defect_key'],
      states: ['open', 'upheld_pending_claims', 'pending_appeal', 'finalizing', 'settled'],
    },
  },
})
