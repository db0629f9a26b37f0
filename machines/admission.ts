import { setup } from 'xstate'
import { guard, lifecycle, type NoFacts } from './lifecycle.js'

export type EndReason =
  'expired' | 'sold_out' | 'retracted' | 'unreproducible' | 'key_revoked' | 'seller_revoked'

export type AdmissionFacts = { CREATE: { backed: boolean; retracted: boolean }; END: NoFacts }

const machine = setup({
  guards: {
    backed: guard<AdmissionFacts['CREATE']>(
      { says: 'it consumed its allocation', code: 'backing_short', holds: (facts) => facts.backed },
      { says: 'the finding is not retracted', code: 'retracted', holds: (facts) => !facts.retracted },
    ),
  },
}).createMachine({
  id: 'admission',
  description: "A finding's listing at the venue.",
  initial: 'active',
  states: {
    active: { description: 'For sale while its fees are paid and nothing blocks it.', on: { END: 'ended' } },
    ended: { description: 'Expired, sold out, retracted, unreproducible or revoked.', type: 'final' },
  },
})

export const admission = lifecycle<AdmissionFacts>({
  machine,
  entry: 'backed',
  storage: {
    table: 'admissions',
    noun: 'venue admission',
    writeOnce: ['end_reason'],
    mutable: ['paid_epochs', 'due_at'],
  },
})
