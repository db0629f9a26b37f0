import { setup } from 'xstate'
import { guard, lifecycle, type NoFacts } from './lifecycle.js'

interface Readiness {
  kind: string
  voided: boolean
  /** The state of its head, if it has one. */
  headState: string | null
  anchored: boolean
  rootConfirmed: boolean
  impairmentConfirmed: boolean
  quarantined: boolean
}

export type EffectFacts = {
  CREATE: NoFacts
  DISPATCH: Readiness
  CONFIRM: { observationMatches: boolean }
  FAIL: NoFacts
  QUARANTINE: NoFacts
}

const machine = setup({
  guards: {
    ready: guard<Readiness>(
      { says: 'the rail has not voided it', code: 'effect_not_ready', holds: (facts) => !facts.voided },
      {
        says: 'its head, if it has one, is finalizing',
        code: 'effect_not_ready',
        holds: ({ headState }) => headState === null || headState === 'finalizing',
      },
      {
        says: 'a root has its anchor binding',
        code: 'effect_not_ready',
        holds: ({ kind, anchored }) => kind !== 'root_intent' || anchored,
      },
      {
        says: 'an impairment follows its confirmed root',
        code: 'effect_not_ready',
        holds: ({ kind, rootConfirmed }) => kind !== 'seller_impair' || rootConfirmed,
      },
      {
        says: 'a retraction follows its confirmed impairment',
        code: 'effect_not_ready',
        holds: ({ kind, impairmentConfirmed }) => kind !== 'retraction' || impairmentConfirmed,
      },
      {
        says: "a retraction's head is not quarantined",
        code: 'quarantined',
        holds: ({ kind, quarantined }) => kind !== 'retraction' || !quarantined,
      },
    ),
    observed: guard<EffectFacts['CONFIRM']>({
      says: 'the observation repeats the instruction',
      code: 'observation_mismatch',
      holds: (facts) => facts.observationMatches,
    }),
  },
}).createMachine({
  id: 'effect',
  description: 'The durable fence in front of anything that leaves the venue.',
  initial: 'pending',
  states: {
    pending: {
      description: 'Fenced, and never dispatched.',
      on: { DISPATCH: { target: 'dispatched', guard: 'ready' }, FAIL: 'failed', QUARANTINE: 'quarantined' },
    },
    dispatched: {
      description: 'With the rail; its outcome is not yet known.',
      on: { CONFIRM: { target: 'confirmed', guard: 'observed' }, FAIL: 'failed', QUARANTINE: 'quarantined' },
    },
    failed: {
      description: 'Not confirmed; it is tried again under the same key.',
      on: { DISPATCH: { target: 'dispatched', guard: 'ready' }, QUARANTINE: 'quarantined' },
    },
    confirmed: { description: 'Seen to have happened as intended.', type: 'final' },
    quarantined: {
      description: 'What happened cannot be established; never dispatched again.',
      type: 'final',
    },
  },
})

export const effect = lifecycle<EffectFacts>({
  machine,
  storage: {
    table: 'effects',
    noun: 'effect intent',
    counters: ['attempt_count'],
    writeOnce: ['tx_hash', 'reconciliation_sha256'],
    latest: ['last_error'],
    mutable: ['voided_at'],
  },
})
